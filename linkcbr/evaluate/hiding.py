"""Turning some of a site's links back into plain text, to learn or to test how to find them again."""

from collections.abc import Callable

from msgspec.structs import replace

from linkcbr.model import Page
from linkcbr.site import Destination, Site


def without_links(site: Site, is_hidden: Callable[[Page, Destination], bool]) -> Site:
    """A copy of `site` that holds no trace of the chosen content links, but for their words."""
    pages = {}
    for name, page in site.pages.items():
        links = tuple(link for link in page.links if not is_hidden(page, site.resolve(page, link.href)))
        hrefs = tuple(dict.fromkeys([*page.navigation, *(link.href for link in links)]))
        pages[name] = replace(page, links=links, hrefs=hrefs)
    return site.with_pages(pages)
