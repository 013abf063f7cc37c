"""What `apply` must not write: an outdated proposal, a build, a file outside the project or shown twice."""

import os
import shlex
import shutil
import subprocess

import markdown
import pytest
from support.orchard import GRAFTING, orchard, topic
from support.sites import html_page, run, run_json, write_files
from support.version1 import SITES

from linkcbr import Assistant
from linkcbr.edit.ignored import ignored_by_git

BEES = "Mason Bee Houses"
needs_symlinks = pytest.mark.skipif(os.name == "nt", reason="needs symlinks")


@pytest.fixture
def project(tmp_path):
    folder = write_files(tmp_path / "project", SITES["mkdocs"])
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    return folder


def opened(folder, **options):
    return Assistant(folder, top=20, min_probability=0, **{"reviewer": "editor"} | options)


def proposal(folder, phrase=BEES):
    return next(p for p in opened(folder).propose() if p.phrase == phrase and "diary" in p.page)


def refusal(folder, key):
    """Why the link was not written; None if it was."""
    plan = opened(folder).apply([key])
    assert bool(plan.ids) != bool(plan.refused)
    return plan.refused[0].why if plan.refused else None


@pytest.mark.parametrize(
    ("name", "front_matter", "why"),
    [
        ("bees", "draft: true", "bees.md no longer takes links"),
        ("bees", "expires: 2001-01-01", "bees.md no longer takes links"),
        ("bees", "linkcbr: {target: false}", "bees.md no longer takes links"),
        ("diary", "linkcbr: false", "diary.md no longer takes proposals"),
    ],
)
def test_a_proposal_is_checked_against_todays_site(project, name, front_matter, why):
    shown, page = proposal(project), project / "docs" / f"{name}.md"
    assert opened(project).why_outdated(shown) is None
    page.write_text(f"---\n{front_matter}\n---\n\n{page.read_text()}")
    assert why in opened(project).why_outdated(shown)
    assert why in refusal(project, shown.id)


@pytest.mark.parametrize("option", ["--id", "--phrase", "--target"])
def test_a_colleagues_rejection_stops_apply_and_the_remedy_works(project, option):
    shown = proposal(project)
    value = {"--id": shown.id, "--phrase": BEES, "--target": shown.target}[option]
    run("reject", project, option, value, "--reviewer", "curator")
    why = refusal(project, shown.id)
    assert why.startswith("curator rejected")
    run(*shlex.split(why.split("`")[1])[1:])
    assert refusal(project, shown.id) is None


def test_a_page_stops_being_proposed_at_the_hour_when_it_expires(project):
    page, noon = project / "docs" / "bees.md", 1_893_499_200  # of 1 January 2030
    page.write_text(f"---\nexpires: 2030-01-01T12:00:00Z\n---\n\n{page.read_text()}")
    now = noon - 60
    running = opened(project, clock=lambda: now)
    assert "bees.md" in [p.target for p in running.suggest()]
    now = noon + 60
    for proposals in (opened(project, clock=lambda: now).suggest(), running.propose()):
        assert "bees.md" not in [p.target for p in proposals]


def test_apply_says_that_it_wrote_a_link_whose_acceptance_it_could_not_record(project):
    key = proposal(project).id
    (project / ".linkcbr").write_text("A file is in the way.")
    done = run("apply", "--id", key, cwd=project)
    assert (done.returncode, "Wrote 1 link" in done.stdout) == (1, True)
    assert "could not record the acceptance" in done.stderr
    assert opened(project).undo().restored


def test_apply_all_says_what_it_skipped(project):
    assistant = opened(project)
    assistant.feedback.override(assistant.site, "subject", "bee", 0, 9)
    skipped = run_json("apply", "--all", "--diff", cwd=project)["skipped"]
    assert [each["id"] for each in skipped] == [proposal(project).id]
    assert "Skipped 1 proposal: triage says not-suggested" in run("apply", "--all", cwd=project).stderr


HUGO = html_page("Home", "<p>Welcome.</p>", "<meta content='Hugo 0.150' name=generator>")


