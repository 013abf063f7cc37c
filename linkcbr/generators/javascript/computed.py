"""The parts of a value that are no literals."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, eq=False)
class Computed:
    """What only running the script would tell. An object that spreads such a value has it under the key "..."."""

    name: str = ""  # of the variable or the called function; for what a package exports, of that package
    arguments: tuple[Any, ...] = ()  # of a call
    result: Any = None  # of a function: what it ends by returning


def is_literal(value: Any) -> bool:
    """Whether no part of it is computed."""
    return not any(isinstance(part, Computed) for part in parts_of(value))


def parts_of(value: Any) -> Iterator[Any]:
    """The value and all that it holds, at any depth."""
    pending = [value]
    while pending:
        yield (value := pending.pop())
        if isinstance(value, dict | list):
            pending += reversed(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, Computed):
            pending += value.arguments
