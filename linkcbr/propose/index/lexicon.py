"""What many English sites have shown about common words, so that a small site need not show it again."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np

from linkcbr.arrays import Array, integers
from linkcbr.text.tokens import GAP_KINDS, Vocabulary

LEXICON_FILE = Path(__file__).parents[2] / "data" / "lexicon.npz"
GAP_NAMES = [f"<gap {kind}>" for kind in range(GAP_KINDS)]  # punctuation has rows too


class Trait(IntEnum):
    """The columns of the lexicon. The first five are log odds of a link, against those of any word."""

    BEFORE = 0  # the word stands just before the link
    SECOND_BEFORE = 1
    AFTER = 2
    INSIDE = 3
    IN_SENTENCE = 4
    SITES = 5  # the share of the sites that use the word
    SITES_PLAIN = 6  # that use it in lower case, outside code
    NOUN = 7  # the share of its uses that follow an article
    VERB = 8  # that come before one


@dataclass(frozen=True)
class Lexicon:
    words: list[str]
    traits: Array  # a row for each word

    def for_site(self, vocabulary: Vocabulary) -> Array:
        """A row for each of the site's forms, then one for each kind of gap. All is 0 for a word that is not listed."""
        rows = {word: row for row, word in enumerate(self.words)}
        forms = vocabulary.forms if is_english(vocabulary) else [""] * len(vocabulary.forms)
        padded = np.vstack([self.traits, np.zeros(len(Trait))]).astype(np.float32)
        return padded[integers(rows.get(word, -1) for word in (*forms, *GAP_NAMES))]

    def save(self, path: Path) -> None:
        words = np.frombuffer("\n".join(self.words).encode(), np.uint8)
        np.savez(path, allow_pickle=False, words=words, traits=self.traits.astype(np.float16))


def is_english(vocabulary: Vocabulary) -> bool:
    return (vocabulary.language or "en").partition("-")[0] == "en"


@cache
def shipped_lexicon(path: Path = LEXICON_FILE) -> Lexicon:
    with np.load(path) as arrays:
        return Lexicon(arrays["words"].tobytes().decode().split("\n"), arrays["traits"])
