"""One clear sentence and status 2 if it cannot run; a warning if only a page is bad."""

import os
import subprocess
import sys

import pytest
from support.orchard import GRAFTING, orchard
from support.sites import SAMPLES, run, write_files

from linkcbr.sources import MAX_PAGE_BYTES


def refusal(*arguments, cwd):
    done = run(*arguments, cwd=cwd)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


@pytest.mark.parametrize("command", ["suggest", "check", "evaluate", "audit"])
def test_a_missing_path_or_an_empty_folder(tmp_path, command):
    assert "no such file or folder" in refusal(command, "nowhere", cwd=tmp_path)
    assert "no pages" in refusal(command, cwd=tmp_path)


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ("exlude = []", "did you mean `exclude`?"),
        ("[cases.weights]\ntitel = 3", "did you mean `cases.weights.title`?"),
        ("min-probability = 50", "`min-probability`"),
        ('top = "five"', "`top`"),
        ("top = ", "not valid TOML"),
        ('content = "div["', "CSS selector"),
        ('base-url = "example.org"', "write it like https://"),
        ('source = "nowhere"', "no such folder"),
    ],
)
def test_a_wrong_setting(tmp_path, settings, remedy):
    write_files(tmp_path, orchard() | {"linkcbr.toml": settings})
    assert remedy in refusal("suggest", cwd=tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_may_stand_in_pyproject(tmp_path, encoding):
    write_files(tmp_path / "site", orchard())
    write_files(tmp_path, {"pyproject.toml": "[tool.linkcbr]\r\nmin_probability = 1\r\n".encode(encoding)})
    assert run("suggest", "site", cwd=tmp_path).stdout.startswith("Nothing to add")


def test_bad_pages_are_warnings(tmp_path):
    bad = {"photo.html": b"\x89PNG\0\0\0", "deep.html": "<div>" * 3000, "huge.html": b" " * (MAX_PAGE_BYTES + 1)}
    done = run("suggest", write_files(tmp_path, orchard() | bad))
    assert (done.returncode, GRAFTING in done.stdout) == (0, True)
    assert all(f"warning: {name} was skipped" in done.stderr for name in bad)


@pytest.mark.skipif(os.name != "posix", reason="needs symlinks and named pipes")
def test_symlink_loops_and_pipes_are_passed_over(tmp_path):
    write_files(tmp_path, orchard())
    (tmp_path / "again").symlink_to(tmp_path)
    (tmp_path / "up").symlink_to(tmp_path.parent)
    (tmp_path / "self.html").symlink_to("self.html")
    (tmp_path / "lock.html").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe.html")
    assert run("check", tmp_path).stdout == "6 pages, 0 broken links, 0 orphans.\n"


@pytest.mark.skipif(os.name != "posix", reason="needs a pipe that reports being closed")
def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "linkcbr", "suggest", SAMPLES / "sauerteig"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr.count(b"\n")) == (141, 1)  # only what was read


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "linkcbr", "--help"], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "suggest" in done.stdout
    assert imported.isdisjoint({"numpy", "lxml", "flask", "jinja2", "watchdog", "yaml", "linkcbr.assistant"})
