"""What each `apply` and `mend` changed, kept in the user's data folder for `undo`."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from linkcbr.edits import TextEdit
from linkcbr.errors import LinkcbrError
from linkcbr.store.atomic import replace_file
from linkcbr.store.cache import digest
from linkcbr.store.decisions import Decision
from linkcbr.store.eviction import evict
from linkcbr.store.places import data_home

MAX_RECORDS = 200  # for one site
MAX_BYTES = 500_000_000  # for one site; when all together pass it, those of deleted sites go early
MAX_DAYS_WITHOUT_SITE = 90  # until then it may only have moved, or be on a drive that is not plugged in
LOCK_SECONDS = 30


class WrittenFile(Struct, frozen=True):
    """Release 0.1.0 wrote the first four fields alone."""

    path: str
    data: bytes  # as it was before
    written: str  # the digest of what replaced it
    ids: tuple[str, ...] = ()
    edits: dict[str, list[TextEdit]] = {}  # by id, counting from the text of `data`
    modified: int = 0  # its time once it was written, in nanoseconds


class Record(Struct, frozen=True):
    """One write to a site. Later releases may add fields, with defaults."""

    files: tuple[WrittenFile, ...]
    notes: tuple[str, ...] = ()  # from release 0.1.0: the ids that were recorded as accepted
    site: str = ""  # its folder at the time
    reviewer: str = ""
    accepted: tuple[Decision, ...] = ()
    replaced: tuple[Decision, ...] = ()  # the decisions that `accepted` took the place of


class Journal:
    """The numbered records of the site in the folder `site`, one file each."""

    def __init__(self, site: Path) -> None:
        self.site = site.resolve()
        self.folder = _home() / digest(str(self.site))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps two runs from writing to one site at once."""
        from filelock import FileLock, Timeout

        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / "lock", timeout=LOCK_SECONDS):
                yield
        except Timeout:
            raise LinkcbrError("another linkcbr is writing to this site; try again when it is done.") from None
        except OSError as error:
            remedy = "make room there, or set LINKCBR_DATA_DIR to a folder that can be written"
            raise LinkcbrError(f"cannot keep the journal for undo ({error.strerror}); {remedy}.", self.folder) from None

    def numbers(self) -> list[int]:
        """Those of the records, the latest first."""
        return [int(path.stem) for path in _record_files(self.folder)]

    def read(self, number: int) -> Record:
        path = self._path(number)
        try:
            return msgspec.json.decode(path.read_bytes(), type=Record)
        except msgspec.DecodeError:
            raise LinkcbrError("this record of an apply is damaged; delete it to go on.", path) from None

    def push(self, record: Record) -> int:
        """Add a record, make room, and return its number."""
        number = max(self.numbers(), default=0) + 1
        self.save(number, record)
        size = 0
        for age, path in enumerate(_record_files(self.folder)):
            size += path.stat().st_size
            if age >= MAX_RECORDS or (age and size > MAX_BYTES):
                path.unlink()
        evict(_home(), MAX_DAYS_WITHOUT_SITE, MAX_BYTES, _is_orphan)
        return number

    def save(self, number: int, record: Record) -> None:
        """A record without files is removed."""
        if record.files:
            replace_file(self._path(number), msgspec.json.encode(record))
        else:
            self._path(number).unlink()

    def orphans(self) -> list["Journal"]:
        """The journals of sites that have moved or were deleted, the latest first."""
        journals = (Journal(site) for site in map(_site_of, _home().glob("*")) if site and not site.exists())
        return sorted(journals, key=Journal.last_written, reverse=True)

    def take_over(self, earlier: "Journal") -> None:
        """Continue the journal that this site had before it moved, or under another of its folders."""
        has_moved = not earlier.site.exists()
        for number in reversed(earlier.numbers()):
            record = earlier.read(number)
            site = (record.site or str(earlier.site)) if has_moved else str(self.site)
            self.save(max(self.numbers(), default=0) + 1, replace(record, site=site))
        shutil.rmtree(earlier.folder, ignore_errors=True)

    def last_written(self) -> int:
        """In nanoseconds; 0 if it is empty."""
        return max((path.stat().st_mtime_ns for path in _record_files(self.folder)), default=0)

    def _path(self, number: int) -> Path:
        return self.folder / f"{number:09}.json"


def _home() -> Path:
    return data_home() / "undo"


def _record_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]" * 9 + ".json"), reverse=True)


def _site_of(folder: Path) -> Path | None:
    """A journal is named after its site, which the latest record names or has a file in."""
    with suppress(OSError, IndexError, msgspec.DecodeError):
        record = msgspec.json.decode(_record_files(folder)[0].read_bytes(), type=Record)
        sites = [Path(record.site), *Path(record.files[0].path).parents]
        return next((site for site in sites if digest(str(site)) == folder.name), None)
    return None


def _is_orphan(folder: Path) -> bool:
    site = _site_of(folder)
    return site is not None and not site.exists()
