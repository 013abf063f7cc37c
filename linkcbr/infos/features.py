"""The features of an article that hill climbing counts (Mock and Vemuri, section 3)."""

from collections.abc import Iterable
from functools import lru_cache

from linkcbr.infos.article import Article
from linkcbr.text.languages import fold, function_words, stems
from linkcbr.text.words import words

OPENING = 2000  # characters of the text; beyond them a page strays from its topic
TABLES = ("author", "subject", "text")

_stems: dict[str, dict[str, str]] = {}  # by language and word; empty for a word that is no feature


@lru_cache(maxsize=20_000)
def features(article: Article) -> dict[str, frozenset[str]]:
    return {
        "author": frozenset(map(author_feature, article.authors)),
        "subject": word_features(article.subject, article.language),
        "text": word_features(article.text[:OPENING], article.language),
    }


def author_feature(name: str) -> str:
    return " ".join(fold(name).split())


def word_features(text: str, language: str) -> frozenset[str]:
    known = _stems.setdefault(language, {})
    written = set(words(text))
    if new := list(written.difference(known)):
        stop_words = function_words(language)
        for word, stem in zip(new, stems(new, language), strict=True):
            known[word] = "" if word in stop_words or word[0].isdigit() or (len(word) < 2 and word.isascii()) else stem
    return frozenset(filter(None, map(known.__getitem__, written)))


def spellings(articles: Iterable[Article]) -> dict[str, str]:
    """For each stem in `articles`, the shortest word that has it."""
    found: dict[str, str] = {}
    for article in articles:
        features(article)
        for word in words(f"{article.subject}\n{article.text[:OPENING]}"):
            if stem := _stems[article.language].get(word):
                other = found.setdefault(stem, word)
                if (len(word), word) < (len(other), other):
                    found[stem] = word
    return found
