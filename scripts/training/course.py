"""All that is learnt from a set of sites, step by step."""

from collections.abc import Sequence
from pathlib import Path

from linkcbr.parallel import in_processes
from linkcbr.propose.rank.ranker import Ranker
from training.examples import Examples, examples_of, index_of
from training.learning import Recipe, learn
from training.lexicon import Totals, counts_of
from training.sites import read_site


class Course:
    """Reads the sites, counts the lexicon and makes the examples. Rankers can then be trained on them many times."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._sites = {folder.name: read_site(folder) for folder in folders}
        names, blank = list(self._sites), Totals([]).lexicon()
        counts = in_processes(lambda name: counts_of(index_of(self._sites[name], blank)), names)
        self._counts = dict(zip(names, counts, strict=True))
        self._totals = Totals(self._counts.values())
        self.lexicon = self._totals.lexicon()
        self._examples = [each for found in in_processes(self._examples_of, names) for each in found]

    def _examples_of(self, name: str) -> list[Examples]:
        examples = examples_of(self._sites[name], self._totals.lexicon(without=self._counts[name]))
        links = sum(each.pair_labels.sum() for each in examples)
        print(f"{name}: {len(self._sites[name].pages):,} pages, {links:,.0f} hidden links", flush=True)
        return examples

    def ranker(self, recipe: Recipe) -> Ranker:
        return learn(self._examples, recipe)
