import json

import pytest
from support.builds import assert_true_to_build, node_program
from support.kilns import GUIDE, SENTENCES, examples, mentions, titled, written_through_build
from support.pottery import FIRING, MENTION, broken, links, opened, page, studio, written
from support.sites import write_files

from linkcbr.errors import LinkcbrError


def project(docs="{}", rest="", preset=""):
    presets = f"presets: [['classic', {{docs: {docs}, {preset}}}]]"
    return {"docusaurus.config.js": f"export default {{title: 'Kilns', url: 'https://example.org', {presets}, {rest}}}"}


def addresses(folder, files):
    return {name: each.address for name, each in opened(folder, files).site.pages.items()}


@pytest.mark.parametrize(
    ("name", "front", "address"),
    [
        ("docs/01-Start/02-Clay.md", {}, "docs/Start/Clay"),
        ("docs/1.2-notes.md", {}, "docs/1.2-notes"),
        ("docs/01-clay.md", {"parse_number_prefixes": "false"}, "docs/01-clay"),
        ("docs/kilns/README.mdx", {}, "docs/kilns/"),
        ("docs/kilns/Kilns.md", {"id": "other"}, "docs/kilns/"),
        ("docs/kilns/gas.md", {"id": "fuel"}, "docs/kilns/fuel"),
        ("docs/kilns/gas.md", {"slug": "../fuel"}, "docs/fuel"),
        ("docs/kilns/gas.md", {"slug": "/"}, "docs/"),
        ("blog/2021-05-06-open-day/index.md", {}, "blog/2021/05/06/open-day"),
        ("blog/news/2021-05-06-sale.md", {}, "blog/2021/05/06/news/sale"),
        ("blog/2021-05-06-sale.md", {"slug": "sale"}, "blog/sale"),
        ("src/pages/team/index.md", {}, "team/"),
    ],
)
def test_a_page_gets_the_address_that_its_plugin_gives_it(tmp_path, name, front, address):
    found = addresses(tmp_path, project() | {"docs/intro.md": page("Intro"), name: titled("Clay", **front)})
    assert found[name.removeprefix("docs/")] == address


def test_other_instances_and_folders_come_from_the_configuration(tmp_path):
    plugins = "plugins: [['@docusaurus/plugin-content-docs', {id: 'api', path: 'api-docs', routeBasePath: 'api'}]]"
    configuration = project("{path: '../docs', routeBasePath: '/', exclude: ['**/{old,older}/**']}", plugins)
    files = {f"website/{name}": text for name, text in (configuration | {"api-docs/fire.md": page("Fire")}).items()}
    files |= {"docs/intro.md": page("Intro"), "docs/old/a.md": page("Old"), ".git/HEAD": ""}
    assert addresses(tmp_path, files) == {"intro.md": "intro", "api-docs/fire.md": "api/fire"}


def test_links_are_followed_by_file_and_by_address(tmp_path):
    good = ["./01-clay.md#wedging", "01-clay.md", "/01-clay.md", "/docs/01-clay.md", "@site/docs/01-clay.md", "clay"]
    good += ["/docs/clay/", "/kilns/docs/clay", "/blog", "/blog/tags/news", "/about", "/menu.pdf", "/docs/category/x"]
    good += ["pathname:///anything", "https://example.org/kilns/shop"]
    bad = ["./clay.md", "/docs/01-clay", "/clay", "./_part.md", "./draft.md", "../blog/post.md", "clay#gone"]
    files = project(rest="baseUrl: '/kilns/'") | {
        "docs/intro.md": page("Intro", links(*good, *bad)),
        "docs/01-clay.md": page("Clay", "## Wedging"),
        "docs/_part.md": "Words.",
        "docs/draft.md": titled("Draft", draft="true"),
        "blog/post.md": page("Post"),
        "src/pages/about.tsx": "",
        "static/menu.pdf": "",
    }
    assert broken(tmp_path, files) == bad


def test_a_partial_brings_its_headings_and_its_own_links(tmp_path):
    files = project() | {
        "docs/intro.mdx": "import Steps from './parts/_steps.mdx';\n\n# Intro\n\n<Steps />\n\n" + links("#load", "#no"),
        "docs/parts/_steps.mdx": "---\nid: steps\n---\n\n## Load\n\n" + links("../clay.md"),
        "docs/clay.md": page("Clay"),
    }
    assert broken(tmp_path, files) == ["#no"]


