"""A folder of HTML, which is published as it is."""

from collections.abc import Sequence
from pathlib import Path

from linkcbr.config import Settings
from linkcbr.formats.base import Format
from linkcbr.formats.html import Html
from linkcbr.generators.base import Generator, Pages
from linkcbr.generators.links import BY_ADDRESS, Links
from linkcbr.model import Page
from linkcbr.names import HTML_SUFFIXES
from linkcbr.site import Site
from linkcbr.sources import Sources


class _Links(Links["HtmlFolder"]):
    safe = BY_ADDRESS


class HtmlFolder(Generator):
    name = "HTML"
    links = _Links

    def __init__(self, folder: Path, sources: Sources, selector: str | None = None) -> None:
        super().__init__(folder, sources)
        self._format = Html(selector)
        self.version += str(selector)

    def list_files(self, warnings: list[str]) -> list[str]:
        return self.sources.names(self.root, warnings)  # git usually ignores a build

    def format_of(self, name: str) -> Format | None:
        return self._format if name.lower().endswith(HTML_SUFFIXES) else None

    def parse(self, name: str, data: bytes, outline: bool) -> Page:
        return self._format.read(name, data, self.root, outline)

    def assemble(
        self, pages: Pages, files: Sequence[str], unbuilt: Sequence[str], settings: Settings, warnings: Sequence[str]
    ) -> Site:
        return Site(
            pages, files=files, base_url=settings.base_url, warnings=warnings, has_all_files=True, settings=settings
        )
