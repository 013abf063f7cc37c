"""Handing edits to the editor, and only for the text that they were worked out from."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from lsprotocol import types

from linkcbr.authoring.ranges import Edits
from linkcbr.errors import LinkcbrError
from linkcbr.formats.decoding import decode_text, with_line_feeds
from linkcbr.ui.lsp.convert import lsp_range
from linkcbr.ui.lsp.project import Project
from linkcbr.ui.lsp.server import Server

TRIES = 3  # while the author types on


async def fresh_edits(server: Server, project: Project, ask: Callable[[], Awaitable[Edits]]) -> Edits:
    """The answer of `ask` for the open files as they are when this returns."""
    for _ in range(TRIES):
        buffers = server.buffers(project)
        edits = await ask()
        if server.buffers(project) == buffers:
            return {path: found for path, found in edits.items() if path in buffers or _is_saved(server, path)}
    raise LinkcbrError("the text has changed in the meantime; try again.")


def workspace_edit(server: Server, edits: Edits) -> types.WorkspaceEdit:
    """An edit to an open file names its version, so that the editor refuses it for any other."""
    changes = []
    for path, of_file in edits.items():
        file = server.file_at(path)
        document = types.OptionalVersionedTextDocumentIdentifier(server.uri_of(path), file.version if file else None)
        changes.append(types.TextDocumentEdit(document, [types.TextEdit(lsp_range(e.range), e.text) for e in of_file]))
    return types.WorkspaceEdit(document_changes=changes)


def _is_saved(server: Server, path: str) -> bool:
    """A site reads an open file that is not its own, such as one that a page includes, from the disk."""
    file = server.file_at(path)
    if file is None or with_line_feeds(file.text.removeprefix("\ufeff")) == decode_text(Path(path).read_bytes()):
        return True
    server.say(f"{path} has unsaved changes, so its links were not updated.")
    return False
