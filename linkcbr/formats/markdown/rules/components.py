"""The tags of components, in JSX and in Vue."""

import re
from html import escape, unescape
from typing import NamedTuple

from linkcbr import hrefs
from linkcbr.formats.markdown.masked import GAP
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.html import tagged_as_html

MAX_NESTING = 40
MAX_ELEMENT = 30_000  # characters in which an end tag is looked for

# Those of the generators' own themes, which add no id that a link might name.
_WITHOUT_IDS = re.compile(
    "Admonition|Aside|Badge|Card|CardGrid|ClientOnly|Code|CodeBlock|Details|DocCardList|FileTree|Icon|Image|Link"
    "|LinkButton|LinkCard|Steps|TOCInline|TabItem|Tabs|ThemedImage|template|"
)
_NOT_PROSE = re.compile(r"^(?:Code|CodeBlock|FileTree|Mermaid|[Hh]ead|script|style|svg|pre|textarea)$")
_IS_ONE_THING = re.compile("Link|Button|Code|Tree|Heading|Title|Badge|Label")  # whose children are no free prose
_IN_BRACES = re.compile(
    r"""[{}]|/\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?|(?<![:\w])//.*|(?<!\w)'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
    r"|`(?:[^`\\]|\\[\s\S])*+`"
)
_NAME = re.compile(r"<(/?)([\w.:-]*+)")
_ATTRIBUTE = re.compile(r"""\s*+(?:(/?>)|(?=\{)|([^\s"'<>/={]++)(?:\s*=\s*(?:"([^"]*+)"|'([^']*+)'|[\w.-]*+))?)""")


class Tag(NamedTuple):
    name: str
    start: int
    end: int
    is_closing: bool
    is_empty: bool  # <Kiln />
    attributes: dict[str, tuple[int, int] | None]  # where each value stands; None if it is no plain string


def end_of_braces(text: str, start: int) -> int | None:
    """Of the expression that opens at `start`. None if it is not closed."""
    depth = 0
    for found in _IN_BRACES.finditer(text, start, start + MAX_ELEMENT):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if not 0 < depth <= MAX_NESTING:
            return None if depth else found.end()
    return None


def read_tag(text: str, start: int) -> Tag | None:
    """None if what opens at `start` is no tag."""
    name = _NAME.match(text, start)
    assert name is not None
    at: int | None = name.end()
    attributes: dict[str, tuple[int, int] | None] = {}
    while at and (found := _ATTRIBUTE.match(text, at, start + MAX_ELEMENT)):
        if found[1]:
            return Tag(name[2], start, found.end(), bool(name[1]), found[1] == "/>", attributes)
        if found[2]:
            attributes[found[2]] = found.span(found.lastindex or 0) if found.lastindex != 2 else None
        at = end_of_braces(text, found.end()) if text.startswith("{", found.end()) else found.end()
    return None


def end_of_element(text: str, tag: Tag) -> int:
    """Past its end tag, or for want of one at the end of its paragraph."""
    if tag.is_empty or tag.is_closing:
        return tag.end
    depth = 1
    for found in re.compile(rf"<(/?){re.escape(tag.name)}(?:\s*>|\s)").finditer(text, tag.end, tag.end + MAX_ELEMENT):
        depth += -1 if found[1] else 1
        if depth == 0:
            return found.end()
        if depth > MAX_NESTING:
            break
    return end_of_paragraph(text, tag.end)


def end_of_paragraph(text: str, start: int) -> int:
    found = re.compile(r"\n[ \t]*+\n").search(text, start, start + MAX_ELEMENT)
    return found.start() if found else min(len(text), start + MAX_ELEMENT)


def html_attributes(masker: Masker, tag: Tag) -> str:
    """Those that matter for links, as HTML."""
    written = []
    for name, place in tag.attributes.items():
        if name in ("href", "to", ":href", ":to"):
            href = hrefs.UNKNOWN
            if place and name[0] != ":":
                href = masker.link(tagged_as_html(unescape(masker.text[slice(*place)])), *place)
            written.append(f' href="{escape(href)}"')
        elif name == "src" and tag.name == "img" and place:
            source = masker.link(tagged_as_html(unescape(masker.text[slice(*place)])), *place)
            written.append(f' src="{escape(source)}"')
        elif name == "id" and place and not tag.name.islower():  # the component may not show it, so it is never written
            masker.masked.ids.append(masker.text[slice(*place)])
        elif name == "id" or (name in ("name", "class", "className") and tag.name.islower()):
            masker.masked.has_unseen_ids |= place is None and name == "id"
            written += [f' {name.removesuffix("Name")}="{escape(masker.text[slice(*place)])}"'] if place else []
    return "".join(written)


def is_prose(tag: Tag) -> bool:
    return _NOT_PROSE.match(tag.name) is None


def mask_component(masker: Masker, tag: Tag, edge: str) -> int:
    """`edge` ends a paragraph, for a tag that is a block of its own. Only the children of such a one take links."""
    masker.masked.has_unseen_ids |= not _WITHOUT_IDS.fullmatch(tag.name)
    if not is_prose(tag):
        return masker.put(tag.start, end_of_element(masker.text, tag), GAP + edge)
    if tag.is_closing:
        return masker.put(tag.start, tag.end, edge or GAP + "</a>" * tag.name.endswith("Link"))
    attributes = html_attributes(masker, tag)
    is_link = ' href="' in attributes
    if not edge or is_link or _IS_ONE_THING.search(tag.name):
        masker.close(tag.start, end_of_element(masker.text, tag))
    has_words = tag.name.endswith("Link") and not (edge or tag.is_empty)
    anchor = f"<a{attributes}>" + "</a>" * (not has_words) if attributes else ""
    return masker.put(tag.start, tag.end, f"{edge}{GAP}{anchor}{edge}")
