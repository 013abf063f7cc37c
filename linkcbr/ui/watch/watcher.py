"""The loop: look after each save, and learn again when all is quiet.

A scorer learns once and then only scores. Learning again is a new scorer's job, and it takes over when it is done.
So a save never waits for learning, an idle watcher answers as a fresh run does, and no process grows old.
"""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Protocol

from msgspec.structs import replace

from linkcbr.errors import LinkcbrError
from linkcbr.ui.watch.activity import Activity
from linkcbr.ui.watch.ledger import Ledger
from linkcbr.ui.watch.messages import Change, Fit, Learn, Look, PageEvent, Sight
from linkcbr.ui.worker import Worker, WorkerError

IDLE_SECONDS = 1.0

_SCORER = "linkcbr.ui.watch.scorer"


class Output(Protocol):
    def ready(self, fit: Fit) -> None: ...

    def pages(self, events: list[PageEvent]) -> None: ...

    def warnings(self, warnings: list[str]) -> None: ...


class Watcher:
    def __init__(self, site: Learn, output: Output, clock: Callable[[], float] = time.monotonic) -> None:
        self._site, self._output, self._clock = site, output, clock
        self._activity = Activity(clock)
        self._successor: tuple[Worker, Future[Fit]] | None = None
        self._learn_at: float | None = None
        self._has_unlearnt = False
        self._warned: set[str] = set()

    def run(self) -> None:
        """Until it is interrupted. Only a site that cannot be read at the start is an error."""
        self._scorer = Worker(_SCORER)
        try:
            fit = self._scorer.ask(self._site, Fit).result()
            self._ledger, self._root = Ledger(fit), fit.root
            self._activity.follow(fit.root, fit.inputs)
            self._warn(fit.warnings)
            self._output.ready(fit)
            while True:
                self._step()
        finally:
            self._activity.close()
            self._stop_learning()
            self._scorer.close()

    def _step(self) -> None:
        # A successor may have read a save of which no event has told yet. Only the old scorer can report that one.
        is_stirred, has_learnt = self._activity.wait(self._learn_at), self._has_learnt()
        if is_stirred or has_learnt:
            self._look()
        if has_learnt and self._has_learnt():
            self._take_over()
        elif self._learn_at is not None and self._clock() >= self._learn_at:
            self._start_learning()

    def _has_learnt(self) -> bool:
        return self._successor is not None and self._successor[1].done()

    def _look(self) -> None:
        try:
            sight = self._scorer.ask(Look(), Sight).result()
        except WorkerError as error:  # its state is unknown, so a new one must start
            self._warn([str(error)])
            if not self._successor:
                self._start_learning()
            return
        except LinkcbrError as error:
            self._warn([str(error)])
            self._activity.expects_rebuild = True
            self._stop_learning()
            return
        self._activity.expects_rebuild = False
        self._activity.follow(self._root, sight.inputs)
        self._warn(sight.warnings)
        self._has_unlearnt |= sight.has_changed
        if sight.is_outdated:  # its scores are not what the author has asked for
            self._start_learning()
            self._take_over(sight.changes)
        elif sight.has_changed:
            self._output.pages(self._ledger.after_changes(sight.changes))
            self._learn_after(IDLE_SECONDS if sight.changes else IDLE_SECONDS / 4)
        elif self._has_unlearnt and not self._successor:  # the last try may have failed, for a reason now mended
            self._learn_after(IDLE_SECONDS)

    def _take_over(self, unreported: Iterable[Change] = ()) -> None:
        """Waits for the successor. If it fails, the old scorer stays."""
        assert self._successor
        successor, learning = self._successor
        try:
            fit = learning.result()
        except LinkcbrError as error:
            self._stop_learning()
            self._warn([str(error)])
            self._output.pages(self._ledger.after_changes(list(unreported)))
            return
        self._scorer.close()
        self._scorer, self._successor, self._root = successor, None, fit.root
        self._has_unlearnt = False
        self._activity.follow(fit.root, fit.inputs)
        rescored = [replace(change, proposals=fit.proposals.get(change.page, [])) for change in unreported]
        self._output.pages([*self._ledger.after_changes(rescored), *self._ledger.after_fit(fit)])

    def _learn_after(self, seconds: float) -> None:
        self._stop_learning()
        self._learn_at = self._clock() + seconds

    def _start_learning(self) -> None:
        self._stop_learning()
        successor = Worker(_SCORER)
        self._successor = successor, successor.ask(self._site, Fit)
        self._successor[1].add_done_callback(lambda _: self._activity.wake())

    def _stop_learning(self) -> None:
        if self._successor:
            self._successor[0].close()
        self._successor = self._learn_at = None

    def _warn(self, warnings: list[str]) -> None:
        """Each once, for as long as it holds."""
        warnings = [*self._activity.warnings, *warnings]
        self._output.warnings([warning for warning in warnings if warning not in self._warned])
        self._warned = set(warnings)
