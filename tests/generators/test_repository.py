"""Markdown with no generator that linkcbr knows."""

import json
import random
import subprocess
import unicodedata

import pytest
from support.builds import INSTALLED, program
from support.pottery import FIRING, MENTION, broken, links, opened, page, studio, written
from support.sites import html_page, run, write_files

from linkcbr.formats.markdown import slugs


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("Open day :tada:", "open-day-tada"),
        ("Kiln::shelf::height", "kilnshelfheight"),
        ("Cones ![new](a.png)", "cones-"),
        ("Slip <!-- draft -->", "slip-"),
        ("❄️ Frost", "\ufe0f-frost"),
        ("At 1,200 °C ½ way", "at-1200-c--way"),
        ("The $x_1$ axis", "the-x_1-axis"),
    ],
)
def test_a_heading_has_the_id_that_github_gives_it(tmp_path, heading, name):
    assert opened(tmp_path, {"a.md": f"## {heading}\n"}).site.pages["a.md"].ids == (name,)


def test_ids_are_those_of_github_slugger():
    node = program("node")
    rng = random.Random(0)
    # Those that Unicode 13 had, from which the package's table was made.
    signs = [chr(code) for code in (*range(0x20, 0x0860), *range(0x0900, 0x0C00), *range(0x2000, 0x2B00), 0xFE0F)]
    signs = [sign for sign in signs if unicodedata.ucd_3_2_0.category(sign) != "Cn"]
    headings = [unicodedata.normalize("NFC", "".join(rng.choices(signs, k=6)) + " a-b_c") for _ in range(3000)]
    script = (
        "const {slug} = await import('github-slugger'); const fs = await import('fs');"
        "console.log(JSON.stringify(JSON.parse(fs.readFileSync(0)).map(each => slug(each))))"
    )
    home = next(INSTALLED.glob("*/node_modules/github-slugger"), None) or pytest.skip("github-slugger is not installed")
    command = [node, "--input-type=module", "--eval", script]
    done = subprocess.run(command, cwd=home.parents[1], input=json.dumps(headings), capture_output=True, text=True)
    assert [slugs.github(each) for each in headings] == json.loads(done.stdout)


def test_links_to_the_repositorys_files_and_the_hosts_own_places_are_good(tmp_path):
    good = ["/src", "src/kiln.c#L4", "/.github/FUNDING.md", "clay#readme", "clay/#Slip", "notes.md?plain=1#L2-L3"]
    bad = ["/nowhere", "clay#glaze", "../notes.md"]
    files = {".git/HEAD": "", "src/kiln.c": "", ".github/FUNDING.md": "", "clay/Readme.md": "## Slip", "notes.md": "A"}
    assert broken(tmp_path / "repo", files | {"README.md": links(*good, "../../issues", *bad)}) == bad


def test_a_file_outside_the_pages_is_missed_once_it_is_removed(tmp_path):
    assistant = opened(tmp_path, {"README.md": links(".github/HELP.md"), ".github/HELP.md": ""})
    assert assistant.site and assistant.check().broken == []
    (tmp_path / ".github/HELP.md").unlink()
    assistant.update()
    assert [link.href for link in assistant.check().broken] == [".github/HELP.md"]


def test_each_place_of_a_broken_link_and_each_missing_image_is_listed(tmp_path):
    files = {"README.md": "[a](x.md)\n[b](x.md) ![c](c.png) ![d](d.png)\n<img src='e.png'>", "c.png": ""}
    found = [(link.href, link.source.line, link.why) for link in opened(tmp_path, files).check().broken]
    assert found == [
        ("x.md", 1, "no such page"),
        ("x.md", 2, "no such page"),
        ("d.png", 2, "no such image"),
        ("e.png", 3, "no such image"),
    ]


def test_a_missing_image_is_broken_in_html_too(tmp_path):
    body = '<img src="a.png"><img src="b.png"><img src="data:,"><img src="https://example.net/c.png">'
    assert broken(tmp_path, {"index.html": html_page("A", body), "a.png": ""}) == ["b.png"]


def test_under_an_unknown_generator_addresses_are_not_called_broken_nor_pages_orphans(tmp_path):
    files = {"pelicanconf.py": ""} | studio(f"[{FIRING}](/2020/firing.html)", folder="content/")
    assistant = opened(tmp_path, files, min_probability=0.1)
    checked = assistant.check()
    assert (checked.broken, checked.orphans, checked.unchecked) == ([], [], ["/2020/firing.html"])
    assert "diary.md" in checked.unlinked
    plan = assistant.apply_all()
    assert not plan.changes and "--source" in plan.refused[0].why