@pytest.mark.parametrize("href", ["./firing.md", "firing.md", "/docs/firing", "/docs/firing/", "firing", "/firing.md"])
def test_a_new_link_is_spelt_as_the_others_are(tmp_path, href):
    files = project(rest="baseUrl: '/kilns/'") | studio(f"[{FIRING}]({href})", folder="docs/")
    assert f"[{FIRING}]({href})" in written(tmp_path, files, "docs/diary.md")


def test_a_post_links_to_a_doc_by_its_address(tmp_path):
    files = project() | studio(f"[{FIRING}](./firing.md)", folder="docs/") | {"blog/post.md": page("Post", MENTION)}
    assert f"[{FIRING}](/docs/firing)" in written(tmp_path, files, "blog/post.md")


@pytest.mark.parametrize("key", ["draft", "unlisted"])
def test_a_hidden_page_is_no_target(tmp_path, key):
    files = project() | studio(folder="docs/") | {"docs/firing.md": titled(FIRING, GUIDE, **{key: "true"})}
    assert written(tmp_path, files, "docs/diary.md") == files["docs/diary.md"]


def versioned():
    files = project() | studio(f"[{FIRING}](./firing.md)", folder="docs/") | {"versions.json": '["2.0", "1.0"]'}
    old = {"firing.md": page(FIRING, "## Venting"), "salt.md": page("Salt", MENTION)}
    return files | {f"versioned_docs/version-{n}.0/{name}": text for n in "12" for name, text in old.items()}


def test_frozen_versions_are_not_pages_but_links_to_them_are_checked(tmp_path):
    good = ["/docs/salt", "/docs/firing#venting", "/docs/next/firing#cooling-down", "/docs/1.0/salt"]
    bad = ["/docs/diary", "/docs/firing#cooling-down", "/docs/next/salt"]
    assistant = opened(tmp_path, versioned() | {"blog/post.md": page("Post", links(*good, *bad))})
    assert [link.href for link in assistant.check().broken] == bad
    assert not [name for name in assistant.site.pages if "version" in name]


def test_docs_link_among_themselves_and_a_post_to_the_release(tmp_path):
    assert "(./firing.md)" in written(tmp_path, versioned() | {"blog/post.md": page("Post", MENTION)}, "docs/diary.md")
    assert f"[{FIRING}](/docs/firing)" in (tmp_path / "blog/post.md").read_text()


def test_a_translation_links_within_its_language(tmp_path):
    french = "i18n/fr/docusaurus-plugin-content-docs/current/"
    files = project(rest="i18n: {defaultLocale: 'en', locales: ['en', 'fr']}") | studio(folder="docs/")
    files[french + "firing.md"] = page(
        "Cuisson", "## Refroidir\n\n" + links("/docs/firing#refroidir", "/docs/glaze", "glaze.md", "./glaze.md")
    )
    assistant = opened(tmp_path, files)
    assert [link.href for link in assistant.check().broken] == ["./glaze.md"]
    assert assistant.site.pages[french + "firing.md"].meta.language == "fr"


def test_no_relative_file_link_is_written_that_a_translation_would_break(tmp_path):
    files = project(rest="i18n: {defaultLocale: 'en', locales: ['en', 'fr']}")
    files |= studio(f"[{FIRING}](./firing.md)", folder="docs/")
    files["i18n/fr/docusaurus-plugin-content-docs/current/firing.md"] = page("Cuisson")
    assert f"[{FIRING}](/firing.md)" in written(tmp_path, files, "docs/diary.md")


@pytest.mark.parametrize(
    ("items", "orphans"),
    [
        (["intro", {"type": "category", "link": {"type": "doc", "id": "kilns/fuel"}, "items": []}], ["lost.md"]),
        ([{"Start": ["intro", "lost"]}], ["01-kilns/gas.md"]),
        ([{"type": "autogenerated", "dirName": "01-kilns"}, "intro"], ["lost.md"]),
    ],
)
def test_a_doc_in_no_sidebar_is_an_orphan(tmp_path, items, orphans):
    files = project("{sidebarPath: require.resolve('./sidebars.js')}") | {
        "sidebars.js": f"const sidebars = {{main: {json.dumps(items)}}}\nmodule.exports = sidebars",
        "docs/intro.md": page("Intro"),
        "docs/lost.md": page("Lost"),
        "docs/01-kilns/gas.md": titled("Gas", id="fuel"),
    }
    assert opened(tmp_path, files).check().orphans == orphans


