"""Following the open files, and marking their missing and broken links."""

import asyncio

from lsprotocol import types

from linkcbr.authoring.findings import Broken, Findings, Missing, findings
from linkcbr.ui.listing import link_of
from linkcbr.ui.lsp.convert import lsp_range
from linkcbr.ui.lsp.server import OpenFile, Server
from linkcbr.ui.terminal import percent, safe

PAUSE_SECONDS = 0.015  # after a keystroke, so that the request for completions that it brings is answered first


class Diagnostics:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._checks: dict[OpenFile, asyncio.Task[None]] = {}
        self._shown: dict[OpenFile, tuple[int, Findings]] = {}  # with the version of the text

    def schedule(self, file: OpenFile) -> None:
        if check := self._checks.get(file):
            check.cancel()
        if self._server.files.get(file.uri) is file:
            self._checks[file] = asyncio.create_task(self._check(file))

    def clear(self, file: OpenFile) -> None:
        if check := self._checks.pop(file, None):
            check.cancel()
        self._shown.pop(file, None)
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(file.uri, []))

    async def _check(self, file: OpenFile) -> None:
        server = self._server
        await asyncio.sleep(PAUSE_SECONDS)
        found = await server.ask(file.uri, findings, file.opened_as) or Findings([], [])
        before, self._shown[file] = self._shown.get(file), (file.version, found)
        if before == self._shown[file]:  # each report makes an editor ask for the code actions again
            return
        marks = [*map(_of_broken, found.broken), *map(_of_missing, found.missing)]
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(file.uri, marks, file.version))
        if before is None or before[1].offer != found.offer:
            for other in server.files.values():
                if other is not file and other.project is file.project is not None:
                    self.schedule(other)


def register(server: Server) -> None:
    diagnostics = Diagnostics(server)
    server.on_site_change.append(diagnostics.schedule)
    placing: set[asyncio.Task[None]] = set()

    def place(file: OpenFile) -> None:
        placing.add(task := asyncio.create_task(server.place(file)))
        task.add_done_callback(placing.discard)
        task.add_done_callback(lambda _: diagnostics.schedule(file))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        if file := server.open(params.text_document):
            place(file)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        if (file := server.files.get(params.text_document.uri)) and params.content_changes:
            file.text, file.version = params.content_changes[-1].text, params.text_document.version
            diagnostics.schedule(file)
            if file.is_thwarted:
                place(file)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if file := server.files.get(params.text_document.uri):
            diagnostics.clear(file)
            server.close(file.uri)


def _of_missing(missing: Missing) -> types.Diagnostic:
    """Editors draw a hint more faintly, which suits text that its author has finished with."""
    proposal = missing.proposal
    message = f"Could link to {link_of(proposal)} ({percent(proposal.probability)})"
    severity = types.DiagnosticSeverity.Information if missing.is_new else types.DiagnosticSeverity.Hint
    return types.Diagnostic(lsp_range(missing.range), safe(message), severity, code="missing-link", source="linkcbr")


def _of_broken(link: Broken) -> types.Diagnostic:
    message = f"Broken link to {link.href}: {link.why}" if link.href else "This link has no address yet"
    severity = types.DiagnosticSeverity.Warning
    return types.Diagnostic(lsp_range(link.range), safe(message), severity, code="broken-link", source="linkcbr")
