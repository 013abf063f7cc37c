"""Results as Markdown, for the summary of a CI job."""

import os
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from linkcbr.model import Position, Proposal
from linkcbr.ui.listing import link_of, shortened
from linkcbr.ui.terminal import percent, place, safe

MAX_ROWS = 500  # of one table; GitHub drops a summary of more than 1 MiB


def plain(text: str) -> str:
    """`text` as Markdown that shows just that text."""
    return re.sub(r"[\\`*_\[\]<>&|~!#$@:]|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )", r"\\\g<0>", safe(text))


def table(heading: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The cells are Markdown. Without rows there is no table."""
    if rows:
        yield from (f"### {plain(heading)}", "")
        yield from (f"| {' | '.join(row)} |" for row in (columns, ["---"] * len(columns), *rows[:MAX_ROWS]))
        yield from ("", f"And {len(rows) - MAX_ROWS:,} more.", "") if rows[MAX_ROWS:] else [""]


def proposal_table(heading: str, proposals: Sequence[Proposal]) -> Iterator[str]:
    return table(heading, ("Where", "Words", "Link to", "Likely", "Why", "Id"), list(map(_row, proposals)))


def where(source: Position | None, page: str) -> str:
    """In a GitHub Actions job, which runs at the top of the checkout, it links to the line."""
    commit = [os.environ.get(f"GITHUB_{name}") for name in ("SERVER_URL", "REPOSITORY", "SHA")]
    shown = plain(place(source, page))
    if source is None or not all(commit) or source.path.startswith("/"):
        return shown
    return "[{}]({}/{}/blob/{}/{}?plain=1#L{})".format(shown, *commit, quote(source.path), source.line)


def _row(proposal: Proposal) -> tuple[str, ...]:
    words = "(see also)"
    if proposal.quote:
        before, after = shortened(proposal.quote)
        words = f"{plain(before)}<b>{plain(proposal.quote.phrase)}</b>{plain(after)}"
    link, reason = plain(link_of(proposal)), plain(proposal.reasons[0])
    return where(proposal.source, proposal.page), words, link, percent(proposal.probability), reason, f"`{proposal.id}`"
