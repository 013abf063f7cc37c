"""`apply` and `undo`, as an author runs them."""

import errno
import os
import shlex
import shutil
import subprocess
import sys

import pytest
from support.sites import SAMPLES, run, run_json

from linkcbr.assistant import Assistant
from linkcbr.edit.writing import write_plan
from linkcbr.store.journal import Journal


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(SAMPLES / "stargazing", tmp_path / "Stern warte é")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def git(folder, *arguments, **options):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, **options)


def build(project):
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=project, check=True, capture_output=True)


def test_a_link_is_written_where_it_was_shown_and_undo_takes_back_its_acceptance(project):
    before = contents(project / "docs")
    first = run_json("suggest", cwd=project)["proposals"][0]
    assert run_json("apply", "--id", first["id"], cwd=project) == {"applied": [first["id"]], "refused": []}
    line = (project / first["source"]["path"]).read_text().splitlines()[first["source"]["line"] - 1]
    assert line[first["source"]["column"] - 1 :].startswith(f"[{first['phrase']}]")
    assert Assistant(project).feedback.deciders(first["id"])
    assert run("apply", "--id", first["id"], cwd=project).returncode == 1

    assert "Restored 1 file." in run("undo", cwd=project).stdout
    assert contents(project / "docs") == before
    assert not Assistant(project).feedback.deciders(first["id"])
    assert run("undo", cwd=project).stdout.startswith("Nothing to undo")


def test_the_undo_command_that_apply_names_works_as_printed(tmp_path):
    site = shutil.copytree(SAMPLES / "stargazing", tmp_path / "my site")
    before = contents(site / "docs")
    named = run("apply", "my site", "--all", cwd=tmp_path).stdout.split("`")[1]
    assert contents(site / "docs") != before
    run(*shlex.split(named)[1:], cwd=tmp_path)
    assert contents(site / "docs") == before


def test_the_patch_is_what_apply_writes_also_for_files_saved_on_windows(project):
    clean = run_json("suggest", cwd=project)
    for path, data in contents(project).items():
        path.write_bytes(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n").rstrip())
    assert run_json("suggest", cwd=project) == clean
    before = contents(project)
    git(project.parent, "init")
    command = [sys.executable, "-m", "linkcbr", "apply", project, "--all", "--diff"]
    patch = subprocess.run(command, cwd=project.parent, check=True, capture_output=True).stdout
    assert contents(project) == before

    assert run_json("apply", project, "--all")["applied"]
    git(project.parent, "apply", "--reverse", input=patch)
    assert contents(project) == before


def test_a_build_is_edited_only_through_its_source(project):
    build(project)
    built = contents(project / "site")
    done = run("apply", "site", "--all", cwd=project)
    assert (done.returncode, done.stderr.count("--source")) == (1, 1)

    result = run_json("apply", "site", "--all", "--source", "docs", cwd=project)
    assert result["applied"]
    assert (result["refused"], contents(project / "site")) == ([], built)
    assert run_json("apply", "site", "--all", "--source", "docs", cwd=project)["applied"] == []
    build(project)


@pytest.mark.parametrize(("name", "text"), [(".gitignore", "public/"), ("hugo.toml", "")])
def test_html_that_git_ignores_or_a_generator_owns_is_refused(tmp_path, name, text):
    site = shutil.copytree(SAMPLES / "sauerteig", tmp_path / "public")
    git(tmp_path, "init")
    assert run_json("apply", site, "--all", "--diff")["applied"]
    (tmp_path / name).write_text(text)
    result = run_json("apply", site, "--all")
    assert result["applied"] == []
    assert "--source" in result["refused"][0]["why"]


@pytest.mark.skipif(os.name == "nt", reason="needs symlinks and modes")
def test_a_symlink_and_a_mode_are_kept(project):
    page = Assistant(project).apply_all(dry_run=True).changes[0].path
    real = page.rename(page.with_name(".real.md"))
    page.symlink_to(real)
    real.chmod(0o640)
    before = real.read_bytes()
    Assistant(project).apply_all()
    assert (page.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert real.read_bytes() != before


def test_a_file_that_changed_since_it_was_read_is_left_alone(project):
    plan = Assistant(project).apply_all(dry_run=True)
    plan.changes[0].path.write_text("Rewritten.")
    done = write_plan(plan, Journal(project))
    assert plan.changes[0].path.read_text() == "Rewritten."
    assert (done.changes, tuple(refusal.id for refusal in done.refused)) == (plan.changes[1:], plan.changes[0].ids)


@pytest.mark.parametrize("writes", [0, 2, 4])
def test_after_a_kill_each_file_is_whole_and_undo_restores_all(project, writes):
    before = contents(project)
    after = {change.path: change.after for change in Assistant(project).apply_all(dry_run=True).changes}
    script = (
        "import itertools, os, sys; from linkcbr.assistant import Assistant; calls = itertools.count(); "
        f"os.fsync = lambda file: next(calls) < {writes} or os._exit(9); Assistant(sys.argv[1]).apply_all()"
    )
    assert subprocess.run([sys.executable, "-c", script, project], check=False).returncode == 9
    assert all(path.read_bytes() in (data, after.get(path)) for path, data in before.items())
    assert run("undo", project).returncode == 0
    assert contents(project) == before


def test_on_a_full_disk_the_rest_is_refused_and_undo_restores_all(project, monkeypatch):
    before, room = contents(project), iter(range(4))

    def fsync(file):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", fsync)
        plan = Assistant(project).apply_all()
    assert len(plan.changes) == 1
    assert "No space left" in plan.refused[0].why
    assert Assistant(project).undo().refused == []
    assert contents(project) == before


def test_a_link_in_an_unmarked_menu_does_not_count_as_made():
    assistant = Assistant(SAMPLES / "sauerteig")
    ids = [proposal.id for proposal in assistant.propose()]
    assert ids
    assert sorted(assistant.apply(ids, dry_run=True).ids) == sorted(ids)
