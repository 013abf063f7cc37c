"""Keeping a site's broken links up to date while it is edited."""

from collections import defaultdict
from collections.abc import Collection

from linkcbr.audit.broken import Broken, LinkChecker, Locate, located
from linkcbr.model import Page
from linkcbr.site import Site


class BrokenLinks:
    """`faults` holds, for each page, why each of its broken hrefs is broken."""

    def __init__(self, site: Site) -> None:
        self._site, checker = site, LinkChecker(site)
        self.faults = {name: checker.faults(page) for name, page in site.pages.items()}

    def update(self, site: Site, locate: Locate) -> dict[str, list[Broken]]:
        """The links that are newly broken, under the name of the page whose change broke them."""
        before, known, checker = self._site, self.faults, LinkChecker(site)
        touched = dict.fromkeys(name for names in site.changes_since(before) for name in names)
        checked = touched if _offers_the_same(before, site, touched) else site.pages
        fresh = {name: checker.faults(site.pages[name]) for name in checked}
        self._site, self.faults = site, {name: fresh.get(name, known.get(name, {})) for name in site.pages}
        blamed: dict[str, list[Broken]] = defaultdict(list)
        for name, faults in fresh.items():
            page = site.pages[name]
            for href, why in faults.items():
                if known.get(name, {}).get(href) != why:
                    target = before.resolve(page, href).target
                    cause = target if name not in touched and target in touched else name
                    blamed[cause] += located(page, {href: why}, locate)
        return blamed


def _offers_the_same(before: Site, site: Site, touched: Collection[str]) -> bool:
    """Whether the links on other pages must lead where they did."""

    def offer(page: Page | None) -> object:
        return page and (page.address, page.ids, page.has_unseen_ids, page.meta.redirect)

    if (before.files, before.redirects, before.base_url) != (site.files, site.redirects, site.base_url):
        return False
    return all(offer(before.pages.get(name)) == offer(site.pages.get(name)) for name in touched)
