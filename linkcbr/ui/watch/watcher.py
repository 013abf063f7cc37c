"""The loop: look after each save, and learn again when all is quiet. Watch mode and the language server share it.

A worker learns once and then only scores. Learning again is a new worker's job, and it takes over when it is done.
So a save never waits for learning, an idle watcher answers as a fresh run does, and no process grows old.
"""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Protocol

from linkcbr.errors import LinkcbrError
from linkcbr.ui.watch.activity import Activity, settings_files
from linkcbr.ui.watch.messages import Fit, Learn, Look, PageChange, Sight
from linkcbr.ui.worker import Answer, Worker, WorkerError


class Listener(Protocol):
    """Its methods are called on the thread that runs the watcher."""

    def ready(self, fit: Fit) -> None: ...

    def changed(self, changes: list[PageChange]) -> None: ...

    def relearnt(self, fit: Fit, unreported: list[PageChange]) -> None: ...

    def warn(self, problems: list[str], warnings: list[str]) -> None:
        """All that hold now. Problems keep linkcbr from its work, and warnings are about single files."""


class Watcher:
    """`module` runs a `Keeper`. The site that `site` names is learnt again after `idle_seconds` without a change."""

    def __init__(self, module: str, site: Callable[[], Learn], listener: Listener, idle_seconds: float) -> None:
        self._module, self._site, self._listener, self._idle_seconds = module, site, listener, idle_seconds
        self.activity = Activity(time.monotonic)
        self._workers = threading.RLock()  # held to start, replace or stop one, which other threads may be using
        self._worker: Worker | None = None
        self._successor: tuple[Worker, Future[Fit]] | None = None
        self._learn_at: float | None = None
        self._has_unlearnt = self._is_stopped = False

    def run(self, retry_in: Path | None = None) -> None:
        """Until it is interrupted or stopped.

        A site that cannot be read at the start is an error, unless it is tried again on each change in `retry_in`.
        """
        try:
            while not (self._is_stopped or self._begin(retry_in)):
                while not (self._is_stopped or self.activity.wait(None)):
                    pass
            while not self._is_stopped:
                self._step()
        finally:
            self.activity.close()
            self._stop_workers()

    def ask(self, request: object, kind: type[Answer]) -> "Future[Answer]":
        """Of the worker that is in charge. For any thread."""
        with self._workers:
            if self._worker is None:
                raise LinkcbrError("the site has not been read.")
            return self._worker.ask(request, kind)

    def stop(self) -> None:
        """For any thread."""
        with self._workers:
            self._is_stopped = True
            self._stop_workers()
        self.activity.wake()

    def _begin(self, retry_in: Path | None) -> bool:
        try:
            self._start_learning()
            fit = self._succeed()
            # Look for what was saved meanwhile. After `ready`, this could read a save that is only half written.
            self.activity.wait(time.monotonic())
            wait([first_look := self.ask(Look(), Sight)])
        except LinkcbrError as error:
            if retry_in is None:
                raise
            self._stop_learning()
            self._warn([str(error)])
            self.activity.follow([str(retry_in)], map(str, settings_files(retry_in)))
            return False
        self._warn([], fit.warnings)
        self._listener.ready(fit)
        self._look(first_look)
        return True

    def _step(self) -> None:
        # A successor may have read a save of which no event has told yet. Only the old worker can report that one.
        is_stirred, has_learnt = self.activity.wait(self._learn_at), self._has_learnt()
        if is_stirred or has_learnt:
            self._look()
        if has_learnt and self._has_learnt():
            self._take_over()
        elif self._learn_at is not None and time.monotonic() >= self._learn_at:
            self._start_learning()

    def _has_learnt(self) -> bool:
        successor = self._successor
        return successor is not None and successor[1].done()

    def _look(self, asked: "Future[Sight] | None" = None) -> None:
        try:
            sight = (asked or self.ask(Look(), Sight)).result()
        except WorkerError as error:  # its state is unknown, so a new one must start
            self._warn([str(error)])
            if not self._successor:
                self._start_learning()
            return
        except LinkcbrError as error:
            self._warn([str(error)])
            self.activity.expects_rebuild = True
            self._stop_learning()
            return
        self.activity.expects_rebuild = False
        self.activity.follow(self._folders, sight.inputs)
        self._warn(sight.problems, sight.warnings)
        self._has_unlearnt |= sight.has_changed
        if sight.is_outdated:  # its scores are not what the author has asked for
            self._start_learning()
            self._take_over(sight.changes)
        elif sight.has_changed:
            self._listener.changed(sight.changes)
            self._learn_after(self._idle_seconds if sight.changes else self._idle_seconds / 4)
        elif self._has_unlearnt and not self._successor:  # the last try may have failed, for a reason now mended
            self._learn_after(self._idle_seconds)

    def _take_over(self, unreported: Iterable[PageChange] = ()) -> None:
        """If the successor has failed, the old worker stays."""
        try:
            fit = self._succeed()
        except LinkcbrError as error:
            self._stop_learning()
            self._warn([str(error)])
            self._listener.changed(list(unreported))
        else:
            self._listener.relearnt(fit, list(unreported))

    def _succeed(self) -> Fit:
        """Wait for the successor, and put it in charge."""
        if (successor := self._successor) is None:
            raise LinkcbrError("watching has ended.")
        fit = successor[1].result()
        with self._workers:
            if self._worker is not None:
                self._worker.close(when_done=True)
            self._worker, self._successor = None if self._is_stopped else successor[0], None
        self._folders, self._has_unlearnt = fit.folders, False
        self.activity.follow(fit.folders, fit.inputs)
        return fit

    def _learn_after(self, seconds: float) -> None:
        self._stop_learning()
        self._learn_at = time.monotonic() + seconds

    def _start_learning(self) -> None:
        with self._workers:
            self._stop_learning()
            if not self._is_stopped:
                successor = Worker(self._module)
                self._successor = successor, successor.ask(self._site(), Fit)
                self._successor[1].add_done_callback(lambda _: self.activity.wake())

    def _stop_learning(self) -> None:
        with self._workers:
            if self._successor:
                self._successor[0].close()
            self._successor = self._learn_at = None

    def _stop_workers(self) -> None:
        with self._workers:
            self._stop_learning()
            if self._worker is not None:
                self._worker.close()
            self._worker = None

    def _warn(self, problems: list[str], warnings: Iterable[str] = ()) -> None:
        if not self._is_stopped:
            self._listener.warn(problems, [*self.activity.warnings, *warnings])
