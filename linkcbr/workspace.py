"""One site as it is now: its pages, what was learnt from them, and what has been shown and decided.

Modules that bring numpy or lxml with them are imported where they are needed, since many calls need neither.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from linkcbr import urls
from linkcbr.audit.broken import LinkChecker, misread
from linkcbr.config import Settings, load_settings, with_overrides
from linkcbr.decisions.feedback import Feedback
from linkcbr.edit.positions import Positions
from linkcbr.errors import LinkcbrError
from linkcbr.model import Proposal
from linkcbr.propose.order import Wanted, best_first, first_of_each
from linkcbr.propose.outdated import is_reworded
from linkcbr.read.documents import DocumentReader, Documents
from linkcbr.read.location import Location, find_location
from linkcbr.read.reader import Progress, Reader
from linkcbr.site import Site
from linkcbr.sources import Sources
from linkcbr.store.cache import Cache, digest
from linkcbr.store.shown import Shown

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


class _Scored(Struct):
    proposals: list[Proposal]
    until: float  # when one of the pages expires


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
                self.location = _location(path, self.sources, settings, overrides)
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
        self._shown = Shown(self.cache)
        self._site: Site | None = None
        self._positions: Positions | None = None
        self._engine: Engine | None = None
        self._is_reworded = self._has_learnt = False
        self._last_run: list[Proposal] | None = None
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
            self._positions = Positions(site, self.settings, self.reader, self.sources)
        return self._positions

    def known(self, name: str) -> str:
        if name not in self.site.pages:
            raise LinkcbrError(f"{name} is not a page of this site; it may be excluded, or unreadable.")
        return name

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
        given = [self.settings, *(field for page in pages for field in astuple(page))]
        key = self._key(replace(self.settings, top=None, min_probability=0), str(self.next_expiry))
        return Learnt(self.cache, key, given)

    def _key(self, settings: Settings, more: str) -> str:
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

    def ranked(self, names: Iterable[str], wanted: Wanted) -> list[Proposal]:
        """Best first, with their verdicts, and without those that were rejected."""
        proposals = self._scored(names, wanted)
        is_rejected = self.feedback.is_rejected(self.site)
        standing = [p for p in proposals if not is_rejected(p.page, p.target, p.phrase)]
        ranked = best_first(self.feedback.triage(self.site, standing))
        return first_of_each(ranked, wanted)

    @contextmanager
    def drawing_on_last_run(self, is_whole: bool) -> Iterator[None]:
        """Within it, `ranked` needs no learning if the whole site was scored before, whatever was rejected since.

        If it was not, and `is_whole`, it is scored now for later runs.
        """
        site, least = self.site, self.settings.min_probability
        key = self._key(replace(self.settings, top=None), str(Path.cwd()))
        saved = self.cache.load("scored", key, _Scored)
        if saved is None or self.clock() >= saved.until:
            saved = None
            if is_whole and self.cache.folder is not None:
                found = self.positions(site).of_phrases(self.engine().propose(site, site.pages, Wanted(least)))
                self.cache.save("scored", key, saved := _Scored(found, self.next_expiry))
        if saved is not None:
            self.next_expiry, self._last_run = saved.until, saved.proposals
            self.positions(site).trust(saved.proposals)
        try:
            yield
        finally:
            self._last_run = None

    def _scored(self, names: Iterable[str], wanted: Wanted) -> list[Proposal]:
        if self._last_run is not None and wanted.min_probability == self.settings.min_probability:
            asked = set(names)
            return [p for p in self._last_run if p.page in asked and wanted.target in (None, p.target)]
        has_opinions = self.feedback.fingerprint() or self.settings.triage.patterns  # which may free places at the top
        return self.engine().propose(self.site, names, wanted._replace(top=None) if has_opinions else wanted)

    def show(self, proposals: list[Proposal]) -> list[Proposal]:
        """The proposals with their places in the source. They are remembered by their ids."""
        proposals = self.positions(self.site).of_phrases(proposals)
        self._shown.remember(proposals, self.site.pages, is_shared=not self.sources.has_buffers)
        if isinstance(self.reader, DocumentReader):
            self._shown.remember_generated([p for p in self.site.pages.values() if not self.reader.source_of(p.name)])
        return proposals

    def look_up(self, ids: list[str]) -> dict[str, Proposal]:
        """Those of `ids` that were shown, as they were shown, or that would be at any threshold."""
        site = self.site
        recalled, misleading = self._shown.recall(ids, site.pages)
        ids = [key for key in ids if key not in misleading]
        found = {key: shown for key, shown in recalled.items() if shown.page in site.pages}
        if reworded := {shown.page for shown in found.values() if is_reworded(site, shown)}:
            for fresh in self.engine().propose(site, reworded, Wanted(0)):
                if fresh.id in found and fresh.fragment == found[fresh.id].fragment:
                    found[fresh.id] = fresh
        for least in (self.settings.min_probability, 0):
            if len(found) < len(ids):
                found = {p.id: p for p in self.engine().propose(site, site.pages, Wanted(least)) if p.id in ids} | found
        return found

    def with_generated(self, targets: set[str]) -> Site:
        """The site with those of `targets` that only a build makes."""
        site = self.site
        made = {page.name: page for page in self._shown.generated() if page.name in targets - site.pages.keys()}
        return site.with_pages(site.pages | made) if made else site

    def _read(self, outline: bool) -> Site:
        site = self.reader.read(outline)
        self.warnings = site.warnings
        if not site.pages:
            remedy = "name a folder of HTML or Markdown, and check `include` and `exclude`."
            raise LinkcbrError(f"no pages to read; {next(iter(site.warnings), remedy)}", self.location.origin)
        self.state = self.reader.state
        return site


def _location(path: Path | str, sources: Sources, settings: Settings | None, overrides: dict[str, Any]) -> Location:
    """The setting `generator` decides which site is found, and may itself lie in a folder that only that site shows."""

    def named_in(folder: Path) -> str | None:
        return with_overrides(settings or load_settings(folder)[0], overrides).generator

    named = None if urls.is_url(str(path)) else named_in(Path(path).absolute())
    location = find_location(path, sources, named)
    again = named or named_in(location.folder)
    return location if again == named else find_location(path, sources, again)
