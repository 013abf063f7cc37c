"""What git knows of a checkout's former files. Where it cannot answer, nothing is known."""

import os
import re
import subprocess
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

MAX_COMMITS = 500  # that removed or renamed a page
MAX_VERSIONS = 40  # of one file
TIMEOUT_SECONDS = 20

# The second keeps a partial clone from fetching what it lacks.
_ENVIRONMENT = {"GIT_LITERAL_PATHSPECS": "1", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
_OPTIONS = ("-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-c", "log.showSignature=false")
_CHANGE = re.compile(rb"\x01(\w+)\0|:\d+ \d+ (\w+) \w+ (?:R\d*\0([^\0]*)\0([^\0]*)|\w\0([^\0]*))\0")
_RAW = ("--raw", "--no-abbrev", "-z", "-M")


class Version(NamedTuple):
    """A file as it was before a change."""

    path: Path
    blob: str
    commit: str | None  # that changed it; None if the change is not committed
    renamed_to: Path | None


class Git:
    def __init__(self, checkout: Path, folders: list[Path]) -> None:
        self._top = checkout
        self._folders = [str(folder) for folder in folders if folder.is_relative_to(checkout)]

    @cached_property
    def removed(self) -> list[Version]:
        """The files in the folders that were deleted or renamed, the latest first."""
        if not self._head or not self._folders:
            return []
        wanted = (*_RAW, "--diff-filter=DR", self._head, "--", *self._folders)
        committed = _run_once(self._top, "log", f"-{MAX_COMMITS}", "--format=%x01%H", *wanted)
        return self._versions(_run(self._top, "diff-index", *wanted) + committed)

    def versions(self, path: Path) -> list[str]:
        """The blobs that a file has been, under any name, the latest first."""
        if not self._head or not path.is_relative_to(self._top):
            return []
        name = path.relative_to(self._top).as_posix()
        log = _run_once(self._top, "log", f"-{MAX_VERSIONS}", "--follow", "--format=", *_RAW, self._head, "--", name)
        return [f"{self._head}:{name}", *(each.blob for each in self._versions(log) if each.blob.strip("0"))]

    def read(self, blob: str) -> bytes:
        return _run(self._top, "cat-file", "blob", blob)

    def _versions(self, raw: bytes) -> list[Version]:
        found, commit = [], None
        for change in _CHANGE.finditer(raw):
            if change[1]:
                commit = change[1].decode()
            else:
                old = self._top / os.fsdecode(change[3] or change[5])
                new = self._top / os.fsdecode(change[4]) if change[4] else None
                found.append(Version(old, change[2].decode(), commit, new))
        return found

    @cached_property
    def _head(self) -> str:
        return _run(self._top, "rev-parse", "--verify", "--quiet", "HEAD").decode().strip()


def _run(top: Path, *arguments: str) -> bytes:
    command, environment = ["git", *_OPTIONS, *arguments], os.environ | _ENVIRONMENT
    try:
        done = subprocess.run(
            command, cwd=top, env=environment, input=b"", capture_output=True, timeout=TIMEOUT_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return b""
    return done.stdout


_run_once = lru_cache(maxsize=256)(_run)  # for what depends on a commit alone, as an editor asks after each change
