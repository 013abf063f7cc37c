"""Updating links when the editor renames or moves files."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from linkcbr.authoring.moving import edits_for_moves
from linkcbr.authoring.ranges import Edits
from linkcbr.authoring.sites import page_at
from linkcbr.errors import LinkcbrError
from linkcbr.ui.lsp.edits import fresh_edits, workspace_edit
from linkcbr.ui.lsp.server import Server

EVERYTHING = types.FileOperationFilter(types.FileOperationPattern("**/*"), scheme="file")


def register(server: Server) -> None:
    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, types.FileOperationRegistrationOptions([EVERYTHING]))
    async def will_rename(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        paths = [(to_fs_path(each.old_uri), to_fs_path(each.new_uri)) for each in params.files]
        moves = {old: new for old, new in paths if old and new}
        projects = {project for old in moves for project in server.projects_around(Path(old))}
        for page in {page.parent: page for old in moves if (page := page_at(Path(old)))}.values():
            with suppress(LinkcbrError):
                projects.update(filter(None, [await server.project_of(page)]))
        edits: Edits = {}
        for project in projects:
            try:
                edits |= await fresh_edits(server, project, partial(project.ask, edits_for_moves, moves))
            except LinkcbrError as error:
                server.complain(str(error))
        return workspace_edit(server, edits) if edits else None
