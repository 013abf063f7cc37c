"""All that is learnt from a set of sites, step by step."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from linkcbr.parallel import in_processes
from linkcbr.propose.rank.ranker import Ranker, shipped_ranker
from training.examples import Examples, examples_of, index_of
from training.learning import Recipe, learn
from training.lexicon import Totals, counts_of
from training.sites import read_site
from training.worth import LabelledSite, labelled, labels_of, learn_worth


class Course:
    """Reads the sites, counts the lexicon and makes the examples. Rankers can then be trained on them many times."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._sites = {folder.name: read_site(folder) for folder in folders}
        names, blank = list(self._sites), Totals([]).lexicon()
        counts = in_processes(lambda name: counts_of(index_of(self._sites[name], blank)), names)
        self._counts = dict(zip(names, counts, strict=True))
        self._totals = Totals(self._counts.values())
        self.lexicon = self._totals.lexicon()
        found = list(in_processes(self._examples_of, names))
        self._examples = [each for examples, _ in found for each in examples]
        self.labelled = {name: site for name, (_, site) in zip(names, found, strict=True) if site}

    def _examples_of(self, name: str) -> tuple[list[Examples], LabelledSite | None]:
        site, lexicon = self._sites[name], self._totals.lexicon(without=self._counts[name])
        examples = examples_of(site, lexicon)
        known = labelled(name, index_of(site, lexicon)) if labels_of(name) else None
        links = sum(each.pair_labels.sum() for each in examples)
        labels = sum(len(batch.labels) for batch in known.batches) if known else 0
        print(f"{name}: {len(site.pages):,} pages, {links:,.0f} hidden links, {labels} labels", flush=True)
        return examples, known

    def ranker(self, recipe: Recipe) -> Ranker:
        """Without any labelled site, the shipped judgement of worth is kept."""
        ranker = learn(self._examples, recipe)
        sites = self.labelled.values()
        return replace(ranker, worth=learn_worth(sites, ranker, recipe.without) if sites else shipped_ranker().worth)
