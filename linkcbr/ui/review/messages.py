"""What the review says, in sentences for someone at a browser."""

import re
from collections.abc import Sequence
from pathlib import Path

from linkcbr.mend.model import Mend
from linkcbr.model import Proposal
from linkcbr.ui.listing import link_of

# The page renews its proposals by itself, and its buttons stay.
_RUN_AGAIN = re.compile(r"[;,] (?:or )?run `[^`]*(?:suggest|apply|mend)[^`]*` again[^.]*")
_OPTION = re.compile(r"(with --\w+ \w+)\.$")


def sentence(problem: str | Exception) -> str:
    """From a message that was written for the command line. A file's name keeps its case."""
    if isinstance(problem, OSError):
        name = Path(problem.filename).name if problem.filename else "a file"
        problem = f"{name} cannot be opened ({problem.strerror})."
    text = _OPTION.sub(r"\1 when you start `linkcbr review`.", _RUN_AGAIN.sub("", str(problem)))
    return text[:1].upper() + text[1:] if text.split(" ", 1)[0].isalpha() else text


def links(proposals: Sequence[Proposal]) -> str:
    """Proposals of one phrase and target, such as: the link from “compost heap” in leeks.md to heap.md."""
    first = proposals[0]
    words = f"“{first.phrase}” in " if first.phrase else ""
    if len(proposals) == 1:
        return f"the link from {words}{first.page} to {link_of(first)}"
    return f"the links from {words}{len(proposals):,} pages to {link_of(first)}"


def mended(mends: Sequence[Mend]) -> str:
    first = mends[0]
    return f"the link “{first.text or first.href}” in {first.page}" if len(mends) == 1 else f"{len(mends):,} links"
