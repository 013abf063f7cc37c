"""The child process, which works on another core while the generator fills its templates."""

import os
import sys
import threading
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from linkcbr.assistant import Assistant
from linkcbr.config import load_settings
from linkcbr.errors import LinkcbrError
from linkcbr.model import Proposal
from linkcbr.names import is_markdown_name
from linkcbr.read.documents import Documents
from linkcbr.read.reader import page_filter
from linkcbr.sources import walk
from linkcbr.store.cache import Cache, digest
from linkcbr.ui.builds.messages import Analysis, Build, LookAgain, Prepare, RenderedPage
from linkcbr.ui.builds.pages import Copies, changed_at, documents_of, listed
from linkcbr.ui.worker import serve
from linkcbr.urls import is_url

if TYPE_CHECKING:
    from linkcbr.ui.review.desk import Desk

RELATED_PROBABILITY = 0.02  # a list of related pages may hold far weaker ones than a proposal may
SPARE_RELATED = 10  # for the outside links that are left out of it
NICENESS = 10


class Analyst:
    def __init__(self) -> None:
        self._copies = Copies()
        self._build: Build | None = None
        self._assistant: Assistant | None = None
        self._documents: tuple[object, Documents] | None = None  # with the settings that the assistant has for them
        self._opinions: object = None  # the settings and decisions of the last analysis
        self._review: tuple[Desk, str] | None = None  # with its server's address
        self._turn = threading.Lock()  # a panel's decisions arrive on other threads

    def answer(self, request: Prepare | Build | LookAgain) -> Analysis | None:
        if isinstance(request, Prepare):
            if self._build and sys.platform != "win32":  # no rebuild waits for it, so none should share a core with it
                os.setpriority(os.PRIO_PROCESS, 0, max(NICENESS, os.nice(0)))
            _prepare(request.folder)
            return None
        with self._turn:
            if isinstance(request, Build):
                self._build = request
            elif self._build is None or self._opinions == self._read_opinions(self._build):
                return None
            return self._analyse(self._build)

    def _analyse(self, build: Build) -> Analysis:
        pages = self._copies.completed(build.pages, _cache(build.folder))
        try:
            assistant = self._open(build, pages)
        finally:  # a mistake in the settings is told once, and then awaits its correction
            self._opinions = self._read_opinions(build)
        proposals, is_read = assistant.suggest(), page_filter(assistant.settings)
        return Analysis(
            build.project,
            {page.name: listed(page, is_read(page.name)) for page in pages},
            proposals,
            _related(assistant, build.related),
            assistant.warnings,
            self._offer(assistant, proposals, build.panel_port) if build.panel_port else None,
        )

    def _open(self, build: Build, pages: list[RenderedPage]) -> Assistant:
        """The same assistant for as long as the settings are, since it knows which pages it need not read again."""
        settings = (build.folder, build.overrides, load_settings(Path(build.folder)))
        if any(page.html is None for page in pages):  # no earlier build rendered them, so the sources must do
            self._assistant, self._documents = Assistant(build.project, **build.overrides), None
        elif self._assistant is None or self._documents is None or self._documents[0] != settings:
            documents = documents_of(build, pages)
            self._assistant, self._documents = Assistant(documents, **build.overrides), (settings, documents)
        else:
            vars(self._documents[1]).update(vars(documents_of(build, pages)))
            self._assistant.update()
        return self._assistant

    def _read_opinions(self, build: Build) -> object:
        try:
            return load_settings(Path(build.folder)), self._assistant and self._assistant.feedback.fingerprint()
        except (LinkcbrError, OSError) as error:
            return str(error)

    def _offer(self, assistant: Assistant, proposals: list[Proposal], panel_port: int) -> str:
        """The address of the review server. It has a port of its own, which only this machine reaches."""
        from linkcbr.ui.review.desk import Desk
        from linkcbr.ui.review.server import ReviewServer, desk_app, local_origins

        if self._review is None:
            desk = Desk(assistant)
            server = ReviewServer(partial(desk_app, desk, self._turn, local_origins(panel_port)))
            threading.Thread(target=server.run, daemon=True).start()
            self._review = desk, server.url
        desk, url = self._review
        desk.assistant = assistant
        desk.offer(proposals)
        return url


def _cache(folder: str) -> Cache:
    return Cache(f"build {folder}")


def _prepare(folder: str) -> None:
    """If a page has changed, the site will be learnt: import what that takes while the generator is still rendering."""
    sources = ((name, entry.path) for name, entry in walk(Path(folder), []) if is_markdown_name(name))
    cache, stamp = _cache(folder), digest(*(f"{name} {changed_at(path)}" for name, path in sources))
    if not cache.load("prepared", stamp, bool):
        cache.save("prepared", stamp, True)
        import linkcbr.formats.html.page
        import linkcbr.formats.markdown.source
        import linkcbr.propose.engine  # noqa: F401


def _related(assistant: Assistant, count: int) -> dict[str, list[Proposal]]:
    related: dict[str, list[Proposal]] = defaultdict(list)
    if count:
        for proposal in assistant.propose(top=count + SPARE_RELATED, min_probability=RELATED_PROBABILITY):
            if not is_url(proposal.target) and len(related[proposal.page]) < count:
                related[proposal.page].append(proposal)
    return related


if __name__ == "__main__":
    serve(Analyst().answer, Prepare | Build | LookAgain)
