from support.builds import assert_true_to_build, program
from support.sites import write_files
from support.studio import GLAZE, HEADINGS, MENTION, applied, listing, opened, plain, studio


def book(files, settings="", unlisted=()):
    names = (f"<{name.removeprefix('src/')}>" for name in files if name not in unlisted and name.endswith(".md"))
    return files | {"book.toml": f"[book]\ntitle = 'Studio'\n{settings}", "src/SUMMARY.md": listing(*names)}


def faults(folder, files):
    return {link.href: link.why for link in opened(folder, files).check().broken}


def test_addresses_ids_and_new_links_are_true_to_a_build(tmp_path):
    files = studio(None, "src/", plain, "Glazes/README.md") | {
        "src/01 Heat.md": plain("Heat", f"{MENTION}\n{HEADINGS}\n{{{{#include steps.txt:dry}}}}"),
        "src/steps.txt": "## Wet\n<!-- ANCHOR: dry -->\n## Dry\n<!-- ANCHOR_END: dry -->\n",
    }
    write_files(tmp_path, book(files, "[build]\nbuild-dir = 'out'\n"))
    assert_true_to_build(tmp_path, [program("mdbook"), "build"], "out", new_links=2)


def test_a_readme_is_linked_as_the_index(tmp_path):
    files = book(studio("ash/README.md", "src/", plain, "ash/README.md"))
    assert "index.md" in faults(tmp_path, files)["ash/README.md"]
    assert f"[{GLAZE}](ash/index.md)" in applied(tmp_path, files)


def test_a_file_outside_the_summary_is_no_page(tmp_path):
    files = book(studio("glaze.md", "src/", plain), unlisted=["src/glaze.md"])
    assert faults(tmp_path, files) == {"glaze.md": "it is not in SUMMARY.md"}
    assert MENTION in applied(tmp_path, files)


def test_no_chapter_is_an_orphan_or_out_of_reach(tmp_path):
    assistant = opened(tmp_path, book(studio(None, "src/", plain)))
    assert assistant.check().orphans == []
    assert assistant.findings(["unreachable"]) == []


def test_redirects_and_neighbouring_books_are_not_broken(tmp_path):
    moved = "[output.html.redirect]\n'/old/a.html' = '../kiln.html'\n'/kiln.html#ash' = 'glaze.html'\n"
    good = ["old/a.md", "kiln.md#ash", "print.html", "../std/index.html", "../reference/types.md", "kiln.html"]
    bad = {"../kiln.md", "gone.md", "kiln.md#gone"}
    files = studio(None, "src/", plain) | {"src/links.md": listing(*good, *bad)}
    assert faults(tmp_path, book(files, moved)).keys() == bad


def test_an_include_brings_only_the_lines_that_it_names(tmp_path):
    files = {"src/a.md": "{{#include ../parts.txt:2:3}}\n", "parts.txt": "## One\n## Two\n## Three\n## Four\n"}
    assert opened(tmp_path, book(files)).site.pages["a.md"].ids == ("two", "three")


def test_an_unknown_preprocessor_may_add_ids_and_links(tmp_path):
    assert faults(tmp_path, book({"src/a.md": listing("#r-rule", "items.static")}, "[preprocessor.spec]\n")) == {}
