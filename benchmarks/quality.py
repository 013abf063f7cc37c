"""Hide links on any sites, and measure how well they are found again. docs/benchmarks.md defines the figures.

python benchmarks/quality.py SITE... [--keep 0.1] [--leave-out TRAINING_SITES [--ablation]]
"""

import argparse
import random
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))

from training.course import Course
from training.examples import index_of
from training.learning import Recipe
from training.sites import read_site, site_folders
from training.worth import labelled, labels_of

from linkcbr import Settings
from linkcbr.evaluate.baselines import baselines
from linkcbr.evaluate.hiding import without_links
from linkcbr.evaluate.measure import links_between_pages
from linkcbr.parallel import in_processes
from linkcbr.propose.candidates.groups import Group
from linkcbr.propose.engine import Engine
from linkcbr.propose.index.lexicon import Lexicon, shipped_lexicon
from linkcbr.propose.present.placement import choose, quote_of
from linkcbr.propose.present.sections import Sections
from linkcbr.propose.rank.ranker import Ranker, shipped_ranker
from linkcbr.propose.rank.training import own_examples
from linkcbr.propose.site_index import SiteIndex
from linkcbr.site import Site

DRAFTS, ORPHANS, GAPS = 0.2, 0.1, 0.1
PAGES_PER_SITE = 400  # a smaller site is measured in several rounds
LEAST, SHOWN = 0.004, Settings().min_probability
FIGURES = (
    "top5",
    "gaps3",
    "inbound5",
    "placed",
    "sure",
    "section",
    "calib",
    "shown",
    "found",
    "worth",
    "wrong",
    "kept",
)
# The rough sums mix several groups, so they go with each.
ABLATIONS = {
    "rough sums": (),
    "own names": (Group.OWN_NAMES,),
    "precedents": (Group.PRECEDENTS,),
    "wording, lexicon": (Group.SPELLING, Group.WORDING, Group.LEXICON),
    "context": (Group.CONTEXT,),
    "link cases": (Group.LINK_CASES,),
    "page cases": (Group.PAGE_CASES,),
    "topics, graph": (Group.TOPICS, Group.GRAPH),
}

Pair = tuple[str, str]
Figures = dict[str, float | None]
Table = dict[str, Figures]  # by method


class Found(NamedTuple):
    """A proposal. Only those for a hidden link on a draft have their words and section worked out."""

    probability: float
    has_words: bool
    phrase: str = ""
    fragment: str = ""


@dataclass
class Hidden:
    on_drafts: set[Pair] = field(default_factory=set)
    gaps: set[Pair] = field(default_factory=set)
    to_orphans: set[Pair] = field(default_factory=set)
    unscored: set[Pair] = field(default_factory=set)  # links in lists, and those that --keep drops

    def __contains__(self, pair: Pair) -> bool:
        return any(pair in pairs for pairs in vars(self).values())


def hide(site: Site, keep: float, rng: random.Random) -> Hidden:
    """Only the largest edition is scored, as only that is learnt."""
    engine = Engine(site, Settings(), now=0)
    scored = {page.name for page in max(engine.editions.pages.values(), key=len)}
    prose = {name: targets for name, targets in links_between_pages(engine)[0].items() if name in scored}
    drafts, orphans = ({name for name in site.pages if rng.random() < share} for share in (DRAFTS, ORPHANS))
    hidden = Hidden()
    for name, page in site.pages.items():
        for target in sorted(
            {site.resolve(page, link.href).target for link in page.links} & site.pages.keys() - {name}
        ):
            is_gone = name in drafts or target in orphans
            if target not in prose.get(name, ()):
                pairs = hidden.unscored if is_gone or rng.random() > keep else set()
            elif is_gone:
                pairs = hidden.to_orphans if target in orphans else hidden.on_drafts
            else:
                pairs = hidden.gaps if rng.random() < GAPS else hidden.unscored if rng.random() > keep else set()
            pairs.add((name, target))
    return hidden


