import json
import re
import shlex
import shutil
import time

import pytest
import urllib3
from support.mkdocs_projects import MENTION, PAGE, PLAIN, TARGET, Server, build, configure, make_project
from support.sites import SAMPLES, run, run_json, write_files

REPORTING = {"linkcbr": {"report": "report.json"}}
FULL_LINK = MENTION.replace("light pollution", "[the glow](https://example.org/stargazing/start/light-pollution/)")
MAKING_A_PAGE = """
from mkdocs.structure.files import File

def on_files(files, config):
    text = "# Meteor showers\\n\\nThey return every year, and are spoilt by light pollution.\\n"
    files.append(File.generated(config, "made/meteors.md", content=text))
"""


def reported(project):
    return json.loads((project / "report.json").read_text())["proposals"]


def pairs(project):
    return {(proposal["page"], proposal["target"]): proposal for proposal in reported(project)}


def published(project):
    """Without the two things that tell the time of the build."""
    files = (path for path in (project / "site").rglob("*") if path.is_file() and path.suffix != ".gz")
    return {path.relative_to(project): re.sub(rb"Build Date UTC.*", b"", path.read_bytes()) for path in files}


@pytest.mark.parametrize("program", ["mkdocs", "properdocs"])
def test_a_strict_build_of_the_sample_logs_the_best_few_and_the_totals(tmp_path, program):
    project = shutil.copytree(SAMPLES / "stargazing", tmp_path / "project")
    theme = ("--theme", "material") if program == "properdocs" else ()  # it comes without one
    *best, totals = [
        line for line in build(project, "--strict", *theme, program=program).splitlines() if "linkcbr:" in line
    ]
    assert len(best) == 5
    assert re.search(r"\d+ proposals on \d+ of 11 pages", totals)
    for line in best:
        path, row, column, phrase = re.search(r"(docs/\S+):(\d+):(\d+): link “(\S+?)[ ”]", line).groups()
        assert (project / path).read_text().splitlines()[int(row) - 1][int(column) - 1 :].startswith(phrase)


@pytest.mark.parametrize("theme", ["mkdocs", "material"])
def test_the_published_site_is_the_same_without_the_plugin(tmp_path, theme):
    project = make_project(tmp_path, plugins=["search", REPORTING], theme=theme)
    sources = sorted((project / "docs").rglob("*"))
    build(project, "--strict")
    with_plugin = published(project)
    configure(project, ["search"], theme=theme)
    build(project, "--strict")
    assert with_plugin == published(project)
    assert sorted((project / "docs").rglob("*")) == sources


@pytest.mark.parametrize("as_folders", [True, False])
def test_it_proposes_what_the_command_does(tmp_path, as_folders):
    project = make_project(tmp_path, plugins=[REPORTING], use_directory_urls=as_folders)
    build(project)
    assert (PAGE, TARGET) in pairs(project)
    ours, theirs = reported(project), run_json("suggest", cwd=project)["proposals"]
    for some, others in ((ours, theirs), (theirs, ours)):  # the two readings may differ at the threshold
        assert all((p["id"], p["source"]) in [(other["id"], other["source"]) for other in others] for p in some[:10])


def test_its_ids_can_be_applied_and_rejected(tmp_path):
    project = make_project(tmp_path, {"docs/other.md": "# In town\n" + MENTION}, [REPORTING])
    build(project)
    assert run("apply", "--id", pairs(project)[PAGE, TARGET]["id"], cwd=project).returncode == 0
    assert run("reject", "--id", pairs(project)["other.md", TARGET]["id"], cwd=project).returncode == 0
    assert f"[light pollution](../{TARGET})" in (project / "docs" / PAGE).read_text()
    build(project, "--strict")
    assert pairs(project).keys().isdisjoint([(PAGE, TARGET), ("other.md", TARGET)])


