"""Work in other processes."""

import signal
import subprocess
import sys

import pytest

SCRIPT = """
import os, time
from linkcbr import parallel
parallel.cores = lambda: 2
list(parallel.in_processes(lambda _: os.write(1, b"working\\n") and time.sleep(30), range(2)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks workers")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_workers_end_with_their_parent(name):
    with subprocess.Popen([sys.executable, "-c", SCRIPT], stdout=subprocess.PIPE, bufsize=0) as parent:
        assert [parent.stdout.readline(), parent.stdout.readline()] == [b"working\n"] * 2
        parent.send_signal(getattr(signal, name))
        assert parent.communicate(timeout=20)[0] == b""  # the pipe closes only when the last worker has gone
