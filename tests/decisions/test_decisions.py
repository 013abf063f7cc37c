"""Where decisions are kept, and what they survive."""

import json
import shutil
import subprocess
import sys
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.sites import html_page, write_files

from linkcbr.config import Settings, load_settings
from linkcbr.decisions.feedback import Feedback
from linkcbr.errors import LinkcbrError
from linkcbr.formats.html.page import read_html
from linkcbr.model import Proposal, Verdict
from linkcbr.site import Site

TOPICS = {"oak": "Oaks", "elm": "Elms", "ash": "Ashes"}


def tree_page(topic, name=None, address=None, title=None):
    body = f"<p>The {topic} is a tree that grows in these woods.</p>"
    return read_html(name or f"{topic}.html", html_page(title or TOPICS[topic], body), address=address)


def site_of(*pages, **more):
    return Site({page.name: page for page in pages}, **more)


SITE = site_of(*map(tree_page, TOPICS))


def link(page="oak.html", target="elm.html", phrase="elm"):
    return Proposal(f"{page}>{target[:8]}", page, target, None, phrase, 0.9)


def feedback_in(folder, reviewer="editor", **more):
    return Feedback(folder, *load_settings(folder), reviewer, **more)


@pytest.fixture
def docs(tmp_path):
    return write_files(tmp_path / "project", {"linkcbr.toml": "", "docs/index.md": ""}) / "docs"


def git(folder, *arguments):
    identity = ["-c", "user.name=Editor", "-c", "user.email=editor@example.org"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("files", "origin", "expected"),
    [
        (["mkdocs.yml"], "docs", ".linkcbr"),
        (["mkdocs.yml"], "site", ".linkcbr"),
        (["mkdocs.yml"], "my pages", ".linkcbr"),
        (["mkdocs.yml", "out/sitemap.xml.gz"], "out", ".linkcbr"),
        (["mkdocs.yml", "docs/linkcbr.toml"], "docs", ".linkcbr"),
        (["mkdocs.yml", "site/linkcbr.toml"], "site", ".linkcbr"),
        ([".git/HEAD", "a/mkdocs.yml", "b/mkdocs.yml"], "b/site", "b/.linkcbr"),
        (["mkdocs.yml", "b/mkdocs.yml", "b/site/sitemap.xml.gz"], "b/site", "b/.linkcbr"),
        ([".git/HEAD", "mkdocs.yml"], "www", ".linkcbr/www"),
        ([".git/HEAD", "www/linkcbr.toml", "www/index.html"], "www", ".linkcbr/www"),
        (["hugo.toml", "public/.git/HEAD", "public/index.html"], "public", ".linkcbr"),
        (["docs/conf.py"], "docs/_build/html", "docs/.linkcbr"),
        (["linkcbr.toml"], "public", ".linkcbr/public"),
        ([".git/HEAD", "README.md"], ".", ".linkcbr"),
        ([".git/HEAD", "index.html"], ".", None),
        ([".git/HEAD", "index.html", ".linkcbr/.keep"], ".", ".linkcbr"),
        (["linkcbr.toml", "index.html"], ".", None),
        (["www/index.html"], "www", None),
    ],
)
def test_decisions_stay_out_of_what_is_published_or_wiped(tmp_path, private_home, files, origin, expected):
    write_files(tmp_path, {name: "docs_dir: 'my pages' # here\n" if "mkdocs" in name else "" for name in files})
    folder = feedback_in(tmp_path / origin).folder
    assert folder == tmp_path / expected if expected else folder.parent == private_home / "data"


def test_a_url_has_a_private_folder_however_it_is_spelt(private_home):
    spellings = ["https://example.org/docs", "http://www.example.org/docs/", "https://example.org/blog/"]
    one, same, other = (Feedback(url, Settings(), None).folder for url in spellings)
    assert one == same != other
    assert one.parent == private_home / "data"


@pytest.mark.parametrize(("page", "origin"), [("www/index.html", "www"), ("index.html", ".")])
def test_decisions_survive_a_moved_checkout(tmp_path, page, origin):
    write_files(tmp_path / "old", {".git/HEAD": "", page: ""})
    feedback_in(tmp_path / "old" / origin).reject(SITE, [link()])
    shutil.move(tmp_path / "old", tmp_path / "new")
    assert feedback_in(tmp_path / "new" / origin).is_rejected(SITE)("oak.html", "elm.html", None)


