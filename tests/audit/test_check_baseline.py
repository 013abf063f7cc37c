"""`check --fail-on`, and the baseline that lets an old site pass."""

import csv
import os
import subprocess
import sys

import pytest
from support.audited import garden, neglected_garden, page, serving
from support.sites import run, run_json


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("kinds", "status"),
    [("", 0), ("orphan", 1), ("Orphans", 1), ("vague, redirect", 0), ("vague,dead_end", 1), ("all", 1), ("orphn", 2)],
)
def test_only_the_named_kinds_fail(tmp_path, kinds, status):
    garden(tmp_path, shed=page("Shed", "<p>Trays and twine are kept in here.</p>"))
    assert run("check", tmp_path, "--fail-on", kinds).returncode == status


def test_every_format_lists_the_further_findings(tmp_path):
    arguments = ("check", neglected_garden(tmp_path), "--fail-on", "vague")
    assert "“here” does not say where it leads" in run(*arguments).stdout
    assert [finding["kind"] for finding in run_json(*arguments)["findings"]] == ["vague"]
    assert "\nvague,notes.html,beans.html," in run(*arguments, "--format", "csv").stdout
    levels = [line.split()[0] for line in run(*arguments, "--format", "github").stdout.splitlines()]
    assert levels == ["::error", "::error", "::warning", "::error"]


def test_a_baseline_passes_old_findings_wherever_they_move_and_fails_new_ones(tmp_path):
    site = neglected_garden(tmp_path / "site")
    arguments = ("check", site, "--fail-on", "all", "--baseline", tmp_path / "known.jsonl")
    assert run(*arguments, "--update-baseline").returncode == 0
    header, *lines = (tmp_path / "known.jsonl").read_text().splitlines()
    assert (header, lines) == ('{"linkcbr-baseline":1}', sorted(lines))

    edit(site / "notes.html", "<main>", "<main>\n\n\n")
    assert run(*arguments).returncode == 0
    edit(site / "notes.html", "barel.html", "gone.html")
    found = run_json(*arguments)
    assert [link["href"] for link in found["broken"]] == ["gone.html"]
    assert (found["orphans"], found["known"], found["mended"]) == ([], len(lines) - 1, 1)
    assert run(*arguments).returncode == 1


def test_an_update_keeps_the_kinds_and_pages_that_it_did_not_look_at(tmp_path):
    site, baseline = neglected_garden(tmp_path / "site"), tmp_path / "known.jsonl"
    update = ("--baseline", baseline, "--update-baseline")
    run("check", site, "--fail-on", "all", *update)
    before = set(baseline.read_text().splitlines())
    edit(site / "notes.html", "barel.html", "barrel.html")
    run("check", site / "leeks.html", "--fail-on", "all", *update)
    assert set(baseline.read_text().splitlines()) == before
    run("check", site, *update)
    assert before - set(baseline.read_text().splitlines()) == {'["broken","notes.html","barel.html"]'}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_may_be_saved_by_any_editor_and_hold_kinds_of_a_later_release(tmp_path, encoding):
    garden(tmp_path / "site", notes=page("Notes", '<a href="é.html">gone</a>'))
    text = '{"linkcbr-baseline": 1}\r\n\r\n# Old\r\n ["broken", "notes.html", "é.html"] \r\n["slow","a.html",""]'
    (tmp_path / "known").write_bytes(text.encode(encoding))
    assert run("check", "site", "--baseline", "known", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<p>A page</p>", "not a linkcbr baseline"),
        ("# Only a heading\n", "not a linkcbr baseline"),
        ('{"linkcbr-baseline":2}', "upgrade linkcbr"),
        ('{"linkcbr-baseline":1}\n<<<<<<< HEAD\n', "known:2: this line is not a finding"),
    ],
)
def test_a_file_that_is_no_baseline_is_refused_and_left_alone(tmp_path, text, message):
    garden(tmp_path / "site")
    (tmp_path / "known").write_text(text)
    done = run("check", "site", "--baseline", "known", "--update-baseline", cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True)
    assert (tmp_path / "known").read_text() == text


def test_a_missing_baseline_is_an_error(tmp_path):
    done = run("check", garden(tmp_path), "--baseline", tmp_path / "known")
    assert (done.returncode, "--update-baseline" in done.stderr) == (2, True)


def test_csv_cells_cannot_become_formulas(tmp_path):
    garden(tmp_path, **{"=notes": page("Notes", '<a href="=1+1">a</a> <a href="@SUM(A1)">b</a> <a href="-2">c</a>')})
    rows = list(csv.reader(run("check", "--fail-on", "all", "--format", "csv", cwd=tmp_path).stdout.splitlines()))
    assert ["broken", "'=notes.html", "'=1+1"] in [row[:3] for row in rows]
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]


def test_check_loads_no_heavy_library_for_any_kind(tmp_path):
    command = [sys.executable, "-m", "linkcbr", "check", neglected_garden(tmp_path), "--fail-on", "all"]
    done = subprocess.run(command, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}, capture_output=True, text=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert imported & {"lxml", "numpy", "nltk", "jinja2", "flask"} == {"lxml"}


def test_a_partial_crawl_says_so_and_fails_on_no_orphan(tmp_path):
    garden(tmp_path / "site", shed=page("Shed", "<p>Trays and twine are kept in here.</p>"))
    with serving(tmp_path / "site") as url:
        (tmp_path / "site/sitemap.xml").write_text(f"<urlset><url><loc>{url}shed.html</loc></url></urlset>")
        assert run("check", url, "--fail-on", "orphan", cwd=tmp_path).returncode == 1
        (tmp_path / "linkcbr.toml").write_text("[crawl]\nmax-pages = 4\n")
        assert run("check", url, "--fail-on", "orphan,unreachable,navigation-only", cwd=tmp_path).returncode == 0
        report = run("audit", url, "-o", "-", cwd=tmp_path).stdout
    assert report.index("Only part of the site was read") < report.index("Most worth doing")
