"""From what the watcher sees to what `watch` prints."""

from typing import Protocol

from msgspec.structs import replace

from linkcbr.ui.terminal import warn
from linkcbr.ui.watch.ledger import Ledger
from linkcbr.ui.watch.messages import Fit, PageChange, PageEvent


class Output(Protocol):
    def ready(self, fit: Fit) -> None: ...

    def pages(self, events: list[PageEvent]) -> None: ...


class Reporter:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._warned: set[str] = set()

    def ready(self, fit: Fit) -> None:
        self._ledger = Ledger(fit)
        self._output.ready(fit)

    def changed(self, changes: list[PageChange]) -> None:
        self._output.pages(self._ledger.after_changes(changes))

    def relearnt(self, fit: Fit, unreported: list[PageChange]) -> None:
        rescored = [replace(change, proposals=fit.proposals.get(change.page, [])) for change in unreported]
        self._output.pages([*self._ledger.after_changes(rescored), *self._ledger.after_fit(fit)])

    def warn(self, problems: list[str], warnings: list[str]) -> None:
        """Each once, for as long as it holds."""
        warn(warning for warning in (*problems, *warnings) if warning not in self._warned)
        self._warned = {*problems, *warnings}
