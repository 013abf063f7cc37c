"""Settings and options that cannot be meant, and other systems' habits."""

import subprocess
import sys

import pytest
from support.orchard import orchard
from support.sites import run, run_json, write_files

from linkcbr import Assistant, LinkcbrError, Settings
from linkcbr.ui import cli, process


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('language = "русский"', "`language`: give a code"),
        ('language = "English"', "`language`: give a code"),
        ('source = "docs\\u0000"', "`source`: it holds a NUL"),
        (f"top = {10**19}", "`top`"),
        (f"cases.max-keywords = {10**19}", "`cases.max-keywords`"),
    ],
)
def test_a_setting_that_cannot_be_meant_is_named(tmp_path, line, named):
    with pytest.raises(LinkcbrError, match=rf"linkcbr\.toml: .*{named}"):
        Assistant(write_files(tmp_path, orchard() | {"linkcbr.toml": line})).suggest()


@pytest.mark.parametrize("written", ["EN", "en_GB", "en-US", " en "])
def test_a_language_code_may_have_any_case_and_a_region(tmp_path, written):
    assert Assistant(write_files(tmp_path, orchard()), language=written).settings == Settings(language="en")


def test_a_huge_top_is_refused_and_the_largest_works(tmp_path):
    done = run("suggest", write_files(tmp_path, orchard()), "--top", 10**19)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert Assistant(tmp_path, top=2**63 - 1).suggest()


def test_before_the_first_commit_every_page_has_changed(tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=write_files(tmp_path, orchard()), check=True)
    subprocess.run(["git", "add", "."], cwd=tmp_path, check=True)
    assert run_json("suggest", "--changed-since", "HEAD", cwd=tmp_path)["proposals"]


def test_on_windows_globs_stay_as_typed_and_a_worker_gets_its_own_group(monkeypatch):
    given = {}
    monkeypatch.setattr(cli, "tune_process", lambda: None)
    monkeypatch.setattr(cli, "cli", lambda **arguments: given.update(arguments))
    cli.main()
    assert given["windows_expand_args"] is False
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 512, raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    assert process.own_process_group() == {"creationflags": 512}
