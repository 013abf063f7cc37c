"""Reading Markdown projects."""

import subprocess
import sys

import pytest
from support.sites import run, run_json, write_files

from linkcbr.assistant import Assistant
from linkcbr.model import Kind

CONFIGURATION = """\
site_name: Kiln
site_url: https://example.org/kiln/
theme: {name: material, font: false}
markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - md_in_html
  - pymdownx.blocks.details
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
  - pymdownx.snippets: {auto_append: [links.md]}
"""
GUIDE = """\
---
title: Firing
---

# Firing a kiln

Load the [shelves][] as the [Café guide](café notes.md#crème-brûlée){ .wide } says, or see [the index][home].

!!! tip "Go slowly"

    Raise the heat by `100` degrees an hour, and *never* open the door.

    === "Gas"

        Open the damper before you light the burner.

/// details | Why
Clay that is still wet will burst in the heat.
///

<div markdown>
Wear [gloves](https://example.org/kiln/#gloves) whenever you unload the kiln.
</div>

Cone

:   A small pyramid that bends at a known heat.

## Cooling { #cool }

## Steps & stages

## Steps & stages

```
[not a link](gone.md)
```

--8<-- "warning.md"

[shelves]: gone.md
[shelves]: index.md
"""
PROJECT = {
    "mkdocs.yml": CONFIGURATION,
    "links.md": "[home]: index.md\n",
    "warning.md": "The bricks stay hot for a whole day.\n",
    "docs/index.md": "# Kiln\n\n## Gloves\n",
    "docs/guide.md": GUIDE,
    "docs/café notes.md": "# Notes\n\n## Crème brûlée\n",
}


def site_of(folder, files):
    return Assistant(write_files(folder, files), cache=False).site


def broken(folder, files):
    return [link["href"] for link in run_json("check", write_files(folder, files))["broken"]]


def test_a_page_reads_as_its_built_html_does(tmp_path):
    source = site_of(tmp_path, PROJECT)
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q"], cwd=tmp_path, check=True, capture_output=True)
    built = Assistant(tmp_path / "site", cache=False).site

    def described(site, page):
        places = [site.resolve(page, link.href) for link in page.links]
        return (
            [(block.kind, page.words(block)) for block in page.blocks],
            [page.words(span) for span in page.spans],
            [(site.pages[place.target].address.removesuffix("index.html"), place.fragment) for place in places],
            {anchor.id for anchor in page.anchors if not anchor.id.startswith("__")},
        )

    assert described(source, source.pages["guide.md"]) == described(built, built.pages["guide/index.html"])
    assert {"cool", "steps-stages", "steps-stages_1"} <= set(source.pages["guide.md"].ids)
    assert source.pages["guide.md"].title == "Firing"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them_read_the_same(tmp_path, encoding):
    saved = {name: text.replace("\n", "\r\n").encode(encoding) for name, text in PROJECT.items()}
    assert site_of(tmp_path / "Meine Töpferei", saved).pages == site_of(tmp_path / "clean", PROJECT).pages


def test_a_charset_in_an_example_declares_nothing(tmp_path):
    page = site_of(tmp_path, {"a.md": '`<meta charset="koi8-r">` in a café'}).pages["a.md"]
    assert "café" in page.text


@pytest.mark.parametrize(
    ("front", "field", "value"),
    [
        ("---\nauthors: [Glaze Team, {name: editor}]\n---\n", "authors", ("Glaze Team", "editor")),
        ("---\ndate: {created: 1970-01-02}\n---\n", "created", 86400),
        ("---\ndate: 2024-02-30\n---\n", "created", None),
        ("---\nversion: 1.10\n---\n", "version", "1.10"),
        ("+++\ndraft = true\n+++\n", "state", "draft"),
        ("---\ntitle: Not: valid\ndraft: true\n---\n", "state", "draft"),
        ("---\nlinkcbr: false\n---\n", "is_target", False),
        ("---\nlinkcbr: {source: false}\n---\n", "is_source", False),
        ("---\nlinkcbr: {source: false}\n---\n", "is_target", True),
        ("---\nlinkcbr: no-target\n---\n", "is_target", False),
        ("---\nlang: de-AT\n---\n", "language", "de"),
    ],
)
def test_front_matter_is_metadata_and_not_text(tmp_path, front, field, value):
    page = site_of(tmp_path, {"a.md": front + "# A\n"}).pages["a.md"]
    assert getattr(page.meta, field) == value
    assert page.text.split() == ["A"]


def test_the_configuration_is_inherited_and_none_of_it_runs(tmp_path):
    site = site_of(
        tmp_path,
        {
            "base.yml": "docs_dir: pages\nuse_directory_urls: false\nexclude_docs: |\n  old/\ndraft_docs: new.md\n",
            "mkdocs.yml": "INHERIT: base.yml\nsite_url: !ENV [URL, 'https://example.org/']\n"
            f"extra: !!python/object/apply:os.mkdir ['{tmp_path}/ran']\n",
            **dict.fromkeys(["pages/README.md", "pages/new.md", "pages/old/a.md"], "# A\n"),
        },
    )
    assert {name: page.address for name, page in site.pages.items()} == {
        "README.md": "index.html",
        "new.md": "new.html",
    }
    assert (site.base_url, site.pages["new.md"].meta.state) == ("https://example.org/", "draft")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("text", ["nav: [a", "INHERIT: mkdocs.yml", "docs_dir: gone", "- a list", "[" * 100_000])
def test_a_bad_configuration_is_named_in_one_line(tmp_path, text):
    done = run("check", write_files(tmp_path, {"mkdocs.yml": text, "docs/index.md": "# A"}))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "mkdocs.yml" in done.stderr


