"""Writing to a terminal: users' text as text, warnings, and progress."""

import re
import sys
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from linkcbr.model import Position

SHOWN_WARNINGS = 10
QUIET_SECONDS = 0.5  # work that ends sooner shows no progress

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def safe(text: str) -> str:
    """Without the characters that move a cursor, start a line or turn text around."""
    return _CONTROLS.sub("\ufffd", text)


def dim(text: str) -> str:
    return click.style(safe(text), dim=True)


def bold(text: str) -> str:
    return click.style(safe(text), bold=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.0%}"


def place(source: "Position | None", otherwise: str) -> str:
    return safe(f"{source.path}:{source.line}:{source.column}" if source else otherwise)


def warn(warnings: Iterable[str]) -> None:
    warnings = list(warnings)
    for warning in warnings[:SHOWN_WARNINGS]:
        click.echo(f"warning: {safe(warning)}", err=True)
    if warnings[SHOWN_WARNINGS:]:
        click.echo(f"warning: and {len(warnings) - SHOWN_WARNINGS:,} more.", err=True)


class ProgressLine:
    """One line on standard error, if that is a terminal. The cursor stays at its start."""

    def __init__(self) -> None:
        self._next = time.monotonic() + QUIET_SECONDS if sys.stderr.isatty() else float("inf")
        self._step = ""

    def __call__(self, step: str, done: int, total: int | None) -> None:
        if time.monotonic() >= self._next or self._step not in ("", step):
            self._next, self._step = time.monotonic() + 0.1, step
            count = f" {done:,} of {total:,}" if total else f" {done:,}" if done else ""
            click.echo(f"\x1b[K{step}{count}…\r", err=True, nl=False)

    def clear(self) -> None:
        if self._step:
            click.echo("\x1b[K", err=True, nl=False)
            self._step, self._next = "", time.monotonic() + QUIET_SECONDS
