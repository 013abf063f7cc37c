"""The decisions that stand, in terms of a site's pages as they are named today."""

from linkcbr import urls
from linkcbr.decisions.page_finder import PageFinder
from linkcbr.site import Site
from linkcbr.store.decisions import Decision, Decisions
from linkcbr.store.reviewers import without_addresses
from linkcbr.text.languages import fold

Key = tuple[str | None, ...]


def plain_phrase(phrase: str) -> str:
    return without_addresses(" ".join(fold(phrase).replace("’", "'").replace("`", "").split()))


def _any_spelling(target: str) -> str:
    return "//" + without_addresses(urls.without_scheme(target)).rstrip("/") if urls.is_url(target) else target


def key_today(entry: Decision, finder: PageFinder) -> Key:
    """`Decision.key` with today's names. A page that is gone keeps its old one."""
    page = entry.page and (finder.find(entry.page, entry.page_fingerprint) or entry.page)
    target = entry.target and (finder.find(entry.target, entry.target_fingerprint) or entry.target)
    phrase = plain_phrase(entry.phrase) if entry.phrase and not target else None
    return page, target, phrase, entry.table, entry.feature


class CurrentDecisions:
    """A rejection by any reviewer holds for all."""

    def __init__(self, decisions: Decisions, site: Site) -> None:
        self.finder = PageFinder(site)
        self.rated: list[tuple[str, str | None, str, Decision]] = []  # reviewer, page (None for any), target
        self.overrides: list[tuple[str, Decision]] = []
        self._links: set[tuple[str | None, str]] = set()
        self._phrases: set[str] = set()
        for reviewer, entries in decisions.current.items():
            for (page, target, phrase, *_), entry in {key_today(e, self.finder): e for e in entries}.items():
                if entry.do == "override":
                    self.overrides.append((reviewer, entry))
                elif target:
                    self.rated.append((reviewer, page, target, entry))
                    if entry.do == "reject":
                        self._links.add((page, _any_spelling(target)))
                elif phrase:
                    self._phrases.add(phrase)

    def is_rejected(self, page: str, target: str, phrase: str | None = None) -> bool:
        target = _any_spelling(target)
        if (page, target) in self._links or (None, target) in self._links:
            return True
        return bool(phrase and self._phrases and plain_phrase(phrase) in self._phrases)
