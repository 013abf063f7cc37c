"""Markdown in any dialect. A dialect's rules turn it into CommonMark, which is rendered and read as HTML."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from linkcbr.formats.base import Format, Source
from linkcbr.formats.decoding import decode_text, encoding_of
from linkcbr.formats.markdown.dialect import Dialect
from linkcbr.formats.typed import LinkShape
from linkcbr.model import Page

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage


@dataclass(frozen=True)
class Markdown(Format):
    dialect: Dialect

    @property
    def link_shapes(self) -> list[LinkShape]:
        from linkcbr.formats.markdown.shapes import shapes_of

        return shapes_of(self.dialect)

    def encoding(self, data: bytes) -> str:
        return encoding_of(data)

    def read(self, name: str, data: bytes, path: Path, outline: bool = False) -> Page:
        return self.parse(name, data, path).read(name, None, outline)

    def parse(self, name: str, data: bytes, path: Path) -> "MarkdownPage":
        """The first half of `read`, after which a generator can choose the address and the title."""
        from linkcbr.formats.markdown.page import MarkdownPage

        return MarkdownPage(name, decode_text(data), self.dialect, path)

    def open(self, text: str, path: Path) -> Source:
        from linkcbr.formats.markdown.source import MarkdownSource

        return MarkdownSource(text, self.dialect, path)

    def escape(self, path: str) -> str:
        """Letters of any script stay readable."""
        return re.sub(r"[^\w/@+,=~!.-]", lambda sign: quote(sign[0]), path)
