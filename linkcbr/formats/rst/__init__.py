"""reStructuredText as Sphinx reads it. docutils parses it, and the tree is rendered and read as HTML."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from linkcbr import urls
from linkcbr.formats.base import Format, Source
from linkcbr.formats.decoding import decode_text, encoding_of
from linkcbr.formats.markdown.dialect import Included
from linkcbr.formats.typed import LinkShape, role_link
from linkcbr.model import Page


@dataclass(frozen=True)
class Rst(Format):
    default_role: str = ""  # of text between single backquotes
    shared: str = ""  # what the configuration adds to every page, for its substitutions and targets
    read_include: Callable[[str, Path], Included] = lambda name, page: Included()  # by its name and the page's file

    @property
    def link_shapes(self) -> list[LinkShape]:
        from linkcbr.formats.rst.roles import CROSS_REFERENCES

        return [role_link(role, f":(?:std:)?{role}:") for role in CROSS_REFERENCES]

    def encoding(self, data: bytes) -> str:
        return encoding_of(data)

    def read(self, name: str, data: bytes, path: Path, outline: bool = False) -> Page:
        from linkcbr.formats.rst.page import read_page

        return read_page(name, decode_text(data), self, path, outline)

    def open(self, text: str, path: Path) -> Source:
        from linkcbr.formats.rst.source import RstSource

        return RstSource(text, self, path)

    def escape(self, path: str) -> str:
        return urls.escape(path)
