"""From the text of a reStructuredText file to a `Page`."""

import re
from pathlib import Path

from docutils import nodes
from msgspec.structs import replace

from linkcbr.errors import PageError
from linkcbr.formats.html.page import read_html
from linkcbr.formats.markdown.front_matter import FrontMatter
from linkcbr.formats.rst import Rst
from linkcbr.formats.rst.parser import OWN, Parsed, parse
from linkcbr.formats.rst.render import Rendering
from linkcbr.model import Page
from linkcbr.sources import from_beside

# These leave the page as its author meant it, or may be about what an extension supplies.
_HARMLESS = re.compile("Duplicate|Title (?:over|under)line too short|Substitution definition")


def read_page(name: str, text: str, format: Rst, path: Path, outline: bool) -> Page:
    parsed = parse(text, format, path)
    fields = _take_fields(parsed.document)
    rendering = render(parsed)
    page = read_html(name, f"<body><main>{rendering.html}</main></body>", outline=outline)
    refresh = re.search(r"(?i)url=(\S+)", parsed.meta.get("http-equiv=refresh", ""))
    meta = FrontMatter(parsed.meta | fields).meta()
    return replace(
        page,
        meta=replace(meta, redirect=refresh and refresh[1], is_unlisted="orphan" in fields),
        has_unseen_ids=parsed.has_unseen_ids,
        labels=tuple(rendering.labels),
        includes=from_beside(path, parsed.includes),
        inputs=from_beside(path, parsed.inputs),
        has_flat_markup=True,
        damage=_damage(parsed),
    )


def render(parsed: Parsed) -> Rendering:
    try:
        return Rendering(parsed)
    except RecursionError:
        raise PageError("its blocks nest too deeply") from None


def _take_fields(document: nodes.document) -> dict[str, str]:
    """A field list that comes first is the page's metadata, and is not shown."""
    first = next((node for node in document.children if not isinstance(node, nodes.PreBibliographic)), None)
    if not isinstance(first, nodes.field_list):
        return {}
    document.remove(first)
    return {field.children[0].astext().lower(): field.children[1].astext() for field in first.children}


def _damage(parsed: Parsed) -> str:
    for message in parsed.messages:
        said = message.children[0].astext().partition("\n")[0]
        if message["level"] > 1 and message.get("source") == OWN and not _HARMLESS.match(said):
            return f"line {message.get('line')}: {said.rstrip('.:')}"
    return ""