def found_within(ranked: list[Pair], wanted: set[Pair], depth: int) -> float | None:
    firsts, targets = defaultdict(list), defaultdict(set)
    for page, target in ranked:
        firsts[page].append(target)
    for page, target in wanted:
        targets[page].add(target)
    shares = [len(found.intersection(firsts[page][:depth])) / min(depth, len(found)) for page, found in targets.items()]
    return fmean(shares) if shares else None


def ranking_figures(scores: dict[Pair, float], hidden: Hidden) -> Figures:
    ranked = sorted(scores.keys() - hidden.unscored, key=lambda pair: (-scores[pair], pair))
    outward = [pair for pair in ranked if pair not in hidden.to_orphans]
    return {
        "top5": found_within(outward, hidden.on_drafts, 5),
        "gaps3": found_within(outward, hidden.gaps, 3),
        "inbound5": found_within([pair[::-1] for pair in ranked], {pair[::-1] for pair in hidden.to_orphans}, 5),
    }


def authors_fragments(site: Site, pair: Pair, phrase: str) -> set[str] | None:
    """If the author linked at least half the same words to the target, all the fragments that they used."""
    page, ours = site.pages[pair[0]], set(re.findall(r"\w+", phrase.lower()))
    resolved = [(link, site.resolve(page, link.href)) for link in page.links]
    links = [(set(re.findall(r"\w+", page.words(link).lower())), to) for link, to in resolved if to.target == pair[1]]
    is_right = ours and any(2 * len(ours & theirs) >= len(ours | theirs) for theirs, _ in links)
    return {to.fragment for _, to in links} if is_right else None


def draft_figures(site: Site, found: dict[Pair, Found], hidden: Hidden) -> Figures:
    drafts, passed_over = {page for page, _ in hidden.on_drafts}, hidden.unscored | hidden.to_orphans
    judged = [pair for pair in found if pair[0] in drafts and pair not in passed_over]
    judged.sort(key=lambda pair: -found[pair].probability)
    hits, curve, sections = 0, [(0.0, 0.0)], []
    for count, pair in enumerate((pair for pair in judged if found[pair].has_words), 1):
        if pair in hidden.on_drafts and (fragments := authors_fragments(site, pair, found[pair].phrase)) is not None:
            hits += 1
            sections.append(found[pair].fragment in fragments)
            curve.append((hits / count, hits / len(hidden.on_drafts)))
    errors = defaultdict(list)
    for pair in judged:
        if (probability := found[pair].probability) >= 0.2:
            errors[int(probability * 5)].append(probability - (pair in hidden.on_drafts))
    shown = [pair in hidden.on_drafts for pair in judged if found[pair].probability >= SHOWN]
    return {
        "placed": max(2 * precision * recall / (precision + recall or 1) for precision, recall in curve),
        "sure": max(recall for precision, recall in curve if precision >= 0.8 or not recall),
        "section": fmean(sections) if sections else None,
        "calib": sum(abs(sum(each)) for each in errors.values()) / sum(map(len, errors.values())) if errors else None,
        "shown": fmean(shown) if shown else None,
        "found": sum(shown) / len(hidden.on_drafts) if hidden.on_drafts else None,
    }


def proposals(index: SiteIndex, rankers: dict[str, Ranker], hidden: Hidden) -> dict[str, dict[Pair, Found]]:
    """Each ranker's proposals between the site's pages. The candidates are found once for all of them."""
    examples, sections = own_examples(index), Sections(index)
    fitted = {method: ranker.fitted(examples) for method, ranker in rankers.items()}
    found: dict[str, dict[Pair, Found]] = {method: {} for method in rankers}
    for indexed in index.batches:
        corpus = indexed.batch.corpus
        candidates = index.candidates(indexed, np.arange(len(corpus.pages)))
        for method, ranker in fitted.items():
            for choice in choose(candidates, ranker.score(candidates), LEAST):
                page, target = corpus.pages[choice.page], index.graph.names[choice.target]
                proposal = Found(choice.probability, bool(choice.words))
                if choice.words and (page.name, target) in hidden.on_drafts:
                    quote = quote_of(corpus, choice)
                    fragment, _ = sections.of(int(candidates.sense[choice.phrase]), page, quote)
                    proposal = proposal._replace(phrase=quote.phrase, fragment=fragment or "")
                if page.name and choice.target < index.graph.page_count:
                    found[method][page.name, target] = proposal
    return found


