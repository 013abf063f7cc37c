import pytest
from support.builds import assert_true_to_build, program
from support.sites import write_files
from support.studio import GLAZE, HEADINGS, MENTION, addresses, applied, broken, listing, opened, studio, yaml

SITE = {"hugo.toml": 'baseURL = "https://example.org/"\n'}
HOOK = {"layouts/_markup/render-link.html": "{{ with .PageInner.GetPage .Destination }}{{ .RelPermalink }}{{ end }}"}
LAYOUTS = {f"layouts/_default/{kind}.html": "<body>{{ .Content }}</body>" for kind in ("single", "list")}


def home(*hrefs):
    return {"content/_index.md": yaml("Home", listing(*hrefs))}


def ref(path):
    return f'{{{{< relref "{path}" >}}}}'


@pytest.mark.parametrize("more", ["", "uglyURLs = true\ndisablePathToLower = true\n"])
def test_addresses_ids_and_new_links_are_true_to_a_build(tmp_path, more):
    configuration = (
        f'baseURL = "https://example.org/studio/"\n{more}[languages.en]\nweight = 1\n[languages.fr]\nweight = 2\n'
        '[permalinks]\nposts = "/:year/:month/:sections[last]/:slug/"\n[permalinks.section]\nposts = "/news/"\n'
    )
    files = studio(None, "content/Docs/", glaze="Ash Glaze.md") | {
        "content/Docs/_index.md": yaml("Docs", HEADINGS),
        "content/Docs/kiln.fr.md": yaml("Four", front="slug: Le Four!"),
        "content/Docs/README.md": yaml("Read me", MENTION, "params:\n  url: /not/this/"),
        "content/moved.md": yaml("Moved", front="url: Else/Where"),
        "content/json.md": '{\n\t"title": "JSON",\n\t"slug": "curly"\n}\n\nA short note.\n',
        "content/posts/_index.md": yaml("Posts"),
        "content/posts/old/_index.md": yaml("Old"),
        "content/posts/old/deep/Bundle/index.md": yaml("It's late - go", MENTION, "date: 2020-12-31T23:30:00-05:00"),
    }
    write_files(tmp_path, files | LAYOUTS | {"hugo.toml": configuration})
    assert_true_to_build(tmp_path, [program("hugo")], "public", "/studio/", new_links=2)


@pytest.mark.parametrize("href", [ref("glaze.md"), '{{% ref "/docs/glaze" %}}', "/docs/glaze/", "../glaze/"])
def test_a_link_is_spelt_as_the_authors_spell_theirs(tmp_path, href):
    assert f"[{GLAZE}]({href})" in applied(tmp_path, SITE | studio(href, "content/docs/"))


def test_a_path_to_a_file_works_only_with_a_render_hook(tmp_path):
    files = SITE | studio("glaze.md", "content/")
    assert broken(tmp_path / "bare", files) == {"glaze.md"}
    assert f'[{GLAZE}]({{{{% relref "/glaze.md" %}}}})' in applied(tmp_path / "bare", files)
    assert broken(tmp_path / "hooked", files | HOOK) == set()
    assert f"[{GLAZE}](glaze.md)" in applied(tmp_path / "hooked", files | HOOK)


def test_the_hook_of_a_theme_that_is_not_there_is_learnt_from_the_links(tmp_path):
    files = {"hugo.toml": 'theme = "book"\n'} | studio("glaze.md", "content/")
    assert broken(tmp_path / "few", files) == set()
    assert "relref" in applied(tmp_path / "few", files)
    assert f"[{GLAZE}](glaze.md)" in applied(tmp_path / "many", files | home("kiln.md", "wheel.md"))


def test_a_ref_is_looked_up_beside_the_page_from_the_top_and_by_its_name(tmp_path):
    good = map(ref, ["docs/kiln", "/Docs/Kiln.md", "wheel.md", "/docs", "docs/glaze.md#same"])
    bad = set(map(ref, ["gone.md", "/wheel.md", "./wheel.md", "diary", "docs/glaze.md#gone"]))
    pages = {"content/old/diary.md": yaml("Old"), "content/docs/glaze.md": yaml(GLAZE, HEADINGS)}
    assert broken(tmp_path, SITE | studio(None, "content/docs/") | pages | home(*good, *bad)) == bad


