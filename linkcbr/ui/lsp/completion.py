"""Completing a link's address."""

from lsprotocol import types

from linkcbr.authoring.completion import Completion, Completions, completions
from linkcbr.ui.lsp.convert import card, lsp_range, point
from linkcbr.ui.lsp.server import Server
from linkcbr.ui.terminal import safe

TRIGGERS = ["(", "[", "#", "/", '"', "`", "<"]


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=TRIGGERS))
    async def complete(params: types.CompletionParams) -> types.CompletionList | None:
        if (found := await server.ask(params.text_document.uri, completions, point(params.position))) is None:
            return None
        # Editors sort and filter by what is typed. They keep the ranking only if all items match it equally well, and
        # if the list is incomplete, so that they ask again after each letter.
        return types.CompletionList(True, [_item(rank, each, found) for rank, each in enumerate(found.items)])


def _item(rank: int, completion: Completion, among: Completions) -> types.CompletionItem:
    return types.CompletionItem(
        label=safe(completion.text),
        kind=types.CompletionItemKind.Reference if completion.is_section else types.CompletionItemKind.File,
        detail=safe(completion.target.title),
        documentation=card(completion.target, completion.reason),
        preselect=rank == 0,
        sort_text=f"{rank:04}",
        filter_text=among.typed or None,
        text_edit=types.TextEdit(lsp_range(among.range), completion.text),
    )
