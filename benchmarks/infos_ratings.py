"""The paper's Table 3, with AUC, on the Syskill and Webert web page ratings (Michael Pazzani; UCI repository).

    python benchmarks/infos_ratings.py FOLDER

FOLDER holds a folder for each topic, with the pages and an `index` of `file|rating|url|date|title`. "Hot" is
accepted; "medium" and "cold" are rejected. Pages are described exactly as a site's candidates are.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from linkcbr.config import TriageSettings
from linkcbr.decisions.articles import article_of
from linkcbr.formats.html.page import decode, read_html
from linkcbr.infos import Filter, Rating
from linkcbr.infos.cascade import Judgement, accuracy
from linkcbr.model import Verdict

Outcomes = list[tuple[Judgement, bool]]
RANKS = {Verdict.NOT_SUGGESTED: -1, Verdict.UNKNOWN: 0, Verdict.SUGGESTED: 1}


def read_topic(index: Path) -> Iterator[Rating]:
    for line in index.read_text(encoding="latin-1").splitlines():
        name, rating, *_ = *line.split("|"), ""
        if rating in ("hot", "medium", "cold") and (index.parent / name).is_file():
            page = read_html(name, decode((index.parent / name).read_bytes()))
            yield Rating(article_of(page, "en"), rating == "hot")


def auc(outcomes: Outcomes) -> float:
    """The chance that a liked page ranks above a disliked one: by verdict, and within a verdict by score."""
    liked, disliked = (
        [(RANKS[judgement.verdict], judgement.score) for judgement, accepted in outcomes if accepted is wanted]
        for wanted in (True, False)
    )
    return mean((one > other) + (one == other) / 2 for one in liked for other in disliked)


def measure(topics: list[list[Rating]], settings: TriageSettings, seeds: range) -> dict[str, list[Outcomes]]:
    results = defaultdict(list)
    for ratings in topics:
        # As on a site, every page can be read; only the ratings are held out.
        background = [rating.article for rating in ratings]
        for seed in seeds:
            shuffled, half = random.Random(seed).sample(ratings, len(ratings)), len(ratings) // 2
            infos, held_out = Filter(shuffled[:half], settings, background=background), shuffled[half:]
            for stage in ("hill-climbing", "cases"):
                results[stage].append([(infos.ask(stage, rating.article), rating.accepted) for rating in held_out])
            results["cascade"].append([(infos.judge(rating.article), rating.accepted) for rating in held_out])
    return results


def figures(outcomes: Outcomes) -> tuple[float, ...]:
    shares = accuracy([(judgement.verdict, accepted) for judgement, accepted in outcomes])
    lost = mean(judgement.verdict is Verdict.NOT_SUGGESTED for judgement, accepted in outcomes if accepted)
    return shares.correct, shares.unknown, shares.incorrect, lost, auc(outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--splits", type=int, default=20, help="for each topic")
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    topics = [list(read_topic(index)) for index in sorted(arguments.folder.rglob("index"))]
    if not topics:
        parser.error(f"{arguments.folder} holds no topic with an `index`; unpack the data there.")
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.splits)
    print(f"{sum(map(len, topics))} pages, {len(topics)} topics, {len(seeds)} splits each, half for training\n")
    print(f"{'rule':10}{'stage':15}{'correct':>9}{'unknown':>9}{'incorrect':>11}{'liked rejected':>16}{'AUC':>7}")
    for rule in ("balanced", "printed"):
        for stage, splits in measure(topics, TriageSettings(rule=rule), seeds).items():
            correct, unknown, incorrect, lost, area = map(mean, zip(*map(figures, splits), strict=True))
            print(f"{rule:10}{stage:15}{correct:9.1%}{unknown:9.1%}{incorrect:11.1%}{lost:16.1%}{area:7.3f}")


if __name__ == "__main__":
    main()
