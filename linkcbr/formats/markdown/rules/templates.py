"""The macros of Jinja, Liquid, Hugo and their like."""

import re

from linkcbr.formats.markdown.dialect import rule
from linkcbr.formats.markdown.masked import GAP
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.patterns import MACRO

_PAIRED = r"\{(?:\{<\s*([\w-]+)|%-?\s*(highlight|comment|capture)\b)"
_NOT_PROSE = ("highlight", "comment", "capture", "code", "mermaid", "katex", "math")


@rule(MACRO, "{")
def macro(masker: Masker, found: re.Match[str]) -> int:
    masker.masked.has_unseen_ids |= not found[0].startswith("{*")  # which includes only code
    if not masker.dialect.has_macros:
        masker.close(*found.span())
        return found.end()
    if found.start() >= masker.closed_until and (paired := re.match(_PAIRED, found[0])):
        name = paired[1] or paired[2]
        closing = re.compile(rf"\{{(?:\{{<\s*(/?)|%-?\s*(end)?){name}\b[^}}]*\}}+").search(masker.text, found.end())
        if closing and (closing[1] or closing[2]):
            if name in _NOT_PROSE:
                return masker.put(found.start(), closing.end(), GAP)
            masker.close(found.start(), closing.end())  # only the shortcode knows whether this is Markdown
    return masker.swap(found, GAP + "\n" * (masker.stands_alone(found) and found[0].startswith(("{%", "{{<", "{{%"))))
