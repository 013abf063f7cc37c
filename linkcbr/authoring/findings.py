"""What there is to say about an open page: the links that it lacks, and those that are broken."""

from typing import NamedTuple

from linkcbr import hrefs
from linkcbr.audit.broken import LinkChecker
from linkcbr.authoring.history import new_lines
from linkcbr.authoring.ranges import Range
from linkcbr.authoring.session import Document, Session
from linkcbr.edits import Extent
from linkcbr.formats.decoding import with_line_feeds
from linkcbr.model import Proposal, Verdict
from linkcbr.store.cache import digest


class Missing(NamedTuple):
    range: Range  # of the phrase
    proposal: Proposal
    is_new: bool  # whether its line is


class Broken(NamedTuple):
    range: Range  # of the address
    href: str
    why: str


class Findings(NamedTuple):
    missing: list[Missing]
    broken: list[Broken]
    offer: str = ""  # changes when links on other pages may have been broken or mended


def findings(session: Session, path: str, opened_as: str | None = None) -> Findings:
    """Where git does not know the file, its new lines are those that it lacked when it was `opened_as` a text.

    Without that text, the answer is the one that was last given, as long as the page reads the same.
    """
    if (document := session.document(path)) is None:
        return Findings([], [])
    if opened_as is None and (last := session.last_findings.get(path)) and last[0] == document.file.text:
        return last[1]
    page = document.page
    lines = session.uncommitted.of_pages([page.name]).get(page.name)
    if lines is None and opened_as is not None:
        lines = new_lines(with_line_feeds(opened_as.removeprefix("\ufeff")), document.file.text)
    offer = digest(repr((page.address, page.ids, page.labels, page.aliases, page.has_unseen_ids, page.meta)))
    found = Findings(_missing(session, document, lines or set()), _broken(session, document), offer)
    session.last_findings[path] = document.file.text, found
    return found


def _missing(session: Session, document: Document, lines: set[int]) -> list[Missing]:
    name, found = document.page.name, []
    for proposal in session.assistant.propose([name], new_lines={name: lines}):
        is_wanted = proposal.verdict is not Verdict.NOT_SUGGESTED
        if is_wanted and proposal.quote and proposal.source and (phrase := document.file.source.find(proposal.quote)):
            found.append(Missing(document.lines.range(phrase), proposal, proposal.source.line in lines))
    return found


def _broken(session: Session, document: Document) -> list[Broken]:
    faults, found = LinkChecker(session.assistant.site).faults(document.page), []
    for link in document.file.source.links if faults else ():
        if link.href in faults and not session.is_misread(link.href, faults[link.href]):
            start, end = link.address
            shown = link.address if start < end else Extent(start - 1, end + 1)  # the brackets of an empty link
            found.append(Broken(document.lines.range(shown), hrefs.as_written(link.href), faults[link.href]))
    return found
