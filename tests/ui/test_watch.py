import errno
import json
import shutil
import sys
import time

import pytest
from support.mkdocs_projects import MENTION, PAGE, PLAIN, TARGET, configure, make_project
from support.running import PATIENCE, Running
from support.sites import html_page, run, run_json, write_files

from linkcbr.ui.watch import activity

LINKED = MENTION.replace("light pollution", "[light pollution](../start/light-pollution.md)")


class Watch(Running):
    def __init__(self, path, cwd=None):
        super().__init__("linkcbr", "watch", path, "--format", "json", cwd=cwd)
        assert json.loads(self.line()) == {"event": "ready"}

    def event(self, page, test=lambda event: event["cause"] != "relearnt"):
        while (event := json.loads(self.line()))["page"] != page or not test(event):
            pass
        return event


def targets(proposals):
    return [proposal["target"] for proposal in proposals]


def fresh(project, page):
    return [p for p in run_json("suggest", project, "--no-cache")["proposals"] if p["page"] == page]


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "project", {f"docs/{PAGE}": PLAIN})


def html_site(folder, extra=""):
    linked = '<p>Wait for <a href="dark.html">dark adaptation</a> before you look for anything faint.</p>'
    pages = {
        f"{name}.html": html_page(name, f"<p>Notes on the {name} sky.</p>{linked}") for name in ("index", "a", "b")
    }
    pages["dark.html"] = html_page("Dark adaptation", '<p>The eye takes half an hour.</p><h2 id="red">Red light</h2>')
    pages["c.html"] = html_page("Torches", f'<p>Only <a href="dark.html#red">a dim one</a> will do here.</p>{extra}')
    return write_files(folder, pages)


def test_a_save_brings_its_proposals_and_linking_resolves_them(project):
    page = project / "docs" / PAGE
    with Watch(project) as watch:
        page.write_text(PLAIN + MENTION)
        event = watch.event(PAGE)
        [proposal] = [p for p in event["proposals"] if p["target"] == TARGET]
        assert proposal["id"] in event["new"]
        assert (proposal["source"]["line"], proposal["source"]["column"]) == (5, MENTION.index("light"))

        page.write_text(PLAIN + LINKED)
        event = watch.event(PAGE)
        assert TARGET in targets(event["resolved"])
        assert TARGET not in targets(event["proposals"])


def test_saves_by_renaming_are_saves(project):
    page = project / "docs" / PAGE
    with Watch(project) as watch:
        page.with_name("sketching.md.tmp").write_text(PLAIN + MENTION)
        page.with_name("sketching.md.tmp").replace(page)
        assert TARGET in targets(watch.event(PAGE)["proposals"])

        backup = page.rename(page.with_name("sketching.md~"))  # as vim does
        time.sleep(0.05)
        page.write_text(PLAIN + LINKED)
        backup.unlink()
        assert watch.event(PAGE)["cause"] == "saved"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells when a file is closed")
def test_a_half_written_page_is_not_reported(project):
    with Watch(project) as watch, (project / "docs" / PAGE).open("w") as file:
        file.write(PLAIN[:20])
        file.flush()
        time.sleep(0.4)
        file.write(PLAIN[20:] + MENTION)
        file.close()
        assert TARGET in targets(watch.event(PAGE)["proposals"])


def test_new_moved_and_deleted_pages(project, tmp_path):
    docs = project / "docs"
    with Watch(project) as watch:
        write_files(tmp_path / "notes", {"town.md": "# In town\n" + MENTION}).rename(docs / "notes")
        event = watch.event("notes/town.md")
        assert event["cause"] == "added"
        assert TARGET in targets(event["proposals"])

        (docs / "notes/town.md").rename(docs / "notes/city.md")
        assert watch.event("notes/town.md")["cause"] == "removed"
        assert watch.event("notes/city.md")["cause"] == "added"

        (docs / TARGET).unlink()
        event = watch.event(TARGET)
        assert event["cause"] == "removed"
        assert "equipment/telescopes.md" in {link["page"] for link in event["broken"]}
        watch.event("notes/city.md", lambda event: TARGET in targets(event["resolved"]))


def test_only_the_links_that_a_save_broke_are_reported(tmp_path):
    site = html_site(tmp_path / "site", '<p><a href="old.html">Long gone</a></p>')
    with Watch(site) as watch:
        html_site(site, '<p><a href="old.html">Long gone</a></p>\n<p><a href="typo.html">Just now</a></p>')
        [link] = watch.event("c.html")["broken"]
        assert (link["href"], link["source"]["line"]) == ("typo.html", 8)

        dark = site / "dark.html"
        dark.write_text(dark.read_text().replace('id="red"', 'id="dim"'))
        [link] = watch.event("dark.html")["broken"]
        assert (link["page"], link["href"], link["why"]) == ("c.html", "dark.html#red", "no such fragment")


@pytest.mark.parametrize("is_swapped", [False, True])
def test_it_outlives_its_folder(tmp_path, is_swapped):
    site = html_site(tmp_path / "site")
    with Watch(".", cwd=site) as watch:
        if is_swapped:
            site.rename(tmp_path / "old")
            html_site(tmp_path / "new", "<p>Rebuilt.</p>").rename(site)
        else:
            shutil.rmtree(site)
            html_site(site, "<p>Rebuilt.</p>")
        assert watch.event("c.html")["cause"] == "saved"
        html_site(site, "<p>A bright torch will ruin your dark adaptation at once.</p>")
        assert watch.event("c.html")["cause"] == "saved"
        assert {json.loads(line).get("page") for line in watch.seen} == {None, "c.html"}
        write_files(site, {"linkcbr.toml": 'exclude = ["a.html"]'})  # a new process must find the folder too
        assert watch.event("a.html")["cause"] == "removed"