def one_round(site: Site, rankers: dict[str, Ranker], lexicon: Lexicon, keep: float, seed: int) -> Table:
    hidden = hide(site, keep, random.Random(seed))
    index = index_of(without_links(site, lambda page, found: (page.name, found.target) in hidden), lexicon)
    table = {}
    for method, found in proposals(index, rankers, hidden).items():
        scores = {pair: proposal.probability for pair, proposal in found.items()}
        table[method] = ranking_figures(scores, hidden) | draft_figures(site, found, hidden)
    simple: dict[str, dict[Pair, float]] = defaultdict(dict)
    for page in index.pages[:-1]:
        for method, scores in baselines(index, page.name):
            simple[method].update({(page.name, target): score for target, score in scores.items()})
    return table | {method: ranking_figures(scores, hidden) for method, scores in simple.items()}


def worth_figures(name: str, site: Site, rankers: dict[str, Ranker], lexicon: Lexicon) -> Table:
    """On the finished site, by those of its proposals that have labels."""
    known, table = labelled(name, index_of(site, lexicon)), {}
    labels = np.array([label for batch in known.batches for label in batch.labels])
    for method, ranker in rankers.items():
        fitted = ranker.fitted(known.own_examples)
        is_shown = np.concatenate([fitted.score(found).placed[phrases] >= SHOWN for found, phrases, _ in known.batches])
        if is_shown.any():
            shares = {label: np.mean(labels[is_shown] == label) for label in ("worth", "wrong")}
            table[method] = shares | {"kept": np.mean(is_shown[labels == "worth"])}
    return table


def averaged(tables: list[Table]) -> Table:
    def mean(method: str, figure: str) -> float | None:
        values = [value for table in tables if (value := table.get(method, {}).get(figure)) is not None]
        return fmean(values) if values else None

    return {method: {figure: mean(method, figure) for figure in FIGURES} for method in tables[0]}


def show(title: str, table: Table) -> None:
    print(f"{title}\n{'':28}", *(f"{figure:>8}" for figure in FIGURES))
    for method, values in table.items():
        print(
            f"  {method:26}",
            *(f"{'':8}" if value is None else f"{value:8.3f}" for value in values.values()),
            flush=True,
        )


def trained(course: Course, ablation: bool) -> dict[str, Ranker]:
    recipes = {"linkcbr": Recipe()}
    for name, groups in ABLATIONS.items() if ablation else ():
        recipes[f"without {name}"] = Recipe(without=(Group.ROUGH, *groups))
    return dict(zip(recipes, in_processes(course.ranker, list(recipes.values())), strict=True))


def measure(folders: list[Path], rankers: dict[str, Ranker], lexicon: Lexicon, keep: float, seed: int) -> None:
    tables = []
    for folder in folders:
        site = read_site(folder)
        seeds = range(100 * seed, 100 * seed + min(5, PAGES_PER_SITE // len(site.pages)) + 1)
        rounds = [one_round(site, rankers, lexicon, keep, each) for each in seeds]
        rounds += [worth_figures(folder.name, site, rankers, lexicon)] if labels_of(folder.name) else []
        tables.append(averaged(rounds))
        show(str(folder), tables[-1])
    show("mean", averaged(tables))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--keep", type=float, default=1, help="the share of the other links that stays")
    parser.add_argument("--leave-out", type=Path, help="first train on the other sites in this folder")
    parser.add_argument("--ablation", action="store_true", help="also train without each main group of evidence")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rankers, lexicon = {"linkcbr": shipped_ranker()}, shipped_lexicon()
    if arguments.leave_out:
        course = Course(
            [each for each in site_folders(arguments.leave_out) if not any(map(each.samefile, arguments.folders))]
        )
        rankers, lexicon = trained(course, arguments.ablation), course.lexicon
    elif arguments.ablation:
        parser.error("--ablation needs --leave-out")
    measure(arguments.folders, rankers, lexicon, arguments.keep, arguments.seed)


if __name__ == "__main__":
    main()
