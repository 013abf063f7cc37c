"""The one line that says what was read."""

import posixpath
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from linkcbr.names import is_about_the_project
from linkcbr.sources import shown_path

# The suffixes of pages, whether or not the site's generator or linkcbr can read them.
_WRITTEN_PAGES = (".md", ".mdx", ".mdoc", ".rst", ".adoc", ".asciidoc", ".qmd", ".rmd", ".ipynb", ".org", ".textile")


def unread_pages(names: Iterable[str]) -> Counter[str]:
    """How many of these files look like pages, by suffix."""
    suffixes = (posixpath.splitext(name)[1].lower() for name in names if not is_about_the_project(name))
    return Counter(suffix for suffix in suffixes if suffix in _WRITTEN_PAGES)


def listed(unread: Counter[str]) -> str:
    return ", ".join(f"{count:,} {suffix} file{'s' * (count > 1)}" for suffix, count in unread.most_common())


def summary_of(kind: str, place: Path | str, pages: int, unread: Counter[str], others: Iterable[Path] = ()) -> str:
    """`kind` is the generator's name, and `others` are the sites that were not taken."""
    where = place if isinstance(place, str) else shown_path(place)
    parts = [f"Read {pages:,} page{'s' * (pages != 1)} of {kind} in {'this folder' if where == '.' else where}."]
    if unread:
        parts.append(f"Skipped {listed(unread)}.")
    if paths := [shown_path(path) for path in others]:
        parts.append(f"For another site, give its path: {', '.join(paths)}.")
    return " ".join(parts)
