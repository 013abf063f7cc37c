"""Move five linked pages and rename five linked headings in a git checkout, and see whether `mend` repairs it all.

    python benchmarks/mend_moves.py PROJECT_FOLDER [--seeds N]

The project must be in Markdown. It is copied, and each seed is run with the changes unstaged, staged and committed.
"""

import argparse
import random
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from linkcbr import Assistant
from linkcbr.model import Kind
from linkcbr.names import is_index
from linkcbr.site import Reach, Site

CHANGES = 5


def git(folder: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def places(site: Site, names: dict[str, str]) -> dict[tuple[str, int], tuple[str, int | None]]:
    """The page and the block that each working link leads to. Pages go by their new `names`."""
    found = {}
    for page in site.pages.values():
        for number, link in enumerate(page.links):
            to = site.resolve(page, link.href)
            if to.reach is Reach.PAGE and to.fragment in ("", *site.pages[to.target].ids):
                block = next((a.block for a in site.pages[to.target].anchors if a.id == to.fragment), None)
                found[names.get(page.name, page.name), number] = names.get(to.target, to.target), block
    return found


def change(assistant: Assistant, rng: random.Random) -> dict[str, str]:
    """Returns the pages' new names. Neither they nor the new headings have a word of the old ones."""
    site, linked = assistant.site, sorted(set(places(assistant.site, {}).values()), key=str)
    renamed = 0
    for name, at in rng.sample(linked, len(linked)):
        page, path = site.pages[name], assistant.source_of(name)
        if at and page.blocks[at].kind is Kind.HEADING and renamed < CHANGES:
            heading = rf"(?m)^(#+) {re.escape(page.words(page.blocks[at]))}$"
            text, count = re.subn(heading, rf"\1 Topic {renamed}", path.read_text(encoding="utf-8"))
            if count == 1:
                path.write_text(text, encoding="utf-8")
                renamed += 1
    folders = sorted({name[: name.rfind("/") + 1] for name in site.pages})
    moved = rng.sample(sorted({name for name, _ in linked if not is_index(name)}), CHANGES)
    names = {name: f"{rng.choice(folders)}moved-{number}.md" for number, name in enumerate(moved)}
    for old, new in names.items():
        assistant.source_of(old).rename(assistant.location.origin / new)
    return names


def trial(folder: Path, seed: int, state: str) -> str:
    def files() -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts}

    def broken() -> int:
        return len(Assistant(folder, cache=False).check().broken)

    assistant, before = Assistant(folder, cache=False), broken()
    names = change(assistant, random.Random(seed))
    if state != "unstaged":
        git(folder, "add", "--all")
    if state == "committed":
        git(folder, "commit", "--message", "Move")
    changed, between, mender = files(), broken(), Assistant(folder, cache=False)
    written, after = len(mender.mend_all().ids), broken()
    expected, found = places(assistant.site, names), places(Assistant(folder, cache=False).site, {})
    lost, extra = sum(found.get(link) != place for link, place in expected.items()), len(found.keys() - expected.keys())
    mender.undo()
    return (
        f"broken {before} -> {between} -> {after}; {written} written; {lost} not at their former place; "
        f"{extra} that were dead before now lead somewhere; undo {'is exact' if files() == changed else 'DIFFERS'}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    for seed in range(arguments.seeds):
        for state in ("unstaged", "staged", "committed"):
            with tempfile.TemporaryDirectory() as scratch:
                skipped = shutil.ignore_patterns(".git", "site")
                folder = Path(shutil.copytree(arguments.project, Path(scratch, "project"), ignore=skipped))
                for command in (["init"], ["add", "--all"], ["commit", "--message", "Start"]):
                    git(folder, *command)
                print(f"seed {seed}, {state}: {trial(folder, seed, state)}", flush=True)


if __name__ == "__main__":
    main()
