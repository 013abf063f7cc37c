"""The child process, which works on another core while MkDocs fills its templates."""

import json
import os
import sys
from collections import defaultdict
from html import escape
from importlib import import_module
from pathlib import Path

from msgspec.structs import replace

from linkcbr.assistant import Assistant
from linkcbr.config import load_settings
from linkcbr.formats.markdown.front_matter import FrontMatter
from linkcbr.formats.values import parse_language
from linkcbr.generators.data import read_table
from linkcbr.generators.mkdocs.configuration import Configuration
from linkcbr.model import Proposal
from linkcbr.names import is_markdown_name
from linkcbr.read.documents import Document, Documents
from linkcbr.sources import shown_path, walk
from linkcbr.store.cache import Cache, digest
from linkcbr.ui.worker import serve
from linkcbr.urls import is_url
from mkdocs_linkcbr.messages import Analysis, Build, Listed, Prepare, Rendered

RELATED_PROBABILITY = 0.02  # a list of related pages may hold far weaker ones than a proposal may
SPARE_RELATED = 10  # for the outside links that are left out of it
NICENESS = 10

_LEARNING = ("linkcbr.propose.engine", "linkcbr.formats.html.page", "linkcbr.formats.markdown.source")

Copies = dict[str, tuple[int, Rendered]]  # each with the time at which its source was changed


class Analyst:
    def __init__(self) -> None:
        self._copies: Copies = {}
        self._opened: tuple[object, Documents, Assistant] | None = None

    def answer(self, request: Prepare | Build) -> Analysis | None:
        cache = Cache(f"mkdocs {request.docs}")
        if isinstance(request, Prepare):
            if self._copies and sys.platform != "win32":  # no rebuild waits for it, so none should share a core with it
                os.setpriority(os.PRIO_PROCESS, 0, max(NICENESS, os.nice(0)))
            _prepare(Path(request.docs), cache)
            return None
        pages = self._completed(request.pages, cache)
        if all(page.html is not None for page in pages):
            assistant = self._assistant(request, pages)
        else:  # `--dirty` with no earlier build to draw on, so the Markdown must do
            assistant = Assistant(request.configuration or request.docs, **request.overrides)
        inputs = (assistant.settings_file, assistant.feedback.folder)
        return Analysis(
            {page.name: _listed(page) for page in pages},
            assistant.suggest(),
            _related(assistant, request.related),
            [str(path) for path in inputs if path and path.exists()],
            assistant.warnings,
        )

    def _completed(self, pages: list[Rendered], cache: Cache) -> list[Rendered]:
        """With the pages that `--dirty` skipped as an earlier build rendered them, if their sources are the same."""
        is_first = not self._copies
        known = (cache.load("rendered", "", Copies) or {}) if is_first else self._copies
        copies: Copies = {}
        for page in pages:
            changed_at = _changed_at(page.source)
            is_kept = page.html is None and page.name in known and known[page.name][0] == changed_at
            copies[page.name] = known[page.name] if is_kept else (changed_at, page)
        if is_first and copies != known:
            cache.save("rendered", "", copies)
        self._copies |= copies
        return [page for _, page in copies.values()]

    def _assistant(self, build: Build, pages: list[Rendered]) -> Assistant:
        """The same one for as long as the settings are, since it knows which pages it need not read again."""
        docs, site_url = Path(build.docs), _published_url(build)
        documents = Documents(
            (_document(page, build.site_url, site_url) for page in pages),
            folder=docs,
            base_url=site_url,
            files=build.files,
            redirects=build.redirects,
        )
        settings = (docs, build.overrides, load_settings(docs))
        if self._opened is None or self._opened[0] != settings:
            self._opened = settings, documents, Assistant(documents, **build.overrides)
        else:
            _, known, assistant = self._opened
            known.documents, known.files, known.redirects = documents.documents, build.files, build.redirects
            known.base_url = site_url
            assistant.update()
        return self._opened[2]


def _prepare(docs: Path, cache: Cache) -> None:
    """If a page has changed, the site will be learnt: import what that takes while MkDocs is still rendering."""
    stamp = digest(*(f"{name} {_changed_at(entry.path)}" for name, entry in walk(docs, []) if is_markdown_name(name)))
    if not cache.load("prepared", stamp, bool):
        cache.save("prepared", stamp, True)
        for module in _LEARNING:
            import_module(module)


def _document(page: Rendered, built_url: str | None, site_url: str | None) -> Document:
    html = page.html or ""
    if built_url and site_url and built_url != site_url:  # links that a macro made from the local address
        html = html.replace(f'href="{built_url}', f'href="{site_url}')
    heading = "" if "<h1" in html else f"<h1>{escape(page.title)}</h1>"  # as themes do
    meta = FrontMatter(json.loads(page.front_matter)).meta()
    meta = replace(
        meta,
        language=parse_language(page.language),
        state="draft" if page.is_draft else meta.state,
        is_source=meta.is_source and page.source is not None,
    )
    source = Path(page.source) if page.source else None
    return Document(page.name, f"<body><main>{heading}{html}</main></body>", page.address, source, page.title, meta)


def _listed(page: Rendered) -> Listed:
    path = page.source and shown_path(Path(page.source))
    return Listed(page.address, page.title or page.name, path, digest(page.html or "", page.front_matter))


def _published_url(build: Build) -> str | None:
    """`serve` puts its own address in place of `site_url` before any plugin sees it."""
    url = build.site_url
    if build.is_served and build.configuration:
        url = Configuration(Path(build.configuration), read_table).text("site_url")
    return url.rstrip("/") + "/" if url and is_url(url) else None


def _related(assistant: Assistant, count: int) -> dict[str, list[Proposal]]:
    related: dict[str, list[Proposal]] = defaultdict(list)
    if count:
        for proposal in assistant.propose(top=count + SPARE_RELATED, min_probability=RELATED_PROBABILITY):
            if not is_url(proposal.target) and len(related[proposal.page]) < count:
                related[proposal.page].append(proposal)
    return related


def _changed_at(path: str | None) -> int:
    try:
        return Path(path).stat().st_mtime_ns if path else 0
    except OSError:
        return 0


if __name__ == "__main__":
    serve(Analyst().answer, Prepare | Build)
