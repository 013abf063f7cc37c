"""One site as it is now: its pages, what was learnt from them, and what has been decided.

Modules that bring numpy or lxml with them are imported where they are needed, since many calls need neither.
"""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from linkcbr.audit.broken import LinkChecker, misread
from linkcbr.config import Settings, load_settings, with_overrides
from linkcbr.decisions.feedback import Feedback
from linkcbr.edit.positions import Positions
from linkcbr.errors import LinkcbrError
from linkcbr.read.documents import DocumentReader, Documents
from linkcbr.read.location import Location, named_location
from linkcbr.read.reader import Progress, Reader
from linkcbr.site import Site
from linkcbr.sources import Sources
from linkcbr.store.cache import Cache, digest

if TYPE_CHECKING:
    from linkcbr.mend.finder import Finder
    from linkcbr.mend.mender import Mender
    from linkcbr.propose.engine import Engine
    from linkcbr.store.learnt import Learnt

SECONDS_A_DAY = 86_400
MAX_KEPT_CHARACTERS = 25_000_000  # of a site whose index is cached, at about 15 bytes for each
_NO_HOME = "https://documents.invalid/"  # keeps the decisions on documents in memory apart from any project's


class Changes(Struct, frozen=True):
    """The names of the pages that are new or different, and of those that are gone."""

    changed: list[str]
    removed: list[str]


