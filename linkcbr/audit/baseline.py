"""The findings that a site is known to have, so that `check` can fail on new ones alone.

The file has a sorted line of JSON for each, and no line numbers: edits elsewhere leave it true, and git can merge it.
"""

from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path

import msgspec

from linkcbr.audit.kinds import Fault, Finding
from linkcbr.errors import LinkcbrError
from linkcbr.generators.macros import unwrap
from linkcbr.store.atomic import replace_file
from linkcbr.store.lines import numbered_lines
from linkcbr.urls import composed

FORMAT = 1
_HEADER = "linkcbr-baseline"

Known = tuple[str, str, str]  # the kind, the page, and the href if the finding is about a link


def key_of(finding: Finding) -> Known:
    """Names are composed, as macOS may spell one differently from the machine that runs the check."""
    return finding.kind.value, composed(finding.page), composed(finding.href or "")


def with_todays_keys(
    known: set[Known], findings: list[Finding], former_names: Callable[[str], list[str]]
) -> set[Known]:
    """`known`, where a line that means one of `findings` in an earlier way is spelt as it would be now.

    Release 0.1 may have named a page from another folder, given an href without its macro, or called any unlinked
    page an orphan.
    """
    today = set(map(key_of, findings))
    renamed: dict[Known, Known] = {}
    for key in today - known if known - today else ():
        kind, page, href = key
        path = link.target if href and (link := unwrap(href)) else href
        kinds = {kind, Fault.ORPHAN.value if kind == Fault.UNLINKED else kind}
        earlier = product(kinds, {page, *former_names(page)}, {href, path, "/" + path})
        renamed |= {old: key for old in earlier if old not in today}
    return {renamed.get(key, key) for key in known}


def read_baseline(path: Path) -> set[Known]:
    try:
        numbered = list(numbered_lines(path.read_bytes()))
    except OSError as error:
        raise LinkcbrError(f"cannot be read ({error.strerror}); check its name and permissions.", path) from None
    lines = [(number, line) for number, line in numbered if not line.startswith("#")]
    if numbered:
        _check_header(path, lines[0][1] if lines else "")
    known = set()
    for number, line in lines[1:]:
        try:
            known.add(msgspec.json.decode(line, type=Known))
        except msgspec.DecodeError:
            remedy = 'write it like ["broken","page.html","href"], or delete it'
            raise LinkcbrError(f"this line is not a finding; {remedy}.", path, number) from None
    return known


def write_baseline(path: Path, known: Iterable[Known]) -> None:
    lines = [msgspec.json.encode(line) + b"\n" for line in ({_HEADER: FORMAT}, *sorted(known))]
    try:
        path.touch()  # with the usual permissions, as it is to be shared
        replace_file(path, b"".join(lines))
    except OSError as error:
        raise LinkcbrError(f"cannot be written ({error.strerror}); check its folder and permissions.", path) from None


def _check_header(path: Path, line: str) -> None:
    try:
        version = msgspec.json.decode(line, type=dict[str, int])[_HEADER]
    except (msgspec.DecodeError, KeyError):
        first = f'{{"{_HEADER}":{FORMAT}}}'
        raise LinkcbrError(f"not a linkcbr baseline, whose first line is {first}; name another file.", path) from None
    if version > FORMAT:
        raise LinkcbrError("a later release wrote this baseline; upgrade linkcbr.", path)
