"""Following a link, and finding the links that lead here."""

import re
from pathlib import Path
from typing import NamedTuple

from linkcbr.authoring.findings import Missing, findings
from linkcbr.authoring.ranges import TOP, Point, Range, Spot
from linkcbr.authoring.session import Document, Session
from linkcbr.authoring.targets import Target, block_of, describe
from linkcbr.edits import Extent
from linkcbr.formats.file import SourceFile
from linkcbr.formats.typed import typed_link
from linkcbr.model import Kind, Page
from linkcbr.site import Destination, Reach

_HEADING_WORDS = 12  # that are looked for in the source
# Each longer part holds a letter, so that a line can be read in few ways.
_MARKUP = r"(?:</?[a-zA-Z][^<>\n]*+>|&[a-z]++;|(?:\]\(|\{)(?=[^\w(){}\n]*+[^\W_])[^(){}\n]*+[)}]|[^\w\n]|_)*"


class Preview(NamedTuple):
    target: Target
    missing: Missing | None = None  # if the link is only proposed


def preview(session: Session, path: str, at: Point) -> Preview | None:
    """Of where the proposal or the link at this point leads."""
    site = session.assistant.site
    for missing in findings(session, path).missing:
        if missing.range.touches(Range(at, at)):
            return Preview(describe(site, missing.proposal.target, missing.proposal.fragment), missing)
    found = _destination_at(session, path, at)
    return Preview(describe(site, found.target, found.fragment)) if found and found.reach is Reach.PAGE else None


def definition(session: Session, path: str, at: Point) -> Spot | None:
    """Where the link at this point leads."""
    found, positions = _destination_at(session, path, at), session.assistant.positions
    if found is None:
        return None
    if found.reach is Reach.PAGE:
        page = session.assistant.site.pages[found.target]
        file = positions.open(page)
        start = _start_of(page, file, found.fragment) if found.fragment else 0
        return session.spot(file, Extent(start, start))
    download = positions.generator.path_of(found.target)
    return Spot(download, TOP) if found.reach is Reach.FILE and Path(download).is_file() else None


def references(session: Session, path: str, at: Point) -> list[Spot]:
    """The links to the heading at this point, or from anywhere else in a page, the links to that page."""
    if (document := session.document(path)) is None:
        return []
    site, name = session.assistant.site, document.page.name
    ids = _ids_at(document, document.lines.offset(at))
    spots: list[Spot] = []
    for page in site.pages.values():
        found = ((href, site.resolve(page, href)) for href in page.hrefs)
        here = [(href, to) for href, to in found if to.reach is Reach.PAGE and to.target == name]
        if wanted := [href for href, to in here if (to.fragment in ids if ids else page.name != name)]:
            written = session.assistant.positions.occurrences(page, wanted)
            spots += (session.spot(each.file, each.link.address) for of_href in written for each in of_href)
    return sorted(set(spots))


def _destination_at(session: Session, path: str, at: Point) -> Destination | None:
    if (document := session.document(path)) is None:
        return None
    file, offset = document.file, document.lines.offset(at)
    around = typed_link(file.text, offset, file.format.link_shapes)
    href = file.source.href_at(around.address.start if around else offset)
    return session.assistant.site.resolve(document.page, href) if href is not None else None


def _ids_at(document: Document, offset: int) -> set[str]:
    """Those of the heading on this line. The title stands for the whole page."""
    page, text = document.page, document.file.text
    line = range(text.rfind("\n", 0, offset) + 1, (text.find("\n", offset) + 1) or len(text) + 1)
    letters = set(re.findall(r"[^\W_]+", text[line.start : line.stop]))
    for anchor in page.anchors:
        block = page.blocks[anchor.block] if anchor.block < len(page.blocks) else None
        is_section = block and block.kind in (Kind.HEADING, Kind.TERM) and block.level != 1
        is_spelt_here = is_section and letters.issuperset(_words(page, anchor.block))
        if is_spelt_here and _start_of(page, document.file, anchor.id) in line:
            return {other.id for other in page.anchors if other.block == anchor.block}
    return set()


def _start_of(page: Page, file: SourceFile, fragment: str) -> int:
    """Where the source spells out this id, or else where it has the heading's words on a line of their own.

    No format keeps the places of its headings, and a near miss does no harm here.
    """
    if written := re.search(
        rf"""(?:\b(?:id|name)=["']?|\{{:? *#|^\.\. _|^\(){re.escape(fragment)}(?![\w.-])""", file.text, re.M
    ):
        return written.start()
    number = block_of(page, fragment)
    if not (words := _words(page, number) if number < len(page.blocks) else []):
        return 0
    rest = r".*" if len(words) == _HEADING_WORDS else rf"{_MARKUP}$"
    pattern = rf"^(?![ \t]*[-*+] ){_MARKUP}" + _MARKUP.join(map(re.escape, words)) + rest
    starts = [found.start() for found in re.finditer(pattern, file.text, re.MULTILINE)]
    earlier = sum(
        block.kind is page.blocks[number].kind and _words(page, at) == words
        for at, block in enumerate(page.blocks[:number])
    )
    return starts[min(earlier, len(starts) - 1)] if starts else 0


def _words(page: Page, block: int) -> list[str]:
    return re.findall(r"[^\W_]+", page.words(page.blocks[block]))[:_HEADING_WORDS]
