"""HTML, built or written by hand. Other formats are rendered to it, so that one reader decides what is prose."""

from dataclasses import dataclass
from pathlib import Path

from linkcbr import urls
from linkcbr.formats.base import Format, Source
from linkcbr.formats.typed import LinkShape, html_link
from linkcbr.model import Page


@dataclass(frozen=True)
class Html(Format):
    selector: str | None = None  # of a page's own content

    @property
    def link_shapes(self) -> list[LinkShape]:
        return [html_link("")]

    def encoding(self, data: bytes) -> str:
        from w3lib.encoding import html_encoding

        return html_encoding(None, data)

    def read(self, name: str, data: bytes, path: Path, outline: bool = False) -> Page:
        from linkcbr.formats.html.page import decode, read_html

        return read_html(name, decode(data), selector=self.selector, outline=outline)

    def open(self, text: str, path: Path) -> Source:
        from linkcbr.formats.html.source import HtmlSource

        return HtmlSource(text, self.selector)

    def escape(self, path: str) -> str:
        return urls.escape(path)
