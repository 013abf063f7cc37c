"""MDX: Markdown with JavaScript's modules, expressions and JSX."""

import re
from html import escape

from linkcbr.formats.html.elements import HEADINGS, LABELS, switch_in
from linkcbr.formats.markdown.dialect import Dialect, line_rule, rule
from linkcbr.formats.markdown.masked import GAP
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules import components
from linkcbr.formats.markdown.rules.commonmark import COMMONMARK
from linkcbr.formats.markdown.rules.components import Tag, end_of_braces, end_of_paragraph, read_tag
from linkcbr.formats.markdown.rules.extensions import bare_url, emoji, formula
from linkcbr.formats.markdown.rules.html import BLOCK_TAGS, tag
from linkcbr.formats.markdown.rules.indentation import kept_indent, moved_left, without_indented_code
from linkcbr.formats.markdown.rules.patterns import COMPUTED

_TITLES = {*HEADINGS, *LABELS, "dt"}
_BLOCKS = {*BLOCK_TAGS, "li", "dd", "thead", "tbody", "tr", "td", "hr"} - _TITLES
_REST_OF_LINE = re.compile(r"[ \t]*+(?:\n|\Z|<)")
_OWN_ID = r"#([^\s{}\\*]+?)(?:\\?\}|\s*\*/\}|\s*-->)"
_IMPORT = re.compile(r"""^import\s+(\w+)[^;'"]{1,500}['"]([^'"\n]+\.mdx?)['"]""", re.MULTILINE)


@line_rule(
    r"(?<![^\n])(?:import|export) (?=[{*'\"]|[\w$]+(?:,| from\b)|(?:const|let|var|function|default|async|class|type)\b)"
)
def module(masker: Masker, found: re.Match[str]) -> int:
    """`import` and `export`, which reach to a blank line outside their brackets."""
    text, start = masker.text, found.start("indent")
    at = start
    end = end_of_paragraph(text, at)
    while (brace := text.find("{", at, end)) >= 0 and (at := end_of_braces(text, brace) or 0):
        end = end if at < end else end_of_paragraph(text, at)
    while 0 < text.count("(", start, end) - text.count(")", start, end) < 9 and text.find(")", end) > 0:
        end = end_of_paragraph(text, text.find(")", end))
    masker.masked.partials |= _IMPORT.findall(text[start:end])
    return masker.put(start, end, "")


@rule(*(rf"{opening}{_OWN_ID}(?=[ \t#]*$)" for opening in (r"\{(?:/\*\s*)?", r"\\\{", r"<!--\s*")))
def heading_id(masker: Masker, found: re.Match[str]) -> int:
    """As Docusaurus reads it, at the end of a heading."""
    name = re.findall(_OWN_ID + "$", found[0])[0]
    return masker.swap(found, f'<span id="{escape(name)}"></span>')


@rule(r"\{")
def expression(masker: Masker, found: re.Match[str]) -> int | None:
    end = end_of_braces(masker.text, found.start())
    if end is None:
        return None
    written = masker.text[found.start() : end]
    gap, edge = GAP + COMPUTED * masker.is_in_heading(found), _edge(masker, found.start(), end)
    if comment := re.fullmatch(r"(?s)\{\s*/\*(.*)\*/\s*\}", written):
        return masker.put(found.start(), end, gap + switch_in(comment[1]) + edge)
    masker.masked.has_unseen_ids |= "<" in written
    return masker.put(found.start(), end, gap + edge)


@rule(r"</?(?:[A-Za-z][\w.-]*+(?=[\s/>])|(?=>))")
def jsx(masker: Masker, found: re.Match[str]) -> int | None:
    """Takes the place of `tag`. What stands between two tags is Markdown, with or without blank lines."""
    element = read_tag(masker.text, found.start())
    if element is None:
        return None
    edge = _edge(masker, element.start, element.end)
    if element.name in masker.masked.partials and not element.is_closing:
        return masker.put(
            element.start, element.end, edge + masker.include(masker.masked.partials[element.name]) + edge
        )
    if element.name[:1].islower() and components.is_prose(element):
        return masker.put(element.start, element.end, _html(masker, element))
    return components.mask_component(masker, element, edge)


@line_rule(r":{3,}+[ \t]*+[\w-]*+(?P<box_title>[^\n]*)")
def container(masker: Masker, found: re.Match[str]) -> int:
    """The edge of a box: `:::tip[Title]`, or `::: tip Title`."""
    title = re.sub(r"\{[^{}]*\}$", "", found["box_title"].strip())
    masker.masked.has_unseen_ids |= "{#" in found["box_title"]
    return masker.swap(found, masker.label(title[1:-1] if title[:1] + title[-1:] == "[]" else title))


def _margin(masker: Masker, start: int) -> str | None:
    """The indent of a line that has only tags before `start`."""
    line = masker.text[max(0, start - 400) : start].rpartition("\n")[2]
    words = line.strip()
    is_flow = not words or (words[0] + words[-1] == "<>" and not re.search(r">\s*[^\s<]", words))
    return kept_indent(line[: len(line) - len(line.lstrip())]) if is_flow else None


def _edge(masker: Masker, start: int, end: int) -> str:
    """What ends a paragraph, if this range is a block of its own."""
    margin = _margin(masker, start)
    return "\n\n" + margin if margin is not None and _REST_OF_LINE.match(masker.text, end) else ""


def _html(masker: Masker, element: Tag) -> str:
    name, margin = element.name, _margin(masker, element.start)
    attributes = components.html_attributes(masker, element) or " class" * (name in HEADINGS)  # it gets no id
    html = f"</{name}>" if element.is_closing else f"<{name}{attributes}>" + f"</{name}>" * element.is_empty
    if name == "br" or (name in _TITLES and not element.is_closing):
        return GAP + "<br>" if name == "br" else html
    if name in _TITLES or (name in _BLOCKS and margin is not None):
        return f"{html}\n\n{margin or ''}"
    if name == "a" and not element.is_closing:  # it may hold several paragraphs
        masker.close(element.start, components.end_of_element(masker.text, element))
    return GAP + html  # or CommonMark would read on as HTML


_RULES = (module, moved_left(container), heading_id, *(jsx if each is tag else each for each in COMMONMARK))
MDX = Dialect(
    without_indented_code((*_RULES, bare_url, emoji, formula, expression)), is_githubs=True, has_definition_lists=False
)
