"""Offering to write, mend or reject a link, and doing it.

No action carries its edit, since VS Code would apply that to whatever the text has become. Each is a command, which
works the edit out from the text as it is when the author chooses it.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import msgspec
from lsprotocol import types

from linkcbr.authoring import actions
from linkcbr.authoring.actions import Action, Kind, Offer
from linkcbr.errors import LinkcbrError
from linkcbr.ui.lsp.convert import span
from linkcbr.ui.lsp.edits import fresh_edits, workspace_edit
from linkcbr.ui.lsp.server import OpenFile, Server
from linkcbr.ui.terminal import safe

COMMAND = "linkcbr.act"
KINDS = {Kind.FIX: "quickfix", Kind.SELECTION: "refactor.rewrite.link", Kind.INBOUND: "source.linkHere"}


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=list(KINDS.values())))
    async def offer(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, context = params.text_document.uri, params.context
        is_automatic = context.trigger_kind == types.CodeActionTriggerKind.Automatic  # the cursor has moved
        if is_automatic and not server.is_ready(uri):
            return []
        kinds = [kind for kind, name in KINDS.items() if not context.only or _is_among(name, context.only)]
        if is_automatic and Kind.INBOUND in kinds:  # which takes a look at every page
            kinds.remove(Kind.INBOUND)
        offers = await server.ask(uri, actions.offers, span(params.range), kinds) if kinds else None
        return [_code_action(uri, each, context.diagnostics) for each in offers or ()]

    @server.command(COMMAND)
    async def act(uri: str, action: Any) -> None:
        try:
            if file := server.files.get(uri):
                await _act(server, file, msgspec.convert(action, Action))
        except LinkcbrError as error:
            server.say(str(error))


async def _act(server: Server, file: OpenFile, action: Action) -> None:
    if (project := file.project) is None:
        return
    if edits := await fresh_edits(server, project, partial(project.ask, actions.edits_of, file.path, action)):
        answer = await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(workspace_edit(server, edits)))
        if not answer.applied:
            raise LinkcbrError("the editor did not take the edit; choose the action again.")
    await project.ask(actions.record, action)
    server.site_changed(project)


def _is_among(kind: str, wanted: Sequence[types.CodeActionKind | str]) -> bool:
    return any(f"{kind}.".startswith(f"{getattr(each, 'value', each)}.") for each in wanted)


def _code_action(uri: str, offer: Offer, shown: Sequence[types.Diagnostic]) -> types.CodeAction:
    title = safe(offer.title)
    return types.CodeAction(
        title,
        kind=KINDS[offer.kind],
        diagnostics=[each for each in shown if each.source == "linkcbr" and span(each.range) == offer.fixes] or None,
        is_preferred=offer.is_preferred or None,
        command=types.Command(title, command=COMMAND, arguments=[uri, msgspec.to_builtins(offer.action)]),
    )
