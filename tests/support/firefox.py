"""A system's own Firefox, driven through Marionette. Playwright drives only the builds that it downloads itself."""

import contextlib
import json
import socket
import subprocess
import time

from support.running import PATIENCE

ENTER, ESCAPE = "\ue007", "\ue00c"
PREFERENCES = {
    "marionette.port": 0,  # any free one, which Firefox then writes into the profile
    "network.dns.disabled": True,  # the tests need loopback alone, so the browser's own services reach nothing
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "dom.push.connection.enabled": False,
}


def eventually(look, is_right=bool):
    deadline = time.monotonic() + PATIENCE
    while not is_right(found := look()):
        assert time.monotonic() < deadline, found
        time.sleep(0.05)
    return found


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._read()  # the greeting
        self.send("NewSession", timeouts={"implicit": PATIENCE * 1000})

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert error is None, error
        return result.get("value") if isinstance(result, dict) else result

    def click(self, selector):
        [element] = self.send("FindElement", using="css selector", value=selector).values()
        self.send("ElementClick", id=element)

    def type(self, keys):
        strokes = [{"type": stroke, "value": key} for key in keys for stroke in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def expect(self, selector, text):
        """Wait until a visible element has the text."""
        script = (
            "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.innerText)"
        )
        eventually(
            lambda: self.send("ExecuteScript", script=script, args=[selector]), lambda found: text in "\n".join(found)
        )

    def _read(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))


@contextlib.contextmanager
def running_firefox(executable, profile):
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [executable, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            note = profile / "MarionetteActivePort"
            port = int(eventually(lambda: note.exists() and note.read_text()))
            with socket.create_connection(("127.0.0.1", port), 2 * PATIENCE) as line, line.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
