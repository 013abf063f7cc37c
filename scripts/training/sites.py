"""The sites to learn from: the subfolders of one folder, as sites.toml describes them."""

import re
import tomllib
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote

from linkcbr import Assistant, Settings
from linkcbr.model import Page
from linkcbr.names import bare_path
from linkcbr.site import Destination, Reach, Site

LISTED = tomllib.loads(Path(__file__).with_name("sites.toml").read_text(encoding="utf-8"))

_NUMBERING = re.compile(r"(?<![^/])(?:\d{4}-\d\d-\d\d-|\d\d-)")


def site_folders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_dir() and not path.name.startswith("."))


def read_site(folder: Path) -> Site:
    """A site that is not in the list is read from the top of its folder."""
    listed = LISTED.get(folder.name, {})
    settings = Settings(language=listed.get("language"))
    site = Assistant(folder / listed.get("project", "."), settings=settings, cache=False).site
    return with_guessed_links(site, listed.get("host")) if "host" in listed else site


def with_guessed_links(site: Site, host: str) -> Site:
    """For a site whose addresses only its own code knows. A wrong guess here costs one example, and writes no link."""
    resolver = _ByEnding(site, host)
    return Site(site.pages, files=site.files, base_url=site.base_url, resolver=lambda _: resolver)


class _ByEnding:
    """A link that leads nowhere, or to the site's own host, is taken to mean the one page whose name ends alike."""

    def __init__(self, site: Site, host: str) -> None:
        self._site, self._host = site, re.compile(rf"https?://(?:www\.)?{re.escape(host)}")
        self._pages = defaultdict(set)
        for name in site.pages:
            for ending in _endings(name):
                self._pages[ending].add(name)

    def follow(self, page: Page, href: str) -> Destination:
        found = self._site.resolve(page, href)
        path, _, fragment = self._host.sub("", href).partition("#")
        if found.reach is Reach.PAGE or "://" in path:
            return found
        names = next((self._pages[each] for each in _endings(unquote(path)) if each in self._pages), ())
        return Destination(Reach.PAGE, *names, fragment) if len(names) == 1 else Destination(Reach.OTHER, href)

    def resolve_image(self, page: Page, href: str) -> Destination:
        return self._site.resolve_image(page, href)


def _endings(path: str) -> list[str]:
    """The longest first, and without the dates and numbers that file names have and addresses lack."""
    steps = _NUMBERING.sub("", bare_path(path)).lower().strip("/").split("/")
    return ["/".join(steps[start:]) for start in range(len(steps))]
