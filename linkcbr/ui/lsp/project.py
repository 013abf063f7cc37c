"""One site that an editor has files of. A thread watches it, and a child process answers questions about it."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from linkcbr.authoring.session import Session
from linkcbr.ui.lsp import answerer
from linkcbr.ui.watch.messages import Fit, Learn, PageChange
from linkcbr.ui.watch.watcher import Watcher
from linkcbr.ui.worker import WorkerError

IDLE_SECONDS = 3.0  # after a save, before the site is learnt again; some editors save after each second's pause

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class Host(Protocol):
    @property
    def encoding(self) -> str: ...

    def buffers(self, project: "Project") -> dict[str, str]: ...

    def site_changed(self, project: "Project") -> None: ...

    def complain(self, message: str) -> None: ...

    def log(self, message: str) -> None: ...


class Project:
    """`folder` is the site's, and `page` a file by which it was found. `options` are keywords of `Assistant`."""

    def __init__(self, folder: Path, page: Path, options: dict[str, Any], host: Host) -> None:
        self.folder, self._page, self._options, self._host = folder, page, options, host
        self._loop = asyncio.get_running_loop()
        self._has_tried = asyncio.Event()  # to read the site
        self._open_files = [str(page)]
        self._logged: set[str] = set()
        self._is_closed = False
        self._watcher = Watcher(answerer.__name__, self._request, self, IDLE_SECONDS)
        threading.Thread(target=self._watcher.run, args=[folder], daemon=True).start()

    @property
    def is_ready(self) -> bool:
        return self._has_tried.is_set()

    async def ask(
        self, question: Callable[Concatenate[Session, Arguments], Answer], *arguments: Arguments.args,
        **_: Arguments.kwargs,
    ) -> Answer:  # fmt: skip
        """About the open files as they are now, once the site is learnt. Raises `LinkcbrError` if it cannot say."""
        await self._has_tried.wait()
        buffers = self._host.buffers(self)
        self._open_files = list(buffers) or self._open_files
        request = answerer.Ask(question.__name__, list(arguments), buffers, self._host.encoding)
        try:
            return await asyncio.wrap_future(self._watcher.ask(request, answerer.types_of(question)["return"]))
        except WorkerError as error:
            if not self._is_closed:
                self._host.complain(str(error))
            self._watcher.activity.stir()  # the watcher replaces a worker that it finds dead
            raise

    def close(self) -> None:
        self._is_closed = True
        self._watcher.stop()

    # On the watcher's thread

    def ready(self, fit: Fit) -> None:
        self._call(self._has_tried.set)
        self.changed([])

    def changed(self, changes: list[PageChange]) -> None:
        self._call(lambda: self._host.site_changed(self))

    def relearnt(self, fit: Fit, unreported: list[PageChange]) -> None:
        self.changed([])

    def warn(self, problems: list[str], warnings: list[str]) -> None:
        for problem in problems:
            self._call(partial(self._host.complain, problem))
            self._call(self._has_tried.set)
        if fresh := [warning for warning in warnings if warning not in self._logged]:
            self._logged.update(fresh)
            self._call(lambda: self._host.log("\n".join(fresh)))

    def _request(self) -> Learn:
        path = self._page if self._page.is_file() else self.folder
        return Learn(str(self.folder), str(path), self._options, self._open_files)

    def _call(self, action: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # the server has ended
            self._loop.call_soon_threadsafe(action)
