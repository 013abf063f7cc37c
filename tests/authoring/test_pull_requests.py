import shlex

import pyromark
import pytest
import yaml
from lxml import html
from support.mending import commit, git
from support.notes import GLAZES, KILN, SENTENCE, notes
from support.sites import PROJECT, run, run_json, write_files

from linkcbr import Assistant
from linkcbr.authoring.history import new_lines
from linkcbr.authoring.new_text import proposals_since
from linkcbr.ui.summary import plain

MORE = f"Mix each batch as the {GLAZES} says, and sieve it twice.\n"


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path, notes(SENTENCE))
    commit(tmp_path)
    return tmp_path


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def found(project, ref="HEAD", **settings):
    own, inbound = proposals_since(Assistant(project, **settings), ref)
    return [(p.page, p.phrase) for p in own], [(p.page, p.target) for p in inbound]


def test_only_the_changed_lines_get_proposals(project):
    append(project / "docs/diary.md", "\n" + MORE)
    assert {p.phrase for p in Assistant(project).propose(["diary.md"])} == {KILN, GLAZES}
    assert found(project) == found(project, top=1) == ([("diary.md", GLAZES)], [])


def test_a_branch_is_compared_with_where_it_began(project):
    git(project, "branch", "base")
    append(project / "docs/diary.md", "\n" + MORE)
    commit(project)
    assert found(project) == ([], [])
    assert found(project, "base") == ([("diary.md", GLAZES)], [])


def test_a_renamed_page_and_other_line_ends_are_not_new_text(project):
    git(project, "mv", "docs/diary.md", "docs/día 1.md")
    assert found(project) == ([], [])
    git(project, "mv", "docs/día 1.md", "docs/diary.md")
    write_files(project, {"docs/diary.md": "\ufeff" + notes(SENTENCE)["docs/diary.md"].replace("\n", "\r\n")})
    assert found(project) == ([], [])


def test_a_new_page_brings_the_pages_that_could_link_to_it(project):
    git(project, "rm", "--cached", "docs/guide/kiln.md")
    git(project, "commit", "-m", "Leave the kiln out")
    assert found(project) == ([], [("diary.md", "guide/kiln.md")])
    assert "Pages that could link to a new page" in run("suggest", "--changed-since", "HEAD", cwd=project).stdout


def test_lines_that_were_only_moved_or_indented_are_not_new():
    assert new_lines("a\nb\nc\n", "c\n  a\n\nd\nb\n") == {4}
    assert new_lines("a\n", "a\na\n") == {1, 2}


def test_the_summary_is_a_table_whose_places_link_to_their_lines(project, monkeypatch):
    for name, value in {"SERVER_URL": "https://git.example", "REPOSITORY": "a/b", "SHA": "c0ffee"}.items():
        monkeypatch.setenv(f"GITHUB_{name}", value)
    assert (
        run("suggest", "--changed-since", "HEAD", "--format", "markdown", cwd=project).stdout.strip()
        == "No links to add."
    )
    append(project / "docs/diary.md", f"\nMix a | b &lt;i> as the {GLAZES} says, and sieve it. [Gone](gone_1_.md)\n")
    summary = rendered(run("suggest", "--changed-since", "HEAD", "--format", "markdown", cwd=project).stdout)
    place, words, target, *_ = summary.xpath("//tbody/tr/td")
    assert place[0].get("href") == "https://git.example/a/b/blob/c0ffee/docs/diary.md?plain=1#L7"
    assert (words.text, words[0].text, target.text) == ("Mix a | b <i> as the ", GLAZES, "guide/glazes.md")
    checked = run("check", "--format", "markdown", cwd=project)
    assert (checked.returncode, rendered(checked.stdout).xpath("//tbody/tr/td")[1].text) == (1, "gone_1_.md")


def rendered(markdown):
    return html.fromstring(f"<div>{pyromark.html(markdown, options=pyromark.Options.ENABLE_TABLES)}</div>")


@pytest.mark.parametrize("text", ["<img src=x>", "[a](b) ![c](d)", "*a* _b_ `c` \\", "&amp; # $x$", "- a", "1. a"])
def test_an_authors_text_stays_text_in_markdown(text):
    [paragraph] = rendered(plain(text))
    assert (paragraph.tag, paragraph.text, len(paragraph)) == ("p", text, 0)


def test_the_pre_commit_hooks_run_and_only_a_broken_link_stops_a_commit(project):
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    commands = [shlex.split(hook["entry"])[1:] for hook in hooks]
    append(project / "docs/diary.md", "\n" + MORE)
    assert [p["phrase"] for p in run_json(*commands[0], cwd=project)["proposals"]] == [GLAZES]
    assert run(*commands[1], cwd=project).returncode == 0
    (project / "docs/guide/clay.md").unlink()
    assert [run(*command, cwd=project).returncode for command in commands] == [0, 1]
