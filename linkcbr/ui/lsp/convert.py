"""Between the protocol's types and those of `authoring`."""

from lsprotocol import types

from linkcbr.authoring.ranges import Edits, Point, Range, Spot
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


def workspace_edit(server: Server, edits: Edits) -> types.WorkspaceEdit:
    """An edit to an open file names its version, so that the editor refuses it for any other."""
    changes = []
    for path, of_file in edits.items():
        file = server.file_at(path)
        document = types.OptionalVersionedTextDocumentIdentifier(server.uri_of(path), file.version if file else None)
        changes.append(types.TextDocumentEdit(document, [types.TextEdit(lsp_range(e.range), e.text) for e in of_file]))
    return types.WorkspaceEdit(document_changes=changes)


def card(target: Target, *remarks: str) -> types.MarkupContent:
    """What a link leads to. Each of `remarks` is a paragraph of plain text."""
    heading = f"**{plain(target.title)}**" + ("" if target.title == target.address else f"  \n{plain(target.address)}")
    paragraphs = [heading, target.opening and f"> {plain(target.opening)}", *map(plain, remarks)]
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(filter(None, paragraphs)))
