import pytest
from support.builds import assert_true_to_build, program
from support.sites import write_files
from support.studio import GLAZE, HEADINGS, MENTION, addresses, applied, broken, listing, opened, plain, studio, yaml

GEMFILE = {"Gemfile": 'gem "jekyll"\n# gem "github-pages"\n'}
SITE = GEMFILE | {"_config.yml": "url: https://example.org\nbaseurl: /studio\n"}
PAGES = {"_config.yml": "title: Studio\n"}
PLUGINS = "plugins: [jekyll-relative-links, jekyll-optional-front-matter, jekyll-readme-index]\n"


def build(folder, **options):
    env = {"JEKYLL_NO_BUNDLER_REQUIRE": "1"}
    return assert_true_to_build(folder, [program("jekyll"), "build"], "_site", "/studio/", env, **options)


@pytest.mark.parametrize("style", ["date", "pretty", "/:slugified_categories/:short_year/:i_month/:slug"])
def test_addresses_ids_and_new_links_are_true_to_a_build(tmp_path, style):
    configuration = SITE["_config.yml"] + (
        f"permalink: {style}\ntimezone: Asia/Tokyo\ninclude: [_pages]\ncollections:\n  guides: {{output: true}}\n"
        "defaults:\n- scope: {path: _pages}\n  values: {permalink: '/at/:basename/'}\n"
    )
    files = studio(None, glaze="_guides/Ash Glaze.md") | {
        "index.md": yaml("Home", HEADINGS + "\n## Listed\n{: #after}\n"),
        "_pages/about.md": yaml("About", MENTION),
        "shop.html": "---\npermalink: /shop\n---\n<h2 id='mugs'>Mugs</h2>\n",
        "news/_posts/2020-1-2-It's Late.md": yaml("Late", MENTION, "date: 2020-12-31 23:30:00\ncategories: Big Pots"),
        "_posts/2021-03-04-early.md": yaml("Early", front="slug: Very Early\ncategory: Wood Ash"),
    }
    write_files(tmp_path, files | GEMFILE | {"_config.yml": configuration})
    build(tmp_path, new_links=3)


def test_the_plugins_of_github_pages_are_true_to_a_build(tmp_path):
    files = studio("glaze.md", "docs/", plain) | {"README.md": plain("Home", MENTION), "docs/README.md": plain("Docs")}
    write_files(tmp_path, files | {"_config.yml": SITE["_config.yml"] + PLUGINS})
    build(tmp_path, new_links=2)
    assert f"[{GLAZE}](docs/glaze.md)" in (tmp_path / "README.md").read_text()


@pytest.mark.parametrize(
    "href",
    [
        "{{ site.baseurl }}/glaze.html",
        "{{ '/glaze.html' | relative_url }}",
        '{{ "/glaze" | prepend: site.baseurl }}',
        "{% link glaze.md %}",
        "{{ site.baseurl }}{% link glaze.md %}",
        "/studio/glaze.html",
    ],
)
def test_a_link_is_spelt_as_the_authors_spell_theirs(tmp_path, href):
    assert f"[{GLAZE}]({href})" in applied(tmp_path, SITE | studio(href))


def test_a_post_is_linked_by_post_url_where_the_authors_do_so(tmp_path):
    href = "{% post_url 2020-01-02-glaze %}"
    assert f"[{GLAZE}]({href})" in applied(tmp_path, SITE | studio(href, glaze="_posts/2020-01-02-glaze.md"))


def test_tags_and_filters_that_lead_nowhere_are_broken(tmp_path):
    bad = {"{% link gone.md %}", "{% post_url 2020-01-02-gone %}", "{{ '/gone/' | relative_url }}", "glaze.md"}
    good = ["{{ page.next }}", "{{ site.url }}{{ site.baseurl }}/kiln", "/studio/feed.xml", "/studio/old/"]
    files = studio(None, front="redirect_from: /old/") | {"index.md": yaml("Home", listing(*good, *bad))}
    assert broken(tmp_path, SITE | files) == bad


def test_github_pages_rewrites_links_to_files_but_not_in_posts(tmp_path):
    files = PAGES | studio("glaze.md", page=plain) | {"_posts/2020-01-02-a.md": yaml("A", listing("../kiln.md"))}
    assert broken(tmp_path, files) == {"../kiln.md"}


def test_a_link_to_a_file_is_not_written_across_two_lines(tmp_path):
    diary = MENTION.replace("Glaze ", "Glaze\n")
    assert diary in applied(tmp_path, PAGES | studio("glaze.md", page=plain, diary=diary))


def test_only_what_jekyll_renders_is_a_page(tmp_path):
    files = {name: yaml("Note") for name in ("a.md", "notes/b.md", "_hidden/c.md", "vendor/bundle/d.md", "out/e.md")}
    files |= GEMFILE | {"_config.yml": "exclude: [notes]\ndestination: out\n", "bare.md": "No front matter."}
    assert addresses(tmp_path, files) == {"a.md": "a.html"}


@pytest.mark.parametrize(
    ("glaze", "front"),
    [("glaze.md", "published: false"), ("_posts/2999-01-01-glaze.md", ""), ("_drafts/glaze.md", "")],
)
def test_a_page_that_is_not_built_is_no_target_and_links_to_it_are_broken(tmp_path, glaze, front):
    files = SITE | studio(f"{{% link {glaze} %}}", glaze=glaze, front=front)
    assert broken(tmp_path, files) == {f"{{% link {glaze} %}}"}
    assert MENTION in applied(tmp_path, files)


def test_an_address_that_depends_on_the_builders_time_zone_is_refused(tmp_path):
    files = SITE | studio(None, glaze="_posts/2020-01-02-glaze.md", front="date: 2020-01-02 23:00:00 -0500")
    assert MENTION in applied(tmp_path, files)


@pytest.mark.parametrize("around", ["{% raw %}|{% endraw %}", "<div>|</div>", "{% details %}|{% enddetails %}"])
def test_no_link_is_written_where_it_would_not_be_rendered(tmp_path, around):
    diary = around.replace("|", f"\n\n{MENTION}\n\n")
    assert diary in applied(tmp_path, SITE | studio("{% link glaze.md %}", diary=diary))


def test_an_included_file_brings_its_headings(tmp_path):
    files = {"a.md": yaml("A", "{% include steps.md %}"), "_includes/steps.md": "## First step\n"}
    assert opened(tmp_path, SITE | files).site.pages["a.md"].ids == ("first-step",)


def test_a_jupyter_book_is_not_taken_for_jekyll(tmp_path):
    assert "a.md" in addresses(tmp_path, SITE | {"_toc.yml": "root: a\n", "a.md": plain("A")})
