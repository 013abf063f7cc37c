"""Reading a folder of pages: on all cores, and only those that changed."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import msgspec

from linkcbr.config import Settings
from linkcbr.errors import LinkcbrError, PageError
from linkcbr.model import Page
from linkcbr.parallel import in_processes
from linkcbr.read.reader import Progress, no_progress, page_filter
from linkcbr.site import Site
from linkcbr.store.cache import Cache, digest

MAX_PAGE_BYTES = 20_000_000
MAX_FILES = 1_000_000
WORTH_FORKING_BYTES = 1_500_000
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
NEVER_PUBLISHED = {"node_modules", "__pycache__"}

_PAGE = msgspec.msgpack.Decoder(Page)


class Layout(Protocol):
    """How one kind of folder holds its pages."""

    @property
    def root(self) -> Path:
        """The folder that pages are named from."""

    @property
    def base_url(self) -> str | None: ...

    @property
    def redirects(self) -> Mapping[str, str]:
        """See `Site`."""

    def refresh(self) -> str:
        """Look again at whatever `parse` depends on besides a page's own bytes, and return a digest of it."""

    def is_page(self, name: str) -> bool: ...

    def parse(self, name: str, data: bytes, outline: bool) -> Page:
        """Raises `PageError` for a page that cannot be read."""


@dataclass(frozen=True)
class HtmlFolder:
    root: Path
    selector: str | None = None
    base_url: str | None = None
    redirects: Mapping[str, str] = field(default_factory=dict)

    def refresh(self) -> str:
        return f"html {self.selector}"

    def is_page(self, name: str) -> bool:
        return name.lower().endswith(HTML_SUFFIXES)

    def parse(self, name: str, data: bytes, outline: bool) -> Page:
        from linkcbr.read.html import decode, read_html

        return read_html(name, decode(data), selector=self.selector, outline=outline)


Stamp = tuple[int, int, int, int]  # size, times of change and inode: a file with the same stamp has the same bytes


class FolderReader:
    def __init__(self, layout: Layout, settings: Settings, cache: Cache, progress: Progress = no_progress) -> None:
        self.layout, self._settings, self._cache, self._progress = layout, settings, cache, progress
        self._is_wanted = page_filter(settings)
        self._version = ""
        self._stamps: dict[str, Stamp] = {}
        self._files: list[str] = []
        self._warnings: list[str] = []
        self._known: dict[str, tuple[Stamp, bool, Page | str]] = {}  # stamp, is an outline, page or warning

    def scan(self) -> str:
        version = self.layout.refresh()
        if version != self._version:
            self._version, self._known = version, {}
        self._stamps, self._files, self._warnings = {}, [], []
        for name, entry in walk(self.layout.root, self._warnings):
            if not (self.layout.is_page(name) and self._is_wanted(name)):
                self._files.append(name)
                continue
            try:
                stat = entry.stat()
            except OSError:  # it went away just now
                continue
            self._stamps[name] = (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino)
        return digest(version, repr((self._stamps, self._files, self._warnings)))

    def read(self, outline: bool = False) -> Site:
        self._known = {
            name: known
            for name, known in self._known.items()
            if known[0] == self._stamps.get(name) and (outline or not known[1])
        }
        if stale := [name for name in self._stamps if name not in self._known]:
            self._parse(stale, outline)
        results = {name: self._known[name][2] for name in self._stamps}
        failed = {name: result for name, result in results.items() if isinstance(result, str)}
        return Site(
            {name: result for name, result in results.items() if isinstance(result, Page)},
            files=[*self._files, *failed],
            base_url=self._settings.base_url or self.layout.base_url,
            redirects=self.layout.redirects,
            warnings=[*self._warnings, *(f"{name} was skipped: {why}." for name, why in failed.items())],
        )

    def source_of(self, name: str) -> Path | None:
        return self.layout.root / name

    def _parse(self, names: list[str], outline: bool) -> None:
        """Only a first reading uses the cache on disk; for the few pages of a later one it costs more than it saves."""
        uses_cache = not self._known and not outline and self._cache.folder is not None
        cached = (self._cache.load("pages", self._version, dict[str, bytes]) if uses_cache else None) or {}
        root = str(self.layout.root)

        def parse(name: str) -> tuple[str, bytes | str | None]:
            """The digest of the file, with its encoded page, a warning, or None if the cache has the page."""
            try:
                if self._stamps[name][0] > MAX_PAGE_BYTES:
                    raise PageError(f"it is larger than {MAX_PAGE_BYTES // 1_000_000} MB")
                with open(f"{root}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 - pathlib takes longer than the read
                    data = file.readall()
                key = digest(name, data) if uses_cache else ""
                return key, None if key in cached else msgspec.msgpack.encode(self.layout.parse(name, data, outline))
            except PageError as error:
                return "", error.message
            except OSError as error:
                return "", f"it cannot be read ({error.strerror})"

        is_large = sum(self._stamps[name][0] for name in names) > WORTH_FORKING_BYTES and len(names) > 1
        fresh: dict[str, bytes] = {}
        results = in_processes(parse, names) if is_large else map(parse, names)
        for done, (name, (key, result)) in enumerate(zip(names, results, strict=True), 1):
            self._progress("Reading pages", done, len(names))
            if isinstance(result, str):
                self._known[name] = (self._stamps[name], False, result)
            else:
                fresh[key] = result or cached[key]
                self._known[name] = (self._stamps[name], outline, _PAGE.decode(fresh[key]))
        if uses_cache and fresh.keys() != cached.keys():
            self._cache.save("pages", self._version, fresh)


def walk(root: Path, warnings: list[str]) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each file below `root` with its name, in order. Hidden files are left out, and symlink loops are cut."""
    count = 0
    pending: list[tuple[str, str, tuple[str, ...]]] = [("", str(root), (os.path.realpath(root),))]
    while pending:
        prefix, folder, above = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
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
                elif entry.is_dir():
                    real = os.path.realpath(entry.path) if entry.is_symlink() else above[-1] + os.sep + name
                    if not any((inside + os.sep).startswith(real.rstrip(os.sep) + os.sep) for inside in above):
                        pending.append((f"{prefix}{name}/", entry.path, (*above, real)))
            except OSError:  # a symlink that leads to itself
                continue
