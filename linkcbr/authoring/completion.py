"""The addresses that a link which is being typed may mean, likeliest first."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from linkcbr import hrefs, urls
from linkcbr.authoring.ranges import Point, Range
from linkcbr.authoring.selection import without_markup
from linkcbr.authoring.session import Document, Session
from linkcbr.authoring.targets import Target, describe, sections
from linkcbr.formats.typed import TypedAddress, typed_link
from linkcbr.mend.model import Place
from linkcbr.model import Page
from linkcbr.site import Reach, Site

LISTED = 25
RANKED = 200  # typing narrows these first, and then all other pages
CONTEXT_CHARACTERS = 200


class Completion(NamedTuple):
    text: str  # as it is typed in place of the address
    target: Target
    is_section: bool
    reason: str


class Completions(NamedTuple):
    range: Range  # of the address
    typed: str  # its part before the cursor
    items: list[Completion]


def completions(session: Session, path: str, at: Point) -> Completions | None:
    """None if no address is being typed at this point."""
    if (document := session.document(path)) is None:
        return None
    offset = document.lines.offset(at)
    if (link := typed_link(document.file.text, offset, document.file.format.link_shapes)) is None:
        return None
    if not link.address.start <= offset <= link.address.end:
        return None
    typed = document.file.text[link.address.start : offset]
    ranked = _ranked(session, document, link, typed)
    places = _narrowed(session.assistant.site, document.page, link.form, typed, ranked)
    items = islice(_spelt(session, document, link.form, places, ranked), LISTED)
    return Completions(document.lines.range(link.address), typed, list(items))


def prepare(session: Session, path: str) -> None:
    """Learn all that the first completion in this file would otherwise wait for."""
    if document := session.document(path):
        answers = session.assistant.rank_places(document.page.name, document.page.title)
        next(session.hrefs(document, (answer.place for answer in answers)), None)


def _ranked(session: Session, document: Document, link: TypedAddress, typed: str) -> dict[Place, str]:
    """Each with its reason. A link that has no words of its own shows its address."""
    text, (start, end) = document.file.text, link.whole
    before = re.split(r"\n\s*\n|</?p>", text[max(start - CONTEXT_CHARACTERS, 0) : start])[-1]
    after = re.split(r"\n\s*\n|</?p>", text[end : end + CONTEXT_CHARACTERS])[0]
    words, before, after = map(without_markup, (link.words or " ".join(_letters(typed)), before, after))
    answers = session.assistant.rank_places(document.page.name, words, f"{before} ", f" {after}", limit=RANKED)
    return {each.place: next(iter(each.reasons), "") for each in answers}


def _narrowed(site: Site, page: Page, form: str, typed: str, ranked: dict[Place, str]) -> Iterator[Place]:
    """Those whose name, address or title has all that is typed. After a page's address and `#`, its sections."""
    path, sign, section = typed.partition("#")
    found = site.resolve(page, hrefs.tagged(form, path) if form else path) if sign and path else None
    only = page.name if sign and not path else found.target if found and found.reach is Reach.PAGE else None
    if only is not None:
        own = [place for place in ranked if place.target == only and place.fragment]
        places, parts = chain(own, (Place(only, key) for key in sections(site.pages[only]))), _letters(section)
    else:
        others = (Place(name) for name in site.pages if name != page.name and not site.is_redirect(name))
        places, parts = chain(ranked, others), _letters(typed)
    prefix = site.base_url.removeprefix(urls.UNKNOWN_ORIGIN)
    for name, fragment in places:
        if (target := site.pages.get(name)) is None or (name, fragment) == (page.name, ""):
            continue
        known = f"{name} {prefix}{target.address} {target.title}" if only is None else ""
        lacking = [part for part in parts if part not in f"{known} {fragment}".casefold()]
        if not lacking or (
            fragment and all(part in describe(site, name, fragment).title.casefold() for part in lacking)
        ):
            yield Place(name, fragment)


def _spelt(
    session: Session, document: Document, form: str, places: Iterator[Place], reasons: dict[Place, str]
) -> Iterator[Completion]:
    """Each address once: a link that cannot name a section leads to its page."""
    seen = set()
    for place, href in session.hrefs(document, places, form):
        if href not in seen:
            seen.add(href)
            text, target = document.file.source.address_text(href), describe(session.assistant.site, *place)
            yield Completion(text, target, bool(place.fragment), reasons.get(place, ""))


def _letters(typed: str) -> list[str]:
    """The runs of letters and digits, but for the name of a macro that wraps the address."""
    return re.findall(r"[^\W_]+", urls.unescape(re.sub(r"\{[{%][<%-]?\s*[\w.]*", "", typed)).casefold())
