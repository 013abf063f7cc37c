"""The audit of a whole site: its proposals, its findings and its shape."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct

from linkcbr import urls
from linkcbr.audit.broken import Check
from linkcbr.audit.findings import find, findings_of, gravest_first, with_mends
from linkcbr.audit.kinds import LACK_INBOUND, Fault, Finding, printable
from linkcbr.audit.links import LinkMap
from linkcbr.audit.sections import sections_of
from linkcbr.cbr.quality import Quality
from linkcbr.edit.positions import Positions
from linkcbr.mend.model import Mend
from linkcbr.model import Proposal, Verdict
from linkcbr.site import Site

LOWEST_PROBABILITY = 0.05  # of a place to link from, for a page that needs one
PLACES = 3
INBOUND = 10
ENOUGH_PROPOSED = 10  # for their share of hits to mean anything


class Trust(Struct, frozen=True):
    """How well the site's own links are found again."""

    links: int  # on pages that were scored as if they had none
    proposed: int  # for those pages, at the settings in force
    hits: int
    shown: list[Quality]  # of each of those pages' proposals
    replay: list[Quality]  # of the case base alone, for each page in the order of learning: Haffner et al., section 5

    @property
    def is_telling(self) -> bool:
        return self.proposed >= ENOUGH_PROPOSED


class PageFacts(Struct, frozen=True):
    page: str
    title: str
    url: str | None  # None if the site does not say where it is published
    section: str
    depth: int | None  # clicks from the home page; None if there is no way
    pagerank: float  # the average page has 1
    backlinks: list[str]  # the pages whose content links here


class Stub(Struct, frozen=True):
    """A page that is not there to be read: a redirect, or an error page."""

    page: str
    redirect: str | None


class Places(Struct, frozen=True):
    """Where a page that lacks links could get one."""

    page: str
    proposals: list[Proposal]
    related: list[str]  # failing those, pages that it links to itself, or its folder's index


class Audit(Struct, frozen=True):
    title: str
    page: str | None  # the one page that was asked about
    partial: str | None  # why a crawl stopped early
    unchecked: list[str]
    proposals: list[Proposal]
    further: list[Proposal]  # as likely, but past the limit for one page; each is among the best for its target
    findings: list[Finding]
    mends: list[Mend]
    places: list[Places]
    pages: list[PageFacts]
    stubs: list[Stub]
    trust: Trust

    @property
    def page_count(self) -> int:
        """As `check` counts them."""
        return len(self.pages) + len(self.stubs)

    @property
    def all_proposals(self) -> list[Proposal]:
        return [*self.proposals, *self.further, *(proposal for each in self.places for proposal in each.proposals)]


def audit(
    site: Site,
    checked: Check,
    mends: list[Mend],
    proposals: list[Proposal],
    ranked: Sequence[Proposal],
    trust: Trust,
    min_probability: float,
    *,
    show: Callable[[list[Proposal]], list[Proposal]],
    positions: Positions,
    now: float,
    page: str | None = None,
) -> Audit:
    """`proposals` are those that `suggest` shows. `ranked` are all down to LOWEST_PROBABILITY, best first.

    `show` gives proposals their positions, and sees to it that their ids can be used.
    """
    links = LinkMap(site)
    broken = with_mends(site, findings_of(checked), mends)
    findings = gravest_first([*broken, *find(links, set(Fault), positions, now, page)])
    needy = list(dict.fromkeys(finding.page for finding in findings if finding.kind in LACK_INBOUND))
    sections = sections_of(links.pages)
    address = None if site.base_url.startswith(urls.UNKNOWN_ORIGIN) else site.base_url
    pages = [
        PageFacts(
            name,
            each.title,
            address and address + urls.escape(each.address),
            sections[name],
            links.depths.get(name),
            links.ranks[name],
            links.backlinks[name],
        )
        for name, each in links.without_template.items()
    ]
    title = next((each.title for each in pages if each.depth == 0), "") or address or ""
    places = _places(links, needy, ranked, show)
    further = [] if page else show(_further(proposals, [p for p in ranked if p.probability >= min_probability]))
    stubs = [
        Stub(name, printable(site.resolve(each, "").target) if site.is_redirect(name) else None)
        for name, each in site.pages.items()
        if name not in links.pages
    ]
    partial, unchecked = checked.partial, checked.unchecked
    return Audit(title, page, partial, unchecked, proposals, further, findings, mends, places, pages, stubs, trust)


def _further(proposals: list[Proposal], likely: Sequence[Proposal]) -> list[Proposal]:
    """The limit for one page may cut the very link that its target needs most."""
    inbound: dict[str, list[Proposal]] = defaultdict(list)
    for proposal in likely:
        if not urls.is_url(proposal.target):
            inbound[proposal.target].append(proposal)
    listed = {proposal.id for proposal in proposals}
    return [proposal for each in inbound.values() for proposal in each[:INBOUND] if proposal.id not in listed]


def _places(
    links: LinkMap, needy: list[str], ranked: Sequence[Proposal], show: Callable[[list[Proposal]], list[Proposal]]
) -> list[Places]:
    """A link from a page that cannot be reached itself would not help."""

    def helps(name: str) -> bool:
        return name in links.depths or not links.depths

    best: dict[str, list[Proposal]] = defaultdict(list)
    for proposal in ranked:
        if len(best[proposal.target]) < PLACES and helps(proposal.page) and proposal.verdict != Verdict.NOT_SUGGESTED:
            best[proposal.target].append(proposal)
    shown = {proposal.id: proposal for proposal in show([proposal for name in needy for proposal in best[name]])}
    places = []
    for name in needy:
        related = [] if best[name] else [*_indexes_above(links, name), *links.targets.get(name, [])]
        related = [other for other in dict.fromkeys(related) if other != name and helps(other)]
        places.append(Places(name, [shown[proposal.id] for proposal in best[name]], related[:PLACES]))
    return places


def _indexes_above(links: LinkMap, name: str) -> list[str]:
    """The index page of the page's folder, unless it links there already."""
    page = links.site.pages[name]
    is_index = len(urls.spellings(page.address)) > 2
    above = links.site.resolve(page, "../" if is_index else "./").target
    return [above] if above in links.pages and name not in links.targets[above] else []
