"""For dialects in which indentation makes no code: MDX, and Markdown as Eleventy reads it.

Lines are moved left until CommonMark reads them as prose. That flattens nested lists, and keeps all words and blocks.
"""

import re

from linkcbr.formats.markdown.dialect import Rule, line_rule
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.commonmark import definition, fence

_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)])[ \t]")


def kept_indent(indent: str) -> str:
    """As much of it as keeps a line inside its list item, and out of code."""
    return indent if ">" in indent else " " * min(len(indent.expandtabs(4)), 3)


def _move_left(masker: Masker, start: int, end: int) -> None:
    indent = masker.text[start:end]
    kept = "" if _ITEM.match(masker.text, end) and ">" not in indent else kept_indent(indent)
    if kept != indent:
        masker.put(start, end, kept)


def moved_left(construct: Rule) -> Rule:
    """A rule for the start of a line, at any indentation."""

    def handle(masker: Masker, found: re.Match[str]) -> int | None:
        _move_left(masker, *found.span("indent"))
        return construct.handle(masker, found)

    return construct._replace(handle=handle)


@line_rule(*fence.patterns)
def free_fence(masker: Masker, found: re.Match[str]) -> int:
    """Takes the place of `fence`."""
    _move_left(masker, *found.span("indent"))
    ticks, margin = found["ticks"], "[ \t>]*+" if ">" in found["indent"] else "[ \t]*+"
    end = re.compile(rf"\n({margin}){ticks}{ticks[0]}*+[ \t]*$", re.MULTILINE).search(masker.text, found.end())
    if end is None:
        return len(masker.text)
    if ">" not in margin:  # any line of the code may stand further left than the list item that holds it
        indent = " " * (found.start("ticks") - found.end("indent")) or kept_indent(found["indent"])
        masker.put(found.end(), end.end(1), masker.text[found.end() : end.start() + 1].replace("\n", "\n" + indent))
    return end.end()


@line_rule(r"(?<=[ \t])(?=\S)")
def indented_line(masker: Masker, found: re.Match[str]) -> None:
    """Must come after every other rule for the start of a line."""
    _move_left(masker, *found.span("indent"))


def without_indented_code(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    replaced = {fence: free_fence, definition: moved_left(definition)}
    return (*(replaced.get(each, each) for each in rules), indented_line)
