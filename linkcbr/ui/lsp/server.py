"""The server: which files are open, which site each belongs to, and the lifetime of it all."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any, Concatenate

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.uris import from_fs_path, to_fs_path

from linkcbr import __version__
from linkcbr.authoring.session import Session
from linkcbr.authoring.sites import SiteKey, site_of
from linkcbr.errors import LinkcbrError
from linkcbr.ui.lsp.project import Answer, Arguments, Project
from linkcbr.ui.terminal import safe

LINGER_SECONDS = 300  # that a site stays learnt after its last file is closed


class OpenFile:
    def __init__(self, uri: str, path: str, text: str, version: int) -> None:
        self.uri, self.path, self.text, self.version = uri, path, text, version
        self.opened_as = text
        self.project: Project | None = None
        self.is_thwarted = False  # the search for it failed on a setting, which may since have been mended
        self.is_placed = asyncio.Event()  # the search for its project has ended


class _Protocol(LanguageServerProtocol):
    def handle_message(self, message: Any) -> None:
        """pygls 3.0 keeps a future for each notification for good, which would be one for each keystroke."""
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]
        super().handle_message(message)


class Server(LanguageServer):
    """`options` are keywords of `Assistant`."""

    def __init__(self, options: dict[str, Any]) -> None:
        # pygls applies incremental changes wrongly to a text with a form feed or U+2028, so each brings the whole text.
        super().__init__("linkcbr", __version__, types.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self.files: dict[str, OpenFile] = {}  # by URI
        self.on_site_change: list[Callable[[OpenFile], None]] = []  # called for each open file of that site
        self._options = options
        self._projects: dict[SiteKey, Project] = {}
        self._farewells: dict[Project, asyncio.TimerHandle] = {}
        self._complaints: set[str] = set()

    @property
    def encoding(self) -> str:
        return types.PositionEncodingKind(self.workspace.position_encoding).value

    def open(self, document: types.TextDocumentItem) -> OpenFile | None:
        """None for what is no file, such as an untitled buffer or a version from git."""
        if not document.uri.startswith("file:") or (path := to_fs_path(document.uri)) is None:
            return None
        file = self.files[document.uri] = OpenFile(document.uri, path, document.text, document.version)
        return file

    def close(self, uri: str) -> None:
        if (file := self.files.pop(uri, None)) and file.project:
            self._linger(file.project)
            self.site_changed(file.project)

    async def place(self, file: OpenFile) -> None:
        file.is_thwarted = False
        try:
            file.project = await self.project_of(Path(file.path))
        except LinkcbrError as error:
            file.is_thwarted = True
            self.complain(str(error))
        finally:
            file.is_placed.set()

    async def project_of(self, path: Path) -> Project | None:
        """It is started if need be. None if the file is no part of a site. Raises as `site_of` does."""
        if (key := await asyncio.to_thread(site_of, path)) is None:
            return None
        if key not in self._projects:
            self._projects[key] = Project(key.folder, path, self._options, self)
        self._linger(self._projects[key])
        return self._projects[key]

    async def ask(
        self, uri: str, question: Callable[Concatenate[Session, str, Arguments], Answer], *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Answer | None:  # fmt: skip
        """About an open file. None if there is no answer, or if the file has changed while it was found."""
        if (file := self.files.get(uri)) is None:
            return None
        text = file.text
        await file.is_placed.wait()
        try:
            answer = await file.project.ask(question, file.path, *arguments, **keywords) if file.project else None
        except LinkcbrError:  # the author has been told of what matters
            return None
        return answer if file.text == text and self.files.get(uri) is file else None

    def is_ready(self, uri: str) -> bool:
        """Whether a question about the file need not wait for its site to be learnt."""
        file = self.files.get(uri)
        return file is not None and file.project is not None and file.project.is_ready

    def projects_around(self, path: Path) -> list[Project]:
        """Of those that are running."""
        return [project for project in self._projects.values() if path.is_relative_to(project.folder)]

    def file_at(self, path: str) -> OpenFile | None:
        return next((file for file in self.files.values() if Path(file.path) == Path(path)), None)

    def uri_of(self, path: str) -> str:
        """As the editor spells it, if the file is open."""
        return file.uri if (file := self.file_at(path)) else from_fs_path(path) or ""

    def buffers(self, project: Project) -> dict[str, str]:
        return {file.path: file.text for file in self.files.values() if file.project is project}

    def site_changed(self, project: Project) -> None:
        for file in self.files.values():
            for listener in self.on_site_change if file.project is project else ():
                listener(file)

    def complain(self, message: str) -> None:
        """Each complaint is made once."""
        if message not in self._complaints:
            self._complaints.add(message)
            self.say(message)

    def say(self, message: str, level: types.MessageType = types.MessageType.Warning) -> None:
        self.window_show_message(types.ShowMessageParams(level, f"linkcbr: {safe(message)}"))

    def log(self, message: str) -> None:
        self.window_log_message(types.LogMessageParams(types.MessageType.Log, message))

    def report_server_error(self, error: Exception, source: Any) -> None:
        self.log(f"{error!r}")

    def close_projects(self) -> None:
        while self._projects:
            self._projects.popitem()[1].close()

    def _linger(self, project: Project) -> None:
        def close_if_unused() -> None:
            del self._farewells[project]
            if not self.buffers(project):
                self._projects = {key: each for key, each in self._projects.items() if each is not project}
                project.close()

        if project in self._farewells:
            self._farewells[project].cancel()
        self._farewells[project] = asyncio.get_running_loop().call_later(LINGER_SECONDS, close_if_unused)
