"""The files from which a development server's pages draw their panel.

Pages only get a script, which fetches the proposals. So no page waits for the analysis, and pages that are not built
again still show the present ones.
"""

import secrets
import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from linkcbr.model import Proposal
from linkcbr.ui.builds.log import NOT_IN_FILE, command, where
from linkcbr.ui.builds.messages import Analysis
from linkcbr.ui.terminal import percent
from linkcbr.urls import escape

_REVIEW_CLIENT = Path(__file__).parents[1] / "review" / "static" / "client.js"


class PanelFiles:
    """Those of one build, in `folder`. The analysis arrives on another thread.

    The `assets` become panel.js, after the review page's client, and panel.css. They find the proposals in
    proposals.json, which is new whenever version.json is.
    """

    def __init__(self, folder: Path, assets: Sequence[Path]) -> None:
        self._folder, self._lock, self._is_current = folder, threading.Lock(), True
        script, style = (
            b"\n".join(path.read_bytes() for path in (_REVIEW_CLIENT, *assets) if path.suffix == suffix)
            for suffix in (".js", ".css")
        )
        folder.mkdir(exist_ok=True)
        (folder / "panel.js").write_bytes(b'(() => {\n"use strict";\n%s})();\n' % script)  # no name is the page's
        (folder / "panel.css").write_bytes(style)
        self._write({"state": "pending"})

    def show(self, analysis: Analysis) -> None:
        outward, inward = defaultdict(list), defaultdict(list)
        for proposal in analysis.proposals:
            outward[proposal.page].append(_entry(proposal, proposal.target, proposal.fragment, analysis))
            inward[proposal.target].append(_entry(proposal, proposal.page, None, analysis))
        pages = {
            page.address: {"out": outward[name], "in": inward[name], "whyLeftOut": page.why_left_out}
            for name, page in analysis.pages.items()
        }
        self._write({"state": "ready", "pages": pages, "review": analysis.review_url})

    def show_failure(self, error: BaseException) -> None:
        self._write({"state": "failed", "problem": str(error)})

    def retire(self) -> None:
        """The next build is about to clean the folder, and a late answer must not get in its way."""
        with self._lock:
            self._is_current = False

    def _write(self, content: object) -> None:
        with self._lock, suppress(OSError):
            if self._is_current:
                for name, value in (("proposals.json", content), ("version.json", secrets.token_hex(8))):
                    draft = self._folder / "draft.json"
                    draft.write_bytes(msgspec.json.encode(value))
                    draft.replace(self._folder / name)


def _entry(proposal: Proposal, other: str, fragment: str | None, analysis: Analysis) -> dict[str, object]:
    """`other` is the far end of the link: a page's name, or an outside URL."""
    page = analysis.pages.get(other)
    section = f" › {proposal.section}" if fragment and proposal.section else ""
    by_hand = NOT_IN_FILE if proposal.phrase else "no words on the page fit, so add this link by hand"
    return {
        "proposal": proposal,
        "chance": percent(proposal.probability),
        "title": page.title + section if page else other,
        "href": ("./" + escape(page.address) if page else other) + (f"#{escape(fragment)}" if fragment else ""),
        "place": where(proposal, analysis),
        "byHand": None if proposal.source else by_hand,
        "commands": {name: command(name, analysis.project, proposal.id) for name in ("apply", "reject")},
    }
