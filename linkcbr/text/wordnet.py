"""WordNet 3.0's nouns and verbs, from the table that scripts/build_wordnet.py compiles.

The table has two parts, with an empty line between them. The first has a sorted line for each word, with five
tab-separated columns: the word, its noun senses, its verb senses, and the nouns and the verbs of which it is an
irregular form. A sense is `concept` or `concept:count`. The second part has a line for each concept (synset): its
name, its count, its depth and its hypernyms. Counts are those of WordNet's sense-tagged corpus.

Lines are found by bisection and parsed on demand: building dictionaries would take longer than a run's look-ups.
"""

import math
import zlib
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path

Concept = int  # a line of the table's second part; only names are fit to store

_TABLE = Path(__file__).parents[1] / "data" / "wordnet.txt.gz"
_NOUN, _VERB = 1, 2
_NO_ENTRY = [""] * 5
# The rules of detachment of morphy(7WN).
_ENDINGS = {
    _NOUN: {"s": [""], "ses": ["s"], "xes": ["x"], "zes": ["z"], "ches": ["ch"], "shes": ["sh"], "ies": ["y"]}
    | {"men": ["man"]},
    _VERB: {"s": [""], "ies": ["y"], "es": [""], "ed": ["e", ""], "ing": ["e", ""]},
}
_SMOOTHED_TOTAL = 288_491  # the counts of all concepts, plus one for each


@cache
def senses(word: str) -> tuple[Concept, ...]:
    """What `word`, in lower case and in any inflection, can mean as a noun or a verb: the commonest first."""
    found = [
        sense.partition(":")
        for part in (_NOUN, _VERB)
        for base in _bases(word, part)
        for sense in _entry(base)[part].split()
    ]
    found.sort(key=lambda sense: -int(sense[2] or 0))
    return tuple({int(sense[0]): None for sense in found})


def is_noun(word: str) -> bool:
    return any(_entry(base)[_NOUN] for base in _bases(word, _NOUN))


def numbered_senses(word: str) -> dict[str, Concept]:
    """The senses of a base form, by names such as `search.v.02`."""
    return {
        f"{word}.{letter}.{number:02}": int(sense.partition(":")[0])
        for part, letter in ((_NOUN, "n"), (_VERB, "v"))
        for number, sense in enumerate(_entry(word)[part].split(), 1)
    }


def near_words(word: str) -> list[str]:
    """The known words that are spelt most like `word`."""
    from difflib import get_close_matches

    known = (line[: line.index("\t")] for line in _table()[0])
    return get_close_matches(word, [other for other in known if abs(len(other) - len(word)) <= 2], n=5)


def name(concept: Concept) -> str:
    return _table()[1][concept].partition(" ")[0]


def rarity(concept: Concept) -> float:
    """The negative logarithm of the concept's smoothed share of English text."""
    return _facts(concept)[0]


def depth(concept: Concept) -> int:
    """1 at the top of the hierarchy."""
    return _facts(concept)[1]


def hypernyms(concept: Concept) -> tuple[Concept, ...]:
    return _facts(concept)[2]


@cache
def abstractions(concept: Concept) -> dict[Concept, int]:
    """`concept` and all that lies above it, each with the fewest steps that lead there."""
    steps = {concept: 0}
    reached = [concept]
    for lower in reached:
        for upper in hypernyms(lower):
            if upper not in steps:
                steps[upper] = steps[lower] + 1
                reached.append(upper)
    return steps


@cache
def _facts(concept: Concept) -> tuple[float, int, tuple[Concept, ...]]:
    _, count, level, *above = _table()[1][concept].split()
    return -math.log((int(count) + 1) / _SMOOTHED_TOTAL), int(level), tuple(map(int, above))


def _bases(word: str, part: int) -> list[str]:
    if irregular := _entry(word)[part + 2]:
        return [word, *irregular.split()]
    if word.endswith("ss") or not word.endswith(("s", "ed", "ing", "men")):
        return [word]
    endings = _ENDINGS[part].items()
    return [word, *(word[: -len(old)] + new for old, news in endings if word.endswith(old) for new in news)]


@lru_cache(maxsize=1024)
def _entry(word: str) -> list[str]:
    lines, start = _table()[0], word + "\t"
    index = bisect_left(lines, start)
    return lines[index].split("\t") if index < len(lines) and lines[index].startswith(start) else _NO_ENTRY


@cache
def _table() -> tuple[list[str], list[str]]:
    text = zlib.decompress(_TABLE.read_bytes(), wbits=zlib.MAX_WBITS | 16).decode("ascii")
    words, _, concepts = text.partition("\n\n")
    return words.split("\n"), concepts.split("\n")
