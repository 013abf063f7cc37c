import pytest
from support.mkdocs_projects import MENTION, PAGE, PLAIN, Server, make_project
from support.sites import write_files

PLUGINS = ["search", "linkcbr"]
MATERIAL = {"name": "material", "font": False}
THEMES = {
    "material": MATERIAL,
    "material-dark": MATERIAL | {"palette": {"scheme": "slate"}},
    "mkdocs": {"name": "mkdocs"},
    "mkdocs-dark": {"name": "mkdocs", "color_mode": "dark"},
    "readthedocs": {"name": "readthedocs", "highlightjs": False},
}
BRIGHTNESS = """element => ["color", "backgroundColor"].map(
    key => getComputedStyle(element)[key].match(/[\\d.]+/g).slice(0, 3).reduce((sum, part) => sum + +part, 0) / 3)"""


def visit(page, server, path):
    """No request leaves the browser but to the server. Returns the others, without the theme's own highlighter."""
    outside = []

    def stop(route):
        if "/highlight.js/" in route.request.url:
            route.fulfill(body="window.hljs = {highlightAll() {}}")
        else:
            outside.append(route.request.url)
            route.abort()

    page.route(lambda url: not url.startswith(server.url.removesuffix("stargazing/")), stop)
    page.goto(server.url + path)
    return outside


@pytest.mark.parametrize("theme", THEMES)
def test_the_phrase_is_underlined_and_the_panel_tells_why(tmp_path, page, theme):
    with Server(make_project(tmp_path, plugins=PLUGINS, theme=THEMES[theme])) as server:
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
        page.close()  # before the server stops: the theme's search may still be loading its scripts


def test_it_follows_instant_navigation_and_saves(tmp_path, page):
    project = make_project(tmp_path, theme=MATERIAL | {"features": ["navigation.instant"]}, use_directory_urls=False)
    with Server(project) as server:
        visit(page, server, "start/light-pollution.html")
        page.locator("#linkcbr-panel summary").click()
        page.evaluate("window.isSameDocument = true")
        page.locator("#linkcbr-panel").get_by_role("link", name="Sketching").click()
        page.locator(".linkcbr-phrase", has_text="light pollution").wait_for()
        assert page.evaluate("window.isSameDocument")
        assert page.locator("#linkcbr-panel").count() == 1
        page.wait_for_function("getComputedStyle(document.getElementById('linkcbr-panel')).position == 'fixed'")

        write_files(project / "docs", {PAGE: PLAIN + MENTION.replace("light pollution", "dark\nadaptation")})
        page.locator("#linkcbr-panel li", has_text="“dark adaptation”").wait_for()
        assert "dark adaptation" in page.locator(".linkcbr-phrase").all_inner_texts()


def test_a_title_that_looks_like_markup_stays_text(tmp_path, page):
    files = {f"docs/{PAGE}": "# The `<img src=x>` tag\n" + MENTION}
    with Server(make_project(tmp_path, files, PLUGINS, theme=THEMES["mkdocs"])) as server:
        visit(page, server, "start/light-pollution/")
        page.locator("#linkcbr-panel summary").click()
        assert "The <img src=x> tag" in page.locator("#linkcbr-panel").inner_text()
        assert page.locator("#linkcbr-panel img").count() == 0
