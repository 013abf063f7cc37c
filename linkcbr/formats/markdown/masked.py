"""Markdown that was rewritten as CommonMark, and the bookkeeping that leads back to its source."""

from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from linkcbr.formats.base import WrittenLink
from linkcbr.formats.visible import GAP as GAP
from linkcbr.model import Label

LABEL = "\ufff9"  # opens a heading that stands for the title of a box or tab


class Definition(Struct, frozen=True, gc=False):
    label: str
    href: str
    line: range | None  # None if it is included from another file, or if places are not noted


@dataclass
class Masked:
    text: str = ""
    definitions: dict[str, Definition] = field(default_factory=dict)  # by `label_key`
    links: list[WrittenLink] = field(default_factory=list)  # of the page's own file
    hrefs: set[str] = field(default_factory=set)  # those of included files as well
    includes: list[Path] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)  # where includes were looked for
    partials: dict[str, str] = field(default_factory=dict)  # the files that MDX imports, by their components' names
    included_characters: int = 0
    ids: list[str] = field(default_factory=list)  # of code blocks
    labels: list[Label] = field(default_factory=list)
    tabs: int = 0
    has_unseen_ids: bool = False
    kept: list[tuple[int, int, int]] = field(default_factory=list)  # start here, start in the source, length

    def source_offset(self, offset: int) -> int | None:
        """None for a character that the source does not have, or has where no link may stand."""
        index = bisect_right(self.kept, offset, key=lambda part: part[0]) - 1
        if index < 0:
            return None
        start, source, length = self.kept[index]
        return source + offset - start if offset < start + length else None


def label_key(label: str) -> str:
    return " ".join(label.lower().split())