@pytest.mark.parametrize(
    ("files", "builder"),
    [
        ({"site/index.html": HUGO}, "Hugo"),
        ({"site/index.html": "<p>Welcome.</p><!--\nMkDocs version : 1.6.1\n-->"}, "MkDocs"),
        ({"site/.buildinfo": ""}, "Sphinx"),
        ({"index.html": HUGO, "sitemap.xml": ""}, "Hugo"),
        ({"index.html": HUGO}, None),
        ({"site/blog/index.html": HUGO}, None),
        ({"site/bees.html": topic("bees.html", head='<meta name="generator" content="pandoc">')}, None),
    ],
)
def test_a_build_is_known_by_its_site_although_the_page_has_no_tag(tmp_path, files, builder):
    site = write_files(tmp_path / "site", orchard())
    write_files(tmp_path, files)
    why = refusal(site, proposal(site, GRAFTING).id)
    assert f"built by {builder}" in why if builder else why is None


@needs_symlinks
@pytest.mark.parametrize("name", ["docs/diary.md", "docs"])
def test_nothing_is_written_through_a_symlink_that_leaves_the_checkout(project, name):
    (project / name).symlink_to((project / name).rename(project.with_name("elsewhere")))
    assert "outside this project" in refusal(project, proposal(project).id)


@needs_symlinks
def test_a_project_that_is_reached_through_a_symlink_is_edited(project):
    (project / "docs").symlink_to((project / "docs").rename(project / "manual"))
    project.with_name("shortcut").symlink_to(project)
    assert refusal(project.with_name("shortcut"), proposal(project.with_name("shortcut")).id) is None


@pytest.mark.parametrize("has_git", [True, False])
def test_a_file_elsewhere_does_not_hide_what_git_ignores(project, tmp_path, monkeypatch, has_git):
    write_files(project, {".gitignore": "api/\n"})
    if not has_git:
        monkeypatch.setenv("PATH", "")
    paths = [tmp_path / "outside.md", project / "docs" / "api" / "made.md", project / "docs" / "diary.md"]
    assert ignored_by_git(paths) == {paths[1]}


@needs_symlinks
@pytest.mark.parametrize(
    ("real", "symlink", "why"),
    [
        ("CONTRIBUTING.md", "docs/diary.md", "also read as"),
        ("docs/diary.md", "CONTRIBUTING.md", "also read as"),
        ("docs/diary.md", "docs/old/copy.md", "also shown on old/copy.md"),
        ("docs/diary.md", "docs/copy.md", None),
    ],
)
def test_a_file_with_two_names_gets_only_a_link_that_works_under_both(project, real, symlink, why):
    key = proposal(project).id
    (project / "docs" / "old").mkdir()
    shutil.move(project / "docs" / "diary.md", project / real)
    (project / symlink).symlink_to(project / real)
    found = refusal(project, key)
    assert why in found if why else found is None


@pytest.mark.parametrize(("name", "is_written"), [("old/all.md", False), ("all.md", True)])
def test_a_page_that_another_includes_gets_only_a_link_that_works_on_both(project, name, is_written):
    key = proposal(project).id
    configuration = "site_name: Orchard\nmarkdown_extensions: [pymdownx.snippets]\n"
    write_files(project, {"mkdocs.yml": configuration})
    pages = {f"site/{page.stem}/index.html": markdown.markdown(page.read_text()) for page in project.glob("docs/*.md")}
    diary = (project / "docs" / "diary.md").read_text()
    own = "\n\nThis page gathers all of our notes in one place, for printing them out.\n"
    write_files(project, {f"docs/{name}": '# All\n\n--8<-- "docs/diary.md"' + own})
    write_files(project, pages | {f"site/{name[:-3]}/index.html": markdown.markdown(diary + own)})
    built = opened(project / "site", source=project / "docs")
    [same] = [p.id for p in built.propose(["diary/index.html"]) if p.phrase == BEES]
    assert bool(built.apply([same], dry_run=True).ids) == is_written
    assert (refusal(project, key) is None) == is_written


def test_an_id_does_not_pass_to_a_page_that_takes_over_its_targets_name(project):
    key = proposal(project).id
    (project / "docs" / "bees.md").rename(project / "docs" / "mason.md")
    write_files(project, {"docs/bees.md": "# Honey Bee Hives\n\nA colony needs a dry box and room to grow.\n"})
    assert "no proposal has this id" in refusal(project, key)


def test_a_link_in_a_list_does_not_stop_one_in_the_text(project):
    key, diary = proposal(project).id, project / "docs" / "diary.md"
    diary.write_text(diary.read_text() + "\n- [Bees](bees.md)\n")
    assert refusal(project, key) is None
