"""What each `apply` changed, kept in the user's data folder for `undo`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from linkcbr.errors import LinkcbrError
from linkcbr.store.atomic import replace_file
from linkcbr.store.cache import digest
from linkcbr.store.places import data_home

MAX_ENTRIES = 20
LOCK_SECONDS = 30


class Original(Struct, frozen=True):
    path: str
    data: bytes
    written: str  # the digest of what replaced it
    ids: tuple[str, ...] = ()


class Entry(Struct, frozen=True):
    """One apply. Later releases may add fields, with defaults."""

    files: tuple[Original, ...]
    notes: tuple[str, ...] = ()


class Journal:
    """A stack of entries for the site in `folder`, one file each."""

    def __init__(self, folder: Path) -> None:
        self.folder = data_home() / "undo" / digest(str(folder.resolve()))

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

    def push(self, entry: Entry) -> None:
        paths = self._paths()
        number = int(paths[-1].stem) + 1 if paths else 1
        replace_file(self.folder / f"{number:09}.json", msgspec.json.encode(entry))
        for old in paths[: 1 - MAX_ENTRIES]:
            old.unlink()

    def last(self) -> Entry | None:
        paths = self._paths()
        try:
            return msgspec.json.decode(paths[-1].read_bytes(), type=Entry) if paths else None
        except msgspec.DecodeError:
            raise LinkcbrError("this record of an apply is damaged; delete it to go on.", paths[-1]) from None

    def replace_last(self, entry: Entry) -> None:
        """An entry without files is removed."""
        if entry.files:
            replace_file(self._paths()[-1], msgspec.json.encode(entry))
        else:
            self._paths()[-1].unlink()

    def _paths(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9]" * 9 + ".json"))
