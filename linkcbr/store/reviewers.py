"""Naming the reviewer, and keeping e-mail addresses out of what is stored."""

import os
import re
from contextlib import suppress
from pathlib import Path

from linkcbr.store.cache import digest
from linkcbr.text.languages import fold

MAX_NAME = 60

_ADDRESS = re.compile(r"[\w.+-]{1,64}(?:@|%40)[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[^\W\d_]{2,24}")


def without_addresses(text: str) -> str:
    """`text` with a short digest for each e-mail address, so that two texts can still be compared."""
    if "@" not in text and "%40" not in text:
        return text
    return _ADDRESS.sub(lambda address: f"[address-{digest(address[0].lower())[:6]}]", text)


def reviewer_name(chosen: str | None, project: Path) -> str:
    """The name of the reviewer's file: as chosen, from LINKCBR_REVIEWER, from git, or the login."""
    written = chosen or os.environ.get("LINKCBR_REVIEWER") or _git_name(project) or _login()
    name = re.sub(r"<[^>]*>|@\S*", " ", fold(written))
    return "-".join(re.findall(r"[^\W_]+", name))[:MAX_NAME] or "reviewer"


def _git_name(project: Path) -> str:
    import subprocess

    folder = next(folder for folder in (project, *project.parents) if folder.is_dir())
    with suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run(["git", "config", "user.name"], cwd=folder, capture_output=True, timeout=5, check=False)
        return done.stdout.decode(errors="replace").strip()
    return ""


def _login() -> str:
    import getpass

    with suppress(OSError, KeyError):  # a container's user may have no name
        return getpass.getuser()
    return ""
