"""Jekyll."""

import re

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.generators.links import not_checked
from linkcbr.generators.macros import unwrap
from linkcbr.generators.repository import Repository, RepositoryLinks
from linkcbr.model import Page
from linkcbr.names import published_address
from linkcbr.site import Destination

_POST = r"(?:^|(?<=/))_posts/(?:.*/)?(\d{4})-(\d\d)-(\d\d)-"


class _Links(RepositoryLinks):
    def resolve(self, page: Page, href: str) -> Destination:
        link = unwrap(href)
        if link is None or not link.wrapper.before.startswith("{"):
            return super().resolve(page, href)
        if "post_url" not in link.wrapper.before:
            return super().resolve(page, "/" + link.target.lstrip("/"))
        path, sign, fragment = link.target.partition("#")
        named = self.site.by_ending(path.lstrip("/"))
        return self.site.by_file(page, f"/{urls.escape(named[0])}{sign}{fragment}") if named else not_checked(href)


class Jekyll(Repository):
    name = "Jekyll"
    configurations = ("_config.yml",)
    folders = ("_site", "_build/html", "public", ".")
    links = _Links

    def skips(self, folder: str) -> bool:
        return folder in ("_includes/", "_layouts/", "_site/", "vendor/")

    def parse(self, name: str, data: bytes, outline: bool) -> Page:
        page = super().parse(name, data, outline)
        return replace(page, meta=replace(page.meta, state="draft")) if name.startswith("_drafts/") else page

    def address_of(self, name: str) -> str:
        return published_address(re.sub(_POST, r"\1/\2/\3/", name), as_folder=False)
