"""Which files git ignores."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from linkcbr.errors import LinkcbrError
from linkcbr.formats.decoding import decode_text
from linkcbr.generators.data import glob_matcher
from linkcbr.sources import checkout_of


def ignored_by_git(paths: Iterable[Path]) -> set[Path]:
    """`paths` have their symlinks resolved. Each checkout is asked about its own, as git fails on any other."""
    by_checkout = defaultdict(list)
    for path in paths:
        if top := checkout_of(path.parent):
            by_checkout[top].append(path)
    return {path for top, own in by_checkout.items() for path in _ignored_in(top, own)}


def _ignored_in(top: Path, paths: list[Path]) -> list[Path]:
    command = ["git", "-c", "core.fsmonitor=false", "check-ignore", "-z", "--stdin"]
    names = b"\0".join(map(os.fsencode, paths))
    with suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run(command, cwd=top, input=names, capture_output=True, timeout=30, check=False)
        if done.returncode in (0, 1):  # 1: none is ignored
            return [Path(os.fsdecode(name)) for name in done.stdout.split(b"\0") if name]
    # Git is missing, or will not work in a checkout that another user owns.
    return [
        path for path in paths if any(_lists(folder, path) for folder in path.parents if folder.is_relative_to(top))
    ]


def _lists(folder: Path, path: Path) -> bool:
    with suppress(OSError, LinkcbrError):
        globs = decode_text((folder / ".gitignore").read_bytes()).splitlines()
        return glob_matcher(globs, ".gitignore", None)(path.relative_to(folder).as_posix())
    return False
