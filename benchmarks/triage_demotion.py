"""How far a few decisions spread: the proposals to other targets that triage then marks not-suggested.

    python benchmarks/triage_demotion.py SITE... [--kind PATTERN]

Decisions are drawn at random from a site's own proposals, so they say nothing of other targets, and none should be
marked. With --kind, four targets whose names match are rejected instead, and the others that match should be.
"""

import argparse
import random
import re
from collections.abc import Sequence
from statistics import mean

from linkcbr import Assistant, Proposal, Verdict
from linkcbr.decisions.articles import Articles
from linkcbr.infos import Filter, Rating

MIXES = ((16, 1), (0, 4), (16, 4), (40, 10))  # acceptances, rejections
DRAWS = 100


class Trial:
    def __init__(self, path: str) -> None:
        assistant = Assistant(path)
        self.proposals = assistant.propose()
        self._articles = Articles(assistant.settings.language, has_patterns=False)
        self._articles.follow(assistant.site)
        self._background = self._articles.background()

    def demoted(self, accepted: Sequence[Proposal], rejected: Sequence[Proposal], among: Sequence[Proposal]) -> float:
        """The share of those proposals `among` whose target was not rejected."""
        ratings = [Rating(self._articles.of(p.target), p not in rejected) for p in (*accepted, *rejected)]
        judge = Filter(ratings, background=self._background).judge
        others = [p for p in among if all(p.target != one.target for one in rejected)]
        return mean([judge(self._articles.of(p.target)).verdict is Verdict.NOT_SUGGESTED for p in others] or [0])


def at_random(trial: Trial) -> None:
    proposals = trial.proposals
    single = [trial.demoted([], [one], proposals) > 0 for one in {p.target: p for p in proposals}.values()]
    print(f"  single rejections that demote another target: {sum(single)} of {len(single)}")
    for yes, no in MIXES:
        if yes + no < len(proposals):
            draws = (random.Random(seed).sample(proposals, yes + no) for seed in range(DRAWS))
            shares = [trial.demoted(draw[:yes], draw[yes:], proposals) for draw in draws]
            over = sum(share > 0.05 for share in shares)
            spread = f"mean {mean(shares):5.1%}, worst {max(shares):5.1%}, {over} of {DRAWS} over 5%"
            print(f"  {yes:2} accepted, {no:2} rejected: {spread}")


def of_one_kind(trial: Trial, kind: str) -> None:
    alike = list({p.target: p for p in trial.proposals if re.search(kind, p.target)}.values())
    unlike = [p for p in trial.proposals if not re.search(kind, p.target)]
    for yes in (0, 16) if len(alike) > 4 and len(unlike) > 16 else ():
        draws = [(random.Random(n).sample(unlike, yes), random.Random(n).sample(alike, 4)) for n in range(DRAWS)]
        same, other = (mean(trial.demoted(*draw, among) for draw in draws) for among in (alike, unlike))
        print(f"  {yes:2} accepted,  4 of the kind rejected: {same:5.1%} of that kind, {other:5.1%} of the rest")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sites", nargs="+")
    parser.add_argument("--kind", metavar="PATTERN", help="a regular expression for the names of similar pages")
    arguments = parser.parse_args()
    for path in arguments.sites:
        trial = Trial(path)
        print(f"{path}: {len(trial.proposals)} proposals")
        at_random(trial)
        if arguments.kind:
            of_one_kind(trial, arguments.kind)


if __name__ == "__main__":
    main()
