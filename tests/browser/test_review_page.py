"""The review page, served by the real command."""

import re

from playwright.sync_api import expect
from support.audited import garden, reviewing, serving
from support.audited import page as garden_page

LINK = '<a href="heap.html">compost heap</a>'


def row(page, name="leeks", target="heap"):
    return page.locator(f'#proposals [data-page="{name}.html"][data-target="{target}.html"]')


def test_accept_changes_the_source_and_undo_changes_it_back(page, tmp_path):
    leeks = garden(tmp_path) / "leeks.html"
    before = leeks.read_text()
    with reviewing(tmp_path) as url:
        page.goto(url)
        row(page).get_by_role("button", name="Accept").click()
        expect(row(page)).to_contain_text("Written in leeks.html")
        assert leeks.read_text() == before.replace("compost heap", LINK)
        page.keyboard.press("u")
        expect(row(page).get_by_role("button", name="Accept")).to_be_visible()
        assert leeks.read_text() == before


def test_a_rejection_outlasts_a_restart(page, tmp_path):
    with reviewing(garden(tmp_path)) as url:
        page.goto(url)
        row(page).locator("mark").click()
        page.keyboard.press("r")
        expect(row(page)).to_contain_text("Rejected")
    with reviewing(tmp_path) as second_url:
        page.goto(second_url)
        expect(row(page, "tomatoes", "barrel")).to_be_visible()
        expect(row(page)).to_have_count(0)
    assert url.split("/")[3] != second_url.split("/")[3]


def test_keys_work_down_the_list_without_waiting_and_not_while_searching(page, tmp_path):
    with reviewing(garden(tmp_path)) as url:
        page.goto(url)
        page.keyboard.type("/rain barrel warm")
        expect(page.locator("[data-state]")).to_have_count(0)
        page.locator("#proposals [type=search]").fill("tomatoes.html:")
        page.keyboard.press("Escape")
        page.keyboard.type("jkkaa")
        expect(page.locator("#proposals [data-state=written]")).to_have_count(2)
    assert (tmp_path / "tomatoes.html").read_text().count('">compost heap</a>') == 1
    assert (tmp_path / "tomatoes.html").read_text().count('">rain barrel</a>') == 1


def test_the_page_follows_the_files_and_keeps_the_selection(page, tmp_path):
    with reviewing(garden(tmp_path)) as url:
        page.goto(url)
        row(page, "tomatoes", "barrel").locator("mark").click()
        leeks = garden_page("Winter leeks", f"<p>Leaves go on the {LINK}, and water comes from the rain barrel.</p>")
        (tmp_path / "leeks.html").write_text(leeks)
        expect(row(page, "leeks", "barrel")).to_be_visible(timeout=30_000)
        expect(row(page)).to_have_count(0)
        expect(row(page, "tomatoes", "barrel")).to_have_class(re.compile("selected"))
    expect(page.locator("#status")).to_contain_text("review has ended")


def test_on_a_crawled_site_accept_says_why_it_cannot_write(page, tmp_path):
    with serving(garden(tmp_path)) as site, reviewing(site) as url:
        page.goto(url)
        row(page).get_by_role("button", name="Accept").click()
        expect(row(page)).to_contain_text("Accepted, but not written: a crawled page has no file")
