"""What a finding is, and the kinds that there are."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

from linkcbr.errors import LinkcbrError
from linkcbr.model import Position, Quote


class Fault(StrEnum):
    """The gravest first. These names stand in users' baselines and CI settings, so they never change."""

    BROKEN = "broken"
    DRAFT = "draft"
    EXPIRED = "expired"
    ORPHAN = "orphan"
    UNLINKED = "unlinked"
    UNREACHABLE = "unreachable"
    REDIRECT = "redirect"
    VAGUE = "vague"
    AMBIGUOUS = "ambiguous"
    NAVIGATION_ONLY = "navigation-only"
    DEAD_END = "dead-end"


NEED_CONTENT = frozenset({Fault.VAGUE, Fault.AMBIGUOUS, Fault.NAVIGATION_ONLY, Fault.DEAD_END})
# These say that no link of some sort leads to a page, which a partial crawl cannot know.
LACK_INBOUND = frozenset({Fault.ORPHAN, Fault.UNLINKED, Fault.UNREACHABLE, Fault.NAVIGATION_ONLY})

TITLES = {
    Fault.BROKEN: "Broken links",
    Fault.DRAFT: "Links to drafts",
    Fault.EXPIRED: "Links to expired pages",
    Fault.ORPHAN: "Orphans",
    Fault.UNLINKED: "No text links here",
    Fault.UNREACHABLE: "Cut off from the home page",
    Fault.REDIRECT: "Links through redirects",
    Fault.VAGUE: "Vague link text",
    Fault.AMBIGUOUS: "One phrase, several targets",
    Fault.NAVIGATION_ONLY: "Only in menus and lists",
    Fault.DEAD_END: "Dead ends",
}


class Finding(Struct, frozen=True, gc=False):
    """A fault of one link, or without `href` of a whole page."""

    kind: Fault
    page: str
    href: str | None  # as written
    why: str
    source: Position | None = None
    target: str | None = None  # where the link leads, with its fragment
    mend: str | None = None  # where it should probably lead
    quote: Quote | None = None  # the link's text in its sentence, where that is at fault


def printable(target: str) -> str:
    """An escape such as `%FF` leaves bytes that are no text, and that JSON cannot hold."""
    return target.encode(errors="replace").decode()


def kinds_named(written: Iterable[str]) -> set[Fault]:
    """The kinds in lists such as "orphans, dead_end" or "all"."""
    kinds = set()
    for name in ",".join(written).replace(",", " ").split():
        plain = name.lower().replace("_", "-")
        named = [kind for kind in Fault if plain in ("all", kind, f"{kind}s", f"{kind}-link", f"{kind}-links")]
        if not named:
            raise LinkcbrError(f"`{name}` is not a kind of finding; choose from {', '.join(Fault)} and all.")
        kinds.update(named)
    return kinds
