"""Showing where a proposal or a link leads."""

from lsprotocol import types

from linkcbr.authoring.navigation import preview
from linkcbr.ui.lsp.convert import card, lsp_range, point
from linkcbr.ui.lsp.server import Server
from linkcbr.ui.terminal import percent


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        if not server.is_ready(params.text_document.uri):  # the editor would hold back other servers' answers too
            return None
        if (found := await server.ask(params.text_document.uri, preview, point(params.position))) is None:
            return None
        if found.missing is None:
            return types.Hover(card(found.target))
        proposal = found.missing.proposal
        why = f"{percent(proposal.probability)} likely: {'; '.join(proposal.reasons)}."
        return types.Hover(card(found.target, why), lsp_range(found.missing.range))
