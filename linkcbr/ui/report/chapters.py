"""The findings as the report lists them: by kind, and with the links that one mend would cure side by side."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from linkcbr.audit.kinds import LACK_INBOUND, Fault, Finding
from linkcbr.audit.site_audit import Audit, PageFacts, Places
from linkcbr.mend.model import LEAST_CHOICE, Choice, Mend

ADVICE = {
    Fault.BROKEN: "The page or the section that these links name is not there.",
    Fault.DRAFT: "Finish the draft, or take the link out until then.",
    Fault.EXPIRED: "These pages say that they are out of date. Renew them, or link to something else.",
    Fault.ORPHAN: "Nothing links to these pages, not even a menu.",
    Fault.UNLINKED: "No text links to these pages. A menu may, but only a build would show it.",
    Fault.UNREACHABLE: "These pages are linked to, but only from pages that readers cannot reach either.",
    Fault.REDIRECT: "These work for as long as the redirect is kept. Link straight to the new place.",
    Fault.VAGUE: "People who skim, or who hear a list of links read out, learn nothing from such words.",
    Fault.AMBIGUOUS: "The same words lead to another page elsewhere. One of the two may be out of date.",
    Fault.NAVIGATION_ONLY: "No sentence links to these pages, so readers find them only by looking for them.",
    Fault.DEAD_END: "The content of these pages links to no other page. The most important come first.",
}


class Use(NamedTuple):
    finding: Finding
    mend: Mend | None  # of a broken link

    @property
    def choices(self) -> list[Choice]:
        return [choice for choice in self.mend.choices if choice.probability >= LEAST_CHOICE] if self.mend else []


class Entry(NamedTuple):
    subject: str  # tells it from the chapter's other entries
    uses: list[Use]  # of one target, of one phrase, or the one of a page
    places: Places | None

    @property
    def meant(self) -> str | None:
        """Where all of its links should probably lead, if that is one section or one page."""
        places = {use.finding.mend or "" for use in self.uses}
        first, *others = places if len(places) == 1 else {place.partition("#")[0] for place in places}
        return None if others else first


class Chapter(NamedTuple):
    kind: Fault
    advice: str
    size: int  # in findings
    entries: list[Entry]


def chapters(audit: Audit, facts: Mapping[str, PageFacts]) -> list[Chapter]:
    """Within a kind, what concerns most links comes first, or what has the likeliest cure, or the weightiest page."""
    places = {each.page: each for each in audit.places}
    mends = {(mend.source or mend.page, mend.href): mend for mend in audit.mends}
    groups: dict[Fault, dict[str, list[Use]]] = {kind: defaultdict(list) for kind in Fault}
    for finding in audit.findings:
        mend = mends.get((finding.source or finding.page, finding.href or "")) if finding.kind is Fault.BROKEN else None
        groups[finding.kind][_subject(finding)].append(Use(finding, mend))

    def weight(entry: Entry) -> tuple[int, float, float]:
        best = max((proposal.probability for proposal in entry.places.proposals), default=0) if entry.places else 0
        page = facts.get(entry.uses[0].finding.page)
        return len(entry.uses), best, page.pagerank if page else 0

    found = []
    for kind, by_subject in groups.items():
        entries = [
            Entry(subject, uses, places[uses[0].finding.page] if kind in LACK_INBOUND else None)
            for subject, uses in by_subject.items()
        ]
        size = sum(map(len, by_subject.values()))
        found.append(Chapter(kind, ADVICE[kind], size, sorted(entries, key=weight, reverse=True)))
    return found


def _subject(finding: Finding) -> str:
    if finding.quote:
        return finding.quote.phrase.casefold()
    return f"{missing_part(finding)} {finding.why}" if finding.target else finding.page


def missing_part(finding: Finding) -> str:
    """Links to the sections of one missing page are one fault."""
    target = finding.target or finding.page
    return target if finding.why == "no such fragment" else target.partition("#")[0]
