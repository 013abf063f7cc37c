"""Hide links on any folders of HTML, and measure how well they are found again. docs/benchmarks.md defines the figures.

python benchmarks/quality.py SITE... [--keep 0.1] [--leave-out TRAINING_SITE...]
"""

import argparse
import random
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from linkcbr import Assistant, Proposal, Settings
from linkcbr.evaluate.baselines import baselines
from linkcbr.evaluate.hiding import without_links
from linkcbr.evaluate.measure import links_between_pages
from linkcbr.propose.engine import Engine
from linkcbr.propose.index.lexicon import Lexicon
from linkcbr.propose.order import Wanted
from linkcbr.propose.rank.ranker import Ranker
from linkcbr.site import Site

DRAFTS, ORPHANS, GAPS = 0.2, 0.1, 0.1
PAGES_PER_SITE = 400  # a smaller site is measured in several rounds
FIGURES = ("top5", "gaps3", "inbound5", "placed", "sure", "section", "calib", "shown")

Pair = tuple[str, str]


@dataclass
class Hidden:
    on_drafts: set[Pair] = field(default_factory=set)
    gaps: set[Pair] = field(default_factory=set)
    to_orphans: set[Pair] = field(default_factory=set)
    unscored: set[Pair] = field(default_factory=set)  # links in lists, and those that --keep drops

    def __contains__(self, pair: Pair) -> bool:
        return any(pair in pairs for pairs in vars(self).values())


def hide(site: Site, keep: float, rng: random.Random) -> Hidden:
    prose, _ = links_between_pages(Engine(site, Settings(), now=0))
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


def ranking_figures(scores: dict[Pair, float], hidden: Hidden) -> dict[str, float | None]:
    ranked = sorted(scores.keys() - hidden.unscored, key=lambda pair: (-scores[pair], pair))
    outward = [pair for pair in ranked if pair not in hidden.to_orphans]
    return {
        "top5": found_within(outward, hidden.on_drafts, 5),
        "gaps3": found_within(outward, hidden.gaps, 3),
        "inbound5": found_within([pair[::-1] for pair in ranked], {pair[::-1] for pair in hidden.to_orphans}, 5),
    }


def authors_fragments(site: Site, proposal: Proposal) -> set[str] | None:
    """If the author linked at least half the same words to the target, all the fragments that they used."""
    page, ours = site.pages[proposal.page], set(re.findall(r"\w+", proposal.phrase.lower()))
    links = [(link, site.resolve(page, link.href)) for link in page.links]
    links = [
        (set(re.findall(r"\w+", page.words(link).lower())), to) for link, to in links if to.target == proposal.target
    ]
    is_right = any(2 * len(ours & theirs) >= len(ours | theirs) for theirs, _ in links)
    return {to.fragment for _, to in links} if is_right else None


def draft_figures(site: Site, proposals: list[Proposal], hidden: Hidden) -> dict[str, float | None]:
    drafts, passed_over = {page for page, _ in hidden.on_drafts}, hidden.unscored | hidden.to_orphans
    judged = [p for p in proposals if p.page in drafts and (p.page, p.target) not in passed_over]
    judged.sort(key=lambda proposal: -proposal.probability)
    hits, curve, sections = 0, [(0.0, 0.0)], []
    for count, proposal in enumerate((p for p in judged if p.phrase), 1):
        if (fragments := authors_fragments(site, proposal)) is not None:
            hits += 1
            sections.append((proposal.fragment or "") in fragments)
            curve.append((hits / count, hits / len(hidden.on_drafts)))
    errors, shown = defaultdict(list), defaultdict(list)
    for proposal in judged:
        is_made = (proposal.page, proposal.target) in hidden.on_drafts
        if proposal.probability >= 0.2:
            errors[int(proposal.probability * 5)].append(proposal.probability - is_made)
        if proposal.probability >= Settings().min_probability:
            shown[proposal.page].append(is_made)
    firsts = [is_made for made in shown.values() for is_made in made[: Settings().top]]
    return {
        "placed": max(2 * precision * recall / (precision + recall or 1) for precision, recall in curve),
        "sure": max((recall for precision, recall in curve if precision >= 0.8), default=0),
        "section": fmean(sections) if sections else None,
        "calib": sum(abs(sum(each)) for each in errors.values()) / sum(map(len, errors.values())) if errors else None,
        "shown": fmean(firsts) if firsts else None,
    }


def one_round(site: Site, model: tuple, keep: float, seed: int) -> dict[str, dict[str, float | None]]:
    hidden = hide(site, keep, random.Random(seed))
    blind = without_links(site, lambda page, found: (page.name, found.target) in hidden)
    engine = Engine(blind, Settings(), 0, (), *model)
    proposals = [p for p in engine.propose(blind, blind.pages, Wanted(0, top=30)) if p.target in site.pages]
    scores = defaultdict(dict, linkcbr={(p.page, p.target): p.probability for p in proposals})
    for page in (page for pages in engine.editions.pages.values() for page in pages):
        for method, found in baselines(engine.proposer_of(page.name).index, page.name):
            scores[method].update({(page.name, target): score for target, score in found.items()})
    figures = {method: ranking_figures(found, hidden) for method, found in scores.items()}
    figures["linkcbr"] |= draft_figures(site, proposals, hidden)
    return figures


def averaged(rows: list[dict[str, dict[str, float | None]]]) -> dict[str, dict[str, float | None]]:
    def mean(method: str, figure: str) -> float | None:
        values = [row[method][figure] for row in rows if row[method].get(figure) is not None]
        return fmean(values) if values else None

    return {method: {figure: mean(method, figure) for figure in FIGURES} for method in rows[0]}


def show(title: str, figures: dict[str, dict[str, float | None]]) -> None:
    print(f"{title}\n{'':26}", *(f"{figure:>8}" for figure in FIGURES))
    for method, values in figures.items():
        print(f"  {method:24}", *(f"{'':8}" if value is None else f"{value:8.2f}" for value in values.values()))


def trained_without(folders: list[Path], sites: Path) -> tuple[Ranker, Lexicon]:
    sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))
    from training.course import Course
    from training.learning import Recipe
    from training.sites import site_folders

    course = Course([each for each in site_folders(sites) if not any(map(each.samefile, folders))])
    return course.ranker(Recipe()), course.lexicon


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--keep", type=float, default=1, help="the share of the other links that stays")
    parser.add_argument("--leave-out", type=Path, help="first train on the other sites in this folder")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    folders = arguments.folders
    model = trained_without(folders, arguments.leave_out) if arguments.leave_out else ()
    rows = []
    for folder in folders:
        site = Assistant(folder, settings=Settings(), cache=False).site
        seeds = range(100 * arguments.seed, 100 * arguments.seed + min(5, PAGES_PER_SITE // len(site.pages)) + 1)
        rows.append(averaged([one_round(site, model, arguments.keep, seed) for seed in seeds]))
        show(str(folder), rows[-1])
    show("mean", averaged(rows))


if __name__ == "__main__":
    main()
