"""What an author can do at a place in a page, and the edits and decisions that follow."""

import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from linkcbr.authoring.findings import Missing, findings
from linkcbr.authoring.ranges import Edits, Point, Range
from linkcbr.authoring.selection import quote_of
from linkcbr.authoring.session import Document, Session
from linkcbr.edit.editable import Editable
from linkcbr.errors import EditError
from linkcbr.formats.file import SourceFile
from linkcbr.model import Proposal, Quote

BEST_LINKS = 3  # for selected words
INBOUND_LINKS = 10
TITLE_WITHIN_LINES = 60


class Kind(StrEnum):
    FIX = "fix"  # of a missing or a broken link
    SELECTION = "selection"
    INBOUND = "inbound"  # a link from another page to this one


# An action holds all that it needs, since another process may be the one to carry it out.


class Link(Struct, frozen=True, tag=True):
    proposal: Proposal


class LinkWords(Struct, frozen=True, tag=True):
    quote: Quote
    target: str
    fragment: str | None


class Mend(Struct, frozen=True, tag=True):
    id: str


class Reject(Struct, frozen=True, tag=True):
    proposal: Proposal


class RejectPhrase(Struct, frozen=True, tag=True):
    phrase: str


class RejectTarget(Struct, frozen=True, tag=True):
    target: str


Action = Link | LinkWords | Mend | Reject | RejectPhrase | RejectTarget


class Offer(NamedTuple):
    title: str
    kind: Kind
    action: Action
    fixes: Range | None = None  # the finding that it is about
    is_preferred: bool = False


def offers(session: Session, path: str, at: Range, kinds: list[Kind]) -> list[Offer]:
    """Links from other pages are offered on the page's title, and anywhere if nothing else is asked for."""
    if (document := session.document(path)) is None:
        return []
    found: list[Offer] = []
    if Kind.FIX in kinds:
        here = findings(session, path)
        found += (offer for each in here.missing if each.range.touches(at) for offer in _for_missing(each))
        if broken := [each.range for each in here.broken if each.range.touches(at)]:
            found += _for_broken(session, document, broken)
    if Kind.SELECTION in kinds and at.start != at.end:
        found += _for_selection(session, document, at)
    if kinds == [Kind.INBOUND] or (Kind.INBOUND in kinds and _is_on_title(document, at.start)):
        found += _inbound(session, document)
    return found


def edits_of(session: Session, path: str, action: Action) -> Edits:
    """For the text as it is now. Raises `EditError` if the action no longer fits it."""
    assistant = session.assistant
    if not isinstance(action, Link | Mend | LinkWords):
        return {}
    if (document := session.document(path)) is None:
        raise EditError("this file is no longer a page of the site.")
    if isinstance(action, LinkWords):
        return _link_words(session, document, action)
    if isinstance(action, Mend):
        assistant.mends([document.page.name])  # which makes their ids known
        return _planned(session, document.file, action.id)
    if why := assistant.why_outdated(action.proposal):
        raise EditError(_without_command(why))
    file = assistant.positions.open(assistant.site.pages[action.proposal.page])
    return _planned(session, file, assistant.remember(action.proposal).id)


def record(session: Session, action: Action) -> None:
    """The decision that the action stands for, once its edits have been made."""
    feedback, site = session.assistant.feedback, session.assistant.site
    match action:
        case Link():
            feedback.accept(site, [action.proposal])
        case Reject():
            feedback.reject(site, [action.proposal])
        case RejectPhrase():
            feedback.reject_phrase(action.phrase)
        case RejectTarget():
            feedback.reject_target(site, action.target)
    session.last_findings.clear()


def _for_missing(missing: Missing) -> Iterator[Offer]:
    proposal, phrase = missing.proposal, missing.proposal.phrase or ""
    link = _address(proposal.target, proposal.fragment)
    yield Offer(f"Link “{phrase}” to {link}", Kind.FIX, Link(proposal), missing.range, is_preferred=True)
    yield Offer("Reject this link", Kind.FIX, Reject(proposal), missing.range)
    yield Offer(f"Never link “{phrase}”", Kind.FIX, RejectPhrase(phrase), missing.range)
    yield Offer(f"Never link to {proposal.target}", Kind.FIX, RejectTarget(proposal.target), missing.range)


def _for_broken(session: Session, document: Document, ranges: list[Range]) -> Iterator[Offer]:
    shown = document.file.position(0).path
    starts = {document.file.position(link.address.start): link for link in document.file.source.links}
    for mend in session.assistant.mends([document.page.name]):
        if mend.source is None or mend.source.path != shown or mend.source not in starts:
            continue
        address = document.lines.range(starts[mend.source].address)
        for fixes in (each for each in ranges if each.touches(address)):
            for rank, choice in enumerate(mend.choices):
                title = f"Change the link to {choice.href} ({choice.probability:.0%})"
                yield Offer(title, Kind.FIX, Mend(choice.id), fixes, is_preferred=mend.sure and not rank)


def _for_selection(session: Session, document: Document, at: Range) -> Iterator[Offer]:
    if (quote := quote_of(document, at)) is None:
        return
    answers = session.assistant.rank_places(document.page.name, quote.phrase, quote.before, quote.after)
    likely = {answer.place: answer.probability for answer in answers if answer.place != (document.page.name, "")}
    for place, _ in islice(session.hrefs(document, likely), BEST_LINKS):
        title = f"Link “{quote.phrase}” to {_address(*place)} ({likely[place]:.0%})"
        yield Offer(title, Kind.SELECTION, LinkWords(quote, place.target, place.fragment or None))


def _inbound(session: Session, document: Document) -> Iterator[Offer]:
    for proposal in session.assistant.inbound(document.page.name, top=INBOUND_LINKS):
        if proposal.source is not None:
            title = f"Link here from {proposal.page}:{proposal.source.line}, “{proposal.phrase}”"
            yield Offer(f"{title} ({proposal.probability:.0%})", Kind.INBOUND, Link(proposal))


def _is_on_title(document: Document, at: Point) -> bool:
    """Or on any line above it."""
    lines = document.file.text.split("\n", TITLE_WITHIN_LINES)[:TITLE_WITHIN_LINES]
    words = re.findall(r"[^\W_]+", document.page.title)
    return at.line <= next((number for number, line in enumerate(lines) if all(w in line for w in words)), 0)


def _planned(session: Session, file: SourceFile, key: str) -> Edits:
    plan = session.assistant.apply([key], dry_run=True)
    if plan.refused or not plan.changes:
        raise EditError(_without_command(plan.refused[0].why) if plan.refused else "there is nothing to change.")
    if plan.changes[0].before != file.data:
        raise EditError("the file has changed in the meantime; choose the action again.")
    return session.edits(file, plan.changes[0].edits[key])


def _link_words(session: Session, document: Document, action: LinkWords) -> Edits:
    page, file, _ = document
    editable = Editable(session.assistant.site, session.assistant.positions, [file.path])
    editable.check(file, page)
    href = session.style.href(page, file, action.target, action.fragment)
    editable.check_link(file, action.target, href)
    return session.edits(file, file.source.add_link(action.quote, href, (), session.style.uses_references(file)))


def _address(target: str, fragment: str | None) -> str:
    return f"{target}#{fragment}" if fragment else target


def _without_command(why: str) -> str:
    """An editor's proposals renew themselves."""
    return re.sub(r"; run `\w+` again\.", ".", why)
