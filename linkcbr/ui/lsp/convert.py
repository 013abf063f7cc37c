"""Between the protocol's types and those of `authoring`."""

from lsprotocol import types

from linkcbr.authoring.ranges import Point, Range, Spot
from linkcbr.authoring.targets import Target
from linkcbr.ui.lsp.server import Server
from linkcbr.ui.summary import plain


def point(position: types.Position) -> Point:
    return Point(position.line, position.character)


def span(of: types.Range) -> Range:
    return Range(point(of.start), point(of.end))


def lsp_range(of: Range) -> types.Range:
    return types.Range(types.Position(*of.start), types.Position(*of.end))


def location(server: Server, spot: Spot) -> types.Location:
    return types.Location(server.uri_of(spot.path), lsp_range(spot.range))


def card(target: Target, *remarks: str) -> types.MarkupContent:
    """What a link leads to. Each of `remarks` is a paragraph of plain text."""
    heading = f"**{plain(target.title)}**" + ("" if target.title == target.address else f"  \n{plain(target.address)}")
    paragraphs = [heading, target.opening and f"> {plain(target.opening)}", *map(plain, remarks)]
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(filter(None, paragraphs)))
