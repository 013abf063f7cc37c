import pytest
from support.builds import assert_true_to_build, node_program
from support.kilns import GUIDE, SENTENCES, examples, mentions, titled, written_through_build
from support.pottery import FIRING, MENTION, broken, links, opened, page, studio, written
from support.sites import write_files

WITH_IDS = "config.addPlugin(IdAttributePlugin);"


def project(body="", options=""):
    start = "import {IdAttributePlugin} from '@11ty/eleventy';\n" * (WITH_IDS in body)
    return {"eleventy.config.mjs": f"{start}export default function (config) {{\n{body}\nreturn {{{options}}};\n}}"}


@pytest.mark.parametrize(
    ("name", "permalink", "address"),
    [
        ("Kilns/A b.md", None, "Kilns/A b/"),
        ("kilns/kilns.md", None, "kilns/"),
        ("kilns/README.md", None, "kilns/README/"),
        ("gas.md", "/fuel/index.html", "fuel/"),
        ("gas.md", "fuel.html", "fuel.html"),
        ("gas.md", "/kilns/{{ title | slugify }}/", "kilns/potters-wheel-and-more/"),
        ("posts/2020-01-02-gas.md", "/{{ page.date | date: '%Y/%m' }}/{{ page.fileSlug }}/", "2020/01/gas/"),
        ("site/kilns/gas.md", "{{ page.filePathStem | replace: '/site', '' }}.html", "kilns/gas.html"),
    ],
)
def test_a_page_gets_its_address_from_its_name_or_permalink(tmp_path, name, permalink, address):
    front = {"permalink": f'"{permalink}"'} if permalink else {}
    found = opened(tmp_path, project() | {name: titled("Potter's Wheel & More", **front)}).site.pages[name]
    assert (found.address, found.is_address_known) == (address, True)


def test_data_files_give_permalinks_and_a_new_one_is_noticed(tmp_path):
    files = project(options="dir: {input: 'src'}") | {"src/posts/gas.md": page("Gas"), "src/posts/old/a.md": page("A")}
    assistant = opened(tmp_path, files | {"src/posts/posts.json": '{"permalink": "/news/{{ page.fileSlug }}/"}'})
    assert [each.address for each in assistant.site.pages.values()] == ["news/gas/", "news/a/"]
    write_files(
        tmp_path, {"src/posts/old/old.11tydata.js": "module.exports = {permalink: '/was/{{ page.fileSlug }}/'}"}
    )
    assistant.update()
    assert [each.address for each in assistant.site.pages.values()] == ["news/gas/", "was/a/"]


def test_the_input_folder_has_a_data_file_too(tmp_path):
    files = project(options="dir: {input: 'src'}") | {"src/src.json": '{"permalink": "{{ page.filePathStem }}.html"}'}
    assert opened(tmp_path, files | {"src/a/gas.md": page("Gas")}).site.pages["a/gas.md"].address == "a/gas.html"


def test_only_the_input_is_read(tmp_path):
    others = ("_includes/a.md", "_data/b.md", "_site/c.md", "README.md", "old/d.md", "drafts/e.md")
    files = project("config.ignores.add('drafts/**');") | dict.fromkeys([*others, "index.md"], page("Page"))
    assert list(opened(tmp_path, files | {".eleventyignore": "README.md\n./old\n"}).site.pages) == ["index.md"]


def test_a_script_in_package_json_is_enough(tmp_path):
    manifest = '{"scripts": {"build": "eleventy --input=src"}, "devDependencies": {"@11ty/eleventy": "3"}}'
    files = {"package.json": manifest} | studio("guide", folder="src/")
    assert f"[{FIRING}](/firing/)" in written(tmp_path, files, "src/diary.md")


def test_links_to_other_templates_work_and_links_to_files_do_not(tmp_path):
    good = [
        "/gas/",
        "gas",
        "/about/",
        "/people/",
        "/tags/clay/",
        "/was/",
        "/menu.pdf",
        "{{ '/gas/' | url }}",
        "{{ a.b }}",
    ]
    bad = ["gas.md", "/gone/", "{{ '/gone/' | url }}", "/hidden/", "/gas/#gone"]
    files = project(WITH_IDS) | {
        "index.md": page("Home", links(*good, *bad)),
        "gas.md": titled("Gas", redirect_from="/was/"),
        "hidden.md": titled("Hidden", permalink="false"),
        "about.njk": "",
        "team.html": titled("Team", permalink="/people/"),
        "tags.njk": titled("Tags", permalink='"/tags/{{ tag | slugify }}/"'),
    }
    assert broken(tmp_path, files) == bad