def test_a_generated_page_is_a_target_that_the_command_can_link_to(tmp_path):
    linked = "\nYou can also watch [meteor showers](made/meteors.md) from a chair.\n"
    files = {f"docs/{name}.md": f"# Notes {name}\n{linked}" for name in "abc"}
    files |= {"hook.py": MAKING_A_PAGE, f"docs/{PAGE}": PLAIN + "\nNobody can draw meteor showers as they happen.\n"}
    project = make_project(tmp_path, files, [REPORTING], hooks=["hook.py"])
    build(project, "--strict")
    assert "made/meteors.md" not in {page for page, _ in pairs(project)}
    done = run("apply", "--id", pairs(project)[PAGE, "made/meteors.md"]["id"], cwd=project)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "[meteor showers](../made/meteors.md)" in (project / "docs" / PAGE).read_text()
    build(project, "--strict")


def test_links_by_autorefs_redirects_and_full_urls_count_and_generated_text_has_no_place(tmp_path):
    files = {
        "src/skyglow.py": f'def glow():\n    """Measure."""\n\ndef loss():\n    """{MENTION.strip()}"""\n',
        "docs/api.md": "# Reference\n\n::: skyglow.loss\n",
        f"docs/{TARGET}": (SAMPLES / "stargazing/docs" / TARGET).read_text() + "\n::: skyglow.glow\n",
        "docs/by-autorefs.md": "# By autorefs\n" + MENTION + "\nIt is worked out by [a function][skyglow.glow].\n",
        "docs/by-redirect.md": "# By redirect\n"
        + MENTION
        + "\nSee [the glow](https://example.org/stargazing/glow/).\n",
        "docs/by-url.md": "# By URL\n" + MENTION + FULL_LINK,
    }
    plugins = [
        {"linkcbr": {"report": "report.json", "show": 99}},
        {"mkdocstrings": {"handlers": {"python": {"paths": ["src"]}}}},
        {"redirects": {"redirect_maps": {"glow.md": TARGET}}},
    ]
    project = make_project(tmp_path, files, plugins)
    log = build(project, "--strict")
    assert re.search("docs/api.md: link .*add this link there by hand", log)
    assert not [page for page, target in pairs(project) if page.startswith("by-") and target == TARGET]
    assert pairs(project)["api.md", TARGET]["source"] is None
    assert run("apply", "--id", pairs(project)["api.md", TARGET]["id"], cwd=project).returncode == 1
    assert (project / "docs/api.md").read_text() == files["docs/api.md"]


def test_a_blog_post_gets_its_proposal_once_and_listings_none(tmp_path):
    post = "---\ndate: 2024-03-01\ncategories: [Nights]\n---\n# A night out\n" + MENTION
    files = {"docs/blog/index.md": "# Blog\n", "docs/blog/posts/night.md": post}
    project = make_project(tmp_path, files, ["blog", REPORTING], theme="material")
    build(project, "--strict")
    assert pairs(project)["blog/posts/night.md", TARGET]["source"]["line"] == 7
    assert {name for pair in pairs(project) for name in pair if name.startswith("blog/")} == {"blog/posts/night.md"}


def test_languages_are_reported_together_and_never_linked_across(tmp_path):
    linked = "Les étoiles pâlissent sous la [pollution lumineuse](start/light-pollution.md)"
    files = {f"docs/{town}.fr.md": f"# Carnet\n\n{linked} de {town}.\n" for town in ("Lyon", "Lille", "Nantes")}
    files["docs/start/light-pollution.fr.md"] = "# Pollution lumineuse\n\nElle vient des lampes de nos villes.\n"
    files["docs/sky/sketching.fr.md"] = "# Dessiner\n\nOn dessine mal sous la pollution lumineuse du centre.\n"
    languages = [{"locale": "en", "name": "English", "default": True}, {"locale": "fr", "name": "Français"}]
    project = make_project(tmp_path, files, [REPORTING, {"i18n": {"languages": languages}}], theme="material")
    assert build(project).count("proposals on") == 1
    assert {(PAGE, TARGET), ("sky/sketching.fr.md", "start/light-pollution.fr.md")} <= pairs(project).keys()
    assert all((".fr." in page) == (".fr." in target) for page, target in pairs(project) if "://" not in target)


