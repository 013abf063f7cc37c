import shlex
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from support.mkdocs_projects import MENTION, PAGE, PLAIN, TARGET, Server, make_project
from support.sites import run

PLUGINS = ["search", "linkcbr"]
MATERIAL = {"name": "material", "font": False}
THEMES = {
    "material": MATERIAL,
    "material-dark": MATERIAL | {"palette": {"scheme": "slate"}},
    "mkdocs": {"name": "mkdocs"},
    "mkdocs-dark": {"name": "mkdocs", "color_mode": "dark"},
    "readthedocs": {"name": "readthedocs", "highlightjs": False},
}
REBUILD = 30_000  # milliseconds
FILLER = "\nThe paper should be smooth and the pencil soft, and both must be kept dry all night.\n" * 25
IS_SEEN = """element => {
    const {left, right, top, bottom} = element.getClientRects()[0];
    return element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
}"""
BRIGHTNESS = """element => ["color", "backgroundColor"].map(
    key => getComputedStyle(element)[key].match(/[\\d.]+/g).slice(0, 3).reduce((sum, part) => sum + +part, 0) / 3)"""


@contextmanager
def served(page, project):
    with Server(project) as server:
        yield server
        page.close()  # before the server stops: the theme's search may still be loading its scripts


def visit(page, server, path):
    """No request leaves the browser but to loopback. Returns the others, without the theme's own highlighter."""
    outside = []

    def stop(route):
        if "/highlight.js/" in route.request.url:
            route.fulfill(body="window.hljs = {highlightAll() {}}")
        else:
            outside.append(route.request.url)
            route.abort()

    page.route(lambda url: not url.startswith("http://127.0.0.1:"), stop)
    page.goto(server.url + path)
    return outside


def opened_entry(page):
    page.locator("#linkcbr-panel:not([open]) summary").click()
    return page.locator("#linkcbr-panel li", has_text="“light pollution”")


@pytest.mark.parametrize("theme", THEMES)
def test_the_phrase_is_underlined_and_the_panel_tells_why(tmp_path, page, theme):
    with served(page, make_project(tmp_path, plugins=PLUGINS, theme=THEMES[theme])) as server:
        outside = visit(page, server, "sky/sketching/")
        panel, phrase = page.locator("#linkcbr-panel"), page.locator(".linkcbr-phrase", has_text="light pollution")
        entry = panel.locator("li", has_text="“light pollution”")
        phrase.wait_for()
        page.wait_for_load_state("load")
        assert not entry.is_visible()
        phrase.click()
        assert "link this phrase there" in entry.inner_text()
        assert f"docs/{PAGE}:5:" in entry.inner_text()
        assert phrase.evaluate("mark => getComputedStyle(mark).textDecorationStyle") == "dotted"
        text, background = panel.evaluate(BRIGHTNESS)
        assert abs(text - background) > 150
        assert (background < 128) == theme.endswith("dark")

        entry.get_by_role("link").click()
        page.get_by_role("region", name="Pages that could link here").get_by_role("link", name="Sketching").wait_for()
        assert not outside


def test_it_follows_instant_navigation_and_saves(tmp_path, page):
    project = make_project(tmp_path, theme=MATERIAL | {"features": ["navigation.instant"]}, use_directory_urls=False)
    with served(page, project) as server:
        visit(page, server, "start/light-pollution.html")
        page.locator("#linkcbr-panel summary").click()
        page.evaluate("window.isSameDocument = true")
        page.locator("#linkcbr-panel").get_by_role("link", name="Sketching").click()
        page.locator(".linkcbr-phrase", has_text="light pollution").wait_for()
        assert page.evaluate("window.isSameDocument")
        assert page.locator("#linkcbr-panel").count() == 1
        page.wait_for_function("getComputedStyle(document.getElementById('linkcbr-panel')).position == 'fixed'")

        server.save(f"docs/{PAGE}", PLAIN + MENTION.replace("light pollution", "dark\nadaptation"))
        page.locator("#linkcbr-panel li", has_text="“dark adaptation”").wait_for()
        assert "dark adaptation" in page.locator(".linkcbr-phrase").all_inner_texts()


def test_a_title_that_looks_like_markup_stays_text(tmp_path, page):
    files = {f"docs/{PAGE}": "# The `<img src=x>` tag\n" + MENTION}
    with served(page, make_project(tmp_path, files, PLUGINS, theme=THEMES["mkdocs"])) as server:
        visit(page, server, "start/light-pollution/")
        page.locator("#linkcbr-panel summary").click()
        assert "The <img src=x> tag" in page.locator("#linkcbr-panel").inner_text()
        assert page.locator("#linkcbr-panel img").count() == 0