def test_a_snippet_from_outside_the_project_is_not_read(tmp_path):
    write_files(tmp_path, {"secret.md": "hidden words"})
    files = PROJECT | {"docs/index.md": '--8<-- "../secret.md"\n\n--8<-- "docs/index.md"\n'}
    page = site_of(tmp_path / "project", files).pages["index.md"]
    assert "hidden" not in page.text
    assert page.has_unseen_ids


def test_a_changed_snippet_changes_the_page(tmp_path):
    assistant = Assistant(write_files(tmp_path, PROJECT))
    assert "bricks" in assistant.site.pages["guide.md"].text
    write_files(tmp_path, {"warning.md": "The lid is heavy.\n"})
    assert assistant.update().changed == ["guide.md"]


def test_a_fragment_is_broken_only_where_every_id_is_known(tmp_path):
    files = {
        "mkdocs.yml": "site_name: A",
        "docs/index.md": "[a](plain.md#gone) [b](api.md#pkg.run) [c](macro.md#made) [d]({{ url }}) [e](sitemap.xml)",
        "docs/plain.md": "# Plain",
        "docs/api.md": "::: pkg",
        "docs/macro.md": "{{ table() }}",
    }
    assert broken(tmp_path, files) == ["plain.md#gone"]


def test_the_navigation_and_the_blog_decide_what_is_an_orphan(tmp_path):
    files = {
        "mkdocs.yml": "plugins:\n- blog\n- redirects: {redirect_maps: {old.md: a.md}}\n"
        "nav:\n- index.md\n- A: a.md\n- gone.md",
        "docs/index.md": "[moved](old/) [post](blog/2024/03/01/first-firing/) [list](blog/archive/2024/)",
        "docs/blog/posts/one.md": "---\ndate: 2024-03-01\n---\n# First firing!",
        "docs/blog/posts/two.md": "---\ndate: 2024-03-02\n---\n# Second",
        "docs/a.md": "# A",
        "docs/lost.md": "# Lost",
    }
    found = run_json("check", cwd=write_files(tmp_path, files))
    assert found["orphans"] == ["lost.md"]
    assert [link["source"] for link in found["broken"]] == [{"path": "mkdocs.yml", "line": 7, "column": 3}]
    write_files(tmp_path, {"mkdocs.yml": "site_name: A"})
    assert run_json("check", tmp_path)["orphans"] == []


@pytest.mark.parametrize(("structure", "name"), [("suffix", "{page}.{locale}.md"), ("folder", "{locale}/{page}.md")])
def test_a_link_in_a_translation_leads_to_its_own_language_or_the_default(tmp_path, structure, name):
    languages = "[{locale: en, default: true}, {locale: fr}]"
    pages = [("index", "fr"), ("index", "en"), ("a", "en"), ("a", "fr"), ("b", "en")]
    files = {"docs/" + name.format(page=page, locale=locale): "[a](a.md) [b](b.md)" for page, locale in pages}
    site = site_of(
        tmp_path, files | {"mkdocs.yml": f"plugins: [i18n: {{docs_structure: {structure}, languages: {languages}}}]"}
    )
    page = site.pages[name.format(page="index", locale="fr")]
    assert (page.address, page.meta.language) == ("fr/", "fr")
    assert [site.pages[site.resolve(page, link.href).target].address for link in page.links] == ["fr/a/", "b/"]


def test_zensical_is_configured_in_toml(tmp_path):
    configuration = '[project]\ndocs_dir = "pages"\nnav = [{"Start" = "index.md"}]\n'
    page = site_of(tmp_path, {"zensical.toml": configuration, "pages/index.md": "## A { #b }"}).pages["index.md"]
    assert (page.title, page.ids) == ("Start", ("b",))


def test_a_plain_folder_knows_the_links_of_hugo_and_of_a_repository(tmp_path):
    links = [
        "/posts/kiln/#whats-new--why",
        '{{< relref "kiln.md" >}}',
        "/former/",
        "../LICENSE",
        "{{ site.baseurl }}/posts/",
        "posts/gone.md",
    ]
    files = {
        "LICENSE": "",
        "content/_index.md": " ".join(f"[a]({href})" for href in links),
        "content/posts/_index.md": "# Posts",
        "content/posts/kiln.md": "+++\naliases = ['/former/']\n+++\n## What's new & why",
    }
    found = run_json("check", write_files(tmp_path, files) / "content")
    assert [link["href"] for link in found["broken"]] == ["posts/gone.md"]


@pytest.mark.parametrize(
    "sign",
    ["{{ ", "{{< a >}}", "<!--", "` ``", "](", "<div>\n", "<a ", "$ ", "--8<--\n", "> ", "[a]: ", "\\[ ", "!!! a\n"],
)
def test_a_page_of_unclosed_signs_is_still_read(tmp_path, sign):
    files = {"mkdocs.yml": CONFIGURATION, "docs/index.md": "The first sentence is plain.\n\n" + sign * 1500}
    assert Kind.PROSE in [block.kind for block in site_of(tmp_path, files).pages["index.md"].blocks]


def test_a_link_to_a_page_that_the_build_leaves_out_is_broken(tmp_path):
    files = {
        "mkdocs.yml": "exclude_docs: |\n  old/\n  README.md\nplugins: {redirects: {redirect_maps: {old/b.md: index.md}}}",
        "docs/index.md": "# Home\n\nSee [a](old/a.md#top)\nand [b](old/b.md), or [c](README.md#home).\n",
        **dict.fromkeys(["docs/old/a.md", "docs/old/b.md", "docs/README.md"], "# Old\n"),
    }
    [broken] = run_json("check", write_files(tmp_path, files))["broken"]
    assert (broken["href"], broken["source"]["line"]) == ("old/a.md#top", 3)
    assert broken["why"] == "the build leaves this page out"
