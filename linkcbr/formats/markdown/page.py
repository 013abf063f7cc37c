"""From the text of a Markdown file to a `Page`."""

import re
from html import escape, unescape
from pathlib import Path

from msgspec.structs import replace

from linkcbr.formats.html.page import read_html
from linkcbr.formats.markdown.dialect import Dialect
from linkcbr.formats.markdown.front_matter import read_front_matter
from linkcbr.formats.markdown.masking import mask
from linkcbr.formats.markdown.render import render
from linkcbr.model import Page
from linkcbr.names import title_from_name
from linkcbr.sources import from_beside

_H1 = re.compile(r"<h1[\s>](?:[^<>]*>)?((?:(?!<h1).)*?)</h1>", re.DOTALL)


class MarkdownPage:
    """A page as far as its own text tells. Its generator adds the address and the title."""

    def __init__(self, name: str, text: str, dialect: Dialect, path: Path) -> None:
        self.name, self._dialect, self._path = name, dialect, path
        self.front = read_front_matter(text, dialect)
        self._masked = mask(text, dialect, path, notes_places=False)
        self._html = render(self._masked, dialect)
        heading = _H1.search(self._html)
        self.heading = " ".join(unescape(re.sub("<[^<>]*>", "", heading[1])).split()) if heading else None

    def read(self, address: str, title: str | None, outline: bool) -> Page:
        title = title or self.heading or title_from_name(self.name)
        added = f"<h1>{escape(title)}</h1>" if self.heading is None else ""  # as themes do
        html = f"<body><main>{added}{self._html}</main></body>"
        page = read_html(self.name, html, address=address, outline=outline, bare_links=False)
        tabs, dialect = self._masked.tabs, self._dialect
        is_unsure = not dialect.are_ids_known or bool(tabs and dialect.has_named_tabs)
        has_own_template = (self.front.text("template") or "").endswith(".html")
        meta = self.front.meta()
        return replace(
            page,
            title=title,
            meta=replace(meta, redirect=meta.redirect or page.meta.redirect),
            ids=(*page.ids, *self._masked.ids),
            has_unseen_ids=self._masked.has_unseen_ids or is_unsure or has_own_template,
            labels=tuple(self._masked.labels),
            includes=from_beside(self._path, self._masked.includes),
            inputs=from_beside(self._path, self._masked.inputs),
        )
