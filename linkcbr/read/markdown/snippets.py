"""The files that `--8<--` includes (pymdownx.snippets)."""

import re
from contextlib import suppress
from pathlib import Path

from linkcbr.errors import PageError
from linkcbr.read.markdown.decoding import decode_text
from linkcbr.read.markdown.dialect import Dialect

MAX_SNIPPET_BYTES = 2_000_000

SCISSORS = r"""-+8<-+(?:[ \t]+["'][^\n]+["'][ \t]*$|[ \t]*\n(?:(?![^\n]*8<)[^\n]*\n){0,200}+[ \t]*-+8<-+[ \t]*$)"""
_INCLUDE = re.compile(rf"^[ \t>]*+({SCISSORS})", re.MULTILINE)
_SECTION = re.compile(r"^.*?-8<-+[ \t]+\[[ \t]*(start|end)[ \t]*:[ \t]*([\w-]+)[ \t]*\].*\n?", re.MULTILINE)


def named_in(include: str) -> list[str]:
    """The snippets that one `--8<--` line or block names."""
    first, *rest = include.strip().split("\n")
    names = [line.strip() for line in rest[:-1]] if rest else [first.split(maxsplit=1)[1][1:-1].strip()]
    return [name for name in names if name and not name.startswith(";")]


def all_named_in(text: str) -> list[str]:
    return [name for include in _INCLUDE.findall(text) for name in named_in(include)] if "8<" in text else []


def snippet_path(name: str, dialect: Dialect) -> Path | None:
    """None for a URL, or a file outside the project."""
    for folder in dialect.snippet_folders:
        with suppress(OSError, ValueError, RuntimeError):
            path = (folder / name.partition(":")[0]).resolve()
            is_inside = dialect.project is not None and path.is_relative_to(dialect.project)
            if is_inside and path.is_file() and path.stat().st_size <= MAX_SNIPPET_BYTES:
                return path
    return None


def read_snippet(name: str, dialect: Dialect) -> str | None:
    """The text of `file`, `file:section` or `file:first:last`."""
    if path := snippet_path(name, dialect):
        with suppress(OSError, ValueError, PageError):
            return _SECTION.sub("", _part(decode_text(path.read_bytes()), name.partition(":")[2]))
    return None


def _part(text: str, part: str) -> str:
    if lines := re.fullmatch(r"(\d*)(?::(\d*))?", part):
        return "\n".join(text.split("\n")[max(int(lines[1] or 1), 1) - 1 : int(lines[2]) if lines[2] else None])
    marks = {mark[1]: mark for mark in _SECTION.finditer(text) if mark[2] == part}
    if "start" not in marks:
        raise ValueError(part)
    return text[marks["start"].end() : marks["end"].start() if "end" in marks else None]
