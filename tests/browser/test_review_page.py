"""The review page, served by the real command."""

import re

import pytest
from playwright.sync_api import expect
from support.audited import garden, neglected_garden, reviewing, serving
from support.audited import page as garden_page
from support.sites import run

ACCEPT = re.compile("^Accept( a)?$")
LINK = '<a href="heap.html">compost heap</a>'


def row(page, name="leeks", target="heap"):
    return page.locator(f'#proposals [data-page="{name}.html"][data-target="{target}.html"]')


def test_accept_changes_the_source_and_undo_changes_it_back(page, tmp_path):
    leeks = garden(tmp_path) / "leeks.html"
    before = leeks.read_text()
    with reviewing(tmp_path) as url:
        page.goto(url)
        row(page).get_by_role("button", name=ACCEPT).click()
        expect(row(page)).to_contain_text("Written in leeks.html")
        assert leeks.read_text() == before.replace("compost heap", LINK)
        page.keyboard.press("u")
        expect(row(page).get_by_role("button", name=ACCEPT)).to_be_visible()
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
        page.keyboard.press("Enter")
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


def test_a_crawled_site_says_before_the_first_click_that_it_cannot_be_written(page, tmp_path):
    with serving(garden(tmp_path)) as site, reviewing(site) as url:
        page.goto(url)
        expect(page.locator("#heading")).to_contain_text("Links cannot be written here. A crawled page has no file")
        row(page).get_by_role("button", name=ACCEPT).click()
        expect(row(page)).to_contain_text("Accepted, but not written. A crawled page has no file")


@pytest.mark.parametrize("width", [390, 1280])
def test_a_double_click_low_in_the_window_decides_one_proposal(page, tmp_path, width):
    page.set_viewport_size({"width": width, "height": 500})
    with reviewing(garden(tmp_path)) as url:
        page.goto(url)
        first, second = (page.locator("#proposals .proposal").nth(number) for number in (0, 1))
        first.evaluate("card => card.scrollIntoView({block: 'end'})")
        place = second.bounding_box()
        first.get_by_role("button", name=ACCEPT).dblclick(delay=60)
        expect(first).to_contain_text("Written")
        expect(page.locator("#proposals [data-state]")).to_have_count(1)
        assert second.bounding_box() == place


def test_a_decided_card_follows_another_tab_and_the_command_line(page, tmp_path):
    with reviewing(garden(tmp_path)) as url:
        other = page.context.new_page()
        for tab in (page, other):
            tab.goto(url)
        row(page).get_by_role("button", name=ACCEPT).click()
        expect(row(other)).to_contain_text("Written in leeks.html")
        assert run("undo", tmp_path, "--reviewer", "editor").returncode == 0
        for tab in (page, other):
            expect(row(tab).get_by_role("button", name=ACCEPT)).to_be_visible()
            expect(row(tab)).not_to_contain_text("Written")


def test_never_closes_the_other_cards_of_the_phrase_before_the_next_key(page, tmp_path):
    with reviewing(garden(tmp_path)) as url:
        page.goto(url + "#proposals&q=compost&form=phrase")
        page.keyboard.type("na")
        expect(row(page, "tomatoes")).to_contain_text("“compost heap” will not be proposed again.")
        expect(row(page)).to_contain_text("“compost heap” will not be proposed again.")
    assert not any(LINK in (tmp_path / name).read_text() for name in ("leeks.html", "tomatoes.html"))


def test_keys_decide_after_a_filter_is_chosen_and_undo_says_what_it_undid(page, tmp_path):
    with reviewing(garden(tmp_path)) as url:
        page.goto(url + "#proposals&q=trimmed")
        page.get_by_label("Verdict").focus()
        page.keyboard.press("n")  # as in "No verdict"
        expect(row(page)).to_contain_text("will not be proposed again")
        expect(page.get_by_label("Verdict")).to_have_value("")
        page.keyboard.press("u")
        expect(page.locator("#status")).to_have_text("“compost heap” may be proposed again.")


