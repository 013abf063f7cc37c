"""Reading a folder of pages: on all cores, and only those that changed."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from linkcbr.config import Settings
from linkcbr.errors import LinkcbrError, PageError
from linkcbr.generators.base import Generator
from linkcbr.generators.html import HtmlFolder
from linkcbr.model import Page
from linkcbr.names import is_about_the_project
from linkcbr.parallel import in_processes
from linkcbr.read.reader import Progress, Reader, no_progress, page_filter
from linkcbr.read.summary import listed, summary_of, unread_pages
from linkcbr.site import Site
from linkcbr.sources import Stamp
from linkcbr.store.cache import Cache, digest

WORTH_FORKING_BYTES = 1_500_000

_PAGE = msgspec.msgpack.Decoder(Page)
# The fields that decide no link's target.
_BODY = {"text", "blocks", "spans", "links", "anchors", "hrefs", "navigation", "images"}


class _Stored(msgspec.Struct, array_like=True, gc=False):
    """A page in the cache. The stamp spares reading its file; the digest spares parsing one that was only touched."""

    stamp: Stamp
    digest: str
    page: bytes
    inputs: str  # the digest of their stamps


class _Parsed(NamedTuple):
    stamp: Stamp
    result: Page | str  # or why it was skipped
    is_outline: bool = False
    inputs: str = ""  # the digest of their stamps


class FolderReader(Reader):
    generator: Generator

    def __init__(
        self, generator: Generator, settings: Settings, cache: Cache, progress: Progress = no_progress, part: str = ""
    ) -> None:
        self.generator, self._settings, self._cache, self._progress = generator, settings, cache, progress
        self._is_wanted = page_filter(settings, part)
        self._stamps: dict[str, Stamp] = {}  # of the pages
        self._files: list[str] = []
        self._unbuilt: list[str] = []
        self._listed: tuple[Generator, list[str]] | None = None  # what `_unbuilt` was found among
        self._warnings: list[str] = []
        self._parsed: dict[str, _Parsed] = {}
        self._listing = ""  # a digest of the files' names
        self._frame = self._frame_read = ""  # of all but the pages' own bytes: now, and when the site was last read
        self._reopenings = 0
        # Only reading shows what pages include, yet an unchanged site must be recognised without that.
        self._inputs = cache.load("inputs", generator.version, list[str]) or []

    @property
    def inputs(self) -> list[Path]:
        return list(dict.fromkeys([*self.generator.inputs, *map(Path, self._inputs)]))

    def scan(self) -> None:
        self._reopen_if_changed()
        generator, self._warnings = self.generator, []
        names = generator.list_files(self._warnings)
        if (generator, names) != self._listed:  # matching every name against the configuration's globs is slow
            self._listed, self._unbuilt = (generator, names), [name for name in names if not generator.is_built(name)]
        built = sorted(set(names).difference(self._unbuilt)) if self._unbuilt else names
        wanted = filter(self._is_wanted, generator.pages_among(built))
        self._stamps = {name: stamp for name in wanted if (stamp := generator.sources.stamp(generator.path_of(name)))}
        self._files = [name for name in built if name not in self._stamps]
        self._listing = digest(repr((list(self._stamps), self._files, self._unbuilt, self._warnings)))
        self._renew_state()

    def read(self, outline: bool = False) -> Site:
        self._parsed = {name: known for name, known in self._parsed.items() if self._is_fresh(name, known, outline)}
        if stale := [name for name in self._stamps if name not in self._parsed]:
            self._parse(stale, outline)
        results = {name: self._parsed[name].result for name in self._stamps}
        pages = {name: result for name, result in results.items() if isinstance(result, Page)}
        failed = {name: result for name, result in results.items() if isinstance(result, str)}
        warnings = [*self._warnings, *(f"{name} was skipped: {why}." for name, why in failed.items())]
        site = self.generator.assemble(pages, [*self._files, *failed], self._unbuilt, self._settings, warnings)
        site.warnings += self._caveats()
        self._remember_inputs(pages)
        self._frame_read = self._frame
        return site

    def reword(self, site: Site, path: Path) -> Site | None:
        name, stamp = self.generator.name_of(path), self.generator.sources.stamp(path)
        if name is None or name not in site.pages or stamp is None or str(path) in self._inputs:
            return None
        self._stamps[name], self.state = stamp, digest(self.state, name, repr(stamp))
        return self._with_new_body(site, name)

    def reword_saved(self, site: Site) -> Site | None:
        if self._frame != self._frame_read:
            return None
        saved = [name for name, stamp in self._stamps.items() if self._parsed[name].stamp != stamp]
        return self._with_new_body(site, saved[0]) if len(saved) == 1 and saved[0] in site.pages else None

    def _with_new_body(self, site: Site, name: str) -> Site | None:
        old, shown, frame = self._parsed[name].result, site.pages[name], self._frame_read
        self._frame_read = ""  # unless this succeeds, only `read` will bring the site up to date
        self._parse([name], outline=False)
        if isinstance(new := self._parsed[name].result, str):
            return None
        changes = {field: value for field, value in asdict(new).items() if value != getattr(old, field)}
        # What the generator has added to a field, such as a menu, only it can add again.
        if not changes.keys() <= _BODY or any(getattr(shown, field) != getattr(old, field) for field in changes):
            return None
        self._frame_read = frame
        return site.with_reworded(replace(shown, **changes)) if changes else site

    def summary(self, others: Sequence[Path]) -> str:
        return summary_of(self.generator.name, self.generator.root, len(self._stamps), self._unread(), others)

    def _unread(self) -> Counter[str]:
        """The pages in formats that are not read here. A built site may well have its sources beside it."""
        if isinstance(self.generator, HtmlFolder) and self._stamps:
            return Counter()
        return unread_pages(name for name in self._files if not self.generator.format_of(name))

    def _caveats(self) -> list[str]:
        """Raises `LinkcbrError` if what could be read is not really the site."""
        generator, unread = self.generator, self._unread()
        written = sum(not is_about_the_project(name) for name in self._stamps)
        if not generator.configurations and unread.total() > written:
            raise LinkcbrError(
                f"linkcbr cannot read this site's {listed(unread)}; {generator.advice()}.", generator.root
            )
        if generator.publisher is None:
            return []
        return [
            f"{generator.publisher}'s addresses are not known, so many links are not checked; {generator.advice()}."
        ]

    def source_of(self, name: str) -> Path | None:
        return Path(self.generator.path_of(name))

    def _reopen_if_changed(self) -> None:
        old = self.generator
        if any(old.sources.stamp(path) != stamp for path, stamp in old.inputs.items()):
            self.generator = type(old)(old.folder, old.sources)
            self._reopenings += 1
            if self.generator.version != old.version:
                self._parsed = {}

    def _renew_state(self) -> None:
        stamps = list(map(self.generator.sources.stamp, self._inputs))
        self._frame = digest(self.generator.version, self._listing, repr((stamps, self._reopenings)))
        self.state = digest(self._frame, msgspec.json.encode(list(self._stamps.values())))

    def _remember_inputs(self, pages: dict[str, Page]) -> None:
        of_pages = (path for page in pages.values() if page.inputs for path in self._inputs_of(page))
        inputs = sorted({*map(str, self.generator.inputs), *of_pages})
        if inputs != self._inputs:
            self._inputs = inputs
            self._cache.save("inputs", self.generator.version, inputs)
            self._renew_state()

    def _inputs_digest(self, page: Page | str) -> str:
        if isinstance(page, str) or not page.inputs:
            return ""
        return digest(repr(list(map(self.generator.sources.stamp, self._inputs_of(page)))))

    def _inputs_of(self, page: Page) -> list[str]:
        """As `beside` would give them, which is too slow for every page of a site."""
        return [os.path.normpath(f"{self.generator.path_of(page.name)}/../{path}") for path in page.inputs]

    def _is_fresh(self, name: str, known: _Parsed, outline: bool) -> bool:
        is_enough = outline or not known.is_outline
        return is_enough and known.stamp == self._stamps.get(name) and known.inputs == self._inputs_digest(known.result)

    def _parse(self, names: list[str], outline: bool) -> None:
        """Only a first reading uses the cache on disk; for the few pages of a later one it costs more than it saves."""
        uses_cache = not self._parsed and self._cache.folder is not None
        entry = "outlines" if outline else "pages"
        cached = (self._cache.load(entry, self.generator.version, dict[str, _Stored]) if uses_cache else None) or {}
        stored: dict[str, _Stored] = {}

        def keep(name: str, found: _Stored) -> None:
            if uses_cache:
                stored[name] = found
            self._parsed[name] = _Parsed(found.stamp, _PAGE.decode(found.page), outline, found.inputs)

        for name in names:
            if name in cached and cached[name].stamp == self._stamps[name] and self._has_same_inputs(cached[name]):
                keep(name, cached[name])
        names = [name for name in names if name not in stored]
        size = sum(self._stamps[name][0] for name in names)
        is_large = size * self.generator.slowness > WORTH_FORKING_BYTES and len(names) > 1
        results = (in_processes if is_large else map)(
            lambda name: self._read_page(name, outline, cached.get(name), uses_cache), names
        )
        for done, (name, result) in enumerate(zip(names, results, strict=True), 1):
            self._progress("Reading pages", done, len(names))
            if isinstance(result, str):
                self._parsed[name] = _Parsed(self._stamps[name], result)
            else:
                keep(name, result)
        if uses_cache and stored != cached:
            self._cache.save(entry, self.generator.version, stored)

    def _read_page(self, name: str, outline: bool, cached: _Stored | None, uses_cache: bool) -> _Stored | str:
        """Or why it is skipped."""
        try:
            data = self.generator.sources.read(self.generator.path_of(name))
            key = digest(data) if uses_cache else ""
            if cached and cached.digest == key and self._has_same_inputs(cached):
                return replace(cached, stamp=self._stamps[name])
            page = self.generator.parse(name, data, outline)
            return _Stored(self._stamps[name], key, msgspec.msgpack.encode(page), self._inputs_digest(page))
        except PageError as error:
            return error.message
        except OSError as error:
            return f"it cannot be read ({error.strerror})"

    def _has_same_inputs(self, stored: _Stored) -> bool:
        return not stored.inputs or stored.inputs == self._inputs_digest(_PAGE.decode(stored.page))
