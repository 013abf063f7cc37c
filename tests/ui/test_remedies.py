"""A message that advises a command prints the whole of it, and it works as printed."""

import re
import shlex
import shutil

import pytest
from support.sites import SAMPLES, html_page, run, run_json, write_files

from linkcbr import Assistant
from linkcbr.ui.remedies import command_for


def advised(text, **placeholders):
    """The arguments of the first command in the message."""
    words = shlex.split(re.search(r"`linkcbr ([^`]*)`", text)[1])
    return [placeholders.get(word, word) for word in words]


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(SAMPLES / "sauerteig", tmp_path / "my site").name


def test_suggest_names_the_command_that_writes_a_proposal(site):
    listed = run("suggest", site).stdout
    first = listed.splitlines()[1].split()[0]
    assert run_json(*advised(listed, ID=first))["applied"] == [first]


@pytest.mark.parametrize("name", ["apply", "reject"])
def test_an_unknown_id_names_the_command_that_lists_the_ids(site, name):
    assert advised(run(name, site, "--id", "aaaaaaaaaa").stderr) == ["suggest", site]


def test_a_colleagues_decision_is_taken_back_by_the_command_that_is_named(site):
    first = run_json("suggest", site)["proposals"][0]["id"]
    run("accept", site, "--id", first, "--reviewer", "editor")
    refused = run("accept", site, "--forget", "--id", first, "--reviewer", "curator")
    assert run(*advised(refused.stderr)).stdout.startswith("Forgot the decision")


def test_a_missing_baseline_names_the_command_that_makes_it(tmp_path):
    write_files(tmp_path / "site", {"index.html": html_page("Home", ""), "alone.html": html_page("Alone", "")})
    checking = ("check", "site", "--fail-on", "orphan", "--baseline", "known.jsonl")
    run(*advised(run(*checking, cwd=tmp_path).stderr), cwd=tmp_path)
    assert run_json(*checking, cwd=tmp_path)["known"] == 1


def test_a_built_page_names_the_command_that_writes_into_its_source(tmp_path):
    texts = {"index": ("Diary", "It rained, so we read the Whip Grafting Guide."), "graft": ("Whip Grafting Guide", "Cut both ends to matching slopes.")}  # fmt: skip
    for name, (title, text) in texts.items():
        built = html_page(title, f"<p>{text}</p>", head='<meta name="generator" content="Pelican">')
        write_files(tmp_path, {f"output/{name}.html": built, f"content/{name}.md": f"# {title}\n\n{text}\n"})
    refused = run("apply", "output", "--all", cwd=tmp_path)
    assert run(*advised(refused.stderr, DIR="content"), cwd=tmp_path).returncode == 0
    assert "[Whip Grafting Guide](" in (tmp_path / "content/index.md").read_text()


def test_a_command_for_a_live_site_holds_no_password():
    options = dict.fromkeys(("base_url", "source", "generator", "content", "include", "exclude"))
    command = command_for("mend", options | {"path": "https://reader:secret@example.org/docs/"})
    assert command == "linkcbr mend https://example.org/docs/"


def test_the_advice_to_build_names_the_projects_own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path / "my site", {"hugo.toml": 'publishDir = "out"\n', "content/a.md": "# A\n"})
    advice = Assistant().location.project.advice()
    assert advised(advice) == ["suggest", "my site/out", "--source", "my site/content"]


@pytest.mark.parametrize(
    ("files", "built"),
    [
        ({"conf.py": "", "index.rst": "Home\n====\n"}, "_build/html"),
        ({"source/conf.py": "", "source/index.rst": "Home\n====\n"}, "build/html"),
        ({"pelicanconf.py": "", "content/a.md": "# A\n"}, "output"),
        ({"a.md": "# A\n"}, "DIR"),
    ],
)
def test_the_advice_to_build_names_the_usual_folder_where_none_is_configured(tmp_path, monkeypatch, files, built):
    monkeypatch.chdir(write_files(tmp_path, files))
    assert advised(Assistant().location.project.advice())[:2] == ["suggest", built]


def test_a_flood_of_broken_links_names_the_command_that_checks_the_build(tmp_path):
    links = " ".join(f"[a](page-{number}.md)" for number in range(120))
    write_files(tmp_path, {"mkdocs.yml": "site_name: Notes\n", "docs/index.md": f"# Notes\n\n{links}\n"})
    [link] = run_json("check", cwd=tmp_path)["broken"]
    write_files(tmp_path, {"site/index.html": html_page("Notes", "<p>Only the build has it right.</p>")})
    assert run(*advised(link["why"]), cwd=tmp_path).returncode == 0


def test_annotations_name_the_commands_that_act_on_them(site, tmp_path):
    listed = run("suggest", site, "--format", "github").stdout
    assert len(run_json(*advised(listed))["applied"]) == 1
    write_files(tmp_path / site, {"stray.html": html_page("Stray", '<p><a href="gone.html">Gone</a></p>')})
    assert advised(run("check", site, "--format", "github").stdout) == ["mend", site]
