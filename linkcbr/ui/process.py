"""Settings for a whole process, which only a process of linkcbr's own may change."""

import atexit
import gc
import os
import sys
from typing import Any

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8  # of mallopt(3)


def tune_process() -> None:
    """Set up threads, garbage collection and memory for one large job."""
    # linkcbr shares out its own work among threads, and those of numpy's library would only get in their way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # a site is a great many objects, and hardly any of them are in cycles
    sys.setswitchinterval(0.001)  # or a thread in numpy waits 5 ms after each call for one that runs Python
    if sys.platform == "linux":
        import ctypes

        # glibc hands each freed array back to the system. Getting the memory again took a tenth of a run.
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_MMAP_THRESHOLD, 32 << 20)
            mallopt(_TRIM_THRESHOLD, 64 << 20)
            mallopt(_ARENA_MAX, 1)


def own_process_group() -> dict[str, Any]:
    """The arguments of `subprocess.Popen` that keep the terminal's Ctrl-C from a child."""
    if sys.platform == "win32":  # which ignores `process_group`
        import subprocess

        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"process_group": 0}


def skip_teardown(status: int) -> None:
    """Once all threads have ended, exit without freeing a site's objects one by one."""
    atexit.register(os._exit, status)
    atexit.register(sys.stdout.flush)
