"""What an audit finds, and where its report may go."""

import random
from pathlib import Path

import numpy as np
import pytest
from support.audited import garden, neglected_garden, page
from support.sites import SAMPLES, html_page, run, run_json, write_files

from linkcbr.assistant import Assistant
from linkcbr.audit.links import LinkMap
from linkcbr.audit.sections import REST, sections_of
from linkcbr.model import Link, Page
from linkcbr.site import Site


def of_kind(audit, kind):
    return [finding for finding in audit.findings if finding.kind == kind]


def test_each_kind_of_fault_is_found_at_its_line(tmp_path):
    findings = run_json("audit", neglected_garden(tmp_path))["findings"]
    lines = (tmp_path / "notes.html").read_text().splitlines()
    of_links = [finding for finding in findings if finding["href"]]
    assert [(finding["kind"], finding["href"], finding["mend"]) for finding in of_links] == [
        ("broken", "heap.html#turning_it", "heap.html#turning-it"),
        ("broken", "barel.html", "barrel.html"),
        ("draft", "pond.html", None),
        ("expired", "fair.html", None),
        ("redirect", "butt.html", "barrel.html"),
        ("vague", "beans.html", None),
        ("ambiguous", "leeks.html", None),
    ]
    for finding in of_links:
        assert lines[finding["source"]["line"] - 1][finding["source"]["column"] - 1 :].startswith(finding["href"])
    assert {(finding["kind"], finding["page"]) for finding in findings if not finding["href"]} == {
        ("orphan", "notes.html"),
        ("unreachable", "fair.html"),
        ("navigation-only", "contact.html"),
        *(("dead-end", f"{name}.html") for name in ("contact", "fair", "leeks", "tomatoes")),
    }


def test_the_proposals_are_those_of_suggest(tmp_path):
    proposals = run_json("audit", garden(tmp_path))["proposals"]
    assert ("leeks.html", "heap.html") in [(proposal["page"], proposal["target"]) for proposal in proposals]
    assert proposals == run_json("suggest", tmp_path)["proposals"]


def test_an_orphan_is_offered_the_sentence_that_mentions_it(tmp_path):
    contact = page("Contact", "<p>Leave a note on the door of the potting shed, and someone will answer it.</p>")
    garden(tmp_path, shed=page("Potting shed", "<p>Trays and twine are kept in here.</p>"), contact=contact)
    [best, *_] = next(each.proposals for each in Assistant(tmp_path).audit().places if each.page == "shed.html")
    assert (best.page, best.phrase) == ("contact.html", "potting shed")
    assert run_json("apply", tmp_path, "--id", best.id)["applied"] == [best.id]


def test_one_page_is_audited_within_its_site(tmp_path):
    audit = Assistant(neglected_garden(tmp_path) / "leeks.html").audit()
    assert {finding.page for finding in audit.findings} == {"leeks.html"}
    assert next(each.backlinks for each in audit.pages if each.page == "leeks.html") == ["index.html", "notes.html"]


def test_a_vague_link_is_placed_at_itself_and_not_at_an_earlier_link_to_the_same_page(tmp_path):
    body = '<p>We grow <a href="beans.html">beans</a>.</p>\n<p>Dates are <a href="beans.html">here</a>.</p>'
    garden(tmp_path, notes=page("Notes", body))
    [vague] = of_kind(Assistant(tmp_path).audit(), "vague")
    assert "Dates are" in (tmp_path / "notes.html").read_text().splitlines()[vague.source.line - 1]


@pytest.mark.parametrize("name", ["index.md", "index.html"])
def test_vague_links_in_identical_sentences_each_have_their_own_line(tmp_path, name):
    sentence = '<p>See <a href="//example.org">here</a>.</p>' if "html" in name else "See [here](//example.org)."
    write_files(tmp_path, {name: f"{sentence}\n\n{sentence}\n"})
    assert [finding.source.line for finding in Assistant(tmp_path).findings({"vague"})] == [1, 3]


@pytest.mark.parametrize(
    ("language", "words", "is_vague"),
    [("en", "Click here.", True), ("de", "hier", True), ("en", "qui", False), ("en", "<code>this</code>", False)],
)
def test_vague_words_depend_on_the_language_and_are_never_code(tmp_path, language, words, is_vague):
    write_files(
        tmp_path, {"index.html": html_page("A", f'<p>A <a href="//example.org">{words}</a></p>', lang=language)}
    )
    assert bool(Assistant(tmp_path).findings({"vague"})) == is_vague


