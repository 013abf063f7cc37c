import json

import pytest
from support.builds import assert_true_to_build, node_program
from support.kilns import GUIDE, SENTENCES, examples, mentions, titled, written_through_build
from support.pottery import FIRING, broken, links, opened, studio, written
from support.sites import write_files

DOCS = "src/content/docs/"
COLLECTIONS = """import {defineCollection} from 'astro:content';
import {docsLoader} from '@astrojs/starlight/loaders';
import {docsSchema} from '@astrojs/starlight/schema';
export const collections = {docs: defineCollection({loader: docsLoader(), schema: docsSchema()})};
"""


def project(options="", own=""):
    start = "import docs from '@astrojs/starlight';\n"
    return {
        "astro.config.mjs": f"{start}export default {{integrations: [docs({{title: 'Kilns', {own}}})], {options}}};"
    }


def test_links_are_addresses_and_are_not_rewritten(tmp_path):
    good = ["/gas-kilns/01-v12/", "/gas-kilns/01-v12#_top", "gas-kilns/01-v12/", "/fuel/", "/about/", "/tags/clay/"]
    good += ["/menu.pdf", "/old", "/marked/", "/api/"]
    bad = ["./wood.md", "/wood/", "/_part/", "/draft/", "/Gas Kilns/01-v1.2/"]
    files = project("redirects: {'/old': '/fuel/'}") | {
        DOCS + "index.mdx": titled("Home", links(*good, *bad[:-1], f"<{bad[-1]}>")),
        DOCS + "Gas Kilns/01-v1.2.md": titled("Gas"),
        DOCS + "wood.md": titled("Wood", slug="fuel"),
        DOCS + "_part.md": "Words.",
        DOCS + "draft.md": titled("Draft", draft="true"),
        DOCS + "marked.mdoc": titled("Markdoc"),
        DOCS + ".gitignore": "api.md\n",
        "src/pages/about.astro": "",
        "src/pages/tags/[tag].astro": "",
        "public/menu.pdf": "",
    }
    assert [href.replace("%20", " ") for href in broken(tmp_path, files)] == bad


def test_a_link_must_have_the_base(tmp_path):
    files = (
        project("base: '/site'") | studio("guide", folder=DOCS) | {DOCS + "list.md": links("/site/glaze/", "/glaze/")}
    )
    assert [link.why for link in opened(tmp_path, files).check().broken] == ["it lacks the site's base, /site/"]
    assert f"[{FIRING}](/site/firing/)" in written(tmp_path, files, DOCS + "diary.md")


@pytest.mark.parametrize(
    ("options", "href"),
    [
        ("", "/firing"),
        ("base: baseOf(process.env)", "/site/firing/"),
        ("base: '/site', markdown: {rehypePlugins: [addBase]}", "/firing/"),
        ("markdown: {remarkPlugins: [fileLinks]}", "./firing.md"),
    ],
)
def test_what_code_decides_is_learnt_from_the_links(tmp_path, options, href):
    files = project(options) | studio(f"[{FIRING}]({href})", folder=DOCS)
    assert broken(tmp_path, files) == []
    assert f"[{FIRING}]({href})" in written(tmp_path, files, DOCS + "diary.md")


def test_no_rooted_link_is_written_under_a_base_that_nothing_shows(tmp_path):
    files = project("base: baseOf(process.env)") | studio("guide", folder=DOCS)
    assert "](/" not in written(tmp_path, files, DOCS + "diary.md")


@pytest.mark.parametrize(
    ("own", "start"),
    [("locales: {root: {lang: 'en'}, de: {}}", ""), ("defaultLocale: 'en', locales: {en: {}, de: {}}", "en/")],
)
def test_an_untranslated_page_is_there_in_every_language(tmp_path, own, start):
    files = project(own=own) | {
        DOCS + start + "gas.md": titled("Gas"),
        DOCS + "de/index.md": links("/de/gas/", "/de/no/"),
    }
    assert broken(tmp_path, files) == ["/de/no/"]


@pytest.mark.parametrize(
    ("sidebar", "orphans"),
    [
        ("", []),
        ("sidebar: ['gas', {label: 'Tools', items: [{autogenerate: {directory: 'tools'}}]}]", ["wood.md"]),
        ("sidebar: [{link: '/wood/'}, {items: [{slug: 'gas'}]}]", ["tools/wheel.md"]),
        ("sidebar: ['gas', more]", []),
    ],
)
def test_a_page_outside_a_known_sidebar_is_an_orphan(tmp_path, sidebar, orphans):
    pages = {f"{DOCS}{name}.md": titled(name) for name in ("index", "gas", "wood", "tools/wheel")}
    assert opened(tmp_path, project(own=sidebar) | pages).check().orphans == orphans


@pytest.mark.parametrize(("version", "bad"), [("^5.1.0", ["#done-"]), ("6.0.0", ["#done"]), ("catalog:", [])])
def test_a_last_hyphen_in_an_id_depends_on_the_version_of_astro(tmp_path, version, bad):
    files = project() | {DOCS + "index.md": titled("Home", "## Done ✅\n\n" + links("#done", "#done-"))}
    assert broken(tmp_path, files | {"package.json": json.dumps({"dependencies": {"astro": version}})}) == bad


def test_astro_without_starlight_is_not_taken_for_it(tmp_path):
    assistant = opened(tmp_path, {"astro.config.mjs": "export default {}"} | studio(folder=DOCS))
    assert any("Astro's addresses are not known" in warning for warning in assistant.site.warnings)


def test_a_link_found_in_the_build_is_written_in_the_source(tmp_path):
    assert f"[{FIRING}](/site/firing/)" in written_through_build(
        tmp_path, project("base: baseOf(process.env)"), "dist", DOCS
    )


def test_true_to_a_real_build(tmp_path):
    command, environment = node_program("astro", tmp_path, as_copy=True)
    imports = "import {Aside, Steps, Tabs, TabItem, Card} from '@astrojs/starlight/components';\n\n"
    places = [
        ":::note[Mind the heat]\n%s\n:::",
        "<Aside>\n\t%s\n</Aside>",
        "<Steps>\n\n1. Load.\n\n    <Tabs>\n      <TabItem label='A'>\n        %s\n      </TabItem>\n    </Tabs>\n\n</Steps>",
        '<Card title="Kilns" icon={"star"}>\n  %s\n</Card>',
    ]
    files = project(
        "site: 'https://example.org', base: '/site'",
        "pagefind: false",
    )
    files |= examples(DOCS, "/site/my-guides/firing/") | mentions(DOCS, places, ".mdx", imports)
    files |= {
        "package.json": '{"type": "module", "dependencies": {"astro": "^7.0.0", "@astrojs/starlight": "*"}}',
        "src/content.config.ts": COLLECTIONS,
        DOCS + "index.md": titled("Home", SENTENCES[0]),
        DOCS + "My Guides/firing.md": titled(
            FIRING,
            GUIDE + "## Glaze {#own}\n\n## Salt <b>and</b> soda\n\n## New <i></i>\n\n<h2>Raw</h2>\n",
            sidebar="{label: Guide}",  # or the sidebar's link would be the same as the new ones
        ),
        DOCS + "My Guides/v1.2.mdx": titled("Later", GUIDE + "## New <i />\n\n## Hot :fire:\n", slug="later"),
    }
    write_files(tmp_path, files)
    assert_true_to_build(tmp_path, [*command, "build"], "dist", "/site/", environment, new_links=5)