@pytest.mark.parametrize(
    ("body", "href"),
    [
        ("", "/firing/"),
        ("", "{{ '/firing/' | url }}"),
        ("", '{% page "firing/" %}'),
        ("", "{{ site.baseurl }}/firing/"),
        ("config.addPlugin(InputPathToUrlTransformPlugin);", "firing.md"),
    ],
)
def test_a_new_link_is_spelt_as_the_others_are(tmp_path, body, href):
    assert f"[{FIRING}]({href})" in written(tmp_path, project(body) | studio(f"[{FIRING}]({href})"))


def test_the_sites_own_host_is_learnt_from_its_links(tmp_path):
    full = links(*(f"https://example.org/{name}/" for name in ("glaze", "wheel", "diary")))
    files = project() | studio(f"[{FIRING}](https://example.org/firing/)") | {"list.md": full}
    assert f"[{FIRING}](/firing/)" in written(tmp_path, files)


def test_under_a_prefix_the_safe_link_is_relative(tmp_path):
    assert f"[{FIRING}](../firing/)" in written(tmp_path, project(options="pathPrefix: '/site/'") | studio("guide"))


def test_a_computed_address_is_written_only_if_links_show_it(tmp_path):
    data = {"firing.11tydata.js": "export default {permalink: (data) => place(data)}"}
    files = project() | data | studio(f"[{FIRING}](/2020/bisque/)")
    assert broken(tmp_path / "a", files) == []
    assert written(tmp_path / "a", files) == files["diary.md"]
    assert "(/2020/firing/)" in written(tmp_path / "b", project() | data | studio(f"[{FIRING}](/2020/firing/)"))


def test_a_layout_and_front_matter_in_javascript_give_permalinks(tmp_path):
    files = project() | {
        "_includes/post.njk": titled("Post", permalink='"/news/{{ page.fileSlug }}/"'),
        "gas.md": titled("Gas", layout="post.njk"),
        "wood.md": '---js\nconst title = "Wood";\nconst permalink = "/fuel/";\n---\n\nWords.\n',
    }
    pages = opened(tmp_path, files).site.pages.values()
    assert [(each.address, each.title) for each in pages] == [("news/gas/", "Gas"), ("fuel/", "Wood")]


def test_nothing_is_written_where_most_links_show_the_addresses_to_be_misread(tmp_path):
    files = project() | studio("guide") | {"list.md": links(*(f"/en/{name}/" for name in "abcdef"))}
    assert written(tmp_path, files) == files["diary.md"]


@pytest.mark.parametrize(
    ("body", "expected"), [("", []), ("config.addPreprocessor('drafts', '*', skip);", ["/firing/"])]
)
def test_a_draft_is_no_target_and_is_left_out_only_by_the_configuration(tmp_path, body, expected):
    files = project(body) | studio("guide") | {"firing.md": titled(FIRING, draft="true"), "list.md": links("/firing/")}
    assert broken(tmp_path, files) == expected
    assert written(tmp_path, files) == files["diary.md"]


@pytest.mark.parametrize("place", ["{%% note %%}\n%s\n{%% endnote %%}", "{# %s #}", "{{ '%s' }}"])
def test_no_link_is_written_into_a_template_tag(tmp_path, place):
    files = project() | studio(new=place % MENTION)
    assert written(tmp_path, files) == files["diary.md"]


def test_a_link_found_in_the_build_is_written_in_the_source(tmp_path):
    assert f"[{FIRING}](../firing/)" in written_through_build(
        tmp_path, project(options="pathPrefix: '/site/'"), "_site"
    )


def test_true_to_a_real_build(tmp_path):
    command, environment = node_program("eleventy", tmp_path)
    places = ["%s", "        %s", "{%% if true %%}\n%s\n{%% endif %%}", "- Load.\n\n      %s {{ title }}"]
    files = project(WITH_IDS, "dir: {input: 'src'}") | examples("src/", "{{ '/guides/bisque-firing-schedule/' | url }}")
    files |= mentions("src/", places) | {
        "src/guides/guides.json": '{"permalink": "/guides/{{ title | slugify }}/"}',
        "src/guides/firing.md": titled(FIRING, GUIDE + "## Don’t rush it\n\n## maxHeat\n"),
        "src/Posts/2020-01-02-sale.md": titled("Sale", SENTENCES[0]),
    }
    write_files(tmp_path, files)
    assert_true_to_build(tmp_path, command, "_site", env=environment, new_links=5)
