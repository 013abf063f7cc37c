"""Replacing a file so that a kill, a full disk or a power cut leaves either the old bytes or the new."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from linkcbr.store.cache import digest


def draft_of(path: Path) -> Path:
    """Hidden, and always the same, so that the next write or an undo clears away what a kill left behind."""
    return path.with_name(f".linkcbr-{digest(path.name)[:12]}.tmp")


def replace_file(path: Path, data: bytes) -> None:
    """A symlink stays one, and the file keeps its mode, its owner and, on Linux, its extended attributes."""
    path = path.resolve()
    draft, exists = draft_of(path), path.exists()
    draft.unlink(missing_ok=True)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if exists else 0o666)) as file:
            if exists:
                _copy_attributes(path, draft)  # first, so that writing sets the time of the last change
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # Windows cannot open a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _copy_attributes(source: Path, copy: Path) -> None:
    if hasattr(os, "chown"):
        owned = source.stat()
        with suppress(PermissionError):
            os.chown(copy, owned.st_uid, owned.st_gid)
    shutil.copystat(source, copy)
