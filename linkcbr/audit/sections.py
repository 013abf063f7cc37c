"""The parts of a site, as its page names show them."""

import re
from collections import Counter
from collections.abc import Collection

MAX_SECTIONS = 10
REST = "other pages"


def sections_of(names: Collection[str]) -> dict[str, str]:
    """Each page's section: its top folder, or the one below if that holds most of the site.

    Where folders do not divide the site, the first word of a name does: sql-select.html is in `sql*`.
    """
    prefix = ""
    while True:
        groups = {name: _folder(name, prefix) for name in names}
        largest, size = next(iter(Counter(groups.values()).most_common(1)), ("", 0))
        if size <= 0.75 * len(names):
            break
        if largest == prefix:
            groups |= {name: _first_word(name, prefix) for name, group in groups.items() if group == prefix}
            break
        prefix = largest
    sizes = Counter(group for group in groups.values() if group)
    kept = {group for group, size in sizes.most_common(MAX_SECTIONS - 1) if size > 1}
    return {name: group if group in kept else REST for name, group in groups.items()}


def _folder(name: str, prefix: str) -> str:
    """The folder next below `prefix`; for a name outside it, the top folder."""
    above = prefix if name.startswith(prefix) else ""
    return name[: name.find("/", len(above)) + 1] or above


def _first_word(name: str, prefix: str) -> str:
    return prefix + re.split(r"[-_.]", name[len(prefix) :], maxsplit=1)[0] + "*"
