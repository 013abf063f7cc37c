"""From the text of a reStructuredText file to a `Page`."""

import re
from pathlib import Path

from msgspec.structs import replace

from linkcbr.formats.html.page import read_html
from linkcbr.formats.markdown.front_matter import FrontMatter
from linkcbr.formats.rst import Rst
from linkcbr.formats.rst.parser import OWN, Parsed
from linkcbr.formats.rst.render import rendered
from linkcbr.model import Page
from linkcbr.sources import from_beside

# These leave the page as its author meant it, or may be about what an extension supplies.
_HARMLESS = re.compile("Duplicate|Title (?:over|under)line too short|Substitution definition")


def read_page(name: str, text: str, format: Rst, path: Path, outline: bool) -> Page:
    rendering = rendered(text, format, path)
    parsed, fields = rendering.parsed, rendering.parsed.fields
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


def _damage(parsed: Parsed) -> str:
    for message in parsed.messages:
        said = message.children[0].astext().partition("\n")[0]
        if message["level"] > 1 and message.get("source") == OWN and not _HARMLESS.match(said):
            return f"line {message.get('line')}: {said.rstrip('.:')}"
    return ""