def test_decisions_survive_the_site_becoming_a_project(tmp_path):
    www = write_files(tmp_path / "www", {"index.html": ""})
    feedback_in(www).reject(SITE, [link()])
    (tmp_path / ".git").mkdir()
    assert feedback_in(www).is_rejected(SITE)("oak.html", "elm.html", None)
    feedback_in(www).forget([link().id])
    assert not feedback_in(www).is_rejected(SITE)("oak.html", "elm.html", None)


def test_a_rejection_holds_for_every_reviewer_and_phrase_until_it_is_forgotten(docs):
    editor, writer = feedback_in(docs), feedback_in(docs, "writer")
    assert editor.reject(SITE, [link()]).is_first
    assert not editor.reject(SITE, [link()]).entries
    assert writer.is_rejected(SITE)("oak.html", "elm.html", "other words")
    assert not writer.is_rejected(SITE)("ash.html", "elm.html", "elm")
    assert not writer.forget([link().id]).entries
    assert editor.forget([link().id]).ids == [link().id]
    assert not writer.is_rejected(SITE)("oak.html", "elm.html", "elm")


def test_phrases_and_targets_are_rejected_everywhere(docs):
    feedback = feedback_in(docs)
    feedback.reject_phrase(" Old  Tree")
    feedback.reject_target(SITE, "/ash")
    assert feedback.is_rejected(SITE)("oak.html", "elm.html", "old tree")
    assert feedback.is_rejected(SITE)("oak.html", "ash.html", None)
    feedback.forget_phrase("old tree")
    feedback.forget_target(SITE, "ash.html")
    assert not feedback.is_rejected(SITE)("oak.html", "ash.html", "old tree")
    with pytest.raises(LinkcbrError, match=r"did you mean `ash\.html`"):
        feedback.reject_target(SITE, "ahs.html")


def test_taking_back_one_call_keeps_earlier_acceptances(docs):
    feedback = feedback_in(docs)
    feedback.accept(SITE, [link()])
    feedback.forget(feedback.accept(SITE, [link(), link("ash.html")]).ids)
    assert feedback.accepted_links(SITE) == [("oak.html", "elm.html", "elm")]


def test_markdown_and_built_html_share_decisions(docs):
    source = site_of(tree_page("oak", "README.md", ""), tree_page("elm", "posts/elm.md", "2020/elms/"))
    built = site_of(tree_page("ash", "index.html", title="A"), tree_page("ash", "2020/elms/index.html", title="B"))
    feedback = feedback_in(docs)
    feedback.accept(source, [link("README.md", "posts/elm.md")])
    assert feedback.accepted_links(built) == [("index.html", "2020/elms/index.html", "elm")]
    feedback.reject(built, [link("index.html", "2020/elms/index.html")])
    assert feedback.is_rejected(source)("README.md", "posts/elm.md", None)


@pytest.mark.parametrize(
    "renamed",
    [
        site_of(tree_page("oak"), tree_page("elm", "new.html", title="Retitled")),
        site_of(tree_page("oak"), tree_page("ash", "new.html", title="Elms")),
        site_of(tree_page("oak"), tree_page("ash", "new.html"), redirects={"elm.html": "new.html"}),
    ],
    ids=["opening", "heading", "redirect"],
)
def test_a_renamed_page_is_recognised(docs, renamed):
    feedback_in(docs).reject(SITE, [link()])
    assert feedback_in(docs).is_rejected(renamed)("oak.html", "new.html", None)


def test_a_deleted_pages_namesake_inherits_nothing(docs):
    oak, namesake = tree_page("oak"), tree_page("ash", title="Elms")
    feedback_in(docs).reject(site_of(oak, namesake, tree_page("elm")), [link()])
    assert not feedback_in(docs).is_rejected(site_of(oak, namesake))("oak.html", "ash.html", None)


def test_no_e_mail_address_is_stored(docs):
    feedback, archive = feedback_in(docs, "Web Team <web@example.org>"), "https://example.net/list/dev@example.org/"
    feedback.reject(SITE, [link(target=archive, phrase="dev@example.org")])
    feedback.reject_phrase("help@example.org")
    path = feedback.override(SITE, "author", "desk@example.org", 1, 0).path
    assert path.name == "web-team.jsonl"
    assert "example.org" not in path.read_text()
    assert feedback.is_rejected(SITE)("oak.html", archive, None)
    assert feedback.is_rejected(SITE)("oak.html", "elm.html", "help@example.org")


def test_the_reviewer_is_named_from_git(docs, private_home):
    (private_home / "gitconfig").write_text("[user]\nname = Docs Team\nemail = docs@example.org\n")
    assert feedback_in(docs, None).reviewer == "docs-team"


