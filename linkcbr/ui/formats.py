"""Results for programs: JSON, CSV and GitHub's annotations."""

import csv
import io
from collections.abc import Iterable, Sequence

import msgspec

from linkcbr.model import Position
from linkcbr.ui.terminal import safe


def as_json(value: object, indent: int = 2) -> str:
    """With `indent` 0, on one line."""
    return msgspec.json.format(msgspec.json.encode(value), indent=indent).decode()


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([header, *([_cell(value) for value in row] for row in rows)])
    return out.getvalue().removesuffix("\n")


def place_cells(source: Position | None) -> tuple[object, ...]:
    return (source.path, source.line, source.column) if source else (None, None, None)


def annotation(level: str, title: str, message: str, source: Position | None) -> str:
    """A workflow command. GitHub wants paths from the top of the checkout, which is where its steps run."""
    place = {"file": source.path, "line": source.line, "col": source.column} if source else {}
    properties = ",".join(
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in (place | {"title": title}).items()
    )
    return f"::{level} {properties}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return safe(text).replace("%", "%25")


def _cell(value: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    if not isinstance(value, str):
        return value
    return "'" + safe(value) if value.lstrip().startswith(("=", "+", "-", "@")) else safe(value)
