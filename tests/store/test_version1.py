"""Decisions, baselines and undo journals that release 0.1.0 wrote are still honoured.

The files in version1/ came from `check --update-baseline`, `reject` by id, phrase and target, `profile --set` and
`apply --id`, run in /tmp/orchard. They stand for users' files, so never write them again with a later program.
"""

import hashlib
import json
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest
from support.sites import run, write_files
from support.version1 import SITES, TOPICS

from linkcbr import Assistant


class Case(NamedTuple):
    files: str  # a folder of version1/
    path: str  # as the commands were given it
    decisions: str  # the folder that the release chose
    journal: str  # the folder that the release named the journal after
    diary: str


CASES = [
    Case("plain-root", ".", ".linkcbr", ".", "docs/diary.md"),
    Case("plain-docs", "docs", ".linkcbr/docs", "docs", "docs/diary.md"),
    Case("mkdocs", ".", ".linkcbr", "docs", "docs/diary.md"),
    Case("hugo", ".", ".linkcbr", "content", "content/notes/diary.md"),
    Case("hugo", "content", ".linkcbr", "content", "content/notes/diary.md"),
    Case("html", "www", ".linkcbr/www", "www", "www/diary.html"),
]


@pytest.fixture(params=CASES, ids=lambda case: f"{case.files} as {case.path}")
def case(request):
    return request.param


@pytest.fixture
def project(case, tmp_path):
    folder = write_files(tmp_path.resolve() / "orchard", SITES[case.files.partition("-")[0]])
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    return folder


def stored(case, name):
    return Path(__file__).parent / "version1" / case.files / name


def opened(case, project):
    return Assistant(project / case.path, reviewer="editor", top=20, min_probability=0)


def with_decisions(case, project):
    write_files(project / case.decisions, {"editor.jsonl": stored(case, "decisions.jsonl").read_bytes()})
    return opened(case, project)


def offered(assistant):
    return {p.phrase: p.verdict for p in assistant.propose() if "diary" in p.page and p.phrase}


def accepted(assistant):
    return [phrase for _, _, phrase in assistant.feedback.accepted_links(assistant.site)]


def test_decisions_and_the_profile_still_count(case, project):
    assert offered(opened(case, project)).keys() >= {title for title, _ in TOPICS.values()}
    assistant = with_decisions(case, project)
    verdicts = offered(assistant)
    assert not verdicts.keys() & {"Whip Grafting Guide", "Cider Pressing Day", "Winter Fruit Storage"}
    assert verdicts["Summer Pruning Rules"] == "not-suggested"
    assert accepted(assistant) == ["Mason Bee Houses"]
    assert not assistant.warnings


def test_a_baseline_still_excuses_its_findings(case, project):
    assert run("check", case.path, cwd=project).returncode == 1
    done = run("check", case.path, "--baseline", stored(case, "baseline.jsonl"), cwd=project)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("added", [b"", b"\nSee [the tree](own.md).\n"], ids=["untouched", "edited since"])
def test_an_apply_is_still_undone(case, project, private_home, added):
    diary = project / case.diary
    before = diary.read_bytes()
    diary.write_bytes(stored(case, "applied.txt").read_bytes() + added)
    journal = json.loads(stored(case, "journal.json").read_bytes())
    journal["files"][0]["path"] = str(diary)
    name = hashlib.sha256(f"{project / case.journal}\0".encode()).hexdigest()[:32]
    write_files(private_home / "data" / "undo" / name, {"000000001.json": json.dumps(journal)})

    assistant = with_decisions(case, project)
    assert assistant.undo().refused == []
    assert diary.read_bytes() == before + added
    assert accepted(opened(case, project)) == []
    assert assistant.undo() is None


REJECTED = {"Whip Grafting Guide", "Cider Pressing Day", "Winter Fruit Storage"}


@pytest.mark.parametrize("case", CASES[:2], ids=["made at the root", "made in the folder"])
@pytest.mark.parametrize("path", [".", "docs"])
@pytest.mark.parametrize(
    "configuration", [{}, {"docs/.obsidian/app.json": "{}"}], ids=["longer names", "shorter names"]
)
def test_decisions_count_and_can_be_forgotten_whichever_folder_names_the_pages(case, project, path, configuration):
    write_files(project, configuration)
    # Without fingerprints, so that the names alone must lead to the pages.
    lines = [json.loads(line) for line in stored(case, "decisions.jsonl").read_text().splitlines()]
    text = "".join(json.dumps({k: v for k, v in line.items() if not k.endswith("_signs")}) + "\n" for line in lines)
    write_files(project / case.decisions, {"editor.jsonl": text})
    today = case._replace(path=path)
    assistant = opened(today, project)
    assert ("diary.md" in assistant.site.pages) == bool(configuration)
    assert offered(assistant)["Summer Pruning Rules"] == "not-suggested"
    assert not offered(assistant).keys() & REJECTED
    assert accepted(assistant) == ["Mason Bee Houses"]

    assistant.feedback.forget([lines[1]["id"]])
    assistant.feedback.forget_target(assistant.site, next(name for name in assistant.site.pages if "storing" in name))
    assistant.feedback.forget_phrase("cider pressing day")
    assert offered(opened(today, project)).keys() >= REJECTED


@pytest.mark.parametrize("case", [CASES[0], CASES[-1]], ids=["of the Markdown", "of the HTML"])
def test_two_sites_in_one_checkout_still_keep_their_decisions_apart(case, project):
    write_files(project, SITES["plain"] | SITES["html"])
    with_decisions(case, project)
    other = case._replace(path="www" if case.path == "." else "docs")
    assert offered(opened(other, project)).keys() >= REJECTED


@pytest.mark.parametrize("case", CASES[:1])
def test_a_build_shares_decisions_with_a_source_that_is_named_from_the_checkout(case, project):
    built = write_files(project, SITES["html"]) / "www"
    with_decisions(case, project)
    assistant = Assistant(built, source=project / "docs", reviewer="editor", top=20, min_probability=0)
    assert not offered(assistant).keys() & REJECTED
    assistant.reject([p.id for p in assistant.propose() if p.phrase == "Summer Pruning Rules"])
    assert "Summer Pruning Rules" not in offered(opened(case, project))
