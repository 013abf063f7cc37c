"""The reviewers' decisions and their overrides of the profile: a file of JSON lines for each reviewer.

A file is only ever appended to. A kill can therefore damage no earlier line, a line that cannot be read is never
lost, and git can merge two branches by keeping the lines of both. docs/decisions.md describes the format.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from linkcbr.errors import LinkcbrError
from linkcbr.store.atomic import replace_file
from linkcbr.store.cache import digest
from linkcbr.store.lines import decode, numbered_lines
from linkcbr.store.places import Place

FORMAT = 1
LOCK_SECONDS = 30
MAX_COUNT = 1_000_000

_SUFFIX = ".jsonl"
_MERGE_MARKERS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")
_GIT_FILES = {".gitattributes": f"*{_SUFFIX} merge=union\n", ".gitignore": ".lock\n"}

Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]


class Fingerprint(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a page is recognised by under another name. The digests are of what no other page shared."""

    address: str
    heading: str = ""
    opening: str = ""


class Decision(Struct, frozen=True, omit_defaults=True, gc=False):
    """One line. It is about a link (page and target), a target, a phrase, or a row of the profile."""

    do: Literal["accept", "reject", "override", "forget"]
    page: str | None = None
    target: str | None = None
    phrase: str | None = None
    id: str | None = None
    table: str | None = None
    feature: str | None = None
    accepted: Count = 0
    rejected: Count = 0
    at: Annotated[datetime, Meta(tz=True)] | None = None
    since: Annotated[datetime, Meta(tz=True)] | None = None  # when it was made, if this line restores or renames it
    page_fingerprint: Fingerprint | None = field(default=None, name="page_signs")
    target_fingerprint: Fingerprint | None = field(default=None, name="target_signs")

    @property
    def key(self) -> tuple[str | None, ...]:
        """What the decision is about. Of a reviewer's decisions with one key, the latest is current."""
        return self.page, self.target, self.phrase if self.target is None else None, self.table, self.feature

    @property
    def made(self) -> datetime | None:
        return self.since or self.at

    def forgotten(self) -> "Decision":
        """The line that cancels this one."""
        return Decision("forget", self.page, self.target, self.phrase, self.id, self.table, self.feature)


class Decisions(Struct, frozen=True):
    current: dict[str, list[Decision]]  # by reviewer, the oldest first
    warnings: list[str]
    latest: dict[str, datetime]  # when each reviewer last wrote


class Recorded(Struct, frozen=True):
    """What a write added: nothing, if all of it stood already."""

    entries: tuple[Decision, ...]
    path: Path
    is_first: bool = False  # this write made the reviewer's file
    is_shared: bool = False  # the file is in the project, to be committed
    replaced: tuple[Decision, ...] = ()  # the earlier decisions that `entries` took the place of

    @property
    def reviewer(self) -> str:
        return self.path.stem

    @property
    def ids(self) -> list[str]:
        return [entry.id for entry in self.entries if entry.id]


class _Header(Struct, rename="kebab"):
    linkcbr_decisions: int


_ENTRY, _HEADER = msgspec.json.Decoder(Decision), msgspec.json.Decoder(_Header)
_LONG_AGO = datetime.fromtimestamp(0, UTC)