def test_a_thousand_files_at_once_are_one_summary(tmp_path):
    site = html_site(tmp_path / "site")
    many = {f"{number}.html": html_page(f"Night {number}", "<p>It was cloudy.</p>") for number in range(1000)}
    with Running("linkcbr", "watch", site) as watch:
        watch.until("Watching")
        write_files(site, many)
        assert len(watch.until("pages changed")) < 20
        html_site(site, '<p><a href="typo.html">Just now</a></p>')
        assert "no such page" in watch.until("typo.html")[-1]


def test_once_idle_it_answers_as_a_fresh_run_does(project):
    with Watch(project) as watch:
        write_files(project / "docs", {"sky/meteors.md": "# Meteor showers\n\nThey return every year.\n"})
        linked = "\nYou can also watch [meteor showers](../sky/meteors.md) from a chair.\n"
        for name in ("start/first-night.md", "equipment/binoculars.md", "sky/moon.md"):
            with (project / "docs" / name).open("a") as file:
                file.write(linked)
        write_files(project / "docs", {PAGE: PLAIN + "\nNobody can draw meteor showers as they happen.\n"})
        expected = fresh(project, PAGE)
        assert "sky/meteors.md" in targets(expected)
        assert watch.event(PAGE, lambda event: event["proposals"] == expected)["cause"] == "relearnt"


def test_decisions_and_settings_count_without_a_save(project):
    write_files(project, {f"docs/{PAGE}": PLAIN + MENTION})
    [proposal] = [p for p in fresh(project, PAGE) if p["target"] == TARGET]
    with Watch(project) as watch:
        assert run("reject", project, "--id", proposal["id"], "--reviewer", "editor").returncode == 0
        watch.event(PAGE, lambda event: TARGET in targets(event["resolved"]))
        assert run("reject", project, "--id", proposal["id"], "--reviewer", "editor", "--forget").returncode == 0
        watch.event(PAGE, lambda event: proposal["id"] in event["new"])
        write_files(project, {"linkcbr.toml": f'exclude = ["{TARGET}"]\n'})
        watch.event(PAGE, lambda event: TARGET in targets(event["resolved"]))


def test_snippets_and_symlinked_pages_are_watched(project):
    configure(project, [], markdown_extensions=["pymdownx.snippets"])
    files = {"part.md": "Nothing.\n", "README.md": "# Read me\n"}
    write_files(project, files | {f"docs/{PAGE}": PLAIN + '\n--8<-- "part.md"\n'})
    (project / "docs/about.md").symlink_to("../README.md")
    with Watch(project) as watch:
        write_files(project, {"part.md": "See [the chart](chart.md).\n"})
        assert [link["href"] for link in watch.event(PAGE)["broken"]] == ["chart.md"]
        write_files(project, {"README.md": "# Read me\n" + MENTION})
        assert TARGET in targets(watch.event("about.md")["proposals"])


def test_bad_settings_are_a_warning_and_it_goes_on(project):
    with Running("linkcbr", "watch", ".", cwd=project, merged=True) as watch:
        watch.until("Watching docs")
        write_files(project, {"linkcbr.toml": "tpo = 3\n"})
        assert "did you mean `top`" in watch.until("warning")[-1]
        write_files(project, {f"docs/{PAGE}": PLAIN + MENTION})
        assert f"docs/{PAGE}:5:" in "".join(watch.until(f"→ {TARGET}"))
    assert watch.process.returncode == 130 or sys.platform == "win32"


def test_it_polls_where_the_system_gives_no_events(tmp_path, monkeypatch):
    def refuse():
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(activity, "Observer", refuse)
    watching = activity.Activity(time.monotonic)
    try:
        watching.follow([str(tmp_path)], [])
        assert watching.wait(None)  # for what was saved before
        write_files(tmp_path, {"index.md": PLAIN})
        assert watching.wait(time.monotonic() + PATIENCE)
        assert "limit reached" in watching.warnings[0]
    finally:
        watching.close()


def test_watching_one_page_leaves_the_others_out(project):
    with Watch(project / "docs" / PAGE) as watch:
        write_files(project / "docs", {"other.md": PLAIN, PAGE: PLAIN + MENTION})
        assert json.loads(watch.line())["page"] == PAGE


@pytest.mark.parametrize(
    ("path", "message"), [("missing", "no such file"), ("https://example.org/", "name the folder")]
)
def test_what_cannot_be_watched_is_refused(tmp_path, path, message):
    done = run("watch", path, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr


def test_a_link_that_a_save_broke_comes_with_its_mend(project):
    with Watch(project) as watch:
        (project / "docs" / PAGE).write_text(PLAIN + LINKED.replace("pollution.md", "polution.md"))
        [mend] = watch.event(PAGE)["mends"]
        assert mend["choices"][0]["href"] == "../start/light-pollution.md"


def test_a_further_folder_of_pages_is_watched_too(tmp_path):
    files = {
        "docusaurus.config.js": "module.exports = {presets: [['classic', {}]]}",
        "docs/a.md": PLAIN,
        "blog/b.md": PLAIN,
    }
    with Watch(write_files(tmp_path, files)) as watch:
        (tmp_path / "blog/b.md").write_text(PLAIN + "\nSee [this](gone.md).\n")
        assert [link["href"] for link in watch.event("blog/b.md")["broken"]] == ["gone.md"]
