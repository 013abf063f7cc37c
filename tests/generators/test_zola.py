import pytest
from support.builds import assert_true_to_build, program
from support.sites import write_files
from support.studio import GLAZE, HEADINGS, MENTION, addresses, applied, broken, listing, opened, studio, toml

BASE = 'base_url = "https://example.org"\n'
SITE = {"config.toml": BASE + 'taxonomies = [{name = "tags"}]\n[languages.fr]\n'}
PAGES = {
    "content/_index.md": toml("Home", HEADINGS),
    "content/Notes/_index.fr.md": toml("Notes"),
    "content/Notes/2020-01-02_Über Ash.md": toml("Dated"),
    "content/Notes/My Trip/index.md": toml(
        "Trip", front='aliases = ["old", "older.html"]\n[taxonomies]\ntags = ["Wood Ash"]'
    ),
    "content/Notes/My Trip/map.png": "",
    "content/Notes/four.fr.md": toml("Four", front='slug = "Le Four"'),
    "content/moved.md": toml("Moved", front='path = "Else/Where"'),
}


def test_addresses_ids_and_new_links_are_true_to_a_build(tmp_path):
    command = [program("zola", is_installed_in_ci=False), "build"]
    templates = {f"templates/{name}.html": "<body></body>" for name in ("tags/list", "tags/single")} | {
        f"templates/{name}.html": f"<body>{{{{ {kind}.content | safe }}}}</body>"
        for name, kind in (("index", "section"), ("section", "section"), ("page", "page"))
    }
    write_files(tmp_path, SITE | PAGES | templates | studio(None, "content/", toml))
    assert_true_to_build(tmp_path, command, "public")


def test_only_the_last_part_of_an_address_is_slugified(tmp_path):
    expected = {"", "fr/Notes/", "Notes/uber-ash/", "Notes/my-trip/", "fr/Notes/le-four/", "Else/Where/"}
    assert set(addresses(tmp_path, SITE | PAGES).values()) == expected


def test_ids_are_transliterated_and_those_of_emoji_are_not_guessed(tmp_path):
    files = {"content/a.md": toml("A", "## What's 日本?\n\n## Same\n\n## Same\n\n## Done 🎉")}
    page = opened(tmp_path, SITE | files).site.pages["a.md"]
    assert [anchor.id for anchor in page.anchors] == ["what-s-ri-ben", "same", "same-1"]
    assert page.has_unseen_ids


def test_slugs_follow_the_configuration(tmp_path):
    settings = {"zola.toml": BASE + '[slugify]\npaths = "safe"\nanchors = "safe"\npaths_keep_dates = true\n'}
    page = opened(tmp_path, settings | {"content/2020-01-02-Über.md": toml("A", "## Two Words")}).site.pages
    assert [(each.address, each.anchors[0].id) for each in page.values()] == [("2020-01-02-Über/", "Two_Words")]


@pytest.mark.parametrize(("href", "new"), [("/glaze/", "/glaze/"), (None, "@/glaze.md"), ("glaze.md", "@/glaze.md")])
def test_a_link_is_spelt_as_the_working_ones_are_or_else_by_its_file(tmp_path, href, new):
    assert f"[{GLAZE}]({new})" in applied(tmp_path, SITE | studio(href, "content/", toml))


def test_what_the_build_adds_is_not_broken(tmp_path):
    good = ["/old/", "/older.html", "/tags/wood-ash/", "/atom.xml", "/page/2/", "/Notes/my-trip/map.png", "@/moved.md"]
    bad = {"@/gone.md", "@/moved.md#gone", "/moved/", "/tags/gone/", "/Notes/"}
    assert broken(tmp_path, SITE | PAGES | {"content/links.md": toml("Links", listing(*good, *bad))}) == bad


def test_a_draft_section_takes_its_pages_along(tmp_path):
    files = SITE | studio("@/new/glaze.md", "content/", toml, "new/glaze.md")
    files["content/new/_index.md"] = toml("New", front="draft = true")
    assert broken(tmp_path, files) == {"@/new/glaze.md"}
    assert MENTION in applied(tmp_path, files)


def test_no_link_is_written_into_the_body_of_a_shortcode(tmp_path):
    diary = f'{{% quote(by="Ada") %}}\n\n{MENTION}\n\n{{% end %}}'
    assert diary in applied(tmp_path, SITE | studio("@/glaze.md", "content/", toml, diary=diary))
