"""How a generator follows a link, and which spellings of one are sure to work."""

import posixpath
import re
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from linkcbr import hrefs, urls
from linkcbr.generators.macros import Wrapper, has_macro
from linkcbr.generators.template import LinkTemplate
from linkcbr.model import Page
from linkcbr.names import is_page_name
from linkcbr.site import Destination, Reach, Site
from linkcbr.sources import beside

if TYPE_CHECKING:
    from linkcbr.generators.base import Generator

Own = TypeVar("Own", bound="Generator")


class Start(Enum):
    RELATIVE = "guide/"
    DOTTED = "./guide/"
    ROOTED = "/docs/guide/"
    FULL = "https://example.org/docs/guide/"
    SLASH = "/guide/, without the site's prefix"
    TOP = "guide/, from the top of the site"
    LAST = "the last part alone"
    LABEL = "no path, but a name that the whole site knows"


class Ending(Enum):
    SOURCE = "guide/index.md"
    FILE = "guide/index.html"
    FOLDER = "guide/"
    BARE = "guide"
    STEM = "guide/index"
    STEM_FOLDER = "guide/, by its source's path and not by its address"
    SECTION = "a part of the page, where that is spelt in another way than the page"


class Spelling(NamedTuple):
    start: Start
    ending: Ending
    wrapper: Wrapper = Wrapper()


BY_FILE = (Spelling(Start.RELATIVE, Ending.SOURCE), Spelling(Start.DOTTED, Ending.SOURCE))
BY_ADDRESS = tuple(
    Spelling(start, ending)
    for ending in (Ending.FILE, Ending.FOLDER, Ending.BARE)
    for start in (Start.RELATIVE, Start.DOTTED, Start.ROOTED, Start.FULL)
)


class Links(Generic[Own]):
    """The links of one reading of a site. These defaults suit a generator that leaves every link as it is written."""

    safe: tuple[Spelling, ...] = (Spelling(Start.ROOTED, Ending.FOLDER),)  # where the site shows no other

    def __init__(self, site: Site, generator: Own) -> None:
        self.site, self.generator = site, generator
        self.template = LinkTemplate(written, site) if (written := site.settings.link_template) else None
        self.source_name: Callable[[Page], str | None] = lambda page: page.name  # another, if `site` is a built one

    def follow(self, page: Page, href: str) -> Destination:
        """What holds for every generator, around its own `resolve`."""
        form, target = hrefs.split_tag(href)
        if href == hrefs.UNKNOWN:
            return not_checked(href)
        if self.template and (own := self.template.resolve(target)):
            return own
        if form == hrefs.PAGE:
            return self.site.by_file(page, "/" + target)  # a menu leaves out the drafts
        found = self.resolve_html(page, target) if form == hrefs.HTML else self.resolve(page, href)
        is_home = not found.target and not found.why  # every site has one, from whatever it is made
        if found.reach is Reach.MISSING and (is_home or self.generator.is_made_before_build(found.target)):
            return not_checked(href)
        builds = self.generator.builds
        if found.reach is Reach.PAGE and not builds(self.site.pages.get(found.target, page)) and builds(page):
            return Destination(Reach.MISSING, found.target, why="the build leaves this page out")
        return found

    def resolve(self, page: Page, href: str) -> Destination:
        """Where the link leads once published. It is missing only if every address that it could mean is known.

        A new link is written only if this leads it to its target, so it must not be generous.
        """
        return not_checked(href) if has_macro(href) else self.site.by_address(page, hrefs.as_written(href))

    def resolve_html(self, page: Page, href: str) -> Destination:
        """For a link in an HTML tag, which many generators do not rewrite."""
        return self.resolve(page, href)

    def resolve_image(self, page: Page, href: str) -> Destination:
        """Bundlers and render hooks also find an image by its file, or by an alias of their own."""
        found, path = self.follow(page, href), urls.unescape(re.split("[#?]", hrefs.as_written(href))[0])
        if found.reach is not Reach.MISSING:
            return found
        own = beside(Path(self.generator.path_of(page.name)), path)
        if self.generator.exists(self.generator.folder / path.lstrip("/") if path.startswith("/") else own):
            return Destination(Reach.FILE, path)
        return not_checked(href) if path.startswith(("~", "@", "$")) else found

    @property
    def safe_when_built(self) -> tuple[Spelling, ...]:
        """Where the built site was read, so that every address is known."""
        return (*self.safe, *BY_ADDRESS)

    def fragment(self, target: Page, name: str, spelling: Spelling) -> str | None:
        """How such a link names the section with this id, not escaped. None if it cannot, and leads to the page."""
        return name

    def references(
        self, page: Page, target: Page, fragment: str | None, form: str | None = None
    ) -> dict[Spelling, str]:
        """For links that are no path with a fragment: each whole href that leads to just this place, the safest first.

        Where there is any, it is written in preference to `paths`. With `form`, they are those of that form.
        """
        return {}

    def name_in_links(self, name: str) -> str:
        """What a link calls the source file of this name."""
        return name

    def paths(self, page: Page, target: Page, own: str | None, other: str | None) -> dict[Spelling, str]:
        """Each way to name `target` from `page`, not escaped. `own` and `other` name their source files, if any."""
        address = urls.composed(target.address)
        folder = re.sub(r"(?<![^/])index\.html?$", "", address)
        endings = {Ending.FILE: address, Ending.FOLDER: folder, Ending.BARE: folder.rstrip("/").removesuffix(".html")}
        found: dict[Spelling, str] = {}
        for ending, path in endings.items():
            found |= self._starts(ending, path, urls.composed(page.address))
        if own is not None and other is not None:
            own, other = (urls.composed(self.name_in_links(name)) for name in (own, other))
            stem = posixpath.splitext(other)[0] if is_page_name(other) else other
            found = self._starts(Ending.SOURCE, other, own) | found | self._starts(Ending.STEM, stem, own)
        return found

    def _starts(self, ending: Ending, path: str, neighbour: str) -> dict[Spelling, str]:
        base, relative = urls.unescape(self.site.base_url), relative_path(path, neighbour)
        dotted = relative if relative.startswith("../") else "./" + relative
        starts = {
            Start.RELATIVE: relative if relative and ":" not in relative.partition("/")[0] else dotted,
            Start.DOTTED: dotted,
            Start.ROOTED: "/" + base.split("/", 3)[3] + path,
            Start.FULL: "" if base.startswith(urls.UNKNOWN_ORIGIN) else base + path,
            Start.SLASH: "/" + path,
            Start.TOP: path,
            Start.LAST: path.rpartition("/")[2],
        }
        return {Spelling(start, ending): spelt for start, spelt in starts.items() if spelt}


def not_checked(href: str) -> Destination:
    """For a link that only a build could follow."""
    return Destination(Reach.UNCHECKED, hrefs.as_written(href))


def relative_path(path: str, neighbour: str) -> str:
    """`path` as seen from the folder of `neighbour`."""
    folders, parts = posixpath.dirname(neighbour).split("/") if "/" in neighbour else [], path.split("/")
    while folders and len(parts) > 1 and folders[0] == parts[0]:
        folders, parts = folders[1:], parts[1:]
    return "../" * len(folders) + "/".join(parts)
