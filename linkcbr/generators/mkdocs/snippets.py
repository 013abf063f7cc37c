"""The parts of files that `--8<--` includes (pymdownx.snippets)."""

import re

_SECTION = r"(?m)^.*?-8<-+[ \t]+\[[ \t]*(start|end)[ \t]*:[ \t]*([\w-]+)[ \t]*\].*\n?"


def part_of(text: str, part: str) -> str | None:
    """What `file`, `file:section` or `file:first:last` includes, given what follows the file's name."""
    if lines := re.fullmatch(r"(\d{0,9})(?::(\d{0,9}))?", part):
        text = "\n".join(text.split("\n")[max(int(lines[1] or 1), 1) - 1 : int(lines[2]) if lines[2] else None])
    else:
        marks = {mark[1]: mark for mark in re.finditer(_SECTION, text) if mark[2] == part}
        if "start" not in marks:
            return None
        text = text[marks["start"].end() : marks["end"].start() if "end" in marks else None]
    return re.sub(_SECTION, "", text) if "8<" in text else text
