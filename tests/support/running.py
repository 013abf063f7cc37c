"""A program that keeps running, and whose output a test waits for."""

import queue
import signal
import subprocess
import sys
import threading

PATIENCE = 60


class Running:
    """`python -m` with these arguments. With `merged`, standard error counts as output."""

    def __init__(self, *arguments, cwd=None, merged=False):
        self.process = subprocess.Popen(
            [sys.executable, "-m", *map(str, arguments)],
            cwd=cwd,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if merged else None,
            encoding="utf-8",
        )
        self.seen = []
        self._lines = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as output:
            for line in output:
                self._lines.put(line.rstrip("\n"))
        self._lines.put(None)

    def line(self):
        try:
            line = self._lines.get(timeout=PATIENCE)
        except queue.Empty:
            line = None
        assert line is not None, "no more output after:\n" + "\n".join(self.seen)
        self.seen.append(line)
        return line

    def until(self, text):
        """The next lines, up to and with the first that holds `text`."""
        lines = [self.line()]
        while text not in lines[-1]:
            lines.append(self.line())
        return lines

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        try:
            self.process.wait(10)
        finally:
            self.process.kill()
