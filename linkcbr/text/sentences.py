"""Splitting prose into sentences."""

import re

_ABBREVIATIONS = frozenset(["cf", "dr", "fig", "mr", "mrs", "prof", "st", "vol", "vs"])
_STOP = re.compile(r"""[.!?]["'”’)\]]{0,3} +|[。！？\n]""")
_LONGEST_ABBREVIATION = 8


def sentences(text: str) -> list[str]:
    """The sentences of `text`, in which a line break always ends one."""
    found, start = [], 0
    for stop in _STOP.finditer(text):
        if stop[0][0] != "." or _ends_sentence(text, stop.start(), stop.end()):
            found.append(text[start : stop.end()].strip())
            start = stop.end()
    return [sentence for sentence in (*found, text[start:].strip()) if sentence]


def _ends_sentence(text: str, dot: int, following: int) -> bool:
    """The case of the next word says little: many a sentence opens with a command's name."""
    word = text[max(0, dot - _LONGEST_ABBREVIATION) : dot].rpartition(" ")[2].lstrip("(")
    if word.lower() in ("etc", "no", "ms"):
        return text[following : following + 1].isupper()
    is_initial = word[-1:].isalpha() and (word[-2:-1] == "." or (len(word) == 1 and word.isupper()))
    return not is_initial and word.lower() not in _ABBREVIATIONS
