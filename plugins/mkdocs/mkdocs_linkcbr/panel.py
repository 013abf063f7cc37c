"""The panel that `mkdocs serve` shows.

Pages only get a script, which fetches the proposals. So no page waits for the analysis, and under `--dirty` the pages
that are not built again still show the present ones.
"""

import shutil
import threading
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgspec
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from linkcbr.model import Proposal
from linkcbr.urls import escape
from mkdocs_linkcbr.log import where
from mkdocs_linkcbr.messages import Analysis

FOLDER = "_linkcbr"


def with_panel(html: str, page: Page) -> str:
    before, end, after = html.rpartition("</body>")
    script = get_relative_url(f"{FOLDER}/panel.js", page.url)
    return f'{before}<script src="{script}" defer></script>{end}{after}' if end else html


class PanelFiles:
    """Those of one build, in the server's temporary folder. The analysis arrives on another thread."""

    def __init__(self, site_dir: str) -> None:
        self._folder, self._lock, self._is_current = Path(site_dir, FOLDER), threading.Lock(), True
        shutil.copytree(
            Path(__file__).with_name("static"), self._folder, copy_function=shutil.copyfile, dirs_exist_ok=True
        )
        self._folder.chmod(0o755)  # the package's own folder may be read-only
        self._write({"state": "pending"})

    def show(self, analysis: Analysis) -> None:
        outward, inward = defaultdict(list), defaultdict(list)
        for proposal in analysis.proposals:
            outward[proposal.page].append(_entry(proposal, proposal.target, proposal.fragment, analysis))
            inward[proposal.target].append(_entry(proposal, proposal.page, None, analysis))
        pages = {page.address: {"out": outward[name], "in": inward[name]} for name, page in analysis.pages.items()}
        self._write({"state": "ready", "pages": pages})

    def show_failure(self, error: BaseException) -> None:
        self._write({"state": "failed", "problem": str(error)})

    def retire(self) -> None:
        """The next build is about to clean the folder, and a late answer must not get in its way."""
        with self._lock:
            self._is_current = False

    def _write(self, content: object) -> None:
        with self._lock, suppress(OSError):
            if self._is_current:
                draft = self._folder / "draft.json"
                draft.write_bytes(msgspec.json.encode(content))
                draft.replace(self._folder / "proposals.json")


def _entry(proposal: Proposal, other: str, fragment: str | None, analysis: Analysis) -> dict[str, object]:
    """`other` is the far end of the link: a page's name, or an outside URL."""
    page = analysis.pages.get(other)
    section = f" › {proposal.section}" if fragment and proposal.section else ""
    return {
        "proposal": proposal,
        "title": page.title + section if page else other,
        "href": ("./" + escape(page.address) if page else other) + (f"#{escape(fragment)}" if fragment else ""),
        "place": where(proposal, analysis),
    }
