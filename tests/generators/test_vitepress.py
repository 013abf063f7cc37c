import pytest
from support.builds import assert_true_to_build, node_program
from support.kilns import GUIDE, SENTENCES, examples, mentions, titled, written_through_build
from support.pottery import FIRING, MENTION, broken, links, opened, page, studio, written
from support.sites import write_files


def project(options=""):
    return {
        ".vitepress/config.mts": f"import {{defineConfig}} from 'vitepress'\nexport default defineConfig({{{options}}})"
    }


def test_links_are_addresses_with_any_ending(tmp_path):
    good = ["/kilns/gas", "./kilns/gas.md#_1-light-it", "kilns/gas.html", "/kilns/", "/kilns/index", "/kilns/index.md"]
    good += ["/README", "/menu.pdf", "/tools/wheel"]
    bad = ["/kilns", "/kilns/gas/", "/kilns/gas#1-light-it", "/site/kilns/gas", "/old/a", "/public/menu.pdf"]
    files = project("base: '/site/', srcDir: 'src', srcExclude: ['old/**']") | {
        "src/index.md": page("Home", links(*good, *bad)),
        "src/README.md": page("About"),
        "src/kilns/index.md": page("Kilns"),
        "src/kilns/gas.md": page("Gas", "## 1. Light it"),
        "src/old/a.md": page("Old"),
        "src/tools/[name].md": page("Tool"),
        "src/public/menu.pdf": "",
    }
    assert broken(tmp_path, files) == bad


@pytest.mark.parametrize("href", ["./firing.md", "/firing", "/firing.html", "./firing", "/firing.md"])
def test_a_new_link_is_spelt_as_the_others_are(tmp_path, href):
    files = project("base: '/site/'") | studio(f"[{FIRING}]({href})")
    assert f"[{FIRING}]({href})" in written(tmp_path, files)


def test_a_link_to_an_index_keeps_its_last_slash(tmp_path):
    files = project() | studio("[glazes](/glaze) and [wheels](/wheel)", target="firing/index.md")
    assert f"[{FIRING}](/firing/)" in written(tmp_path, files)


def test_rewrites_move_pages_and_the_links_to_them(tmp_path):
    files = project("rewrites: {'en/:rest*': ':rest*'}") | studio(f"[{FIRING}](/firing)", folder="en/")
    assert broken(tmp_path, files | {"en/list.md": links("/en/firing")}) == ["/en/firing"]
    assert f"[{FIRING}](/firing)" in written(tmp_path, files, "en/diary.md")


def test_where_code_rewrites_nothing_is_written_or_called_broken(tmp_path):
    files = project("rewrites: (name) => name.slice(3)") | studio(f"[{FIRING}](/firing)", folder="en/")
    assert broken(tmp_path, files) == []
    assert written(tmp_path, files, "en/diary.md") == files["en/diary.md"]


def test_ids_that_code_may_make_are_not_checked(tmp_path):
    index = {"index.md": page("Home", "## heap.turnDays\n\n" + links("#heap-turnDays"))}
    assert broken(tmp_path / "a", project() | index) == ["#heap-turnDays"]
    assert broken(tmp_path / "b", project("markdown: {anchor: {slugify}}") | index) == []
    assert broken(tmp_path / "c", project("...shared") | index) == []


def test_an_include_brings_its_headings(tmp_path):
    files = project() | {
        "index.md": page("Home", "<!--@include: @/parts/steps.md#load-->\n\n" + links("#load", "#unload")),
        "parts/steps.md": "<!-- #region load -->\n## Load\n<!-- #endregion load -->\n\n## Unload\n",
    }
    assert broken(tmp_path, files) == ["#unload"]


@pytest.mark.parametrize(
    "place",
    ["<script setup>\nconst a = `\n\n%s\n\n`\n</script>", "<Note>\n%s\n</Note>", "<Badge /> %s", "See <Tip>%s</Tip>",
     "{{ '%s' }}", "::: tip %s\nWords.\n:::", "<VPLink href='/glaze'>\n\n%s\n\n</VPLink>"],
)  # fmt: skip
def test_no_link_is_written_where_markdown_is_not_read(tmp_path, place):
    files = project() | studio(new=place % MENTION)
    assert written(tmp_path, files) == files["diary.md"]


def test_the_menu_is_followed_through_functions_and_bases(tmp_path):
    sidebar = "function side() { return [{base: '/kilns/', items: [{link: 'gas'}]}] }\n"
    files = {name: sidebar + text for name, text in project("themeConfig: {sidebar: {'/': side()}}").items()}
    files |= {name: page("Page") for name in ("index.md", "kilns/gas.md", "kilns/wood.md")}
    assert opened(tmp_path, files).check().orphans == ["kilns/wood.md"]


def test_a_generated_sidebar_makes_no_orphans(tmp_path):
    files = project("themeConfig: {sidebar: generate('.')}") | {"index.md": page("Home"), "gas.md": page("Gas")}
    assert opened(tmp_path, files).check().orphans == []


def test_a_link_found_in_the_build_is_written_in_the_source(tmp_path):
    assert f"[{FIRING}](./firing.md)" in written_through_build(
        tmp_path, project("base: '/site/'"), ".vitepress/dist", ending=".html"
    )


def test_true_to_a_real_build(tmp_path):
    command, environment = node_program("vitepress", tmp_path)
    places = [
        "%s",
        "::: tip Mind the heat\n%s\n:::",
        "<ClientOnly>\n\nLater.\n\n</ClientOnly>\n\n%s {{ 1 + 1 }}",
        "- %s",
    ]
    own_ids = '## Glaze {#own}\n\n## New <Badge text="beta" />\n\n## Hot :fire:\n\n## a &lt; b\n'
    files = project("base: '/site/', rewrites: {'en/:rest*': ':rest*'}") | examples("en/", "/guides/firing")
    files |= mentions("en/", places) | {
        "en/index.md": titled("Home", SENTENCES[0] + "\n\n[Cooling](./guides/firing.md#cooling-down-1)"),
        "en/guides/firing.md": page(FIRING, GUIDE + own_ids),
    }
    files |= {name: text.replace("---\n\n", "---\n\n# Notes\n\n") for name, text in files.items()}
    write_files(tmp_path, files)
    assert_true_to_build(tmp_path, [*command, "build"], ".vitepress/dist", "/site/", environment, new_links=4)
