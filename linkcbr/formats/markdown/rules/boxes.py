"""Admonitions, tabs and other boxes around prose."""

import re

from linkcbr.formats.markdown.dialect import line_rule
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.patterns import LIST_MARKER

_OPTIONS = r"(?:\n[ \t]{4,}+(?:[\w-]+:|- )[^\n]*)*+"


@line_rule(rf"(?P<marker>{LIST_MARKER})(?:!!!|\?\?\?\+?|===[!+]{{0,2}}(?= +\")) ?(?P<box_head> *[\w\"][^\n]*)")
def indented_box(masker: Masker, found: re.Match[str]) -> int:
    """`!!! note` or `=== "Tab"` becomes a list item, whose body is indented by four spaces as well."""
    kind, quote, title = found["box_head"].partition('"')
    masker.masked.tabs += found["indented_box"].startswith("=")
    label = masker.label(title.rstrip()[:-1] if quote else kind.split()[0].capitalize())
    return masker.swap(found, f"{found['marker']}+   {label}")


@line_rule(rf"/{{3,}}+(?:[ \t]*+(?P<block_head>\w[^\n]*){_OPTIONS}|[ \t]*$)")
def slashes(masker: Masker, found: re.Match[str]) -> int:
    """The edge of a `/// note | Title` block."""
    kind, _, title = (part.strip() for part in (found["block_head"] or "").partition("|"))
    masker.masked.tabs += kind == "tab"
    masker.masked.has_unseen_ids |= "id:" in found["slashes"] or kind.endswith("caption")
    if kind in ("", "html", "define") or kind.endswith("caption"):
        return masker.swap(found, "")
    return masker.swap(found, masker.label(title or kind.capitalize()))


@line_rule(rf":{{3,}}+[^\n]*{_OPTIONS}")
def colons(masker: Masker, found: re.Match[str]) -> int:
    """A reference that mkdocstrings generates, or elsewhere the edge of a box."""
    masker.masked.has_unseen_ids |= masker.dialect.is_python_markdown
    if not masker.dialect.has_macros:
        masker.close(found.start("indent"), found.end())
        return found.end()
    return masker.swap(found, masker.label(""))


BOXES = (indented_box, slashes, colons)
