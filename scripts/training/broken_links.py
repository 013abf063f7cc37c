"""Break some of a site's links in the ways that they really break, and keep the answers."""

import random
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from linkcbr.mend.dead_links import question_of
from linkcbr.mend.model import Place, Question
from linkcbr.model import Kind, Link, Page
from linkcbr.names import bare_path
from linkcbr.site import Destination, Reach, Site
from training.former_links import surroundings

# Shares of the pages, or of the linked sections
DRAFTS, GONE, MOVED, RENAMED = 0.2, 0.05, 0.05, 0.06
# Shares of the links
EMPTIED, MISTYPED, WORDLESS = 0.02, 0.12, 0.05
ON_OWN_PAGE, OUTSIDE = 0.3, 0.03  # of a draft's links of these kinds; an author seldom leaves those to linkcbr
PER_ADDRESS = 3  # questions, so that one busy page does not decide the weights

KINDS = ("empty", "outside", "outdated", "moved", "renamed", "mistyped", "gone")


class Broken(NamedTuple):
    kind: str
    question: Question
    right: Place | None


class Breaker:
    """`site` is a copy with the `kept` pages alone, and without the links that were broken.

    `former` has earlier addresses of links, by their `surroundings`. Those that are dead now are put back.
    """

    def __init__(self, site: Site, kept: Collection[str], former: Mapping[str, list[str]], rng: random.Random) -> None:
        self._site, self._kept, self._former, self._rng = site, kept, former, rng
        self._drafts, self._gone, self._moved = (
            {name for name in kept if rng.random() < share} for share in (DRAFTS, GONE, MOVED)
        )
        self._words = [word for page in site.pages.values() for word in _words(page.title)] or ["old"]
        self._olds: dict[object, str | None] = {}
        self._counts: Counter[object] = Counter()
        self.broken: list[Broken] = []
        self.site = site.with_pages({name: self._page(site.pages[name]) for name in kept if name not in self._gone})

    def asked(self) -> Iterator[Broken]:
        counts: Counter[object] = Counter()
        for each in self._rng.sample(self.broken, len(self.broken)):
            old = each.question.old
            counts[key := old and (old.target if each.kind in ("gone", "moved") else old)] += 1
            if old is None or counts[key] <= PER_ADDRESS:
                is_wordless = old is not None and self._rng.random() < WORDLESS  # as in a menu
                yield each._replace(question=Question(each.question.page, "", old=old)) if is_wordless else each

    def _page(self, page: Page) -> Page:
        links = []
        for link in page.links:
            if broken := self._break(page, link, self._site.resolve(page, link.href)):
                self.broken.append(broken)
            links.append(replace(link, href="mailto:") if broken else link)
        return replace(page, links=tuple(links))

    def _break(self, page: Page, link: Link, found: Destination) -> Broken | None:
        rng, site = self._rng, self._site
        if link.block < 0 or found.reach not in (Reach.PAGE, Reach.OUTSIDE):
            return None
        question, right = question_of(page.name, page, link, None), Place(found.target, found.fragment)
        is_prose = page.blocks[link.block].kind is Kind.PROSE and not re.match(r"\w+ [\dA-Z]+\.\d", question.words)
        is_drafted = is_prose and page.name in self._drafts
        if found.reach is Reach.OUTSIDE:
            return Broken("outside", question, None) if is_drafted and rng.random() < OUTSIDE else None
        if found.target in self._gone:
            return Broken("gone", replace(question, old=self._as_missing(right)), None)
        if found.target not in self._kept or found.fragment not in ("", *site.pages[found.target].ids):
            return None
        if old := self._outdated(page, question):
            return Broken("outdated", replace(question, old=old), right)
        if is_drafted and found.target == page.name:
            return Broken("empty", question, right) if found.fragment and rng.random() < ON_OWN_PAGE else None
        if is_drafted or (is_prose and found.target != page.name and rng.random() < EMPTIED):
            return Broken("empty", question, right)
        if found.target in self._moved and found.target != page.name:
            path = self._olds.setdefault(found.target, self._former_path(self._as_missing(right).target))
            kind, old = "moved", Place(path, found.fragment)
        elif fragment := found.fragment and self._olds.setdefault(right, self._former_id(found.fragment)):
            kind, old = "renamed", Place(found.target, fragment)
        elif rng.random() < MISTYPED:
            kind, old = "mistyped", self._mistyped(page, right)
        else:
            return None
        target = site.pages.get(old.target)
        is_dead = target is None or (old.fragment and old.fragment not in target.ids)
        return Broken(kind, replace(question, old=old), right) if is_dead else None

    def _outdated(self, page: Page, question: Question) -> Place | None:
        """Authors forget some of the links to a place or all of them, so either may be put back."""
        for href in self._former.get(surroundings(question.before, question.words, question.after), ()):
            found = self._site.resolve(page, href)
            if found.via and found.via not in self._site.pages:  # as if there were no redirect
                found = Destination(Reach.MISSING, found.via, found.fragment)
            is_page = found.reach is Reach.PAGE and found.target in self._kept and found.target not in self._gone
            is_lost = is_page and found.fragment not in ("", *self._site.pages[found.target].ids)
            if found.reach is Reach.MISSING or is_lost:
                old = Place(found.target, found.fragment)
                self._counts[old] += 1
                if self._counts[old] <= 2 or self._olds.setdefault(("all", old), self._rng.choice(["", "all"])):
                    return old
        return None

    def _as_missing(self, place: Place) -> Place:
        """A missing page goes by its file's name or by its address."""
        page = self._site.pages[place.target]
        is_by_name = self._olds.setdefault("by name", self._rng.choice(["", "yes"]))
        return Place(page.name if is_by_name else page.address or page.name, place.fragment)

    def _former_path(self, path: str) -> str:
        rng, (*folders, slug) = self._rng, bare_path(path).split("/")
        luck = rng.random()
        if luck < 0.7:
            other = bare_path(rng.choice(list(self._site.pages))).split("/")[:-1]
            folders = rng.choice([folders[:-1], folders[1:], other, [*folders[:-1], rng.choice(self._words)]])
        return "/".join([*folders, self._reworded(slug) if luck > 0.55 else slug]) + "/"

    def _former_id(self, fragment: str) -> str | None:
        return self._reworded(fragment) if self._rng.random() < RENAMED else None

    def _reworded(self, slug: str) -> str:
        rng, words = self._rng, _words(slug) or [slug]
        at, other = rng.randrange(len(words)), rng.choice(self._words)
        ending = words[at][:-1] if words[at].endswith("s") else words[at] + rng.choice(["s", "ing"])
        ways = [[other], [words[at], other], [other, words[at]], [ending], *[[]] * (2 * (len(words) > 1))]
        return "-".join([*words[:at], *rng.choice(ways), *words[at + 1 :]])

    def _mistyped(self, page: Page, right: Place) -> Place:
        rng, path = self._rng, bare_path(self._as_missing(right).target)
        if right.fragment and rng.random() < 0.5:
            spellings = [self._slip(right.fragment), right.fragment.title(), right.fragment.replace("-", "_")]
            return Place(right.target, rng.choice(spellings))
        folder, _, slug = path.rpartition("/")
        beside = page.name.rpartition("/")[0]
        paths = [f"{folder}/{self._slip(slug)}"] * 5 + [
            f"{beside}/{path}",
            f"{beside}/{slug}",
            path.partition("/")[2],
            path,
        ]
        return Place(rng.choice(paths).lstrip("/") + ".htm", right.fragment)

    def _slip(self, name: str) -> str:
        at = self._rng.randrange(len(name) + 1)
        start, rest = name[:at], name[at:]
        return start + self._rng.choice([rest[1:], rest[:1] + rest, rest[1:2] + rest[:1] + rest[2:], "e" + rest[1:]])


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
