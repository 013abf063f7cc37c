"""The current decisions, in terms of a site's pages as they are named today."""

from collections import defaultdict
from typing import NamedTuple

from linkcbr import urls
from linkcbr.decisions.page_finder import PageFinder
from linkcbr.site import Site
from linkcbr.store.decisions import Decision, Decisions
from linkcbr.store.reviewers import without_addresses
from linkcbr.text.languages import fold

Key = tuple[str | None, ...]


class Rejection(NamedTuple):
    reviewer: str
    decision: Decision


def plain_phrase(phrase: str) -> str:
    """The phrase as it is stored and compared: without case, extra spaces and e-mail addresses."""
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
        self._links: dict[tuple[str | None, str], list[Rejection]] = defaultdict(list)
        self._phrases: dict[str, list[Rejection]] = defaultdict(list)
        for reviewer, entries in decisions.current.items():
            for (page, target, phrase, *_), entry in {key_today(e, self.finder): e for e in entries}.items():
                if entry.do == "override":
                    self.overrides.append((reviewer, entry))
                elif target:
                    self.rated.append((reviewer, page, target, entry))
                    if entry.do == "reject":
                        self._links[page, _any_spelling(target)].append(Rejection(reviewer, entry))
                elif phrase:
                    self._phrases[phrase].append(Rejection(reviewer, entry))

    def rejections(self, page: str, target: str, phrase: str | None = None) -> list[Rejection]:
        """Those of this link, of its target and of its phrase."""
        target = _any_spelling(target)
        of_phrase = self._phrases.get(plain_phrase(phrase), ()) if phrase and self._phrases else ()
        return [*self._links.get((page, target), ()), *self._links.get((None, target), ()), *of_phrase]

    def is_rejected(self, page: str, target: str, phrase: str | None = None) -> bool:
        return bool(self.rejections(page, target, phrase))
