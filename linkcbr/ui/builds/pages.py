"""From a build's rendered pages to the documents that an assistant reads."""

import json
from html import escape
from pathlib import Path

from msgspec.structs import replace

from linkcbr.formats.markdown.front_matter import FrontMatter
from linkcbr.formats.values import parse_language
from linkcbr.model import Meta
from linkcbr.read.documents import Document, Documents
from linkcbr.sources import shown_path
from linkcbr.store.cache import Cache, digest
from linkcbr.ui.builds.messages import Build, Listed, RenderedPage
from linkcbr.urls import is_url

_Dated = dict[str, tuple[int, RenderedPage]]  # each with the time at which its source was changed


class Copies:
    """Each page as it was last rendered, for builds that skip the unchanged ones."""

    def __init__(self) -> None:
        self._copies: _Dated = {}

    def completed(self, pages: list[RenderedPage], cache: Cache) -> list[RenderedPage]:
        """With the skipped pages as an earlier build rendered them, if their sources are the same."""
        is_first = not self._copies
        known = (cache.load("rendered", "", _Dated) or {}) if is_first else self._copies
        copies: _Dated = {}
        for page in pages:
            time = changed_at(page.source)
            is_kept = page.html is None and page.name in known and known[page.name][0] == time
            copies[page.name] = known[page.name] if is_kept else (time, page)
        if is_first and copies != known:
            cache.save("rendered", "", copies)
        self._copies |= copies
        return [page for _, page in copies.values()]


def documents_of(build: Build, pages: list[RenderedPage]) -> Documents:
    site_url = build.site_url.rstrip("/") + "/" if build.site_url and is_url(build.site_url) else None
    documents = (_document(page, build.preview_url, site_url) for page in pages)
    return Documents(
        documents, folder=Path(build.folder), base_url=site_url, files=build.files, redirects=build.redirects
    )


def listed(page: RenderedPage, is_read: bool) -> Listed:
    path, version = page.source and shown_path(Path(page.source)), digest(page.html or "", page.front_matter)
    return Listed(page.address, page.title or page.name, path, version, _why_left_out(page, is_read))


def changed_at(path: str | None) -> int:
    try:
        return Path(path).stat().st_mtime_ns if path else 0
    except OSError:
        return 0


def _document(page: RenderedPage, preview_url: str | None, site_url: str | None) -> Document:
    html = page.html or ""
    if preview_url and site_url:  # links that a macro made from the local address
        html = html.replace(f'href="{preview_url}', f'href="{site_url}')
    heading = "" if "<h1" in html else f"<h1>{escape(page.title)}</h1>"  # as themes do
    source = Path(page.source) if page.source else None
    html = f"<body><main>{heading}{html}</main></body>"
    return Document(page.name, html, page.address, source, page.title, _meta(page))


def _meta(page: RenderedPage) -> Meta:
    meta = FrontMatter(json.loads(page.front_matter)).meta()
    return replace(
        meta,
        language=parse_language(page.language),
        state="draft" if page.is_draft else meta.state,
        is_source=meta.is_source and page.source is not None,
    )


def _why_left_out(page: RenderedPage, is_read: bool) -> str | None:
    if not is_read:
        return "The settings exclude this page, so linkcbr has not read it."
    if page.source is None:
        return "A plugin makes this page, so no links are proposed for it."
    return None if _meta(page).is_source else "This page's front matter asks for no proposals."
