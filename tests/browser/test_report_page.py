"""The report, as a reader uses it: opened from its file."""

import re
import shlex
import shutil

import pytest
from playwright.sync_api import expect
from support.audited import garden, neglected_garden, report_of, reviewing, serving
from support.audited import page as garden_page
from support.sites import SAMPLES, run, run_json, write_files


def with_lost_links(folder, count=20):
    """Notes links to `count` missing pages, and five more pages link to the first of them."""
    links = "".join(f'<a href="lost-{number}.html">lost</a>' for number in range(count))
    more = {f"bed-{letter}": garden_page(f"Bed {letter}", '<a href="lost-0.html">lost</a>') for letter in "abcde"}
    return garden(folder, notes=garden_page("Notes", links), **more)


def tab(page, name):
    return page.get_by_role("navigation").get_by_role("link", name=name)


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
    choice = page.locator(".uses > li", has_text="barel.html").locator(".choice").first
    expect(choice.locator(".address")).to_have_text("barrel.html")
    assert run(*shlex.split(choice.locator(".command").inner_text())[1:], cwd=tmp_path).returncode == 0
    assert '<a href="barrel.html">old water butt</a>' in (tmp_path / "site/notes.html").read_text()


def test_a_mend_is_the_address_to_write_from_its_own_page(page, tmp_path):
    body = '<p>Take it from the <a href="../barel.html">rain barrel</a>, or see the <a href="gone.html">zebra</a>.</p>'
    page.goto(report_of(garden(tmp_path / "site", **{"diary/may": garden_page("May", body)})) + "#kind=broken&q=may")
    expect(page.locator(".uses > li", has_text="../barel").locator(".address").first).to_have_text("../barrel.html")
    expect(page.locator("#broken-entries > li", has_text="zebra")).to_contain_text("No place on this site fits.")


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
    page.goto(report_of(with_lost_links(tmp_path / "site")) + "#findings")
    shown = page.locator("#broken-entries > li:visible")
    expect(shown).to_have_count(8)
    page.get_by_placeholder("Page, link or words").fill("lost-19")
    expect(shown).to_have_count(1)
    page.get_by_placeholder("Page, link or words").fill("")
    page.get_by_role("button", name="Show more (12 left)").click()
    expect(shown).to_have_count(20)


def test_the_address_holds_the_search_the_filters_and_the_order(page, tmp_path):
    page.goto(report_of(garden(tmp_path / "site")) + "#proposals")
    page.get_by_label("Order").select_option("rank")
    page.get_by_label("Form").select_option("phrase")
    page.keyboard.type("/warm evening")
    assert page.url.endswith("#proposals&q=warm%20evening&form=phrase&order=rank")
    colleague = page.context.new_page()
    colleague.goto(page.url)
    expect(colleague.locator("#proposals mark:visible")).to_have_text(["rain barrel"])
    expect(colleague.get_by_label("Order")).to_have_value("rank")
    tab(page, "Pages").click()
    page.get_by_role("button", name="Page", exact=True).click()
    tab(page, "Proposals").click()
    expect(page.locator("#proposals mark:visible")).to_have_text(["rain barrel"])
    tab(page, "Pages").click()
    page.reload()
    expect(page.locator("#page-rows a").first).to_have_text("Bush tomatoes")


def test_the_address_names_the_list_that_is_shown(page, tmp_path):
    report = report_of(neglected_garden(tmp_path / "site"))
    page.goto(report + "#kind=broken")
    page.get_by_label("Kind").select_option("vague")
    assert page.url.endswith("#kind=vague")
    page.goto(report + "#kind=nonsense")
    expect(page.get_by_text("This report has no kind “nonsense”")).to_be_visible()
    assert page.url.endswith("#findings")
    page.goto(report + "#page=gone.html")
    expect(page.get_by_text("This report has no page named gone.html")).to_be_visible()
    expect(page.locator(".centre")).to_be_hidden()


def test_back_returns_to_the_same_place_in_the_same_view(page, tmp_path):
    page.goto(report_of(with_lost_links(tmp_path / "site")) + "#findings&q=lost")
    page.get_by_role("button", name="Show more").first.click()
    link = page.locator("#broken-entries > li").last.get_by_role("link", name="Notes")
    link.scroll_into_view_if_needed()
    place = link.bounding_box()
    link.click()
    page.locator("#page-rows").get_by_role("link", name="Winter leeks").click()
    page.go_back()
    expect(page.locator(".centre b")).to_have_text("Notes")
    page.go_back()
    expect(page.get_by_placeholder("Page, link or words")).to_have_value("lost")
    assert link.bounding_box() == place
    assert page.evaluate("scrollY") > 0


def test_escape_ends_the_search_and_enter_keeps_it(page, tmp_path):
    page.goto(report_of(garden(tmp_path / "site")) + "#proposals")
    marks = page.locator("#proposals mark:visible")
    everything = marks.count()
    page.keyboard.type("/warm\n")
    expect(marks).to_have_count(1)
    page.keyboard.press("/")
    page.keyboard.press("Escape")
    expect(page.get_by_placeholder("Phrase, page or target")).to_have_value("")
    expect(marks).to_have_count(everything)


def test_findings_are_counted_as_the_overview_counts_them_and_a_match_is_unfolded(page, tmp_path):
    page.goto(report_of(with_lost_links(tmp_path / "site")))
    page.get_by_role("link", name="Mend 25 broken links").click()
    expect(page.locator("#findings .matches")).to_be_empty()
    page.keyboard.type("/bed-c")
    expect(page.locator("#findings .matches")).to_have_text("1 of 25 match.")
    expect(page.locator(".uses > li:visible")).to_have_text([re.compile("Bed c")])