class Workspace:
    """The arguments are those of `Assistant`."""

    def __init__(
        self, path: Path | str | Documents, settings: Settings | None, overrides: dict[str, Any], cache: bool,
        reviewer: str | None, progress: Progress, clock: Callable[[], float],
    ) -> None:  # fmt: skip
        self.sources = Sources()
        with self.sources.listing_once():
            if isinstance(path, Documents):
                self.location = Location(path.folder.absolute() if path.folder else _NO_HOME)
            else:
                self.location = named_location(path, self.sources, settings, overrides)
            origin = self.location.origin
            found, self.settings_file = (
                (Settings(), None) if origin == _NO_HOME else load_settings(self.location.folder)
            )
            self.settings = with_overrides(settings or found, overrides)
            name = str(origin.resolve()) if isinstance(origin, Path) else origin
            self.cache = Cache(name if cache and origin != _NO_HOME else None)
            self.reader: Reader
            if isinstance(path, Documents):
                self.reader = DocumentReader(path, self.settings)
            else:
                self.reader = self.location.reader(self.settings, self.sources, self.cache, progress)
            self.feedback = Feedback(self.location, self.settings, self.settings_file, reviewer, clock)
            self.progress, self.clock = progress, clock

            self.reader.scan()
        self.state = self.reader.state  # a digest of the site as it was last looked at
        self.page: str | None = self.location.page or self.reader.start_page
        self.warnings: list[str] = []
        self._site: Site | None = None
        self._positions: Positions | None = None
        self._engine: Engine | None = None
        self._is_reworded = self._has_learnt = False
        self._finder: Finder | None = None
        self._mender: Mender | None = None
        self.next_expiry = math.inf  # when the first of the learnt pages expires, and so stops being a target

    @property
    def site(self) -> Site:
        if self._site is None:
            self._site = self._read(outline=False)
        return self._site

    def outline(self) -> Site:
        """The site, if need be without its pages' content. Mapping pages to their sources does need that."""
        return self._site or self._read(outline=self.settings.source is None)

    def positions(self, site: Site) -> Positions:
        if self._positions is None or self._positions.site is not site:
            self._positions = Positions(site, self.settings, self.reader, self.sources, self._positions)
        return self._positions

    def known(self, name: str) -> str:
        if name not in self.site.pages:
            raise LinkcbrError(f"{name} is not a page of this site; it may be excluded, or unreadable.")
        return name

    def asked(self) -> list[str]:
        """The pages that `path` named: one, those in a folder, or all."""
        return [self.page] if self.page else [name for name in self.site.pages if name.startswith(self.location.part)]

    def update(self, relearn: bool) -> Changes:
        before = self._site
        self.reader.scan()
        is_changed = self.reader.state != self.state
        if before and is_changed and self._engine and not relearn and (site := self.reader.reword_saved(before)):
            self._keep_reworded(site)
        elif before is None or is_changed or (relearn and self._is_reworded):
            self._site, self._is_reworded = self._read(outline=False), False
        if relearn and self.is_behind:
            self._engine = self._finder = self._mender = None
        return Changes(*self.site.changes_since(before))

    def edit(self, path: Path, text: str) -> None:
        before = self.site
        self.sources.set_buffer(path, text)
        if site := self.reader.reword(before, path):
            self._keep_reworded(site)
        else:
            self.update(relearn=False)

    def _keep_reworded(self, site: Site) -> None:
        """What a generator learns from all pages' links stays as it was, until the site is next read whole."""
        self._site, self.state, self._is_reworded = site, self.reader.state, True

    @property
    def is_behind(self) -> bool:
        """Whether pages have changed since the site was learnt."""
        return self._engine is not None and self._engine.site is not self._site

    def engine(self) -> "Engine":
        site = self.site  # first, as forking to read it is quicker before numpy is loaded
        from linkcbr.propose.engine import Engine
        from linkcbr.propose.index.graph import Accepted

        accepted = [Accepted(*link) for link in self.feedback.accepted_links(site)]
        now = self.clock()
        if (
            self._engine is None
            or now >= self.next_expiry
            or (not self.is_behind and self._engine.accepted != accepted)
        ):
            self.progress("Learning the site", 0, None)
            expiries = (page.meta.expires or 0 for page in site.pages.values())
            self.next_expiry = min((time for time in expiries if time > now), default=math.inf)
            self._engine = Engine(site, self.settings, now, accepted, learnt=self._learnt())
        return self._engine

    def _learnt(self) -> "Learnt":
        """Only a first learning uses the cache. A later one is of a site that is being edited, and will not last."""
        from linkcbr.store.learnt import NOT_KEPT, Learnt

        pages = self.site.pages.values()
        is_first, self._has_learnt = not self._has_learnt, True
        is_as_on_disk = not (self._is_reworded or self.sources.has_buffers or isinstance(self.reader, DocumentReader))
        if not (is_first and is_as_on_disk) or sum(len(page.text) for page in pages) > MAX_KEPT_CHARACTERS:
            return NOT_KEPT
        key = self.key(replace(self.settings, top=None, min_probability=0), str(self.next_expiry))
        return Learnt(self.cache, key)

    def key(self, settings: Settings, more: str) -> str:
        """For the cache: all that learning depends on."""
        learnt_from = [settings, self.feedback.accepted_links(self.site), self.clock() // SECONDS_A_DAY]
        return digest(self.state, msgspec.json.encode(learnt_from), more)

    def finder(self) -> "Finder":
        from linkcbr.mend.finder import Finder

        engine = self.engine()
        if self._finder is None or self._finder.engine is not engine:
            self._finder = Finder(engine)
        return self._finder

    def mender(self) -> "Mender":
        from linkcbr.mend.answerer import OnNeed
        from linkcbr.mend.mender import Mender

        if self._mender is None or self._mender.site is not self.site:
            site, on_need = self.site, OnNeed(self.finder, partial(misread, self.site))
            self._mender = Mender(site, self.positions(site), LinkChecker(site).faults, on_need)
        return self._mender

    def _read(self, outline: bool) -> Site:
        site = self.reader.read(outline)
        self.warnings = site.warnings
        if not site.pages:
            remedy = "name a folder of HTML or Markdown, and check `include` and `exclude`."
            raise LinkcbrError(f"no pages to read; {next(iter(site.warnings), remedy)}", self.location.origin)
        self.state = self.reader.state
        return site
