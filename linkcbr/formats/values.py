"""Languages, states, authors and times, as pages write them in any format."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime

STATES = {
    "draft": "draft", "in progress": "draft", "wip": "draft", "incomplete": "draft", "entwurf": "draft",
    "reviewed": "reviewed", "exported": "exported", "published": "published", "final": "published",
}  # fmt: skip

_LANGUAGE = re.compile(r"\s*([a-z]{2,3})(?![a-z])", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_DAY_OR_MONTH_FIRST = re.compile(r"(\d\d?)[/-](\d\d?)[/-]\d{4}")


def parse_language(tag: str | None) -> str | None:
    found = _LANGUAGE.match(tag or "")
    return found[1].lower() if found else None


def parse_state(state: str | None) -> str | None:
    return STATES.get(state.strip().lower()) if state else None


def parse_authors(written: Iterable[str]) -> tuple[str, ...]:
    """Names in their order. "Lee, Ada" is one name; "Ada Lee, Bo Kim" is two."""
    names = []
    for value in written:
        for part in re.split(r";| and | und | & ", value):
            pieces = [piece for piece in part.split(",") if piece.strip()]
            names += pieces if len(pieces) > 2 or all(" " in piece.strip() for piece in pieces) else [part]
    return tuple(dict.fromkeys(" ".join(name.split()) for name in names))


def parse_time(value: str | date | None) -> float | None:
    """Seconds since the epoch. None for what is no date, or could be two: "-1", "01/02/2024"."""
    if value is None or not _YEAR.search(text := str(value).strip()):
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        from dateutil import parser

        unclear = _DAY_OR_MONTH_FIRST.match(text)
        if unclear and int(unclear[1]) != int(unclear[2]) and max(int(unclear[1]), int(unclear[2])) <= 12:
            return None
        try:
            day_first = re.match(r"\d\d?\.", text) is not None
            moment = parser.parse(text, default=datetime(2000, 1, 1), dayfirst=day_first, ignoretz=True)
        except (ValueError, OverflowError):
            return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
