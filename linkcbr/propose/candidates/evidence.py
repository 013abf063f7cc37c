"""The kinds of evidence. Each feature belongs to one, and its name begins with it."""

from enum import StrEnum

from linkcbr.arrays import Features


class Evidence(StrEnum):
    SPELLING = "spelling"
    WORDING = "wording"
    LEXICON = "lexicon"
    PLACE = "place"
    OWN_NAMES = "own names"
    PRECEDENTS = "precedents"
    CONTEXT = "context"
    LINK_CASES = "link cases"
    PAGE_CASES = "page cases"
    RIVALS = "rivals"
    TOPICS = "topics"
    GRAPH = "graph"
    FOLDERS = "folders"
    DATES = "dates"
    SIZES = "sizes"
    ROUGH = "rough"  # the sums by which candidates were shortlisted, which mix several of the others

    def of(self, features: Features) -> Features:
        """The same features, named as being of this kind."""
        return {f"{self.value}: {name}": values for name, values in features.items()}

    def has(self, feature: str) -> bool:
        return feature.partition(":")[0] == self.value
