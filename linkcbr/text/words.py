"""What words are made of, and the words of one short text. tokens.py cuts whole sites into words, as arrays."""

import re
import unicodedata

from linkcbr.text.languages import fold
from linkcbr.text.scripts import UNSPACED, is_unspaced


def is_letter(character: str) -> bool:
    """Whether it belongs to a word: a letter, a digit or a combining mark."""
    return unicodedata.category(character)[0] in "LMN"


_SEPARATORS = bytes(code if code > 127 or is_letter(chr(code)) else ord(" ") for code in range(256)).lower()
_UNSPACED = re.compile(f"({UNSPACED}{{1,2}})")


def words(text: str) -> list[str]:
    """The folded words of `text`. In a script without spaces, every two characters are one."""
    if not text.isascii():
        text = fold(text)
        for sign in set(text):
            if not sign.isascii() and not is_letter(sign):
                text = text.replace(sign, " ")
        if is_unspaced(max(text, default="")):
            text = _UNSPACED.sub(r" \1 ", text)
    # Translating bytes is several times as fast as any regular expression, and this reads every candidate.
    return text.encode(errors="replace").translate(_SEPARATORS).decode().split()
