"""What git shows as new: which files, and which of their lines."""

import subprocess
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from linkcbr.errors import LinkcbrError
from linkcbr.formats.file import SourceFile


def new_lines(before: str, now: str) -> set[int]:
    """The lines, from 1, that `now` has more often than `before`. One that was only moved or indented is not new."""
    lines = [line.strip() for line in now.split("\n")]
    added = Counter(lines) - Counter(line.strip() for line in before.split("\n"))
    return {number for number, line in enumerate(lines, 1) if line and line in added}


class Since:
    """The work tree around `folder`, against the commit at which it branched off `ref`."""

    def __init__(self, folder: Path, ref: str) -> None:
        self._folder = folder
        self._remedy = "this is not a git checkout, so leave out --changed-since"
        self._folder = Path(self._text("rev-parse", "--show-toplevel"))
        fetch = "fetch it with its history (in a shallow clone, run `git fetch --unshallow`)"
        self._remedy = f"git cannot compare with {ref!r}; {fetch}, or name another commit"
        has_commit = ref != "HEAD" or self._text("rev-list", "--max-count=1", "--ignore-missing", "HEAD")
        self._base = self._text("merge-base", "--end-of-options", ref, "HEAD") if has_commit else None
        self._saved: dict[Path, bytes | None] = {}

    @cached_property
    def log(self) -> Path:
        """A file that changes with each commit and checkout."""
        return self._folder / self._text("rev-parse", "--git-path", "logs/HEAD")

    @cached_property
    def changed(self) -> dict[Path, Path | None]:
        """Each file that differs, uncommitted ones too, with the path that it had. A new file had none."""
        untracked = ("ls-files", "-z", "--others", "--exclude-standard")
        if self._base is None:
            return dict.fromkeys(map(self._path, self._fields(*untracked, "--cached")))
        found: dict[Path, Path | None] = dict.fromkeys(map(self._path, self._fields(*untracked)))
        fields = iter(
            self._fields("diff", "--name-status", "-z", "--find-renames", "--diff-filter=d", self._base, "--")
        )
        for status in fields:
            old = self._path(next(fields))
            found[self._path(next(fields)) if status[0] in "RC" else old] = None if status == "A" else old
        return found

    def new_lines(self, files: Sequence[SourceFile]) -> list[set[int] | None]:
        """For each file, as it reads now. None for one that git ignores."""
        paths = [file.path.resolve() for file in files]
        if unread := [path for path in paths if path not in self._saved]:
            self._read(unread)
        return [
            None if (data := self._saved[path]) is None else new_lines(_text_of(data, file), file.text)
            for file, path in zip(files, paths, strict=True)
        ]

    def _read(self, paths: list[Path]) -> None:
        self._saved |= zip(paths, self._committed(paths), strict=True)
        if absent := [path for path in paths if self._saved[path] is None]:
            self.__dict__.pop("changed", None)  # they may have come since it was listed
            renamed = {path: old for path in absent if (old := self.changed.get(path))}
            self._saved |= {path: b"" for path in absent if path in self.changed or not path.exists()}
            self._saved |= zip(renamed, self._committed(list(renamed.values())), strict=True)

    def _committed(self, paths: list[Path]) -> list[bytes | None]:
        found: dict[Path, bytes] = {}
        asked = [path for path in paths if path.is_relative_to(self._folder) and "\n" not in str(path)]
        if asked and self._base:
            names = "".join(f"{self._base}:{path.relative_to(self._folder).as_posix()}\n" for path in asked)
            answers, start = self._git("cat-file", "--batch", given=names.encode(errors="surrogateescape")), 0
            for path in asked:  # each is "NAME missing\n" or "HASH TYPE SIZE\nCONTENT\n"
                end = answers.index(b"\n", start) + 1
                size, start = answers[start:end].split()[-1], end
                if size.isdigit():
                    found[path], start = answers[end : end + int(size)], end + int(size) + 1
        return [found.get(path) for path in paths]

    def _path(self, name: str) -> Path:
        return (self._folder / name).resolve()

    def _fields(self, *arguments: str) -> list[str]:
        return self._text(*arguments).split("\0")[:-1]

    def _text(self, *arguments: str) -> str:
        return self._git(*arguments).decode(errors="surrogateescape").removesuffix("\n")

    def _git(self, *arguments: str, given: bytes = b"") -> bytes:
        # The author's own commit must not find the index locked, and no program that the checkout names is run.
        command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
        try:
            done = subprocess.run(command, cwd=self._folder, input=given, capture_output=True, check=False)
        except FileNotFoundError:
            raise LinkcbrError("--changed-since needs git; install it.") from None
        if done.returncode:
            raise LinkcbrError(f"{self._remedy}.", self._folder)
        return done.stdout


def _text_of(data: bytes, like: SourceFile) -> str:
    return SourceFile(like.path, data, like.format).text
