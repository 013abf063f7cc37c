"""Index patterns (Mock and Vemuri, section 5): concepts and literals that stand in order in one sentence."""

import re
from collections.abc import Sequence

from msgspec import Struct

from linkcbr.errors import LinkcbrError
from linkcbr.infos.article import Article
from linkcbr.text import wordnet
from linkcbr.text.languages import function_words
from linkcbr.text.sentences import sentences
from linkcbr.text.wordnet import Concept
from linkcbr.text.words import words

_ITEM = re.compile(r"""<([^<>]*)>|["'‘“]([^"‘“”]*?)["'’”](?!\w)|([^\s<>"‘“]+)|(\S)""")
_PINNED = re.compile(r"(.+)\.([a-z])\.(\d+)")
_SIGNS = {"suggested": 1, "not suggested": -1}
_EXAMPLE = "<person> <search> <help> => not-suggested"
_STOP_WORDS = function_words("en")
# WordNet has no pronouns, which the paper names as the main cause of its patterns' errors.
_PRONOUNS = {"i", "me", "we", "us", "you", "he", "him", "she", "they", "anyone", "anybody", "everyone", "everybody"}


class Item(Struct, frozen=True, cache_hash=True):
    """Either words that must stand side by side, or a concept's senses."""

    literal: tuple[str, ...] = ()
    senses: frozenset[Concept] = frozenset()


class Pattern(Struct, frozen=True):
    written: str
    items: tuple[Item, ...]
    sign: int


class Trigger(Struct, frozen=True):
    pattern: str
    sign: int
    sentence: str
    words: list[str]


def parse_pattern(written: str) -> Pattern:
    left, _, right = written.strip().removeprefix("{").removesuffix("}").replace("⇒", "=>").rpartition("=>")
    sign = _SIGNS.get(" ".join(words(right)))
    items = []
    for concept, quoted, bare, stray in _ITEM.findall(left):
        if stray:
            raise LinkcbrError(f"the pattern `{written}` has an unpaired {stray}; write it like `{_EXAMPLE}`.")
        if literal := words(quoted or bare):
            items.append(Item(literal=tuple(literal)))
        elif not (quoted or bare):
            items.append(Item(senses=_senses(concept, written)))
    if sign is None or not items:
        raise LinkcbrError(
            f"the pattern `{written}` needs words or concepts, then `=> suggested` or `=> not-suggested`."
        )
    return Pattern(written, tuple(items), sign)


def _senses(concept: str, pattern: str) -> frozenset[Concept]:
    word = "_".join(concept.lower().split())
    pinned = _PINNED.fullmatch(word)
    if pinned and (numbered := wordnet.numbered_senses(pinned[1])):
        if (name := f"{pinned[1]}.{pinned[2]}.{pinned[3].zfill(2)}") in numbered:
            return frozenset([numbered[name]])
        near = list(numbered)[:12]
    elif not pinned and wordnet.senses(word):
        return frozenset(wordnet.senses(word))
    else:
        near = wordnet.near_words(pinned[1] if pinned else word)
    remedy = "did you mean " + ", ".join(f"<{name}>" for name in near) + "?" if near else "write it as a literal."
    raise LinkcbrError(f"WordNet has no noun or verb <{concept}>, in the pattern `{pattern}`; {remedy}")


class IndexPatterns:
    """With `specific_wins`, of two opposed patterns that match the same words only the closer counts."""

    def __init__(self, written: Sequence[str], specific_wins: bool = True) -> None:
        self.patterns = [parse_pattern(text) for text in written]
        self._specific_wins = specific_wins
        self._concepts = {item for pattern in self.patterns for item in pattern.items if item.senses}
        self._named = set(words(" ".join(written)))  # these may be part of a compound that is a concept
        self._activated: dict[str, dict[Item, int]] = {}
        self._triggers: dict[Article, list[Trigger]] = {}

    def triggers(self, article: Article) -> list[Trigger]:
        """At most one for each pattern and sentence. In other languages than English, only literals match."""
        if not self.patterns:
            return []
        if article not in self._triggers:
            lines = sentences(f"{article.subject}\n{article.text}")
            self._triggers[article] = [hit for line in lines for hit in self._in_sentence(line, article.language)]
        return self._triggers[article]

    def _in_sentence(self, sentence: str, language: str) -> list[Trigger]:
        tokens = words(sentence)
        active = self._activations(tokens) if language == "en" and self._concepts else {}
        found = [(pattern, places) for pattern in self.patterns if (places := _match(pattern, tokens, active))]
        return [
            Trigger(pattern.written, pattern.sign, sentence, [tokens[place] for place in places])
            for pattern, places in found
            if not (self._specific_wins and any(_outdoes(rival, pattern, places, active) for rival, _ in found))
        ]

    def _activations(self, tokens: list[str]) -> dict[int, dict[Item, int]]:
        """The concepts that the word at each place activates. A compound such as "life form" stands for its words."""
        active = {}
        for place, token in enumerate(tokens):
            if (found := self._activated_by(token)) or token in self._named:
                if place and _is_compound(tokens[place - 1], token):
                    found = self._activated_by(f"{tokens[place - 1]}_{token}")
                elif place + 1 < len(tokens) and _is_compound(token, tokens[place + 1]):
                    found = self._activated_by(f"{token}_{tokens[place + 1]}")
                active[place] = found
        return active

    def _activated_by(self, word: str) -> dict[Item, int]:
        """Each concept of which some sense of `word` is a kind, with the steps between them."""
        found = self._activated.get(word)
        if found is None:
            found = self._activated[word] = {}
            is_content = word not in _STOP_WORDS and len(word) > 1
            senses = wordnet.senses("person")[:1] if word in _PRONOUNS else wordnet.senses(word) if is_content else ()
            for above in map(wordnet.abstractions, senses):
                for item in self._concepts:
                    for sense in item.senses.intersection(above):
                        found[item] = min(above[sense], found.get(item, above[sense]))
        return found


def _is_compound(first: str, second: str) -> bool:
    return first not in _STOP_WORDS and second not in _STOP_WORDS and wordnet.is_noun(f"{first}_{second}")


def _match(pattern: Pattern, tokens: list[str], active: dict[int, dict[Item, int]]) -> list[int]:
    """The places of the earliest words that match the pattern's items in order, with any gaps."""
    places: list[int] = []
    for item in pattern.items:
        start, size = places[-1] + 1 if places else 0, len(item.literal)
        if item.senses:
            hits = (place for place, items in active.items() if place >= start and item in items)
        else:
            candidates = range(start, len(tokens)) if item.literal[0] in tokens else ()
            hits = (place for place in candidates if tuple(tokens[place : place + size]) == item.literal)
        if (place := next(hits, None)) is None:
            return []
        places += range(place, place + max(size, 1))
    return places


def _outdoes(rival: Pattern, pattern: Pattern, places: list[int], active: dict[int, dict[Item, int]]) -> bool:
    """Whether `rival` says the opposite of the same words, through concepts that are closer to them."""
    if rival.sign == pattern.sign or [item.literal for item in rival.items] != [item.literal for item in pattern.items]:
        return False

    def distance(of: Pattern) -> float:
        items = [item for item in of.items for _ in range(len(item.literal) or 1)]
        return sum(active[at].get(item, float("inf")) for at, item in zip(places, items, strict=True) if item.senses)

    return distance(rival) < distance(pattern)