def test_damaged_lines_are_reported_and_kept(docs):
    feedback = feedback_in(docs)
    path = feedback.reject(SITE, [link()]).path
    damaged = path.read_bytes() + b'<<<<<<< HEAD\n{"do":"reject","phrase":"caf\xe9"}\n{"do":"reject","pa'
    path.write_bytes(damaged)
    feedback.reject(SITE, [link("ash.html")])
    assert path.read_bytes().startswith(damaged)
    assert [warning.split(": ")[0] for warning in feedback.warnings] == [f"{path}:{line}" for line in (3, 4, 5)]
    assert all(feedback.is_rejected(SITE)(page, "elm.html", None) for page in ("oak.html", "ash.html"))


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_file_that_an_editor_saved_again_still_works(docs, encoding, newline):
    feedback = feedback_in(docs)
    path = feedback.reject_phrase("café").path
    path.write_text(path.read_text("utf-8").rstrip(), encoding, newline=newline)
    feedback.reject_phrase("thé")
    assert not feedback.warnings
    assert all(feedback.is_rejected(SITE)("a", "b", phrase) for phrase in ("café", "thé"))


def test_a_newer_format_is_refused_untouched(docs):
    feedback, newer = feedback_in(docs), '{"linkcbr-decisions": 2, "more": 1}\nanything\n'
    write_files(feedback.folder, {"editor.jsonl": newer})
    with pytest.raises(LinkcbrError, match=r"editor\.jsonl:1: .* upgrade"):
        feedback.reject(SITE, [link()])
    assert (feedback.folder / "editor.jsonl").read_text() == newer


def test_format_1_keeps_opening(docs):
    feedback = feedback_in(docs)
    lines = [
        {"linkcbr-decisions": 1},
        {"do": "reject", "page": "oak.html", "target": "elm.html", "id": "x", "at": "2025-01-01T10:00:00Z"},
        {"do": "accept", "page": "oak.html", "target": "gone.html", "target_signs": {"address": "ash/"}},
        {"do": "override", "table": "subject", "feature": "oaks", "rejected": 5},
    ]
    write_files(feedback.folder, {"editor.jsonl": "\n".join(map(json.dumps, lines))})
    assert feedback.is_rejected(SITE)("oak.html", "elm.html", None)
    assert feedback.accepted_links(SITE) == [("oak.html", "ash.html", None)]
    assert feedback.triage(SITE, [link("elm.html", "oak.html")])[0].verdict is Verdict.NOT_SUGGESTED


def test_one_reviewers_branches_merge_without_a_conflict(docs):
    def commit(phrase):
        feedback_in(docs).reject_phrase(phrase)
        git(docs.parent, "add", ".")
        git(docs.parent, "commit", "-m", phrase)

    git(docs.parent, "init", "-b", "main")
    commit("one")
    git(docs.parent, "switch", "-c", "side")
    commit("two")
    git(docs.parent, "switch", "main")
    commit("three")
    git(docs.parent, "merge", "side")
    assert not feedback_in(docs).warnings
    assert all(feedback_in(docs).is_rejected(SITE)("a", "b", phrase) for phrase in ("one", "two", "three"))


def test_processes_that_write_at_once_lose_nothing(docs):
    script = """
import sys, pathlib
from linkcbr.config import load_settings
from linkcbr.decisions.feedback import Feedback
docs = pathlib.Path(sys.argv[1])
for number in range(15):
    Feedback(docs, *load_settings(docs), "editor").reject_phrase(f"{sys.argv[2]} {number}")
"""
    writers = [subprocess.Popen([sys.executable, "-c", script, docs, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    feedback = feedback_in(docs)
    assert not feedback.warnings
    assert all(feedback.is_rejected(SITE)("a", "b", f"{name} {number}") for name in "abc" for number in range(15))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["accept", "reject", "forget"]), st.integers(0, 3), st.text()), max_size=6))
def test_the_last_word_stands_whatever_the_clock_says(tmp_path_factory, steps):
    docs, last = write_files(tmp_path_factory.mktemp("docs"), {"linkcbr.toml": ""}), "forget"
    for last, time, phrase in steps:
        feedback = feedback_in(docs, clock=lambda time=time: time)
        feedback.forget([link().id]) if last == "forget" else getattr(feedback, last)(SITE, [link(phrase=phrase)])
    assert not feedback_in(docs).warnings
    assert feedback_in(docs).is_rejected(SITE)("oak.html", "elm.html", None) == (last == "reject")
    assert bool(feedback_in(docs).accepted_links(SITE)) == (last == "accept")


