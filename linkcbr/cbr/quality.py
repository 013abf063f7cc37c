"""Quantified cumulating recall and precision: Haffner et al., section 5."""

from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct


class Quality(Struct, frozen=True):
    """`hits` is the probability given to links that exist, `proposed` that given to all, `links` how many exist."""

    hits: float
    proposed: float
    links: int
    qcr: float | None
    qcp: float | None


def quality(links: Collection[str], proposals: Mapping[str, float]) -> Quality:
    """Of one page, from its targets and the probability of each proposed one."""
    hits = sum(probability for target, probability in proposals.items() if target in links)
    return _from_sums(hits, sum(proposals.values()), len(links))


def cumulated(pages: Iterable[Quality]) -> Quality:
    """Of these pages together."""
    pages = list(pages)
    return _from_sums(sum(p.hits for p in pages), sum(p.proposed for p in pages), sum(p.links for p in pages))


def _from_sums(hits: float, proposed: float, links: int) -> Quality:
    qcr = round(hits / links, 4) if links else None
    qcp = round(hits / proposed, 4) if proposed else None
    return Quality(round(hits, 4), round(proposed, 4), links, qcr, qcp)