class DecisionStore:
    """`translated` is given each file's folder and lines, and returns those that count."""

    def __init__(
        self, place: Place, clock: Callable[[], float], translated: Callable[[Path, list[Decision]], list[Decision]]
    ) -> None:
        self.place, self._clock, self._translated = place, clock, translated

    def fingerprint(self) -> str:
        """Empty while there are no files."""
        stamps = []
        for path in self._files():
            with suppress(OSError):
                stat = path.stat()
                stamps.append(f"{path} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}")
        return digest(*stamps) if stamps else ""

    def read(self) -> Decisions:
        """Every reviewer's current decisions."""
        logs: dict[str, list[Decision]] = {}
        warnings: list[str] = []
        for path in self._files():
            logs.setdefault(path.stem, []).extend(self._translated(path.parent, _parse(path, warnings)))
        current, latest = {}, {}
        for reviewer, log in sorted(logs.items()):
            # A merge interleaves two branches' lines in any order, so their times decide.
            log.sort(key=lambda entry: entry.at or _LONG_AGO)
            last = {entry.key: entry for entry in log}
            current[reviewer] = [entry for entry in log if entry.do != "forget" and last[entry.key] is entry]
            latest[reviewer] = (log[-1].at if log else None) or _LONG_AGO
        return Decisions(current, warnings, latest)

    def record(self, reviewer: str, change: Callable[[Sequence[Decision]], Iterable[Decision]]) -> Recorded:
        """Append what `change` makes of the reviewer's current entries, while no other process can."""
        from filelock import FileLock, Timeout

        path = self.place.folder / (reviewer + _SUFFIX)
        if not list(change(self.read().current.get(reviewer, []))):
            return Recorded((), path, False, self.place.is_shared)
        try:
            self.place.create()
            with FileLock(self.place.folder / ".lock", timeout=LOCK_SECONDS):
                before = self.read()
                # A clock that was set back must not put a decision before the one that it replaces.
                now = max(datetime.fromtimestamp(int(self._clock()), UTC), before.latest.get(reviewer, _LONG_AGO))
                entries = [msgspec.structs.replace(new, at=now) for new in change(before.current.get(reviewer, []))]
                is_first = not path.exists()
                if self.place.is_shared:
                    _write_git_files(self.place.folder, is_first)
                _append(path, entries)
        except UnicodeEncodeError:
            raise LinkcbrError("that text is not valid UTF-8; check the terminal's encoding.") from None
        except Timeout:
            raise LinkcbrError("another linkcbr is still writing decisions here; try again.", path) from None
        except OSError as error:
            raise LinkcbrError(
                f"cannot record the decision ({error.strerror}); check the permissions and the free space.", path
            ) from None
        keys = {entry.key for entry in entries}
        replaced = tuple(old for old in before.current.get(reviewer, []) if old.key in keys)
        return Recorded(tuple(entries), path, is_first, self.place.is_shared, replaced)

    def _files(self) -> list[Path]:
        folders = (*self.place.earlier, self.place.folder)
        return [path for folder in folders for path in sorted(folder.glob(f"[!.]*{_SUFFIX}"))]


def _write_git_files(folder: Path, is_first: bool) -> None:
    """A file that the user deleted later stays away. An empty one is what a full disk has left."""
    for name, text in _GIT_FILES.items():
        path = folder / name
        if path.stat().st_size == 0 if path.exists() else is_first:
            replace_file(path, text.encode())


def _parse(path: Path, warnings: list[str]) -> list[Decision]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise LinkcbrError(f"cannot read the decisions ({error.strerror}); check the permissions.", path) from None
    entries: list[Decision] = []
    for number, line in numbered_lines(data):
        if entry := _entry(line):
            # A line that was typed without a time belongs where it stands.
            entries.append(entry if entry.at or not entries else msgspec.structs.replace(entry, at=entries[-1].at))
        elif line.startswith(_MERGE_MARKERS):
            warnings.append(f"{path}:{number}: a merge marker; both sides were read, so just delete this line.")
        elif (version := _version(line)) is None:
            warnings.append(f"{path}:{number}: this line is damaged and was skipped; correct it or delete it.")
        elif version > FORMAT:
            raise LinkcbrError(f"these decisions are in the newer format {version}; upgrade linkcbr.", path, number)
    return entries


def _entry(line: str) -> Decision | None:
    try:
        entry = _ENTRY.decode(line)
    except (msgspec.DecodeError, RecursionError):
        return None
    is_row = bool(entry.table and entry.feature)
    is_rejectable = bool(entry.target or (entry.phrase and not entry.page))
    is_whole = {
        "accept": bool(entry.page and entry.target),
        "reject": is_rejectable,
        "override": is_row,
        "forget": is_row or is_rejectable,
    }[entry.do]
    return entry if is_whole and "\ufffd" not in line else None


def _version(line: str) -> int | None:
    try:
        return _HEADER.decode(line).linkcbr_decisions
    except (msgspec.DecodeError, RecursionError):
        return None


def _append(path: Path, entries: Sequence[Decision]) -> None:
    lines = [msgspec.json.encode(entry).decode().replace("\ufffd", r"\ufffd") for entry in entries]
    with path.open("a+b") as file:
        file.seek(0)
        encoding, text = decode(file.read())
        if not text:
            lines.insert(0, msgspec.json.encode(_Header(FORMAT)).decode())
        elif not text.endswith("\n"):  # a killed writer, or an editor, left the last line open
            lines.insert(0, "")
        newline = "\r\n" if "\r\n" in text else "\n"
        file.write("".join(line + newline for line in lines).encode(encoding))
        file.flush()
        os.fsync(file.fileno())
