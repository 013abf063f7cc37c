"""How MkDocs follows links."""

import sys

from support.builds import assert_true_to_build
from support.pottery import FIRING, broken, links, opened, page, studio, written
from support.sites import write_files

PAGES = {"docs/index.md": page("Studio"), "docs/clay.md": page("Clay")}


def test_addresses_ids_and_new_links_are_true_to_the_build(tmp_path):
    files = studio(folder="docs/") | {
        "mkdocs.yml": "site_name: A\nnav: [index.md]",
        "docs/a b/Größe.md": "## Crème & co\n## Crème & co",
    }
    assert_true_to_build(write_files(tmp_path, files), [sys.executable, "-m", "mkdocs", "build", "-q"], "site")


def test_only_markdown_links_to_files_are_rewritten(tmp_path):
    bad = ["../clay.md", "clay", "/clay.md"]
    text = links("clay.md", "../clay/", "/clay/", *bad) + '<a href="../clay/">a</a> <a href="index.md">b</a>'
    assert broken(tmp_path, PAGES | {"mkdocs.yml": "", "docs/kiln.md": text}) == [*bad, "index.md"]


def test_a_link_to_a_draft_is_broken_unless_it_stands_in_one(tmp_path):
    files = {"docs/kiln.md": links("new/a.md"), "docs/new/a.md": "A", "docs/new/b.md": links("a.md")}
    [link] = opened(tmp_path, PAGES | files | {"mkdocs.yml": "draft_docs: new/"}).check().broken
    assert (link.page, link.why) == ("kiln.md", "the build leaves this page out")


def test_what_extensions_and_plugins_supply_is_not_broken(tmp_path):
    configuration = "plugins: [autolinks]\nmarkdown_extensions: [pymdownx.highlight: {anchor_linenums: true}]"
    files = {"mkdocs.yml": configuration, "docs/a/b.md": links("clay.md", "#__codelineno-3-1", "#cone", "raku.md")}
    assert broken(tmp_path, PAGES | files) == ["#cone", "raku.md"]


def test_a_missing_page_that_git_ignores_is_taken_for_one_that_a_script_makes(tmp_path):
    files = {"mkdocs.yml": "", ".gitignore": "docs/options.md", "docs/kiln.md": links("options.md#a", "raku.md")}
    checked = opened(tmp_path, PAGES | files).check()
    assert ([link.href for link in checked.broken], checked.unchecked) == (["raku.md"], ["options.md#a"])


def test_wikilinks_are_read_and_written_with_a_plugin_for_them(tmp_path):
    files = studio(f"[[firing|{FIRING}]]", folder="docs/") | {"mkdocs.yml": "plugins: [roamlinks]"}
    assert f"[[firing|{FIRING}]]" in written(tmp_path, files, "docs/diary.md")
