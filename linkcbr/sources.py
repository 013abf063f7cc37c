"""The files of a project, with an editor's unsaved buffers laid over them. All reading of them goes through here."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from operator import attrgetter
from pathlib import Path

from linkcbr.errors import LinkcbrError, PageError

MAX_PAGE_BYTES = 20_000_000
MAX_FILES = 1_000_000
NEVER_PUBLISHED = {"node_modules", "__pycache__"}

Stamp = tuple[int, int, int, int]  # size, times of change and inode: a file with the same stamp has the same bytes
Skips = Callable[[str], bool]  # whether to pass over a folder, given its name with a last slash
Lists = Callable[[str], list[os.DirEntry[str]]]  # what a folder holds


def _skips_nothing(folder: str) -> bool:
    return False


def _entries_of(folder: str) -> list[os.DirEntry[str]]:
    """In the order of their names. Raises `OSError`."""
    with os.scandir(folder) as listing:
        return sorted(listing, key=attrgetter("name"))


class Sources:
    def __init__(self) -> None:
        self._buffers: dict[str, tuple[Stamp, bytes]] = {}  # by absolute path
        self._moved_away: set[Path] = set()
        self.entries_of: Lists = _entries_of

    @property
    def has_buffers(self) -> bool:
        return bool(self._buffers)

    def set_buffer(self, path: Path, text: str) -> None:
        """From now on `path` reads as `text`, whatever is on disk."""
        data = text.removeprefix("\ufeff").encode("utf-8-sig", "replace")  # the mark overrules a declared charset
        self._buffers[_key(path)] = (len(data), hash(data), 0, 0), data

    def drop_buffer(self, path: Path) -> None:
        self._buffers.pop(_key(path), None)

    @contextmanager
    def moved(self, moves: Mapping[Path, Path], is_page: Callable[[Path], bool]) -> Iterator[None]:
        """For a while, each of these files is listed under its new path. Only pages bring their bytes along."""
        contents = {new: self.read(old) if is_page(new) else b"" for old, new in moves.items()}
        kept, self._moved_away = self._buffers, moves.keys() - moves.values()
        self._buffers = kept | {_key(new): ((len(data), hash(data), 0, 0), data) for new, data in contents.items()}
        try:
            yield
        finally:
            self._buffers, self._moved_away = kept, set()

    @contextmanager
    def listing_once(self) -> Iterator[None]:
        """For a while, no folder is listed a second time. Finding a site and scanning it go through the same ones."""
        self.entries_of = cache(_entries_of)
        try:
            yield
        finally:
            self.entries_of = _entries_of

    def read(self, path: Path | str) -> bytes:
        """Raises `OSError`, or `PageError` for a file that is too large."""
        if self._buffers and (buffer := self._buffers.get(_key(path))):
            _check_size(len(buffer[1]))
            return buffer[1]
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - pathlib takes longer than the read
            _check_size(os.fstat(file.fileno()).st_size)
            return file.readall()

    def stamp(self, path: Path | str) -> Stamp | None:
        """None if there is no such file or folder."""
        if self._buffers and (buffer := self._buffers.get(_key(path))):
            return buffer[0]
        try:
            stat = os.stat(path)  # noqa: PTH116
        except (OSError, ValueError):
            return None
        return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino

    def names(self, root: Path, warnings: list[str], skips: Skips = _skips_nothing) -> list[str]:
        """The files below `root`, with those that are not saved yet."""
        saved = [name for name, _ in walk(root, warnings, skips, self.entries_of)]
        unsaved = (Path(path) for path in self._buffers if not os.path.lexists(path))
        names = saved + sorted(path.relative_to(root).as_posix() for path in unsaved if path.is_relative_to(root))
        return [name for name in names if root / name not in self._moved_away] if self._moved_away else names


def _key(path: Path | str) -> str:
    return os.path.abspath(path)  # noqa: PTH100 - `resolve` would follow a symlinked page out of its site


def _check_size(size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise PageError(f"it is larger than {MAX_PAGE_BYTES // 1_000_000} MB")


def beside(file: Path, relative: str) -> Path:
    """What a path from the folder of `file` names."""
    return Path(os.path.normpath(file.parent / relative))


def from_beside(file: Path, paths: Iterable[Path]) -> tuple[str, ...]:
    """The reverse of `beside`, once for each path."""
    folder = os.path.dirname(file)  # noqa: PTH120 - this runs for every page
    return tuple(dict.fromkeys(os.path.relpath(path, folder).replace(os.sep, "/") for path in paths))


def checkout_of(folder: Path) -> Path | None:
    """The top of the git checkout that is or holds `folder`."""
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)


def ignored_below(folder: Path) -> tuple[str, ...]:
    """The names of the files and folders that git ignores there; folders end in a slash.

    Nothing if the folder itself is ignored, since whoever named it wants it read.
    """
    if checkout_of(folder) is None:
        return ()
    import subprocess

    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-zoi", "--exclude-standard", "--directory"]
    try:
        listed = subprocess.run(command, cwd=folder, capture_output=True, timeout=30, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ()
    names = tuple(os.fsdecode(name) for name in listed.split(b"\0") if name)
    return () if "./" in names else names


def shown_path(path: Path) -> str:
    """`path` from the working folder if it lies below that, and otherwise in full."""
    here, full = Path.cwd(), path.absolute()
    if ".." in full.parts:
        full = full.parent.resolve() / full.name
    return (full.relative_to(here) if full.is_relative_to(here) else full).as_posix()


def walk(
    root: Path, warnings: list[str], skips: Skips = _skips_nothing, entries_of: Lists = _entries_of
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each file below `root` with its name, in order. Hidden files are left out, and symlink loops are cut."""
    count = 0
    pending: list[tuple[str, str, tuple[str, ...]]] = [("", str(root), (os.path.realpath(root),))]
    while pending:
        prefix, folder, above = pending.pop()
        try:
            entries = entries_of(folder)
        except OSError as error:
            warnings.append(f"{prefix or folder} was skipped: it cannot be listed ({error.strerror}).")
            continue
        if prefix and any(entry.name == "pyvenv.cfg" for entry in entries):
            continue
        if (count := count + len(entries)) > MAX_FILES:
            raise LinkcbrError(f"more than {MAX_FILES:,} files here; name the site's own folder.", root)
        for entry in entries:
            name = entry.name
            if (name[0] == "." and name != ".well-known") or name in NEVER_PUBLISHED:
                continue
            if not name.isascii() and name != (shown := name.encode(errors="replace").decode()):
                warnings.append(f"{prefix}{shown} was skipped: its name is not valid UTF-8.")
                continue
            try:
                if entry.is_file():
                    yield prefix + name, entry
                elif entry.is_dir() and not skips(f"{prefix}{name}/"):
                    real = os.path.realpath(entry.path) if entry.is_symlink() else above[-1] + os.sep + name
                    if not any((inside + os.sep).startswith(real.rstrip(os.sep) + os.sep) for inside in above):
                        pending.append((f"{prefix}{name}/", entry.path, (*above, real)))
            except OSError:  # a symlink that leads to itself
                continue
