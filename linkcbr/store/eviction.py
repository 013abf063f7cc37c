"""Deleting the folders that were kept for sites which are no longer worked on."""

import os
import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

SECONDS_A_DAY = 86_400

_SITE_FOLDER = re.compile("[0-9a-f]{32}")


def evict(home: Path, max_days: int, max_bytes: int, may_go: Callable[[Path], bool]) -> None:
    """Of the sites' folders in `home` that `may_go`, delete those unused for too long, and the oldest beyond a size."""
    oldest, total = time.time() - max_days * SECONDS_A_DAY, 0
    for used, size, folder in sorted(_site_folders(home), reverse=True):
        total += size
        with suppress(OSError):
            if (used < oldest or total > max_bytes) and may_go(folder):
                shutil.rmtree(folder)
                total -= size


def _site_folders(home: Path) -> list[tuple[float, int, Path]]:
    """When each was last used, and its size."""
    found = []
    for folder in home.glob("*"):
        if _SITE_FOLDER.fullmatch(folder.name):
            with suppress(OSError), os.scandir(folder) as files:  # another run may be deleting it
                found.append((folder.stat().st_mtime, sum(file.stat().st_size for file in files), folder))
    return found
