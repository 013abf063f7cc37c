"""The figures behind the report's pictures."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import ceil, log1p
from typing import NamedTuple

from linkcbr.audit.sections import REST
from linkcbr.audit.site_audit import Audit, PageFacts
from linkcbr.cbr.quality import Quality, cumulated
from linkcbr.ui.terminal import safe

SHADES = 5
DEEPEST = 6  # pages any deeper share its bar
CURVE_POINTS = 100


class Cell(NamedTuple):
    links: int
    proposed: int
    shade: int


class Bar(NamedTuple):
    label: str
    pages: int


class Curve(NamedTuple):
    name: str
    share: float | None
    along: str  # what the horizontal axis sums up
    total: int
    points: str  # within a square of 100, as SVG wants them


def section_names(audit: Audit) -> list[str]:
    sizes = Counter(page.section for page in audit.pages)
    return sorted(sizes, key=lambda name: (name == REST, -sizes[name], name))


def matrix(audit: Audit, facts: Mapping[str, PageFacts]) -> dict[str, list[Cell]]:
    """For each section, its links to each section. Shades go by logarithm, or one large section would take all."""
    links = Counter((facts[name].section, page.section) for page in audit.pages for name in page.backlinks)
    proposed = Counter((facts[p.page].section, facts[p.target].section) for p in audit.proposals if p.target in facts)
    most, names = log1p(max(links.values(), default=1)), section_names(audit)
    return {
        row: [Cell(links[row, to], proposed[row, to], ceil(log1p(links[row, to]) / most * SHADES)) for to in names]
        for row in names
    }


def depths(audit: Audit) -> list[Bar]:
    counts = Counter(None if page.depth is None else min(page.depth, DEEPEST) for page in audit.pages)
    clicks = sorted(depth for depth in counts if depth)
    bars = [Bar(f"{n} or more" if n == DEEPEST else f"{n} click{'s' * (n > 1)}", counts[n]) for n in clicks]
    return [*bars, Bar("no way there", counts[None])] if bars and counts[None] else bars


def curves(replay: Sequence[Quality]) -> list[Curve]:
    """Haffner et al., section 5: the running sum of hits against that of links, and that of all proposals."""
    whole, hits = cumulated(replay), list(accumulate((page.hits for page in replay), initial=0.0))

    def points(amounts: list[float]) -> str:
        sums = list(accumulate(amounts, initial=0.0))
        shown = [*range(0, len(sums) - 1, len(sums) // CURVE_POINTS + 1), len(sums) - 1]
        return " ".join(f"{100 * sums[at] / sums[-1]:.1f},{100 - 100 * hits[at] / sums[-1]:.1f}" for at in shown)

    if not whole.links or not whole.proposed:
        return []
    links, proposed = [float(page.links) for page in replay], [page.proposed for page in replay]
    return [
        Curve("QCR", whole.qcr, "links", whole.links, points(links)),
        Curve("QCP", whole.qcp, "proposed", round(whole.proposed), points(proposed)),
    ]


def graph(audit: Audit) -> dict[str, object]:
    """What the script draws a neighbourhood from. Pages are numbers, as each is named many times."""
    numbers = {page.page: number for number, page in enumerate(audit.pages)}
    proposals = {p.id: p for p in (*audit.proposals, *(p for each in audit.places for p in each.proposals))}
    proposed = [(numbers[p.page], numbers[p.target], p.probability) for p in proposals.values() if p.target in numbers]
    shown = Counter(page for p in audit.proposals for page in (p.page, p.target) if page in numbers)
    # To begin with, a page that shows every sort of line, and no more of them than fit.
    busiest = max(audit.pages, key=lambda p: min(shown[p.page], 4) * min(len(p.backlinks), 6), default=None)
    return {
        "pages": [
            (page.page, safe(page.title), page.url, page.pagerank, [numbers[name] for name in page.backlinks])
            for page in audit.pages
        ],
        "proposed": proposed,
        "first": audit.page or (busiest and busiest.page),
    }