def test_a_table_of_contents_is_no_dead_end(tmp_path):
    files = {
        "index.html": html_page("Home", '<p>Begin with <a href="part.html">the first part</a>.</p>'),
        "part.html": html_page("Part", '<p>Two chapters.</p><nav><a href="a.html">A</a><a href="b.html">B</a></nav>'),
        "a.html": html_page("A", '<p>The first.</p><nav><a href="b.html">Next</a></nav>'),
        "b.html": html_page("B", '<p>This builds on <a href="a.html">the first chapter</a>.</p>'),
    }
    assert [finding.page for finding in Assistant(write_files(tmp_path, files)).findings({"dead-end"})] == ["a.html"]


def test_a_menu_without_markup_is_not_content():
    audit = Assistant(SAMPLES / "sauerteig").audit()
    assert [each.backlinks for each in audit.pages if each.page == "ansetzen.html"] == [["index.html"]]


@pytest.mark.parametrize("seed", range(10))
def test_pagerank_and_depth_agree_with_the_matrix_of_links(seed):
    chance = random.Random(seed)
    names = ["index.html", *(f"p{number}.html" for number in range(chance.randint(1, 12)))]
    linked = {name: chance.sample(names, chance.randint(0, 2)) for name in names}
    pages = {n: Page(n, n, hrefs=tuple(to), links=tuple(Link(t, 0, 0, -1) for t in to)) for n, to in linked.items()}
    links, size = LinkMap(Site(pages)), len(names)
    matrix = np.array([[float(to in linked[name] and to != name) for to in names] for name in names])
    steps = np.array([row / row.sum() if row.any() else np.full(size, 1 / size) for row in matrix])
    exact = np.linalg.solve(np.eye(size) - 0.85 * steps.T, np.full(size, 0.15))
    assert [links.ranks[name] for name in names] == pytest.approx(exact, abs=0.002)
    walks = [np.linalg.matrix_power(matrix, clicks)[0] for clicks in range(size)]
    assert links.depths == {names[to]: n for n in reversed(range(size)) for to in np.flatnonzero(walks[n])}


@pytest.mark.parametrize(
    "expected",
    [
        {"index.html": REST, "a/1.html": "a/", "a/x/2.html": "a/", "b/1.html": "b/", "b/2.html": "b/"},
        {"en/a/1.html": "en/a/", "en/a/2.html": "en/a/", "en/b/1.html": "en/b/", "en/b/2.html": "en/b/"},
        {"index.html": REST, "sql-a.html": "sql*", "sql-b.html": "sql*", "app_a.html": "app*", "app.html": "app*"},
        {},
    ],
)
def test_sections_come_from_folders_or_else_from_names(expected):
    assert sections_of(expected) == expected


def test_a_report_is_the_same_each_time_and_names_no_folder_of_this_machine(tmp_path):
    site, report = neglected_garden(tmp_path / "site"), tmp_path / "report.html"
    assert run("audit", site, "-o", report).returncode == 0
    first = report.read_text(encoding="utf-8")
    assert run("audit", site, "-o", report).returncode == 0
    assert report.read_text(encoding="utf-8") == first == run("audit", site, "-o", "-").stdout
    assert "Mend 2 broken links" in first
    assert str(tmp_path) not in first


def test_by_default_the_report_is_left_outside_the_site(tmp_path, monkeypatch):
    site = garden(tmp_path / "site")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    before = sorted(site.rglob("*"))
    report = Path(run("audit", cwd=site).stdout.split("The report is in ")[1].strip())
    assert "Link audit" in report.read_text(encoding="utf-8")
    assert sorted(site.rglob("*")) == before


@pytest.mark.parametrize("output", ["site/index.html", "site/new.html", "alias.html", "other.html", "no/r.html", "."])
def test_a_report_never_replaces_or_joins_the_pages(tmp_path, output):
    garden(tmp_path / "site")
    (tmp_path / "alias.html").symlink_to("site/heap.html")
    (tmp_path / "other.html").write_text("<p>A page of another site.</p>")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.html")}
    done = run("audit", "site", "-o", output, cwd=tmp_path)
    assert (done.returncode, "give -o" in done.stderr) == (2, True)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.html")} == before


@pytest.mark.parametrize(
    "files",
    [{"a.html": ""}, {"a.md": "# One\n"}, {"404.html": "<p>Gone.</p>"}, {"index.html": '<a href="%FF#%FE">here</a>'}],
)
def test_the_barest_sites_get_a_report(tmp_path, files):
    write_files(tmp_path, files)
    assert "too few links" in run("audit", tmp_path, "-o", "-").stdout
    assert run_json("audit", tmp_path)["proposals"] == []
