"""The address to write in place of a dead one."""

from collections.abc import Iterator

from linkcbr import hrefs, urls
from linkcbr.edit.positions import Positions
from linkcbr.edit.style import LinkStyle
from linkcbr.errors import EditError
from linkcbr.formats.file import SourceFile
from linkcbr.generators.links import relative_path
from linkcbr.generators.macros import has_macro
from linkcbr.mend.model import Place
from linkcbr.model import Page
from linkcbr.names import is_page_name
from linkcbr.site import Reach, Site


class Addresses:
    def __init__(self, site: Site, positions: Positions) -> None:
        self._site, self._style = site, LinkStyle(site, positions)

    def href(self, page: Page, file: SourceFile | None, old: str, place: Place) -> str | None:
        """As in `Page.hrefs`. None if no address is known to lead from `page` to `place`."""
        if urls.is_url(place.target) or place.target.startswith("mailto:"):
            return place.target
        if hrefs.split_tag(old)[0] == hrefs.PAGE:
            return self._menu_entry(old, place)
        escape = file.format.escape if file else urls.escape
        fragment = "#" + escape(place.fragment) if place.fragment else ""
        if found := next(
            (each for each in self._kept(page, old, place, fragment) if self._leads(page, each, place)), ""
        ):
            return found
        if file and place.target in self._site.pages:
            try:
                return self._style.href(page, file, place.target, place.fragment or None, _form(old))
            except EditError:
                return None
        paths = (escape(path) + fragment for path in self._plain_paths(page, old, place.target))
        return next((href for href in paths if self._leads(page, href, place)), None)

    def _kept(self, page: Page, old: str, place: Place, fragment: str) -> Iterator[str]:
        """Where only the fragment is wrong, the rest stays as its author wrote it."""
        if _form(old):
            return
        if not has_macro(old) and (path := hrefs.as_written(old).partition("#")[0]):
            yield path + fragment
        if place.target == page.name and fragment:
            yield fragment

    def _plain_paths(self, page: Page, old: str, target: str) -> list[str]:
        """For a download, and for a page without a source to take the spelling from."""
        address = self._site.pages[target].address if target in self._site.pages else target
        rooted = "/" + urls.unescape(self._site.base_url).split("/", 3)[3] + address
        relative = [relative_path(address, page.name), relative_path(address, page.address)]
        return [rooted, *relative] if old.startswith("/") else [*relative, rooted]

    def _menu_entry(self, old: str, place: Place) -> str | None:
        """A menu names whole pages, from the folder of pages."""
        if place.fragment or place.target not in self._site.pages:
            return None
        name = place.target if is_page_name(hrefs.as_written(old)) else place.target.rpartition(".")[0]
        return hrefs.tagged(hrefs.PAGE, urls.escape(name))

    def _leads(self, page: Page, href: str, place: Place) -> bool:
        found = self._site.resolve_directly(page, href)
        return bool(href) and found.reach in (Reach.PAGE, Reach.FILE) and (found.target, found.fragment) == place


def _form(old: str) -> str:
    """A link keeps its form, such as that of a wikilink."""
    return "" if old == hrefs.EMPTY else hrefs.split_tag(old)[0]
