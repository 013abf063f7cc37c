"""Hugo."""

from collections.abc import Iterable
from pathlib import Path

from linkcbr import urls
from linkcbr.generators.base import Pages
from linkcbr.generators.links import not_checked
from linkcbr.generators.macros import unwrap
from linkcbr.generators.repository import Repository, RepositoryLinks
from linkcbr.model import Page
from linkcbr.site import Destination


class _Links(RepositoryLinks):
    def resolve(self, page: Page, href: str) -> Destination:
        link = unwrap(href)
        if link is None or "ref" not in link.wrapper.before:
            return super().resolve(page, href)
        path, sign, fragment = link.target.partition("#")
        # Hugo looks beside the page, then from the root, then anywhere.
        named = self.site.by_ending(self.site.by_file(page, path).target) or self.site.by_ending(path.lstrip("/"))
        return self.site.by_file(page, f"/{urls.escape(named[0])}{sign}{fragment}") if named else not_checked(href)


class Hugo(Repository):
    name = "Hugo"
    configurations = ("hugo.toml", "hugo.yaml", "hugo.json", "config.toml", "config.yaml", "config/_default")
    folders = ("content", "public")
    links = _Links

    @classmethod
    def configuration_in(cls, folder: Path) -> Path | None:
        return super().configuration_in(folder) if (folder / "content").is_dir() else None

    def configure(self) -> None:
        self.root = self.folder / "content"

    def generated(self, pages: Pages) -> Iterable[str]:
        return self.files_in(self.folder / "static")