def test_without_decisions_triage_loads_and_writes_nothing(docs):
    script = """
import sys, pathlib
from linkcbr.config import load_settings
from linkcbr.model import Proposal
from linkcbr.decisions.feedback import Feedback
from linkcbr.site import Site
docs, proposals = pathlib.Path(sys.argv[1]), [Proposal("id", "a", "b", None, None, 1)]
assert Feedback(docs, *load_settings(docs)).triage(Site({}), proposals) is proposals
assert not {"linkcbr.infos", "linkcbr.text.wordnet", "numpy", "filelock"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, docs], check=True)
    assert not (docs.parent / ".linkcbr").exists()


def test_forgetting_a_phrase_leaves_the_overrides(docs):
    feedback = feedback_in(docs)
    feedback.override(SITE, "text", "tree", 5, 0)
    assert feedback.forget_phrase("?").entries == ()


def state(feedback, site=SITE, page="oak.html", target="elm.html"):
    if feedback.is_rejected(site)(page, target, None):
        return "reject"
    return "accept" if (page, target) in [link[:2] for link in feedback.accepted_links(site)] else "forget"


def decide(feedback, do):
    return feedback.forget([link().id]) if do == "forget" else getattr(feedback, do)(SITE, [link()])


@pytest.mark.parametrize("steps", list(product(["accept", "reject", "forget"], repeat=3)), ids=" ".join)
def test_taking_back_a_step_restores_the_decision_before_it(docs, steps):
    feedback = feedback_in(docs)
    recorded = [decide(feedback, do) for do in steps]
    for before in reversed(["forget", *steps[:-1]]):
        feedback.take_back(recorded.pop())
        assert state(feedback) == before


def test_taking_back_a_step_leaves_a_later_decision(docs):
    feedback = feedback_in(docs)
    first = decide(feedback, "accept")
    decide(feedback, "reject")
    assert not feedback.take_back(first).entries
    assert state(feedback) == "reject"


def test_a_phrase_and_an_override_are_taken_back(docs):
    feedback = feedback_in(docs)
    feedback.take_back(feedback.reject_phrase("elm"))
    assert not feedback.rejections(SITE, link())
    feedback.override(SITE, "text", "tree", 5, 0)
    feedback.take_back(feedback.override(SITE, "text", "tree", 0, 7))
    assert [row.accepted for table in feedback.profile(SITE).tables for row in table.rows] == [5]


TAKEN_OVER = site_of(tree_page("oak"), tree_page("elm", "old.html"), tree_page("ash", "elm.html"))


def test_a_rejection_follows_its_page_when_another_takes_the_name(docs):
    feedback = feedback_in(docs)
    feedback.reject(SITE, [link()])
    assert [state(feedback, TAKEN_OVER, target=name) for name in ("old.html", "elm.html")] == ["reject", "forget"]
    feedback.accept(TAKEN_OVER, [link()])
    assert [state(feedback, TAKEN_OVER, target=name) for name in ("old.html", "elm.html")] == ["reject", "accept"]
    feedback.forget([link().id])
    assert [state(feedback, TAKEN_OVER, target=name) for name in ("old.html", "elm.html")] == ["reject", "forget"]


def test_two_pages_that_swap_names_keep_their_decisions(docs):
    feedback, swapped = (
        feedback_in(docs),
        site_of(tree_page("oak"), tree_page("elm", "ash.html"), tree_page("ash", "elm.html")),
    )
    feedback.reject(SITE, [link()])
    feedback.accept(SITE, [link(target="ash.html")])
    feedback.accept(swapped, [link()])
    assert [state(feedback, swapped, target=name) for name in ("ash.html", "elm.html")] == ["reject", "accept"]


def test_a_page_that_is_rewritten_or_copied_keeps_its_decisions(docs):
    feedback_in(docs).reject(SITE, [link()])
    rewritten = site_of(tree_page("oak"), tree_page("ash", "elm.html"))
    copied = site_of(tree_page("oak"), tree_page("ash", "elm.html", title="Elms"), tree_page("elm", "copy.html"))
    assert state(feedback_in(docs), rewritten) == state(feedback_in(docs), copied) == "reject"


def test_git_files_that_a_full_disk_left_empty_are_written_again(docs):
    feedback = feedback_in(docs)
    write_files(feedback.folder, {".gitattributes": "", "editor.jsonl": ""})
    feedback.reject(SITE, [link()])
    assert "merge=union" in (feedback.folder / ".gitattributes").read_text()