@pytest.mark.parametrize("has_cache", [True, False])
def test_a_dirty_build_still_knows_the_whole_site(tmp_path, private_home, has_cache):
    project = make_project(tmp_path, {f"docs/{PAGE}": PLAIN}, [REPORTING])
    build(project)
    if not has_cache:
        shutil.rmtree(private_home / "cache")
    write_files(project / "docs", {PAGE: PLAIN + MENTION})
    build(project, "--dirty")
    dirty = pairs(project).keys()
    build(project)
    assert (PAGE, TARGET) in dirty
    if has_cache:  # or else the Markdown was read, which differs in details
        assert dirty == pairs(project).keys()


def test_options_narrow_it_or_switch_it_off(tmp_path):
    options = {"report": "report.json", "top": 1, "min_probability": 0.6, "exclude": ["equipment/"], "show": 0}
    project = make_project(tmp_path, plugins=[{"linkcbr": options}])
    assert build(project).count("linkcbr:") == 1
    pages = [proposal["page"] for proposal in reported(project)]
    assert pages and len(pages) == len(set(pages))
    assert all(p["probability"] >= 0.6 and "equipment/" not in p["page"] + p["target"] for p in reported(project))
    configure(project, [{"linkcbr": {"enabled": False}}])
    assert "linkcbr:" not in build(project)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_probability": 50}, "from 0 to 1"),
        ({"top": 0}, "at least 1"),
        ({"report": "site/links.json"}, "would be published"),
        ({"report": "docs/links.json"}, "would be published"),
    ],
)
def test_a_wrong_option_stops_the_build(tmp_path, options, message):
    log = build(make_project(tmp_path, plugins=[{"linkcbr": options}]), status=1)
    assert message in log
    assert "Traceback" not in log


def test_templates_get_related_pages_on_request(tmp_path):
    template = "{% for other in linkcbr_related %}{{ other.title }}={{ other.url | url }};{% endfor %}."
    theme = {"name": "mkdocs", "custom_dir": "theme"}
    project = make_project(tmp_path, {"theme/main.html": template}, [{"linkcbr": {"related": 2}}], theme=theme)
    build(project, "--strict")
    related = (project / "site/sky/sketching/index.html").read_text()
    assert "Light pollution=../../start/light-pollution/;" in related
    assert related.count(";") <= 2


KILLING_THE_CHILD = (
    "def on_nav(nav, config, files):\n    config.plugins['linkcbr']._assistant._worker._process.kill()\n"
)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"linkcbr.toml": "tpo = 3\n", "hook.py": ""}, "did you mean `top`"),
        ({"hook.py": KILLING_THE_CHILD}, "ended early"),
    ],
)
def test_when_linkcbr_fails_the_build_goes_on_and_says_so(tmp_path, files, cause):
    project = make_project(tmp_path, files, hooks=["hook.py"])
    assert re.search(f"the build goes on.*{cause}", build(project, "--strict"))
    assert (project / "site/index.html").exists()


@pytest.mark.parametrize("options", [(), ("--dirty",)])
def test_serve_logs_only_what_a_save_brought_and_then_rests(tmp_path, options):
    project = make_project(tmp_path, {f"docs/{PAGE}": PLAIN}, [REPORTING], watch=["."])
    with Server(project, *options) as server:
        assert any("proposals on" in line for line in server.log)
        assert "_linkcbr/panel.js" in server.get("sky/sketching/")
        time.sleep(0.1)
        server.save(f"docs/{PAGE}", PLAIN + MENTION)
        assert f"docs/{PAGE}:5:" in server.until("linkcbr:")[-1]
        incoming = server.panel()["start/light-pollution/"]["in"]
        assert PAGE in [entry["proposal"]["page"] for entry in incoming]

        time.sleep(1.5)  # three of the server's polls, in which a loop would start
        server.save(f"docs/{PAGE}", PLAIN + MENTION + "\nLet your dark adaptation come back after each look.\n")
        server.until("start/dark-adaptation.md")
        later = server.seen[len(server.log) :]
        assert sum("Detected file changes" in line for line in later) == 2
        assert all(f"docs/{PAGE}" in line for line in later if "linkcbr:" in line)
        assert sum(f"to {TARGET}" in line for line in later) == 1


