"""The figures behind the report's pictures."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from math import ceil, log1p
from operator import attrgetter
from typing import NamedTuple

from linkcbr.audit.sections import REST
from linkcbr.audit.site_audit import Audit, PageFacts, Trust
from linkcbr.cbr.quality import Quality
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
    share: float
    points: str  # within a square of 100, as SVG wants them


class Chart(NamedTuple):
    name: str
    meaning: str
    shown: Curve  # of the proposals that the user gets
    case_base: Curve | None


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


def curves(trust: Trust) -> list[Chart]:
    """Haffner et al., section 5: the running sum of hits against that of links, and against that of all proposals."""
    measures = (("QCR", "recall", attrgetter("links")), ("QCP", "precision", attrgetter("proposed")))
    return [
        Chart(name, meaning, shown, _curve(trust.replay, amount))
        for name, meaning, amount in measures
        if trust.is_telling and (shown := _curve(trust.shown, amount))
    ]


def _curve(pages: Sequence[Quality], amount: Callable[[Quality], float]) -> Curve | None:
    hits = list(accumulate((page.hits for page in pages), initial=0.0))
    sums = list(accumulate(map(amount, pages), initial=0.0))
    if not (total := sums[-1]):
        return None
    drawn = [*range(0, len(pages), len(sums) // CURVE_POINTS + 1), len(pages)]
    points = " ".join(f"{100 * sums[at] / total:.1f},{100 - 100 * hits[at] / total:.1f}" for at in drawn)
    return Curve(hits[-1] / total, points)


def graph(audit: Audit) -> dict[str, object]:
    """What the script draws a neighbourhood from. Pages are numbers, as each is named many times."""
    numbers = {page.page: number for number, page in enumerate(audit.pages)}
    shown = Counter(page for p in audit.proposals for page in (p.page, p.target))
    # To begin with, a page that shows every sort of line, and no more of them than fit.
    busiest = max(audit.pages, key=lambda p: (0 < shown[p.page] <= 4, min(len(p.backlinks), 6)), default=None)
    return {
        "pages": [
            (page.page, safe(page.title), page.url, page.pagerank, [numbers[name] for name in page.backlinks])
            for page in audit.pages
        ],
        "first": audit.page or (busiest and busiest.page),
    }