def test_pages_are_counted_as_check_counts_them(page, tmp_path):
    site = neglected_garden(tmp_path / "site")
    page.goto(report_of(site) + "#pages")
    count = len(run_json("check", site)["pages"])
    expect(tab(page, "Pages")).to_have_text(f"Pages {count}")
    expect(page.locator("#page-rows tr")).to_have_count(count)
    expect(page.locator("#page-rows tr").last).to_contain_text("Redirect to Rain barrel butt.html")


def test_a_neighbourhood_lists_who_should_link_there_each_with_a_command_that_works(page, tmp_path):
    site = garden(tmp_path / "my site")
    page.goto(report_of(site, "--top", 1) + "#page=heap.html")
    cards = page.get_by_role("region", name="Pages that could link here").locator(".proposal")
    for name in ("leeks", "tomatoes"):
        expect(cards.filter(has_text=f"{name}.html:").locator("mark")).to_have_text("compost heap")
    chances = [int(text.rstrip("%")) for text in cards.locator(".chance").all_text_contents()]
    assert chances == sorted(chances, reverse=True)
    program, *arguments = shlex.split(cards.filter(has_text="tomatoes.html:").locator(".command").inner_text())
    assert (program, run(*arguments, cwd=tmp_path).returncode) == ("linkcbr", 0)
    assert '<a href="heap.html">compost heap</a>' in (site / "tomatoes.html").read_text()


def test_a_see_also_is_marked_in_the_drawing_and_in_the_list(page, tmp_path):
    page.goto(report_of(garden(tmp_path / "site"), "--min-probability", 0) + "#page=leeks.html")
    expect(page.locator(".drawing a.proposed", has_text="see also").first).to_be_visible()
    expect(page.locator("#outbound .sentence", has_text="See also").first).to_be_visible()


def test_printing_gives_every_entry(page, tmp_path):
    page.goto(report_of(with_lost_links(tmp_path / "site")) + "#findings")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("#broken-entries .uses > li:visible")).to_have_count(25)
    expect(page.locator("#overview")).to_be_visible()


def test_without_scripts_every_link_leads_somewhere(browser, tmp_path):
    site = neglected_garden(tmp_path / "site")
    (site / "été 1+1.html").write_text(garden_page("Summer", "<p>A page with an awkward name and no links.</p>"))
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(report_of(site))
        targets = "links => links.map(link => document.getElementById(decodeURIComponent(link.hash.slice(1))))"
        assert all(page.locator("a").evaluate_all(targets))
        page.get_by_role("link", name="Mend 2 broken links").click()
        expect(page.get_by_role("heading", name="Broken links")).to_be_in_viewport()
        tab(page, "Pages").click()
        expect(page.get_by_role("heading", name="All pages")).to_be_in_viewport()


def test_it_fits_a_phone_with_every_figure_whole(page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(report_of(neglected_garden(tmp_path / "site")))
    for each in page.get_by_role("navigation").get_by_role("link").all():
        each.click()
        expect(each).to_have_attribute("aria-current", "page")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert (
        max(page.locator(".listing td").evaluate_all("cells => cells.map(c => c.getBoundingClientRect().right)")) < 360
    )


def test_the_theme_is_remembered(page, tmp_path):
    page.goto(report_of(garden(tmp_path / "site")))
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.get_by_role("button", name="Light or dark").click()
    page.reload()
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


def test_a_generators_output_gets_no_command_that_would_be_refused(page, tmp_path):
    for path in garden(tmp_path / "site").glob("*.html"):
        path.write_text(path.read_text().replace("</title>", '</title><meta name=generator content="Hugo">'))
    page.goto(report_of(tmp_path / "site") + "#proposals")
    expect(page.get_by_text("linkcbr cannot write in these pages")).to_be_visible()
    expect(page.locator(".command")).to_have_count(0)


def test_the_command_for_a_crawled_site_holds_no_password(page, tmp_path):
    site = garden(tmp_path / "site")
    sentence = "Put the trimmed leaves on the compost heap after each harvest."
    write_files(tmp_path / "content", {"leeks.md": f"# Winter leeks\n\n{sentence}\n"})
    with serving(site) as url:
        run("audit", url.replace("//", "//ann:sesame@"), "--source", "content", "-o", "report.html", cwd=tmp_path)
    page.goto((tmp_path / "report.html").as_uri() + "#proposals&q=trimmed")
    expect(page.locator(".command:visible")).to_contain_text(f"linkcbr apply {url} --source content --id")
    assert "sesame" not in page.content()


def test_the_overview_names_the_file_to_start_with(page, tmp_path):
    page.goto(report_of(garden(tmp_path / "site")))
    expect(page.get_by_role("link", name="a way on")).to_contain_text(re.compile(r"Start with “.+” \(\w+\.html\)"))


def test_qcr_and_qcp_are_those_of_the_proposals_beside_the_case_base(page, tmp_path):
    site = shutil.copytree(SAMPLES / "museum", tmp_path / "museum") / "public"
    trust = run_json("audit", site)["trust"]
    hits, proposed = (sum(each[key] for each in trust["shown"]) for key in ("hits", "proposed"))
    page.goto(report_of(site))
    expect(page.locator(".curves b")).to_have_text([f"QCR {hits / trust['links']:.0%}", f"QCP {hits / proposed:.0%}"])
    expect(page.locator(".curves").get_by_text("Case base alone")).to_have_count(2)
    assert abs(hits / proposed - trust["hits"] / trust["proposed"]) < 0.2