def test_a_flood_of_broken_links_is_reported_once_with_its_cause(tmp_path):
    files = {"README.md": links(*(f"made/{number}.md" for number in range(150)), "#nowhere")}
    flood, other = opened(tmp_path, files).check().broken
    assert "149 more links" in flood.why and other.href == "#nowhere"


def test_ignored_links_are_not_reported(tmp_path):
    files = {"README.md": links("api/a.md", "api/b.md#c", "gone.md"), "linkcbr.toml": 'ignore-links = ["api/*"]'}
    assert broken(tmp_path, files) == ["gone.md"]


def test_the_template_spells_new_links_and_they_are_then_understood(tmp_path):
    files = studio() | {"linkcbr.toml": """link-template = '{{ url("{path}{fragment}") }}'"""}
    assert f'[{FIRING}]({{{{ url("firing") }}}})' in written(tmp_path, files)
    assistant = opened(tmp_path, {}, min_probability=0)
    assert "firing.md" not in [p.target for p in assistant.propose(["diary.md"])]
    done = run("check", cwd=write_files(tmp_path, {"linkcbr.toml": 'link-template = "/docs/"'}))
    assert (done.returncode, "{path}" in done.stderr) == (2, True)


def test_a_page_of_collapsed_references_gets_one_more(tmp_path):
    new = f"See [Glazing][] first.\n\n{MENTION}\n\n[Glazing]: glaze.md"
    assert f"the [{FIRING}][] with" in written(tmp_path, studio(new=new))


@pytest.mark.parametrize(
    "new",
    [
        f"The sum is\n\n$$\nf[x](t) = \\text{{heat in the {FIRING} so far}}\n$$",
        f"\\begin{{align}}\nh = \\text{{heat in the {FIRING} so far}}\n\\end{{align}}",
        f"Dry it well. {{>>Does the {FIRING} say how long that takes?<<}}",
        f"Every student reads {{doc}}`{FIRING} <firing>` with a teacher.",
        f"Every student reads [[Elsewhere|the {FIRING}]] with a teacher.",
        f"<!-- linkcbr: skip -->\n{MENTION}",
        f"{MENTION} <!-- linkcbr: skip -->",
        f"<!-- linkcbr: off -->\n\nDry it well.\n\n{MENTION}\n\n<!-- linkcbr: on -->",
    ],
)
def test_no_phrase_is_proposed_where_no_link_belongs(tmp_path, new):
    assistant = opened(tmp_path, studio(new=new))
    assert FIRING not in [p.phrase for p in assistant.propose(["diary.md"], min_probability=0)]
    assert assistant.check().broken == []


@pytest.mark.parametrize("switch", ["<!-- linkcbr: skip -->", "<!-- linkcbr: off -->Dry it.<!-- linkcbr: on -->"])
def test_proposals_go_on_after_a_switch(tmp_path, switch):
    new = f"{switch}\n\nDry it well before you go on.\n\n{MENTION}"
    assert f"[{FIRING}](firing.md)" in written(tmp_path, studio(new=new))


def test_a_comment_turns_proposals_off_in_html(tmp_path):
    files = {"firing.html": html_page(FIRING, ""), "index.html": html_page("A", f"<p>{MENTION}</p>")}
    files["off.html"] = html_page("B", f"<!-- linkcbr: off --><p>{MENTION} Twice.</p>")
    assert {p.page for p in opened(tmp_path, files).propose(min_probability=0) if p.phrase} == {"index.html"}


def test_no_link_is_proposed_out_of_a_docs_folder(tmp_path):
    files = studio(folder="docs/", new="Please read the Studio Safety Rules before you come.")
    assistant = opened(tmp_path, files | {".git/HEAD": "", "RULES.md": page("Studio Safety Rules", "Wear a mask.")})
    assert "RULES.md" not in [p.target for p in assistant.propose(min_probability=0)]


@pytest.mark.parametrize(
    ("fragments", "reported"), [(["Cooling_Down"] * 3, []), (["cooling-down"] * 9, ["firing.md#gone"])]
)
def test_under_an_unknown_generator_fragments_are_checked_only_if_githubs_ids_fit(tmp_path, fragments, reported):
    files = {f"{number}.md": links(f"firing.md#{name}") for number, name in enumerate([*fragments, "gone"])}
    assert broken(tmp_path, studio() | files | {"SUMMARY.md": ""}) == reported
