"""CommonMark's own constructs: those that hide other syntax, and those that hold an address."""

import re
from functools import lru_cache
from html import escape

from linkcbr.formats.markdown.dialect import line_rule, rule
from linkcbr.formats.markdown.masked import GAP, Definition, label_key
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.html import comment, tag
from linkcbr.formats.markdown.rules.patterns import LIST_MARKER, MACRO, bracketed, own_id
from linkcbr.hrefs import EMPTY

_TITLE = r"""(?:"[^\n]*"|'[^\n]*'|\([^\n]*\))"""
_FENCE_TITLE = re.compile(r'title="([^"]*)"')


@line_rule(LIST_MARKER + r"(?P<ticks>`{3,}+(?=[^`\n]*$)|~{3,}+)(?P<fence_options>.*)")
def fence(masker: Masker, found: re.Match[str]) -> int:
    start, (indent, ticks, options) = found.start("indent"), found.group("indent", "ticks", "fence_options")
    end = _end_of_fence(indent, ticks, found.start("ticks") - start).search(masker.text, found.end())
    if end and not end[1]:  # its box or list item ends first
        return masker.put(*found.span("ticks"), GAP) if masker.dialect.is_python_markdown else end.start()
    if "{" in options and (name := own_id(options)):
        masker.masked.ids.append(name)
    if (title := _FENCE_TITLE.search(options)) and found["fence"].startswith(ticks):
        masker.put(start, start, f"{indent}<figcaption>{escape(title[1])}</figcaption>\n{indent}\n")
    return end.end() if end else len(masker.text)


@lru_cache(maxsize=256)
def _end_of_fence(indent: str, ticks: str, column: int) -> re.Pattern[str]:
    """Finds the closing line, which is group 1, or else a line that is outside the fence's box or list item."""
    outside = rf"|\n {{0,{len(indent) // 4 * 4 - 4}}}(?=\S)" if indent.startswith("    ") and indent.isspace() else ""
    return re.compile(rf"(\n[ \t>]{{0,{column + 3}}}{ticks}{ticks[0]}*[ \t]*$){outside}", re.MULTILINE)


@line_rule(
    rf"\[(?!\^)(?P<label>[^\[\]\n]{{1,999}})\]:[ \t]*+\n?[ \t]*+(?P<defined><[^<>\n]*>|(?:[^\s{{]++|{MACRO}|\{{)++)"
    rf"(?:[ \t]*+\n?[ \t]*+{_TITLE})?[ \t]*$"
)
def definition(masker: Masker, found: re.Match[str]) -> int:
    label, href = found["label"], masker.markdown_link(found, "defined")
    line = range(found.start("indent"), found.end()) if masker.notes_places else None
    key, defined = label_key(label), Definition(label, href, line)
    if masker.dialect.is_python_markdown:  # the last one wins, and any may interrupt a paragraph
        masker.masked.definitions[key] = defined
        return masker.swap(found, "")
    masker.masked.definitions.setdefault(key, defined)
    masker.put(*found.span("defined"), bracketed(href))
    return found.end()


@rule(r"\\[\\`<{\]$]")
def backslash(masker: Masker, found: re.Match[str]) -> int | None:
    is_literal = found[0] == "\\<" and masker.dialect.is_python_markdown
    return masker.put(found.start(), found.start() + 1, "\\\\") if is_literal else None


@rule(r"`(?P<run>`*+)(?:(?:[^`\n]++|\n(?![ \t>]*(?:\n|```))|(?!`(?P=run)(?!`))`++){1,200}+`(?P=run))?")
def code(masker: Masker, found: re.Match[str]) -> None:
    """No other rule looks inside it."""


@rule(r"<[a-zA-Z][\w+.-]{1,31}:[^\s<>]*>")
def autolink(masker: Masker, found: re.Match[str]) -> None:
    masker.link(found[0][1:-1], found.start() + 1, found.end() - 1)


@rule(
    rf"\]\(\s*+(?P<href><[^<>\n]*>|(?:[^\s(){{]++|{MACRO}|\{{|\([^\s()]*\)| (?![\s\"')])){{0,2000}}+)"
    r"""(?:\s++(?:"[^"\n]*"|'[^'\n]*'))?\s*\)""",
)
def destination(masker: Masker, found: re.Match[str]) -> None:
    if not found["href"] and not masker.text.startswith("{", found.end()):  # with attributes it is an anchor
        masker.put(*found.span("href"), masker.link(EMPTY, *found.span("href")))
        return
    href = masker.markdown_link(found, "href")
    if "{" in found["href"] or (" " in href and masker.dialect.is_python_markdown):
        masker.put(*found.span("href"), bracketed(href))


@line_rule(r":-+:?[ \t]*\|[-:| \t]*$")
def aligned_columns(masker: Masker, found: re.Match[str]) -> int:
    """The second line of a table, which pyromark would take for a definition because of its colon."""
    return masker.swap(found, "|" + found["aligned_columns"])


COMMONMARK = (fence, aligned_columns, definition, backslash, code, comment, tag, autolink, destination)