def test_serve_knows_the_real_address_and_proposes_no_link_to_a_draft(tmp_path):
    files = {
        "docs/by-url.md": "# By URL\n" + MENTION + FULL_LINK,
        "docs/blog/index.md": "# Blog\n",
        "docs/blog/posts/eyes.md": "---\ndate: 2024-03-01\ndraft: true\n---\n# Averted vision\n" + MENTION,
    }
    project = make_project(tmp_path, files, ["blog", "linkcbr"], theme="material", draft_docs="moon.md")
    with Server(project) as server:
        found = {
            (e["proposal"]["page"], e["proposal"]["target"]) for page in server.panel().values() for e in page["out"]
        }
    assert {(PAGE, TARGET), ("blog/posts/eyes.md", TARGET)} <= found
    assert ("by-url.md", TARGET) not in found
    assert {target for _, target in found}.isdisjoint(["sky/moon.md", "blog/posts/eyes.md"])


def test_serve_logs_the_links_to_a_new_page_once(tmp_path):
    project = make_project(tmp_path, {f"docs/{PAGE}": PLAIN + "\nNobody can draw meteor showers as they happen.\n"})
    text = "# Meteor showers\n\nThey return on the same nights of every year.\n"
    with Server(project) as server:
        server.save("docs/sky/meteors.md", text)
        assert f"docs/{PAGE}:5:" in server.until("link “meteor showers” to sky/meteors.md")[-1]
        server.save("docs/sky/meteors.md", text + MENTION)
        server.until("docs/sky/meteors.md:5:")
        assert sum(f"docs/{PAGE}:5:" in line for line in server.seen[len(server.log) :]) == 1


@pytest.mark.parametrize("name", ["mkdocs.yml", "preview.yml"])
def test_its_commands_work_for_a_project_in_another_folder(tmp_path, name):
    project = make_project(tmp_path / "my site")
    (project / "mkdocs.yml").rename(project / name)
    with Server(tmp_path, "-f", f"my site/{name}") as server:
        [entry] = [e for e in server.panel()["sky/sketching/"]["out"] if e["proposal"]["target"] == TARGET]
    logged = re.search("`(linkcbr apply .*?) ID`", "".join(server.log))[1]
    assert run(*shlex.split(logged)[1:], entry["proposal"]["id"], cwd=tmp_path).returncode == 0
    assert f"[light pollution](../{TARGET})" in (project / "docs" / PAGE).read_text()
    assert run("undo", *shlex.split(logged)[2:-1], cwd=tmp_path).returncode == 0
    assert run(*shlex.split(entry["commands"]["reject"])[1:], cwd=tmp_path.parent).returncode == 0


def test_the_panels_server_takes_decisions_only_from_the_local_preview(tmp_path):
    with Server(make_project(tmp_path)) as server:
        [entry] = [e for e in server.panel()["sky/sketching/"]["out"] if e["proposal"]["target"] == TARGET]
        address = json.loads(server.get("_linkcbr/proposals.json"))["review"]

        def accept(origin):
            decision = {"action": "accept", "ids": [entry["proposal"]["id"]]}
            return urllib3.request("POST", address + "decide", json=decision, headers={"Origin": origin}).status

        own = server.url.removesuffix("/stargazing/")
        assert address.startswith("http://127.0.0.1:")
        assert [accept(other) for other in (own.replace("127.0.0.1", "example.test"), "http://127.0.0.1:1")] == [
            403
        ] * 2
        assert "](" not in (tmp_path / "docs" / PAGE).read_text()
        assert accept(own) == 200
        assert "](" in (tmp_path / "docs" / PAGE).read_text()
