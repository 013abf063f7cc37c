"""Where the manual shows a command with its output, the command prints that."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from support.manual import blocks, pages_with
from support.sites import PROJECT, SAMPLES, run

OMISSION = "…"
RUNS_UNTIL_STOPPED = {"docs/watch.md"}
NEXT_COMMAND = "-- next command --"


def missing(shown, printed):
    """The shown lines that were not printed. Probabilities, order and totals change with the weights."""

    def lines(text):
        return [" ".join(re.sub(r"\d+(%| proposals( on \d+)?)", "N", line).split()) for line in text.splitlines()]

    return [line for line in lines(shown) if line not in ("", OMISSION, *lines(printed))]


def test_the_readmes_first_example_prints_what_it_shows():
    arguments = blocks("README.md", "sh")[0].partition("&& linkcbr ")[2]
    done = run(*shlex.split(arguments), cwd=PROJECT)
    assert missing(blocks("README.md", "text")[0], done.stdout) == []


@pytest.mark.skipif(not (shutil.which("bash") and shutil.which("git")), reason="needs bash and git")
@pytest.mark.parametrize("page", [page for page in pages_with("console") if page not in RUNS_UNTIL_STOPPED])
def test_a_pages_commands_print_what_it_shows_when_run_in_order(page, tmp_path):
    clone = shutil.copytree(SAMPLES, tmp_path / "clone" / SAMPLES.name).parent
    steps = [step.partition("\n") for step in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]]
    script = [f'{name}() {{ {shlex.quote(sys.executable)} -m {name} "$@"; }}' for name in ("linkcbr", "mkdocs")]
    script += [f"{command}\necho '{NEXT_COMMAND}'" for command, _, _ in steps]
    identity = {f"GIT_{role}_{key}": "writer" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
    printed = subprocess.run(
        ["bash", "-c", "\n".join(["exec 2>&1", *script])],
        cwd=clone, env=os.environ | identity, capture_output=True, encoding="utf-8", timeout=300, check=False,
    ).stdout.split(f"{NEXT_COMMAND}\n")  # fmt: skip
    for (command, _, shown), output in zip(steps, printed[:-1], strict=True):
        assert missing(shown, output) == [], f"$ {command}\n{output}"
        assert shown or not output, f"$ {command}\n{output}"
