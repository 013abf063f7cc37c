"""The groups of evidence. Each feature belongs to one, and its name begins with it."""

from enum import StrEnum

from linkcbr.arrays import Features


class Group(StrEnum):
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
        """The same features, named as being of this group."""
        return {f"{self.value}: {name}": values for name, values in features.items()}

    def has(self, feature: str) -> bool:
        return feature.partition(":")[0] == self.value


IN_PLAIN_WORDS = {
    Group.SPELLING: "how the phrase is written: its length, capitals and code font",
    Group.WORDING: "the words and punctuation beside the phrase, compared with this site's links",
    Group.LEXICON: "how ordinary these words are, and whether sentences like this usually hold a link",
    Group.PLACE: "where the phrase stands on the page, and the links near it",
    Group.OWN_NAMES: "whether the target uses these words for itself, as in its title or a heading",
    Group.PRECEDENTS: "how often other pages link these words, and how often they leave them plain",
    Group.CONTEXT: "how well the phrase and its sentence match the target's text, title and address",
    Group.LINK_CASES: "how much the sentence resembles those in which other pages link there",
    Group.PAGE_CASES: "whether pages with the same keywords link there",
    Group.RIVALS: "whether the words could mean another page, or belong to a longer name",
    Group.TOPICS: "how close the two pages are in topic",
    Group.GRAPH: "which other pages link there, and whether the target links back",
    Group.FOLDERS: "where the target is, and whether the pages in this page's folder link there",
    Group.DATES: "the dates and version numbers of the two pages",
    Group.SIZES: "how long the two pages are, and how many links they and the site have",
    Group.ROUGH: "how strongly the words point to the target, given how common they are on the site",
}