def test_a_computed_sidebar_makes_no_orphans(tmp_path):
    files = project("{sidebarPath: './sidebars.js'}") | {"docs/intro.md": page("Intro"), "docs/lost.md": page("Lost")}
    found = opened(tmp_path, files | {"sidebars.js": "export default {main: ['intro', ...list()]}"}).check()
    assert (found.orphans, found.unlinked) == ([], ["lost.md"])


def test_redirects_of_the_plugin_and_of_the_host_count(tmp_path):
    plugin = "plugins: [['@docusaurus/plugin-client-redirects', {redirects: [{from: ['/a'], to: '/docs/intro'}]}]]"
    files = project(rest=plugin) | {
        "docs/intro.md": page("Intro", links("/a", "/b", "/c/d", "/e", "/gone")),
        "static/_redirects": "/b /docs/intro 301\n/* /index.html 200\n",
        "vercel.json": '{"redirects": [{"source": "/c/:rest*", "destination": "/docs/:rest*"}]}',
        "netlify.toml": '[[redirects]]\nfrom = "/e"\nto = "https://example.com/"\n',
    }
    assert broken(tmp_path, files) == ["/gone"]


def test_no_address_is_written_where_code_decides_the_route(tmp_path):
    files = project("{routeBasePath: route()}") | studio(f"[{FIRING}](/docs/firing)", folder="docs/")
    assert f"[{FIRING}](./firing.md)" in written(tmp_path, files, "docs/diary.md")


def test_a_configuration_that_cannot_be_read_is_named_with_its_line(tmp_path):
    with pytest.raises(LinkcbrError, match=r"docusaurus\.config\.js:2.*never closed"):
        opened(
            tmp_path, {"docusaurus.config.js": "// Kilns\nexport default {\n", "docs/intro.md": page("Intro")}
        ).check()


def test_a_link_found_in_the_build_is_written_in_the_source(tmp_path):
    assert f"[{FIRING}](./firing.md)" in written_through_build(
        tmp_path, project("{routeBasePath: route()}"), "build", "docs/", "manual/"
    )


def test_true_to_a_real_build(tmp_path):
    command, environment = node_program("docusaurus", tmp_path)
    tabs = "import Tabs from '@theme/Tabs';\nimport TabItem from '@theme/TabItem';\n\n"
    places = [
        "%s",
        ":::tip[Mind the heat]\n\n%s\n\n:::",
        '<Tabs>\n  <TabItem value="a" label="A">\n    %s\n\n    ```sh\n    fire {now}\n    ```\n  </TabItem>\n</Tabs>',
        "<details>\n<summary>More</summary>\n%s\n</details>",
        "1. Load.\n\n        %s {1 + 1}",
    ]
    own_ids = "## Glaze {#own}\n\n## Slip {/* #other */}\n\n## Salt <b>and</b> soda\n\n## New <i />\n\n## Hot :fire:\n"
    files = project(
        rest="baseUrl: '/kilns/', onBrokenAnchors: 'throw', future: {v4: {removeLegacyPostBuildHeadAttribute: true}, faster: true}"
    ) | examples("docs/", "./01-guides/02-firing.md")
    files |= mentions("docs/", places, ".mdx", tabs) | {
        "package.json": "{}",
        "docs/01-guides/02-firing.md": titled(FIRING, GUIDE + own_ids),
        "docs/01-guides/index.md": titled(
            "Guides", links("../../docs/guides/firing#cooling-down-1", "./02-firing.md#own")
        ),
        "docs/01-guides/gas.md": titled("Gas", SENTENCES[0], slug="fuel"),
        "blog/2021-05-06-open-day.md": titled("Open day", SENTENCES[1]),
        "src/pages/index.md": titled("Home", SENTENCES[2]),
    }
    write_files(tmp_path, files)
    assert_true_to_build(tmp_path, [*command, "build", "--no-minify"], "build", "/kilns/", environment, new_links=8)
