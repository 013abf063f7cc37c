"""What the report opens with: the few things most worth doing, and how far to trust the proposals."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from linkcbr.audit.kinds import Fault, Finding
from linkcbr.audit.site_audit import Audit, PageFacts, Trust
from linkcbr.ui.report.chapters import missing_part
from linkcbr.ui.terminal import counted, percent

SHOWN = 4
LIKELY = 0.8


class Priority(NamedTuple):
    action: str
    detail: str
    kind: Fault | None  # None for the proposals


def priorities(audit: Audit, facts: Mapping[str, PageFacts]) -> list[Priority]:
    """What stops a reader comes first, then what hides a page, then what would help."""
    return list(islice(_all_priorities(audit, facts), SHOWN))


def trust_sentence(trust: Trust) -> str:
    if not trust.is_telling:
        return "This site has too few links in its sentences to test the proposals against, so read each one with care."
    precision = trust.hits / trust.proposed
    advice = (
        "This site's habits are easy to follow"
        if precision >= 0.7
        else "Read each proposal before you take it"
        if precision >= 0.45
        else "Treat the proposals as hints"
    )
    return (
        f"{advice}: with a page's links hidden, {percent(precision)} of those proposed for it were ones that its "
        f"authors had made, and {percent(trust.hits / trust.links)} of theirs were found again; expect a little less "
        "on a new page."
    )


def _all_priorities(audit: Audit, facts: Mapping[str, PageFacts]) -> Iterator[Priority]:
    by_kind: dict[Fault, list[Finding]] = defaultdict(list)
    for finding in audit.findings:
        by_kind[finding.kind].append(finding)

    uses = Counter(page.title for page in facts.values())

    def title(name: str, is_to_edit: bool = False) -> str:
        """With the page's name if that is the file to open, or if the title is not its alone."""
        if name not in facts or not (words := facts[name].title):
            return name
        return f"“{words}” ({name})" if is_to_edit or uses[words] > 1 else f"“{words}”"

    def commonest(kind: Fault) -> Priority:
        [(target, count)] = Counter(map(missing_part, by_kind[kind])).most_common(1)
        total = len(by_kind[kind])
        lead = "It leads" if total == 1 else "One leads" if count == 1 else f"{count:,} of them lead"
        return Priority(
            _ACTIONS[kind].format(counted(total, _NOUNS.get(kind, "link"))), f"{lead} to {title(target)}.", kind
        )

    def needy(kind: Fault) -> Priority:
        names = {finding.page for finding in by_kind[kind]}
        offers = [proposal for each in audit.places if each.page in names for proposal in each.proposals]
        if best := max(offers, key=lambda proposal: proposal.probability, default=None):
            detail = f"{title(best.target)} could be linked from {title(best.page, is_to_edit=True)}."
        else:
            detail = f"Start with {title(min(names), is_to_edit=True)}."
        return Priority(_ACTIONS[kind].format(counted(len(names), "page")), detail, kind)

    yield from (commonest(kind) for kind in (Fault.BROKEN, Fault.DRAFT) if by_kind[kind])
    if by_kind[Fault.ORPHAN] and not audit.partial:
        yield needy(Fault.ORPHAN)
    if audit.proposals:
        first, likely = audit.proposals[0], sum(proposal.probability >= LIKELY for proposal in audit.proposals)
        words = f"“{first.phrase}” in {title(first.page)}" if first.phrase else title(first.page)
        detail = f"The first would link {words} to {title(first.target)}."
        if 1 < likely < len(audit.proposals):
            detail = f"{likely:,} are at least {percent(LIKELY)} likely. {detail}"
        yield Priority(f"Look through {counted(len(audit.proposals), 'proposed link')}", detail, None)
    yield from (commonest(kind) for kind in (Fault.EXPIRED, Fault.REDIRECT) if by_kind[kind])
    if vague := by_kind[Fault.VAGUE]:
        detail = f"In {title(vague[0].page, is_to_edit=True)}, {vague[0].why}."
        yield Priority(f"Reword {counted(len(vague), 'vague link')}", detail, Fault.VAGUE)
    if not audit.partial:
        yield from (needy(kind) for kind in _HARD_TO_FIND if by_kind[kind])
    if dead_ends := [finding.page for finding in by_kind[Fault.DEAD_END]]:
        weightiest = max(dead_ends, key=lambda name: facts[name].pagerank)
        detail = f"Start with {title(weightiest, is_to_edit=True)}."
        yield Priority(f"Give readers a way on from {counted(len(dead_ends), 'dead end')}", detail, Fault.DEAD_END)


_HARD_TO_FIND = (Fault.UNLINKED, Fault.UNREACHABLE, Fault.NAVIGATION_ONLY)
_NOUNS = {Fault.BROKEN: "broken link", Fault.REDIRECT: "redirected link"}
_ACTIONS = {
    Fault.BROKEN: "Mend {}",
    Fault.DRAFT: "Check {} to unfinished work",
    Fault.EXPIRED: "Check {} to expired content",
    Fault.REDIRECT: "Straighten {}",
    Fault.ORPHAN: "Link to {} that nothing leads to",
    Fault.UNLINKED: "Mention {} that no text links to",
    Fault.UNREACHABLE: "Connect {} to the rest of the site",
    Fault.NAVIGATION_ONLY: "Mention {} that only menus and lists lead to",
}
