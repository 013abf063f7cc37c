"""Scripts that put no spaces between words. Each of their characters is taken for a word."""

import re
import sys

# Thai, Lao, Myanmar, Khmer, kana, and the CJK ideographs.
UNSPACED_RANGES = (
    (0x0E00, 0x0EFF),
    (0x1000, 0x109F),
    (0x1780, 0x17FF),
    (0x3040, 0x30FF),
    (0x3400, 0x9FFF),
    (0xF900, 0xFAFF),
    (0x20000, 0x323AF),
)
UNSPACED = "[" + "".join(f"{chr(low)}-{chr(high)}" for low, high in UNSPACED_RANGES) + "]"  # as a pattern

_FIRST_UNSPACED = chr(UNSPACED_RANGES[0][0])
_UNSPACED_RUN = re.compile(f"{UNSPACED}+")


def is_unspaced(character: str) -> bool:
    return character >= _FIRST_UNSPACED and any(low <= ord(character) <= high for low, high in UNSPACED_RANGES)


def count_words(text: str, enough: int = sys.maxsize) -> int:
    """Roughly, with two unspaced characters to a word. Counting may stop at `enough`."""
    words = len(text.split(None, enough))
    return words if words > enough or text.isascii() else words + sum(map(len, _UNSPACED_RUN.findall(text))) // 2
