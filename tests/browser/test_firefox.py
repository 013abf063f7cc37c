"""One pass through each page in a second browser."""

from support.audited import garden, neglected_garden, report_of, reviewing
from support.firefox import ENTER, ESCAPE
from support.mkdocs_projects import PAGE, TARGET, Server, make_project


def test_the_report_keeps_its_view_and_its_theme(firefox, tmp_path):
    firefox.send("Navigate", url=report_of(neglected_garden(tmp_path / "site")))
    firefox.click("#theme")
    firefox.click(".priorities a")
    firefox.type("/barel")
    firefox.expect(".matches", "1 of 2 match.")
    firefox.click("#broken-entries > li:not([hidden]) .uses > li > a")
    firefox.expect(".centre b", "Notes")
    firefox.send("Back")
    firefox.expect(".matches", "1 of 2 match.")
    firefox.send("Refresh")
    firefox.expect("[data-theme=dark] .matches", "1 of 2 match.")
    firefox.type("/" + ESCAPE)
    firefox.expect("#broken-entries", "turning_it")


def test_the_review_writes_chosen_words_and_takes_them_out(firefox, tmp_path):
    leeks = garden(tmp_path) / "leeks.html"
    before = leeks.read_text()
    with reviewing(tmp_path) as url:
        firefox.send("Navigate", url=url + "#proposals&q=trimmed")
        firefox.type("c")
        firefox.expect(".prose mark", "compost heap")
        firefox.type("trimmed leaves" + ENTER)
        firefox.expect(".outcome", "Written in leeks.html.")
        assert '<a href="heap.html">trimmed leaves</a>' in leeks.read_text()
        firefox.type("u")
        firefox.expect("#status", "Took out the link")
        assert leeks.read_text() == before


def test_the_panel_writes_a_link(firefox, tmp_path):
    with Server(make_project(tmp_path, theme={"name": "material", "font": False})) as server:
        firefox.send("Navigate", url=server.url + "sky/sketching/")
        firefox.click(".linkcbr-phrase[title^='Light pollution']")
        entry = "#linkcbr-panel li:has([href*=light-pollution])"
        firefox.click(f"{entry} .linkcbr-button")
        firefox.expect(entry, "Written in sketching.md.")
        assert f"[light pollution](../{TARGET})" in (tmp_path / "docs" / PAGE).read_text()
