"""Going to a link's target, and finding the links to a page or a heading."""

from lsprotocol import types

from linkcbr.authoring import navigation
from linkcbr.ui.lsp.convert import location, point
from linkcbr.ui.lsp.server import Server


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> types.Location | None:
        spot = await server.ask(params.text_document.uri, navigation.definition, point(params.position))
        return location(server, spot) if spot else None

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def references(params: types.ReferenceParams) -> list[types.Location]:
        spots = await server.ask(params.text_document.uri, navigation.references, point(params.position))
        return [location(server, spot) for spot in spots or ()]
