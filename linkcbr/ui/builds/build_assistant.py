"""What a generator's plugin drives: one object for a build, or for all the builds of a development server."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import cast

from linkcbr.errors import LinkcbrError
from linkcbr.ui.builds.log import Log
from linkcbr.ui.builds.messages import Analysis, Build, LookAgain, Prepare
from linkcbr.ui.builds.panel import PanelFiles
from linkcbr.ui.formats import as_json
from linkcbr.ui.worker import Worker
from linkcbr.urls import escape

PATIENCE_SECONDS = 300
LOOK_SECONDS = 0.5  # between looks at the settings and the decisions, while a server is idle


class BuildAssistant:
    """For each build, call `prepare`, `analyse` and `finish`. The analysis runs in a child process meanwhile.

    `log` is given each line that the author should read. With `is_served`, the child stays from build to build.
    """

    def __init__(self, log: Callable[[str], None], is_served: bool = False) -> None:
        self._log, self._is_served = Log(log), is_served
        self._worker: Worker | None = None
        self._panel: PanelFiles | None = None
        self._analysis: Future[Analysis | None] | None = None
        self._is_outdated = threading.Event()  # the last build, once another has begun
        self._has_finished = False

    @property
    def has_build(self) -> bool:
        """Whether `analyse` has been called for the present build."""
        return self._analysis is not None

    def prepare(self, folder: str) -> None:
        """A build of the pages in `folder` has begun."""
        self._is_outdated.set()
        if self._panel:
            self._panel.retire()
        self._analysis = self._panel = None
        if self._worker is None or not self._worker.is_alive:
            self._worker = Worker(f"{__package__}.analyst")
        self._worker.ask(Prepare(folder), type(None))

    def analyse(self, build: Build) -> None:
        """Returns at once."""
        self._analysis = self._ask(build)

    def related(self, name: str) -> list[dict[str, object]]:
        """The `title`, `url` and `probability` of the pages that this one could list. Waits for the analysis."""
        analysis = _result(self._analysis) if self._analysis else None
        if analysis is None:
            return []
        found = ((analysis.pages.get(p.target), p.probability) for p in analysis.related.get(name, ()))
        return [
            {"title": page.title, "url": escape(page.address) or ".", "probability": probability}
            for page, probability in found
            if page
        ]

    def finish(self, show: int, report: Path | None = None, panel: PanelFiles | None = None) -> None:
        """Log up to `show` proposals, and write all to `report` and `panel`. A server's rebuilds do not wait for it."""
        assert self._analysis, "`analyse` comes first"
        self._panel, tell = panel, partial(self._tell, show, report, panel)
        if self._has_finished:
            self._analysis.add_done_callback(tell)
        else:
            tell(self._analysis)
        if self._is_served:
            self._has_finished, self._is_outdated = True, threading.Event()
            threading.Thread(target=self._follow_decisions, args=(self._is_outdated, tell), daemon=True).start()

    def log_failure(self, error: BaseException) -> None:
        self._log.failure(error)

    def close(self) -> None:
        self._is_outdated.set()
        worker, self._worker = self._worker, None
        if worker:
            worker.close()

    def _ask(self, request: Build | LookAgain) -> Future[Analysis | None]:
        assert self._worker, "`prepare` comes first"
        return self._worker.ask(request, cast("type[Analysis | None]", Analysis | None))

    def _follow_decisions(self, is_outdated: threading.Event, tell: Callable[[Future[Analysis | None]], None]) -> None:
        """A server can watch only files that exist, and a decision or a setting needs no page to be built again."""
        while not is_outdated.wait(LOOK_SECONDS) and self._worker and self._worker.is_alive:
            tell(self._ask(LookAgain()))

    def _tell(self, show: int, report: Path | None, panel: PanelFiles | None, coming: Future[Analysis | None]) -> None:
        try:
            analysis = _result(coming)
        except Exception as error:
            if self._worker:  # or else the server is shutting down
                self._log.failure(error)
            if panel:
                panel.show_failure(error)
            return
        if analysis is None:
            return
        if panel:
            panel.show(analysis)
        self._log.proposals(analysis, show)
        if report:
            _write_if_different(report, as_json({"proposals": analysis.proposals}).encode() + b"\n")


def _result(coming: Future[Analysis | None]) -> Analysis | None:
    try:
        return coming.result(PATIENCE_SECONDS)
    except TimeoutError:
        raise LinkcbrError(f"it took over {PATIENCE_SECONDS} seconds; leave some pages out with `exclude`.") from None


def _write_if_different(path: Path, data: bytes) -> None:
    """A server that passes for a build may be watching the report's folder."""
    with suppress(OSError):
        if path.read_bytes() == data:
            return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