@pytest.mark.parametrize(
    "front", ["draft: true", "date: 2999-01-01", "expiryDate: 2001-01-01", "build:\n  render: never", "headless: true"]
)
def test_a_page_that_is_not_built_is_no_target_and_links_to_it_are_broken(tmp_path, front):
    files = SITE | studio("/glaze/", "content/", front=front)
    assert broken(tmp_path, files) == {"/glaze/"}
    assert MENTION in applied(tmp_path, files)


def test_a_cascade_hides_a_section_but_for_the_pages_that_say_otherwise(tmp_path):
    files = studio(None, "content/docs/", front="draft: false") | {
        "content/docs/_index.md": yaml("Docs", front="cascade:\n  draft: true")
    }
    assert broken(tmp_path, SITE | files | home("/docs/glaze/", "/docs/kiln/")) == {"/docs/kiln/"}


def test_what_the_build_adds_is_not_broken(tmp_path):
    files = {
        "content/posts/trip/index.md": yaml("Trip", "![Map](map.png)", "slug: away\ntags: [Wood Ash]\naliases: [old]"),
        "content/posts/trip/map.png": "",
        "content/posts/trip/part.md": "Shown by a shortcode.",
        "content/news/_content.gotmpl": "",
        "content/news/2020/fair.md": yaml("Fair"),
        "static/plan.pdf": "",
        "static/_redirects": "/shop/* https://shop.example/\n",
        "layouts/single.html": '<div id="comments"></div>',
        ".gitignore": "/static/api/\n/content/posts/made.md\n",
    }
    good = ["/posts/", "/posts/page/2/", "/index.xml", "/tags/wood-ash/", "/posts/old/", "/posts/away/map.png"]
    good += ["/plan.pdf", "/news/today/", "/shop/mugs/", "/posts/away/#comments", "/api/kiln/", "/posts/made/"]
    bad = {"/posts/trip/", "/tags/gone/", "/gone.pdf", "/posts/away/#gone", "/news/2020/gone/"}
    assert broken(tmp_path, SITE | files | home(*good, *bad)) == bad


def test_languages_have_folders_of_their_own_and_a_configuration_may_be_split(tmp_path):
    files = {
        "config/_default/hugo.yaml": "defaultContentLanguageInSubdir: true\npublishDir: out\n",
        "config/_default/languages.yaml": "en:\n  contentDir: content/english\n",
        "config/_default/languages.fr.toml": 'contentDir = "french"\n',
        "content/english/kiln.md": yaml("Kiln"),
        "french/kiln.md": yaml("Four"),
    }
    assert addresses(tmp_path, files) == {"english/kiln.md": "en/kiln/", "french/kiln.md": "fr/kiln/"}


def test_a_pattern_that_needs_git_is_no_ground_for_a_link_by_address(tmp_path):
    settings = '[permalinks]\nposts = "/:year/:contentbasename/"\n[frontmatter]\ndate = [":git"]\n'
    files = {"hugo.toml": settings} | studio("/2020/glaze/", "content/posts/")
    assert broken(tmp_path, files) == set()
    assert "relref" in applied(tmp_path, files)


@pytest.mark.parametrize("name", ["note", "code-toggle"])
def test_no_link_is_written_into_the_body_of_a_shortcode(tmp_path, name):
    diary = f"{{{{< {name} >}}}}\n\n{MENTION}\n\n{{{{< /{name} >}}}}"
    assert diary in applied(tmp_path, SITE | studio("/glaze/", "content/", diary=diary))


def test_a_heading_with_a_shortcode_gets_no_guessed_id(tmp_path):
    site = opened(tmp_path, SITE | {"content/a.md": yaml("A", "## New {{< badge >}}\n\n## Old")}).site
    assert site.pages["a.md"].ids == ("old",)
