"""Which files git says have changed."""

import subprocess
from pathlib import Path

from linkcbr.errors import LinkcbrError


def changed_files(folder: Path, ref: str) -> set[Path]:
    """Those that differ from where the work tree branched off `ref`, uncommitted and new ones too."""
    top = Path(_git(folder, "this is not a git checkout, so leave out --changed-since", "rev-parse", "--show-toplevel"))
    remedy = f"git cannot compare with {ref!r}; fetch it and its history, or name another commit"
    if ref == "HEAD" and not _git(top, remedy, "rev-list", "--max-count=1", "--ignore-missing", "HEAD"):
        changed = _git(top, remedy, "ls-files", "-z")  # before the first commit, everything is new
    else:
        base = _git(top, remedy, "merge-base", "--end-of-options", ref, "HEAD")
        changed = _git(top, remedy, "diff", "--name-only", "-z", base, "--")
    new = _git(top, remedy, "ls-files", "--others", "--exclude-standard", "-z")
    return {(top / name).resolve() for name in f"{changed}\0{new}".split("\0") if name}


def _git(folder: Path, remedy: str, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False)
    except FileNotFoundError:
        raise LinkcbrError("--changed-since needs git; install it.") from None
    if done.returncode:
        raise LinkcbrError(f"{remedy}.", folder)
    return done.stdout.decode(errors="surrogateescape").removesuffix("\n")
