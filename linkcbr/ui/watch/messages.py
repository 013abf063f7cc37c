"""What the watching process and its workers say to each other, and what is reported of it."""

from typing import Any, Literal

from msgspec import Struct

from linkcbr.audit.broken import Broken
from linkcbr.mend.model import Mend
from linkcbr.model import Proposal

Cause = Literal["saved", "added", "removed", "relearnt"]


class Learn(Struct, frozen=True, tag=True):
    """Open the site as any command would, and propose for all of it. The answer is a `Fit`."""

    working_folder: str
    path: str
    options: dict[str, Any]  # keywords of `Assistant`
    open_files: list[str] = []  # in an editor


class Look(Struct, frozen=True, tag=True):
    """See what changed, and score it without learning. The answer is a `Sight`."""


class Fit(Struct, frozen=True):
    folders: list[str]  # of pages; the first is the one that they are named from
    page: str | None  # the one page that was asked about
    proposals: dict[str, list[Proposal]]  # for every page
    basis: str  # changes with the settings and the decisions
    inputs: list[str]  # the files that matter, and of which events in `folders` do not tell
    warnings: list[str]


class PageChange(Struct, frozen=True):
    page: str
    cause: Cause
    proposals: list[Proposal]
    broken: list[Broken] = []  # by this change, on this page or on those that link to it
    mends: list[Mend] = []  # of the first of those


class Sight(Struct, frozen=True):
    changes: list[PageChange]
    has_changed: bool  # since the last look, whether or not any page reads differently
    is_outdated: bool  # the settings are no longer those that it scores by
    inputs: list[str]
    problems: list[str]
    warnings: list[str]


class PageEvent(Struct, frozen=True, tag_field="event", tag="page"):
    page: str
    cause: Cause
    proposals: list[Proposal]  # all that stand now
    new: list[str]  # the ids of those that did not before
    resolved: list[Proposal]
    broken: list[Broken]
    mends: list[Mend]
