"""How well linkcbr does on one site: the paper's replay, and a test on links that were held out."""

import random
from collections import defaultdict

import numpy as np
from msgspec import Struct

from linkcbr.arrays import Array, integers
from linkcbr.cbr.quality import Quality, cumulated, quality
from linkcbr.config import Settings
from linkcbr.evaluate.baselines import baselines
from linkcbr.evaluate.hiding import without_links
from linkcbr.infos.cascade import Accuracy
from linkcbr.propose.engine import Engine
from linkcbr.propose.explain import MIN_COUNTED
from linkcbr.propose.order import Wanted
from linkcbr.propose.site_index import SiteIndex
from linkcbr.read.reader import Progress
from linkcbr.site import Site

FOLDS = 5
ENOUGH_PAGES = 60  # no further fold is run once this many pages have been held out
REHEARSED_PAGES = 150
DEPTH = 5
DEFAULTS = "linkcbr, as shown"

Ranking = dict[str, list[str]]  # for each page, its targets from the best down


class Replayed(Struct, frozen=True):
    page: str
    quality: Quality


class Replay(Struct, frozen=True):
    """Haffner et al., section 5: each page is classified, compared with its links, and then learnt."""

    pages: list[Replayed]  # in that order, so that their running sums are the paper's curves
    site: Quality


class Method(Struct, frozen=True):
    name: str
    proposed: int
    hits: int
    precision: float | None
    recall: float | None


class HeldOut(Struct, frozen=True):
    pages: int
    links: int
    methods: list[Method]  # linkcbr at the settings in force; then each method's first five for a page
    quality: Quality  # of linkcbr's probabilities


class Evaluation(Struct, frozen=True):
    replay: Replay
    held_out: HeldOut
    triage: Accuracy | None  # on the recorded decisions, if there are enough


def replay(engine: Engine) -> Replay:
    pages = []
    for edition in engine.editions.pages:
        index = engine.index(edition)
        graph = index.graph
        for page, scores in index.cases.replay(_depth_first(engine.site, index)):
            if links := set(graph.prose.row(page)[0].tolist()):
                proposed = {str(t): min(scores[t].item(), 1) for t in np.flatnonzero(scores >= MIN_COUNTED).tolist()}
                pages.append(Replayed(graph.names[page], quality(set(map(str, links)), proposed)))
    return Replay(pages, cumulated(each.quality for each in pages))


def held_out(engine: Engine, settings: Settings, now: float, progress: Progress) -> HeldOut:
    """A fifth of the pages at a time lose all their links, and the site is learnt again from nothing."""
    truth, ignored = links_between_pages(engine)
    names = sorted(truth)
    random.Random(0).shuffle(names)
    rankings: dict[str, Ranking] = defaultdict(dict)
    qualities: list[Quality] = []
    for fold in range(min(FOLDS, len(names))):
        if len(qualities) >= ENOUGH_PAGES:
            break
        progress("Testing on hidden links, round", fold + 1, None)
        drafts = set(names[fold::FOLDS])
        site = without_links(engine.site, lambda page, _, drafts=drafts: page.name in drafts)  # type: ignore[misc]
        blind = Engine(site, settings, now)
        found: dict[str, dict[str, float]] = {name: {} for name in sorted(drafts)}
        for proposal in blind.propose(site, found, Wanted(min(0.01, settings.min_probability))):
            if proposal.target in site.pages and proposal.target not in ignored[proposal.page]:
                found[proposal.page][proposal.target] = proposal.probability
        for name, chances in found.items():
            rankings[DEFAULTS][name] = [t for t, p in chances.items() if p >= settings.min_probability][: settings.top]
            rankings["linkcbr"][name] = list(chances)[:DEPTH]
            qualities.append(quality(truth[name], {t: p for t, p in chances.items() if p >= MIN_COUNTED}))
            for method, scores in baselines(blind.proposer_of(name).index, name):
                rankings[method][name] = [target for target in scores if target not in ignored[name]][:DEPTH]
    links = sum(each.links for each in qualities)
    methods = [_scored(method, ranking, truth, links) for method, ranking in rankings.items()]
    return HeldOut(len(qualities), links, methods, cumulated(qualities))


def rehearsal(engine: Engine, settings: Settings) -> tuple[int, int, int, list[Quality]]:
    """A quick stand-in for `held_out`: the links on some pages, and the proposals and hits were they without any.

    Last come the QCR and QCP of each page's proposals. The ranker's last layer has seen those links, so the figures
    are a little kind.
    """
    truth, ignored = links_between_pages(engine)
    sample = set(sorted(truth)[:: len(truth) // REHEARSED_PAGES + 1])
    shown: dict[str, dict[str, float]] = {name: {} for name in sorted(sample)}
    for edition in engine.editions.pages:
        for proposal in engine.proposer(edition).propose(sample, Wanted(settings.min_probability), as_drafts=True):
            is_counted = proposal.target in engine.site.pages and proposal.target not in ignored[proposal.page]
            if is_counted and len(shown[proposal.page]) != settings.top:
                shown[proposal.page][proposal.target] = proposal.probability
    hits = [target in truth[name] for name, targets in shown.items() for target in targets]
    qualities = [quality(truth[name], targets) for name, targets in shown.items()]
    return sum(each.links for each in qualities), len(hits), sum(hits), qualities


def links_between_pages(engine: Engine) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """Each page's targets in prose, which are to be found again, and those in lists, which count neither way."""
    truth, ignored = {}, {}
    for edition in engine.editions.pages:
        index = engine.index(edition)
        graph = index.graph
        for number, name in enumerate(graph.names[: graph.page_count]):
            targets = index.targets.inside_links.row(number)[0]
            if found := {graph.names[target] for target in targets[index.targets.is_allowed[targets]].tolist()}:
                truth[name] = found
                ignored[name] = {graph.names[target] for target in graph.listed.row(number)[0].tolist()} - found
    return truth, ignored


def _scored(name: str, ranking: Ranking, truth: dict[str, set[str]], links: int) -> Method:
    proposed = sum(map(len, ranking.values()))
    hits = sum(len(truth[page].intersection(targets)) for page, targets in ranking.items())
    return Method(name, proposed, hits, round(hits / proposed, 4) if proposed else None, round(hits / links, 4))


def _depth_first(site: Site, index: SiteIndex) -> Array:
    """The paper's order: from the home page along the links. Pages that it never reaches come last."""
    graph = index.graph
    names = [name for name in graph.names[: graph.page_count] if name]
    pending = [*reversed(names), *([site.home.name] if site.home else [])]
    seen: dict[str, None] = {}
    while pending:
        name = pending.pop()
        if name not in seen and name in site.pages and graph.number_of(name) >= 0:
            seen[name] = None
            page = site.pages[name]
            pending += [site.resolve(page, href).target for href in reversed(page.hrefs)]
    return integers(map(graph.number_of, seen))
