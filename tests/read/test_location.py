"""Which site a path means, and what is said of it."""

import os
import subprocess

import pytest
from support.pottery import FIRING, links, opened, page, studio
from support.sites import html_page, run, run_json, write_files

from linkcbr import Assistant, LinkcbrError

MKDOCS = {"mkdocs.yml": "site_name: Studio\n"}


def checkout(folder, files):
    subprocess.run(["git", "init", "-q", write_files(folder, files)], check=True)
    return folder


@pytest.mark.parametrize(
    ("files", "pages"),
    [
        (MKDOCS | studio(folder="docs/"), "docs"),
        ({"README.md": page("Code")} | studio(folder="docs/"), "docs"),
        ({"README.md": page("Code"), "web/mkdocs.yml": ""} | studio(folder="web/docs/"), "web/docs"),
        ({"web/mkdocs.yml": "docs_dir: ../docs"} | studio(folder="docs/"), "docs"),
        ({"docs/linkcbr.toml": "top = 3"} | studio(folder="docs/"), "docs"),
    ],
)
@pytest.mark.parametrize("in_git", [True, False])
def test_the_root_the_docs_and_a_page_give_the_same_names_and_ids(tmp_path, files, pages, in_git):
    project = (checkout if in_git else write_files)(tmp_path / "project", files)
    found = [
        {(p.id, p.page, p.target) for p in Assistant(project / path).suggest() if "diary" in p.page}
        for path in (".", pages, f"{pages}/diary.md")
    ]
    assert found[0] and found[0] == found[1] == found[2]


def test_an_id_from_one_page_is_applied_and_undone_from_the_root(tmp_path):
    project = checkout(tmp_path, {"README.md": page("Code")} | studio(folder="docs/"))
    before = (project / "docs/diary.md").read_text()
    [proposal] = [p for p in run_json("suggest", "docs/diary.md", cwd=project)["proposals"] if p["phrase"] == FIRING]
    assert run("apply", "--id", proposal["id"], cwd=project).returncode == 0
    assert f"[{FIRING}](firing.md)" in (project / "docs/diary.md").read_text()
    assert run("undo", "docs", cwd=project).returncode == 0
    assert (project / "docs/diary.md").read_text() == before


def test_a_rejection_made_in_the_docs_holds_at_the_root(tmp_path):
    project = checkout(tmp_path, {"README.md": page("Code")} | studio(folder="docs/"))
    inside = Assistant(project / "docs", reviewer="editor")
    inside.reject([p.id for p in inside.suggest() if p.phrase == FIRING])
    assert FIRING not in [p.phrase for p in Assistant(project, reviewer="ci").suggest()]


def test_a_folder_of_a_site_narrows_what_is_reported_and_written(tmp_path):
    files = studio(folder="docs/") | {"README.md": links("gone.md") + studio()["diary.md"]}
    project = checkout(tmp_path, files)
    assert [link.page for link in Assistant(project).check().broken] == ["README.md"]
    assert Assistant(project / "docs").check().broken == []
    assert [change.path.name for change in Assistant(project / "docs").apply_all().changes] == ["diary.md"]


def test_fixtures_examples_and_ignored_files_are_no_pages(tmp_path):
    others = ["tests/data/a.md", "out/a.md", "scratch.md", "examples/mini/docs/a.md", "vendor/x/README.md"]
    files = studio() | dict.fromkeys(others, page("Other")) | {".gitignore": "out/\nscratch.md\n"}
    project = checkout(tmp_path, files | {"tests/data/mkdocs.yml": ""})
    assert set(Assistant(project).site.pages) == {*studio(), "examples/mini/docs/a.md"}
    assert list(Assistant(project / "out").site.pages) == ["a.md"]  # unless it is asked for


def test_of_several_sites_one_is_taken_and_the_others_are_named(tmp_path):
    files = {"website/mkdocs.yml": "", "internal/mkdocs.yml": "", "internal/docs/a.md": page("A")}
    files |= {"examples/one/mkdocs.yml": "", "examples/one/docs/a.md": page("A")}
    done = run("check", cwd=checkout(tmp_path, files | studio(folder="website/docs/") | {"website/docs/a.ipynb": ""}))
    assert done.stderr == (
        "Read 5 pages of MkDocs in website/docs. Skipped 1 .ipynb file. For another site, give its path: internal.\n"
    )


def test_one_html_file_does_not_hide_markdown_nor_copies_of_the_sources_a_build(tmp_path):
    assert len(opened(tmp_path / "a", studio() | {"index.html": "<p>Loading"}).site.pages) == 5
    built = {name.replace(".md", ".html"): html_page(name, "") for name in studio()}
    assert set(opened(tmp_path / "b", studio() | built).site.pages) == set(built)


@pytest.mark.parametrize("command", ["suggest", "check"])
def test_a_site_that_cannot_be_read_is_never_called_clean(tmp_path, command):
    files = {"README.md": page("Code"), "docs/a.adoc": "= A", "docs/b.adoc": "= B"}
    done = run(command, cwd=checkout(tmp_path, files))
    assert (done.returncode, done.stdout) == (2, "")
    assert "2 .adoc files" in done.stderr and "--source" in done.stderr


@pytest.mark.parametrize("command", [["suggest"], ["check"], ["apply", "--all"], ["explain"]])
def test_a_file_beside_the_configuration_is_no_page(tmp_path, command):
    done = run(*command, "README.md", cwd=write_files(tmp_path, MKDOCS | studio(folder="docs/") | {"README.md": "A"}))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "not a page of the MkDocs site" in done.stderr


def test_the_setting_names_the_generator(tmp_path):
    files = MKDOCS | studio(folder="docs/") | {"README.md": page("Code"), "linkcbr.toml": 'generator = "Markdown"'}
    assert "README.md" in opened(tmp_path, files).site.pages
    assert "README.md" not in opened(tmp_path, files, generator="mkdocs").site.pages
    with pytest.raises(LinkcbrError, match="not one of mkdocs"):
        opened(tmp_path, files, generator="frontpage")


@pytest.mark.parametrize(("name", "text"), [("mkdocs.yml", "a: b\nnav: [c\nd: e"), ("zensical.toml", "a = 1\n\nb = =")])
def test_a_configuration_that_cannot_be_parsed_is_named_with_its_line(tmp_path, name, text):
    done = run("check", cwd=write_files(tmp_path, {name: text, "docs/a.md": "A"}))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"{name}:3: not a valid configuration" in done.stderr


def test_opening_a_site_lists_each_folder_once_and_an_update_lists_it_again(tmp_path, monkeypatch):
    write_files(tmp_path, {"a.md": "# A\n", "notes/b.md": "# B\n"})
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(str(folder)) or scandir(folder))
    assistant = Assistant(tmp_path)
    assert listed.count(str(tmp_path / "notes")) == 1
    write_files(tmp_path, {"notes/c.md": "# C\n"})
    assert "notes/c.md" in assistant.update().changed