def test_a_write_that_failed_can_be_tried_again(page, tmp_path):
    leeks = garden(tmp_path) / "leeks.html"
    with reviewing(tmp_path) as url:
        page.goto(url)
        leeks.chmod(0o444)
        row(page).get_by_role("button", name=ACCEPT).click()
        expect(row(page)).to_contain_text("leeks.html is read-only")
        leeks.chmod(0o644)
        row(page).get_by_role("button", name=ACCEPT).click()
        expect(row(page)).to_contain_text("Written in leeks.html")


def test_a_decided_card_stays_under_findings(page, tmp_path):
    shed = garden_page("Tool shed", "<p>Spades and forks hang on the left, and the key is under the pot.</p>")
    site = neglected_garden(tmp_path)
    garden(site, shed=shed, beans=garden_page("Runner beans", "<p>The canes are kept in the tool shed all winter.</p>"))
    with reviewing(site) as url:
        page.goto(url + "#kind=orphan")
        card, count = page.locator("#findings .proposal", has_text="canes"), page.locator("#orphan-count")
        orphans = int(count.inner_text())
        card.get_by_role("button", name=ACCEPT).click()
        expect(count).to_have_text(str(orphans - 1), timeout=30_000)
        expect(card.get_by_text("Written in beans.html")).to_be_visible()


def test_all_proposals_of_a_phrase_and_target_are_decided_at_once(page, tmp_path):
    with reviewing(garden(tmp_path)) as url:
        page.goto(url)
        expect(row(page, "tomatoes", "barrel").get_by_role("button", name="Accept all")).to_be_hidden()
        row(page).get_by_role("button", name="Reject all 2").click()
        expect(page.locator("#proposals [data-state=rejected]")).to_have_count(2)
        page.keyboard.press("u")
        expect(page.locator("#proposals [data-state]")).to_have_count(0)
        page.keyboard.press("Shift+A")
        expect(page.locator("#proposals [data-state=written]")).to_have_count(2)


def test_words_are_chosen_by_selecting_them_and_a_section_from_a_list(page, tmp_path):
    with reviewing(garden(tmp_path)) as url:
        page.goto(url)
        row(page).get_by_role("button", name="Change").click()
        page.get_by_label("Words to link").fill("onions")
        page.get_by_role("button", name="Write the link").click()
        expect(page.get_by_role("alert")).to_contain_text("No sentence of leeks.html has the words “onions”")
        page.locator(".prose p").evaluate("p => getSelection().setBaseAndExtent(p.firstChild, 10, p.firstChild, 19)")
        expect(page.get_by_label("Words to link")).to_have_value("trimmed leaves")
        page.get_by_label("Lead to").select_option(label="Turning it")
        page.get_by_role("button", name="Write the link").click()
        expect(row(page)).to_contain_text("Written in leeks.html")
    assert '<a href="heap.html#turning-it">trimmed leaves</a>' in (tmp_path / "leeks.html").read_text()


def test_the_theme_outlasts_a_restart_on_another_port(page, tmp_path):
    with reviewing(garden(tmp_path)) as url:
        page.goto(url)
        page.get_by_role("button", name="Light or dark").click()
    with reviewing(tmp_path) as url:
        page.goto(url)
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_broken_links_are_mended_one_by_one_or_together_and_stay_listed(page, tmp_path):
    body = '<p>On day {} the water came from the <a href="barel.html">rain barrel</a> by the shed.</p>'
    garden(tmp_path, **{f"day{day}": garden_page(f"Day {day}", body.format(day)) for day in (1, 2, 3)})

    def broken():
        return sum("barel.html" in path.read_text() for path in tmp_path.glob("*.html"))

    with reviewing(tmp_path) as url:
        page.goto(url + "#kind=broken")
        page.get_by_role("button", name="Use this address").first.click()
        expect(page.locator("#broken-count")).to_have_text("2", timeout=30_000)
        expect(page.locator(".uses > li").first).to_contain_text("Written in day1.html.")
        page.get_by_role("button", name="Mend the 2 that are sure").click()
        expect(page.locator("#broken-count")).to_have_text("0", timeout=30_000)
        expect(page.locator(".choice[data-state=written]:visible")).to_have_count(3)
        assert broken() == 0
        page.keyboard.press("u")
        expect(page.locator("#status")).to_have_text("Took back the mend of 2 links.")
        assert broken() == 2