def test_its_buttons_write_reject_and_undo(tmp_path, page):
    source = make_project(tmp_path, theme=MATERIAL) / "docs" / PAGE
    with served(page, tmp_path) as server:
        visit(page, server, "sky/sketching/")
        entry, undo = opened_entry(page), page.get_by_role("button", name="Undo")
        expect(undo).to_be_disabled()
        entry.get_by_role("button", name="Accept").dblclick()
        expect(page.locator("article").get_by_role("link", name="light pollution")).to_be_visible(timeout=REBUILD)
        assert source.read_text().count("](") == 1
        assert f"[light pollution](../{TARGET})" in source.read_text()
        expect(entry).to_contain_text("Written in sketching.md.", timeout=REBUILD)

        with page.expect_navigation():
            undo.click()
        entry.get_by_role("button", name="Reject").click()
        assert source.read_text() == PLAIN + MENTION
        expect(entry).to_contain_text("Rejected.")
        expect(page.locator(".linkcbr-phrase", has_text="light pollution")).to_have_count(0)
        undo.click()
        expect(page.get_by_role("status").last).to_contain_text("Took back your rejection")
        expect(entry.get_by_role("button", name="Accept")).to_be_visible()


def test_a_browser_that_cannot_reach_the_review_gets_commands_and_sees_the_first_decision(tmp_path, page):
    with served(page, make_project(tmp_path, theme=MATERIAL)) as server:
        visit(page, server, "sky/sketching/")
        page.route("**/latest", lambda route: route.abort())
        page.reload()
        entry = opened_entry(page)
        expect(entry.get_by_role("button", name="Accept")).to_have_count(0)
        program, *arguments = shlex.split(entry.locator("samp", has_text="reject").inner_text())
        assert (program, run(*arguments).returncode) == ("linkcbr", 0)
        expect(entry).to_have_count(0, timeout=REBUILD)


def test_it_follows_settings_that_were_wrong_at_the_start(tmp_path, page):
    with served(page, make_project(tmp_path, {"linkcbr.toml": "tpo = 3\n"}, theme=MATERIAL)) as server:
        visit(page, server, "sky/sketching/")
        panel = page.locator("#linkcbr-panel")
        expect(panel).to_contain_text("did you mean `top`")
        server.save("linkcbr.toml", "top = 3\n")
        expect(panel).to_contain_text("“light pollution”", timeout=REBUILD)
        server.save("linkcbr.toml", f'exclude = ["{PAGE}"]\n')
        expect(panel).to_contain_text("The settings exclude this page", timeout=REBUILD)
        expect(panel).not_to_contain_text("seems to be missing")


def test_text_from_a_snippet_is_not_offered_for_writing(tmp_path, page):
    files = {f"docs/{PAGE}": PLAIN + '\n--8<-- "glow.txt"\n', "glow.txt": MENTION}
    with served(
        page, make_project(tmp_path, files, theme=MATERIAL, markdown_extensions=["pymdownx.snippets"])
    ) as server:
        visit(page, server, "sky/sketching/")
        entry = opened_entry(page)
        expect(entry).to_contain_text("add this link there by hand")
        expect(entry.locator(".linkcbr-button")).to_have_text(["Reject"])


@pytest.mark.parametrize("theme", ["material", "mkdocs", "readthedocs"])
def test_the_page_makes_room_and_a_phrase_is_seen_even_in_a_closed_tab(tmp_path, page, theme):
    tabs = f'\n=== "Paper"\n\n    Any will do.\n\n=== "Sky"\n\n    {MENTION.strip()}\n'
    extensions = [{"pymdownx.tabbed": {"alternate_style": True}}]
    files = {f"docs/{PAGE}": PLAIN + FILLER + tabs}
    with served(
        page, make_project(tmp_path, files, PLUGINS, theme=THEMES[theme], markdown_extensions=extensions)
    ) as server:
        visit(page, server, "sky/sketching/")
        entry = opened_entry(page)
        for width in (390, 700, 1280):
            page.set_viewport_size({"width": width, "height": 700})
            page.get_by_text("Paper", exact=True).evaluate("label => { label.click(); scrollTo(0, 0); }")
            entry.get_by_role("button", name="“light pollution”").click()
            assert page.locator(".linkcbr-phrase", has_text="light pollution").evaluate(IS_SEEN)
            page.evaluate("scrollTo({top: 1e6, behavior: 'instant'})")
            assert page.locator("footer a[href*=mkdocs]").last.evaluate(IS_SEEN)


def test_it_leaves_materials_menu_and_search_uncovered(tmp_path, page):
    page.set_viewport_size({"width": 390, "height": 700})
    with served(page, make_project(tmp_path, plugins=PLUGINS, theme=MATERIAL)) as server:
        visit(page, server, "sky/sketching/")
        opened_entry(page)
        for toggle in ("__drawer", "__search"):
            page.locator(f".md-header__button[for={toggle}]").click()
            expect(page.locator("#linkcbr-panel")).to_be_hidden()
            if toggle == "__search":  # once loaded, the search opens again if its box still has the focus
                expect(page.locator(".md-search__input")).to_be_focused()
                page.locator(".md-search__input").blur()
            page.evaluate(f"document.getElementById('{toggle}').click()")
            expect(page.locator("#linkcbr-panel")).to_be_visible()
