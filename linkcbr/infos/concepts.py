"""The concepts that index an article (Mock and Vemuri, section 4.2)."""

from collections import Counter
from functools import cache, lru_cache

from linkcbr.infos.article import Article
from linkcbr.text import wordnet
from linkcbr.text.languages import function_words
from linkcbr.text.sentences import sentences
from linkcbr.text.wordnet import Concept
from linkcbr.text.words import words

NEIGHBOURHOOD = 2  # sentences on either side
OPENING = 250  # characters; more made triage slower and no more accurate
COMMONEST_SENSES = 3

_STOP_WORDS = function_words("en")  # many have a noun sense: "a" is the angstrom, and "was" Washington


@lru_cache(maxsize=20_000)
def index_concepts(article: Article) -> dict[Concept, float]:
    """Each concept that recurs within a topic neighbourhood, with its relevancy: frequency times rarity.

    A sense recurs if another word nearby has it, its parent, a child or a sibling; failing that, if the word
    itself is repeated, in which case the commonest sense is meant. The subject is a topic by definition.
    """
    lines = [article.subject, *sentences(article.text[:OPENING])]
    nouns_and_verbs = [list(filter(_readings, words(line))) for line in lines]
    bearers: dict[Concept, list[tuple[int, str]]] = {}
    for place, line in enumerate(nouns_and_verbs):
        for word in line:
            for relative in _relatives(word):
                bearers.setdefault(relative, []).append((place, word))
    frequency: Counter[Concept] = Counter()
    for place, line in enumerate(nouns_and_verbs):
        for word in line:
            if (sense := _sense_in_context(word, place, bearers)) is not None:
                frequency[sense] += 1
    return {concept: count * wordnet.rarity(concept) for concept, count in frequency.items()}


def _sense_in_context(word: str, place: int, bearers: dict[Concept, list[tuple[int, str]]]) -> Concept | None:
    readings = _readings(word)
    commonest, repeats = readings[0][0], 0
    for family in readings:
        for relative in family:
            if len(others := bearers[relative]) > 1:
                for other_place, other in others:
                    if abs(other_place - place) <= NEIGHBOURHOOD or not (place and other_place):
                        if other != word:
                            return family[0]
                        repeats += relative == commonest
    return commonest if repeats > 1 or place == 0 else None


@cache
def _readings(word: str) -> tuple[tuple[Concept, ...], ...]:
    """Each of the word's commonest senses, followed by its parents."""
    if len(word) < 3 or word in _STOP_WORDS or not word.isalpha():
        return ()
    return tuple((sense, *wordnet.hypernyms(sense)) for sense in wordnet.senses(word)[:COMMONEST_SENSES])


@cache
def _relatives(word: str) -> frozenset[Concept]:
    return frozenset(concept for family in _readings(word) for concept in family)
