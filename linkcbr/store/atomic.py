"""Replacing a file so that a kill, a full disk or a power cut leaves either the old bytes or the new."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from linkcbr.store.cache import digest


def draft_of(path: Path) -> Path:
    """Hidden, and always the same, so that the next write or an undo clears away what a kill left behind."""
    return path.with_name(f".linkcbr-{digest(path.name)[:12]}.tmp")


def replace_file(path: Path, data: bytes) -> None:
    """A symlink stays one, and the file keeps its mode and owner. A new file is private."""
    path = path.resolve()
    draft = draft_of(path)
    draft.unlink(missing_ok=True)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            old = path.stat()
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # Windows cannot open a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
