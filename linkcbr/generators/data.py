"""Configurations in YAML, TOML or JSON, read as data."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from linkcbr.errors import LinkcbrError
from linkcbr.formats.decoding import decode_text

Table = dict[str, Any]


def read_table(path: Path) -> Table:
    """Straight from disk, for a caller that has no project open."""
    return parse_table(decode_text(path.read_bytes()), path)


def parse_table(text: str, path: Path) -> Table:
    """Raises `LinkcbrError` with the file and the line."""
    try:
        values = parse_data(text, path.suffix)
    except (ValueError, RecursionError) as error:
        problem, *line = re.split(r" \(at line (\d+)|:? (?:in )?line (\d+)", str(error), maxsplit=1)
        number = next((int(each) for each in line[:2] if each), None)
        raise LinkcbrError(f"not a valid configuration; correct it: {problem}.", path, number) from None
    if not isinstance(values, dict | None):
        raise LinkcbrError("not a valid configuration; write it as keys with their values.", path, 1)
    return values or {}


def parse_data(text: str, suffix: str) -> Any:
    """Raises `ValueError` for text that is not of the format that `suffix` names."""
    if not text.strip():
        return None
    if suffix == ".toml":
        import tomllib

        return tomllib.loads(text)
    if suffix == ".json":
        import json

        return json.loads(text)
    from linkcbr.formats.safe_yaml import load_yaml

    return load_yaml(text)


def text_of(value: Any, default: str = "") -> str:
    return value if isinstance(value, str) and value else default


def texts_of(value: Any) -> list[str]:
    """The strings of a value that may be one or a list."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def table_of(value: Any) -> Table:
    return value if isinstance(value, dict) else {}


def tables_of(value: Any) -> list[Table]:
    """The tables of a value that may be one or a list."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def merged(parent: Any, child: Any, depth: int = 8) -> Any:
    """`child` laid over `parent`, table by table."""
    if not (depth and isinstance(parent, dict) and isinstance(child, dict)):
        return child
    return parent | {key: merged(parent.get(key), value, depth - 1) for key, value in child.items()}


def glob_matcher(globs: list[str], setting: str, path: Path | None) -> Callable[[str], bool]:
    """The test of a name against globs that read as in .gitignore."""
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(globs).match_file
    except (ValueError, re.error) as error:
        raise LinkcbrError(f"correct the glob in `{setting}`: {error}.", path) from None
