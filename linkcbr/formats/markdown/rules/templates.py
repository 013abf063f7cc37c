"""The macros of Jinja, Liquid, Hugo and their like."""

import re

from linkcbr.formats.markdown.dialect import Rule, rule
from linkcbr.formats.markdown.masked import GAP
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.patterns import COMPUTED, MACRO

_OPENING = r"\{(?:\{([<%])\s*([\w/.-]+)|%-?\s*(\w+)(\()?)"
_CONTROL = ("if", "unless", "for", "case", "with", "block")  # their bodies are the page's own Markdown
_NOT_PROSE = r"(?:^|[-_])(?:highlight|comment|capture|set|code|codeblock|mermaid|katex|math|chart|plantuml)(?:$|[-_])"
_HEADING = r"[ \t>]*#{1,6}[ \t]"


@rule(MACRO)
def macro(masker: Masker, found: re.Match[str]) -> int:
    masker.masked.has_unseen_ids |= not found[0].startswith("{*")  # which includes only code
    if not masker.dialect.has_macros:
        masker.close(*found.span())
        return found.end()
    if pair := _pair(masker.text, found):
        name, end = pair
        if re.search(_NOT_PROSE, name):
            return masker.put(found.start(), end, GAP)
        if not found[0].startswith("{{%"):
            masker.close(found.start(), end)  # only the macro knows whether this is Markdown
    if re.match(_HEADING, masker.text[max(0, found.start() - 200) : found.start()].rpartition("\n")[2]):
        return masker.swap(found, GAP + COMPUTED)
    return masker.swap(found, GAP + "\n" * (masker.stands_alone(found) and found[0].startswith(("{%", "{{<", "{{%"))))


def _pair(text: str, found: re.Match[str]) -> tuple[str, int] | None:
    """If the macro has a body, its name and the end of its closing tag."""
    opening = re.match(_OPENING, found[0])
    if opening is None or (name := opening[2] or opening[3]) in _CONTROL or name.startswith(("end", "/")):
        return None
    if opening[1]:
        tags = rf"\{{\{{[<%]\s*(/\s*)?{re.escape(name)}(?![\w/.-])"
    else:  # Zola's `{% name() %}` ends with `{% end %}`
        tags = r"\{%-?\s*(?:(end)\b|\w+\()" if opening[4] else rf"\{{%-?\s*(end)?{name}\b"
    closing = re.compile(tags + r"[^}]{0,2000}\}+").search(text, found.end())
    return (name, closing.end()) if closing and closing[1] else None


def _include(masker: Masker, found: re.Match[str]) -> int:
    return masker.swap(found, masker.include(found["included"].strip()))


def include_of(pattern: str) -> Rule:
    """A macro that stands for another file. The group `included` is what the dialect's `read_include` is given."""
    return Rule("include", (pattern,), _include)
