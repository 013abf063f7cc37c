"""The addresses that a repository's links had in earlier years, and the names that its pages had."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Collection
from functools import partial
from html import unescape
from pathlib import Path
from typing import NamedTuple

import pyromark

YEARS_BACK = (1, 2.5, 4, 6)
FILES_PER_COMMIT = 400
NEIGHBOURS = 3

_BLOCK = re.compile(r"</?(?:p|li|td|th|h\d|ul|ol)\b[^>]*>")
_LINK = re.compile(r'<a href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)


class Former(NamedTuple):
    links: dict[str, list[str]]  # addresses, by the `surroundings` of their links
    names: dict[str, list[str]]  # by the page's present name


def surroundings(before: str, words: str, after: str) -> str:
    """By these a link is known again in another commit. Empty if they are too few."""
    left, own, right = (re.findall(r"[^\W_]+", text) for text in (before, words, after))
    found = [*left[-NEIGHBOURS:], "[", *own, "]", *right[:NEIGHBOURS]]
    return " ".join(found) if len(found) > 4 else ""


def former_links(repository: Path, commit: str, stems: Collection[str]) -> dict[str, list[str]]:
    """From Markdown files. Where there are too many, those named like one of `stems` come first."""
    git = partial(_git, repository)
    found, seen, now = defaultdict(dict), set(), int(git("log", "-1", "--format=%ct", commit) or 0)
    for years in YEARS_BACK:
        old = git("rev-list", "-1", "--first-parent", f"--before={now - int(years * 365 * 86_400)}", commit).strip()
        files = re.findall(
            rb"blob (\w+)\t(.*)\.(?:mdx?|markdown)\n", git("ls-tree", "-r", old.decode()) if old else b""
        )
        files.sort(key=lambda file: (file[1].decode().rpartition("/")[2] not in stems, file[0]))
        blobs = [blob for blob, _ in files if blob not in seen][:FILES_PER_COMMIT]
        seen.update(blobs)
        texts = git("cat-file", "--batch=\x01", given=b"\n".join(blobs)).decode(errors="replace")
        for text in texts.split("\x01\n"):
            for block in _BLOCK.split(pyromark.html(text)):
                for link in _LINK.finditer(block):
                    parts = block[: link.start()][-400:], link[2], block[link.end() :][:400]
                    key = surroundings(*(unescape(re.sub(r"<[^>]*>|^[^<]*>|<[^>]*$", "", part)) for part in parts))
                    if key and "://" not in link[1]:
                        found[key][unescape(link[1])] = None
    return {key: list(addresses) for key, addresses in found.items()}


def former_names(repository: Path, commit: str, names: Collection[str]) -> dict[str, list[str]]:
    """For the pages whose files were renamed: their earlier names, from the same folder of pages."""
    log = _git(
        repository, "log", "-M", "-l300", "--diff-filter=R", "--name-status", "--format=", commit, "--", "*.md", "*.mdx"
    )
    now: dict[str, tuple[str, int]] = {}  # for a former path, the page and the depth of its folder of pages
    found = defaultdict(list)
    for old, new in re.findall(r"R\d+\t(.*)\t(.*)", log.decode(errors="replace")):
        parts = new.split("/")
        endings = (("/".join(parts[depth:]), depth) for depth in range(len(parts)))
        if page := now.get(new) or next((each for each in endings if each[0] in names), None):
            now[old], old_parts = page, old.split("/")
            found[page[0]].append("/".join(old_parts[min(page[1], len(old_parts) - 1) :]))
    return dict(found)


def _git(repository: Path, *arguments: str, given: bytes | None = None) -> bytes:
    return subprocess.run(["git", "-C", repository, *arguments], input=given, capture_output=True, check=False).stdout
