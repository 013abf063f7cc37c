"""The changes that an `apply` would make."""

import difflib
import io
import os
from pathlib import Path

from msgspec import Struct

from linkcbr.edits import TextEdit
from linkcbr.sources import checkout_of


class Refusal(Struct, frozen=True):
    id: str
    why: str


class Change(Struct, frozen=True):
    path: Path  # with symlinks resolved
    before: bytes
    after: bytes
    ids: tuple[str, ...]
    edits: dict[str, list[TextEdit]] = {}  # by id, counting from the `SourceFile.text` of `before`


class Plan(Struct, frozen=True):
    changes: list[Change]
    refused: list[Refusal]
    skipped: list[Refusal] = []  # what `apply_all` did not try
    unrecorded: str | None = None  # why links that were written could not be recorded as accepted

    @property
    def ids(self) -> list[str]:
        return [key for change in self.changes for key in change.ids]

    def diff(self, folder: Path | None = None) -> bytes:
        """A patch for `git apply`, in the files' own encodings.

        Paths start at the first of these that holds every file: the working folder, the checkout, `folder`.
        """
        if not self.changes:
            return b""
        common = Path(os.path.commonpath([change.path.parent for change in self.changes]))
        bases = [Path.cwd().resolve(), checkout_of(common), (folder or common).resolve(), common]
        base = next(base for base in bases if base and common.is_relative_to(base))
        lines: list[bytes] = []
        for change in self.changes:
            name = os.fsencode(change.path.relative_to(base).as_posix())
            end = b"\t" * (b" " in name)
            old, new = io.BytesIO(change.before).readlines(), io.BytesIO(change.after).readlines()
            lines += difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name + end, b"b/" + name + end)
        return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
