"""Break some of a site's links in the ways that they really break, and keep the answers."""

import random
import re
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from linkcbr.mend.bags import slug_of
from linkcbr.mend.dead_links import question_of
from linkcbr.mend.model import Place, Question
from linkcbr.mend.passages import section_of
from linkcbr.model import Kind, Link, Page
from linkcbr.names import bare_path
from linkcbr.site import Destination, Reach, Site
from training.former_links import Former, surroundings

# Shares of the pages, or of the linked sections
DRAFTS, GONE, MOVED, RENAMED, REORGANISED, REMOVED = 0.2, 0.05, 0.05, 0.06, 0.1, 0.03
REALLY_MOVED = 0.3  # of the pages that once had another name
# Shares of the links
EMPTIED, MISTYPED, BLURRED = 0.02, 0.12, 0.21
ON_OWN_PAGE, OUTSIDE = 0.3, 0.03  # of a draft's links of these kinds; an author seldom leaves those to linkcbr
PER_ADDRESS = 3  # questions, so that one busy page does not decide the weights

KINDS = ("empty", "outside", "outdated", "moved", "renamed", "reorganised", "mistyped", "gone", "removed")


class Broken(NamedTuple):
    kind: str
    question: Question
    right: Place | None


class Breaker:
    """`site` is a copy with the `kept` pages alone, and without the links that were broken.

    Those of the `former` addresses and names that are dead now are put back.
    """

    def __init__(self, site: Site, kept: Collection[str], former: Former, rng: random.Random) -> None:
        self._site, self._kept, self._former, self._rng = site, kept, former, rng
        self._drafts, self._gone, self._moved = (
            {name for name in kept if rng.random() < share} for share in (DRAFTS, GONE, MOVED)
        )
        self._words = [word for page in site.pages.values() for word in _words(page.title)] or ["old"]
        self._olds: dict[object, str | None] = {}
        for name in kept:
            reworded = [old for old in former.names.get(name, ()) if slug_of(old) != slug_of(name)]
            if reworded and rng.random() < REALLY_MOVED:
                self._moved.add(name)
                self._olds[name] = rng.choice(reworded)
        sections = (Place(name, anchor.id) for name in kept for anchor in site.pages[name].anchors if anchor.block)
        self._removed = {place for place in sections if rng.random() < REMOVED}
        self._places: dict[Place, Place | None] = {}
        self._counts: Counter[object] = Counter()
        self.broken: list[Broken] = []
        self.site = site.with_pages({name: self._page(site.pages[name]) for name in kept if name not in self._gone})

    def asked(self) -> Iterator[Broken]:
        counts: Counter[object] = Counter()
        for each in self._rng.sample(self.broken, len(self.broken)):
            old = each.question.old
            key = old if old is None or old.target in self.site.pages else old.target
            counts[key] += 1
            if old is None or counts[key] <= PER_ADDRESS:
                yield each

    def _page(self, page: Page) -> Page:
        links, blocks = [], list(page.blocks)
        for anchor in page.anchors:
            for at in section_of(page, anchor.id) or () if (page.name, anchor.id) in self._removed else ():
                blocks[at] = replace(blocks[at], kind=Kind.TEMPLATE)
        for link in page.links:
            if broken := self._break(page, link, self._site.resolve(page, link.href)):
                self.broken.append(broken._replace(question=self._blurred(broken.question)))
            links.append(replace(link, href="mailto:") if broken else link)
        anchors = tuple(anchor for anchor in page.anchors if blocks[anchor.block].kind is not Kind.TEMPLATE)
        return replace(page, links=tuple(links), blocks=tuple(blocks), anchors=anchors)

    def _blurred(self, question: Question) -> Question:
        """The address must do by itself where a link has no words, vague ones, or its address for words."""
        old, rng = question.old, self._rng
        if old is None or rng.random() >= BLURRED:
            return question
        in_menu = Question(question.page, "", old=old)
        vague = replace(in_menu, words=rng.choice(["here", "this", "that page"]), before="See ")
        return rng.choice([in_menu, vague, replace(question, words=old.fragment or slug_of(old.target))])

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
        if right in self._removed:
            return Broken("removed", replace(question, old=right), None)
        if old := self._outdated(page, question):
            return Broken(_kind_of(old, right), replace(question, old=old), right)
        if is_drafted and found.target == page.name:
            return Broken("empty", question, right) if found.fragment and rng.random() < ON_OWN_PAGE else None
        if is_drafted or (is_prose and found.target != page.name and rng.random() < EMPTIED):
            return Broken("empty", question, right)
        if found.target in self._moved and found.target != page.name:
            path = self._olds.setdefault(found.target, self._former_path(self._as_missing(right).target))
            old = Place(path, found.fragment)
            kind = _kind_of(old, right) if path in self._former.names.get(found.target, ()) else "moved"
        elif fragment := found.fragment and self._olds.setdefault(right, self._former_id(found.fragment)):
            kind, old = "renamed", Place(found.target, fragment)
        elif elsewhere := self._places.setdefault(right, self._former_place(right)):
            kind, old = "reorganised", elsewhere
        elif rng.random() < MISTYPED + 1 / len(self._kept):  # a tiny site would have next to none
            kind, old = "mistyped", self._mistyped(page, right)
        else:
            return None
        target = site.pages.get(old.target)
        is_dead = target is None or (old.fragment and old.fragment not in target.ids)
        return Broken(kind, replace(question, old=old), right) if is_dead else None

    def _outdated(self, page: Page, question: Question) -> Place | None:
        """Authors forget some of the links to a place or all of them, so either may be put back."""
        for href in self._former.links.get(surroundings(question.before, question.words, question.after), ()):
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

    def _former_place(self, place: Place) -> Place | None:
        """A page was once a section, or a section was once a page or on another page."""
        rng, (folder, _, slug) = self._rng, bare_path(place.target).rpartition("/")
        if rng.random() >= REORGANISED:
            return None
        near = [name for name in self._kept if name.startswith(folder.rpartition("/")[0]) and name != place.target]
        above = [name for name in near if bare_path(name) == folder]
        other, name = rng.choice(rng.choice([above, near]) or near or [""]), (place.fragment or slug).lower()
        name = self._reworded(name) if rng.random() < 0.25 else name
        if not other or (place.fragment and rng.random() < 0.4):
            return Place(f"{rng.choice([folder, bare_path(place.target)])}/{name}/".lstrip("/"))
        is_gone = other in self._gone or rng.random() < 0.4
        return Place(f"{folder}/{rng.choice(self._words)}/".lstrip("/") if is_gone else other, name)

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


def _kind_of(old: Place, right: Place) -> str:
    """Of a real address. Many differ only in their folder or suffix, and are easy."""
    return "moved" if (slug_of(old.target), old.fragment) == (slug_of(right.target), right.fragment) else "outdated"


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
