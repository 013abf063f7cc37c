"""The report of a site that is under review, kept true to its files."""

import time
from pathlib import Path

from msgspec.structs import replace

from linkcbr.assistant import Assistant
from linkcbr.site import Site
from linkcbr.ui.report.render import Review, render
from linkcbr.ui.report.writable import why_unwritable
from linkcbr.ui.review.desk import Desk
from linkcbr.ui.review.messages import sentence

_STATIC = Path(__file__).parent / "static"
_FILES = ("review.css", "client.js", "cards.js", "mends.js", "refresh.js", "change.js", "review.js")
_ASSETS = [_STATIC / name for name in _FILES]


class LiveReport:
    def __init__(self, assistant: Assistant, desk: Desk) -> None:
        self._assistant, self._desk = assistant, desk
        self._seen: tuple[Site, str] | None = None
        self._version = 0
        self.seconds = 0.0  # that the page last took to make
        self._page: tuple[int, str] | None = None

    def version(self) -> int:
        """Grows whenever the page would differ."""
        self._desk.learn_edits()
        site, decisions = self._assistant.site, self._assistant.feedback.fingerprint()
        if self._seen is None or self._seen[0] is not site or self._seen[1] != decisions:
            self._seen, self._version = (site, decisions), self._version + 1
        return self._version

    def page(self) -> str:
        version = self.version()
        if self._page is None or self._page[0] != version:
            start = time.monotonic()
            audit = self._assistant.audit()
            self._desk.offer(audit.all_proposals, audit.mends)
            accepted = {link[:2] for link in self._assistant.feedback.accepted_links(self._assistant.site)}
            open_first = sorted(audit.proposals, key=lambda p: (p.page, p.target) in accepted)
            obstacle = why_unwritable(self._assistant, audit)
            review = Review(_ASSETS, version, accepted, obstacle and sentence(obstacle))
            self._page = version, render(replace(audit, proposals=open_first), review)
            self.seconds = time.monotonic() - start
        return self._page[1]
