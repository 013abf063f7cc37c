"""Telling a generator's output, which the next build would wipe, from a file that an author edits."""

import os
import re
import subprocess
from collections.abc import Collection
from pathlib import Path

from linkcbr.generators.folders import projects_owning
from linkcbr.model import Page

# These sign the pages that people write in them.
_EDITORS = re.compile(
    "frontpage|dreamweaver|golive|bbedit|bluefish|bluegriffon|kompozer|nvu|seamonkey|mozilla|amaya|tidy|emacs|"
    r"\bvim?\b|notepad|textmate|geany|coffeecup|expression web|visual studio|microsoft word|libreoffice|openoffice|"
    r"\bhand",
    re.IGNORECASE,
)


def sign_of_a_build(path: Path, page: Page) -> str | None:
    """Of an HTML file that is `page`."""
    if page.meta.generator and not _EDITORS.search(page.meta.generator):
        return f"was built by {page.meta.generator[:60]}"
    root = path.resolve().parents[min(page.name.count("/"), len(path.resolve().parents) - 1)]
    return "lies in a generator's folder" if projects_owning(root, list(root.parents)[:3]) else None


def ignored_by_git(paths: Collection[Path]) -> set[Path]:
    """None of them, where there is no git or no checkout."""
    if not paths:
        return set()
    folder = os.path.commonpath([path.parent for path in paths])
    command = ["git", "-c", "core.fsmonitor=false", "check-ignore", "-z", "--stdin"]
    names = b"\0".join(map(os.fsencode, paths))
    try:
        done = subprocess.run(command, cwd=folder, input=names, capture_output=True, timeout=30, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return set()
    return {Path(os.fsdecode(name)) for name in done.stdout.split(b"\0") if name}
