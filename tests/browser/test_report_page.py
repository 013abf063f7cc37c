"""The report, as a reader uses it."""

import pytest
from playwright.sync_api import expect
from support.audited import garden, neglected_garden, reviewing
from support.audited import page as garden_page
from support.sites import run


def report_of(site):
    report = site.parent / "report.html"
    assert run("audit", site, "-o", report).returncode == 0
    return report.as_uri()


def test_proposals_are_searched_by_keyboard_and_filtered(page, tmp_path):
    page.goto(report_of(garden(tmp_path / "site")))
    page.get_by_role("navigation").get_by_role("link", name="Proposals").press("Enter")
    marks = page.locator("#proposals mark:visible")
    expect(marks.filter(has_text="compost heap")).to_have_count(2)
    page.keyboard.type("/WARM evening")
    expect(marks).to_have_text(["rain barrel"])
    page.get_by_label("Verdict").select_option("not-suggested")
    expect(marks).to_have_count(0)


def test_the_first_priority_leads_to_its_findings_and_their_mends(page, tmp_path):
    page.goto(report_of(neglected_garden(tmp_path / "site")))
    page.get_by_role("link", name="Mend 2 broken links").click()
    expect(page.locator("h2:visible")).to_have_text(["Broken links 2"])
    expect(page.get_by_text("Probably meant barrel.html")).to_be_visible()


def test_pages_are_sorted_and_each_has_its_neighbourhood(page, tmp_path):
    page.goto(report_of(garden(tmp_path / "site")) + "#pages")
    page.get_by_role("button", name="Page", exact=True).click()
    expect(page.locator("#page-rows a").first).to_have_text("Bush tomatoes")
    page.locator("#page-rows").get_by_role("link", name="Winter leeks").click()
    expect(page.locator(".centre b")).to_have_text("Winter leeks")
    expect(page.get_by_label("Pages that link here").locator("a:not(.proposed)")).to_have_text(["The garden"])
    expect(page.get_by_label("Pages that this links to").locator(".proposed").first).to_contain_text("Compost heap")
    expect(page.locator("path.proposed").first).not_to_have_css("stroke-dasharray", "none")


def test_a_long_list_is_shown_in_parts_and_searched_whole(page, tmp_path):
    links = "".join(f'<a href="lost-{number}.html">lost</a>' for number in range(20))
    page.goto(report_of(garden(tmp_path / "site", notes=garden_page("Notes", links))) + "#findings")
    shown = page.locator("#broken-entries > li:visible")
    expect(shown).to_have_count(8)
    page.get_by_placeholder("Page, link or words").fill("lost-19")
    expect(shown).to_have_count(1)
    page.get_by_placeholder("Page, link or words").fill("")
    page.get_by_role("button", name="Show more (12 left)").click()
    expect(shown).to_have_count(20)


def test_it_fits_a_phone_and_turns_dark(page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(report_of(neglected_garden(tmp_path / "site")))
    for tab in page.get_by_role("navigation").get_by_role("link").all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.get_by_role("button", name="Light or dark").click()
    expect(page.locator("body")).not_to_have_css("background-color", light)


@pytest.mark.parametrize("command", ["audit", "review"])
def test_a_sites_markup_stays_text_and_nothing_is_loaded(browser, tmp_path, command):
    """With the page's policy switched off, so that the escaping is what is tested."""
    title = "</script><img src=x onerror=document.body.remove()><!--"
    escaped = title.replace("<", "&lt;")
    body = f'<p>Read <a href="javascript:document.body.remove()">here</a> of the compost heap {escaped}.</p>'
    site = garden(tmp_path / "site", index=garden_page(escaped, f'{body}<a href="{escaped}">gone</a>'))

    def look(url):
        with browser.new_context(bypass_csp=True) as context:
            page, loaded = context.new_page(), set()
            page.on("request", lambda request: loaded.add(request.url))
            page.goto(url + "#page=index.html")
            expect(page.locator("h1")).to_have_text(title)
            expect(page.locator(".centre b")).to_have_text(title)
            expect(page.locator("#findings")).to_contain_text("javascript:document.body.remove()")
            expect(page.locator("img, a:not([href^='#'])")).to_have_count(0)
            assert all(each.startswith(url) for each in loaded)

    if command == "audit":
        look(report_of(site))
    else:
        with reviewing(site) as url:
            look(url)
