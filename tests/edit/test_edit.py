"""The links that are written, and those that are refused."""

import re
from functools import partial
from pathlib import Path

import lxml.html
import markdown
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.sites import html_page, write_files

from linkcbr import edits
from linkcbr.assistant import Assistant
from linkcbr.edit.apply import plan_edits
from linkcbr.errors import EditError
from linkcbr.formats.html.source import HtmlSource
from linkcbr.formats.markdown.source import MarkdownSource
from linkcbr.generators.mkdocs.configuration import Configuration
from linkcbr.generators.mkdocs.dialect import dialect_of
from linkcbr.model import Proposal, Quote

KILN = Quote("Load the ", "kiln", " slowly.")
MKDOCS = {"mkdocs.yml": "site_url: https://example.org/pots/", "docs/b/kiln.md": "# Kiln", "docs/b/clay.md": "# Clay"}
HTML = {"index.html": "<p>Home", "b/kiln/index.html": "<p>Kiln", "b/clay/index.html": "<p>Clay"}


def edited(folder, files, page, quote=KILN, fragment=None, **options):
    """The new bytes of `page`, or why it was refused."""
    assistant = Assistant(write_files(folder, files), cache=False, **options)
    target = next(name for name in assistant.site.pages if "kiln" in name)
    proposal = Proposal("id", page, target, fragment, quote and quote.phrase, 0.9, quote=quote)
    plan = plan_edits(assistant.site, [proposal], assistant.positions)
    return plan.changes[0].after if plan.changes else plan.refused[0].why


@pytest.mark.parametrize(
    ("existing", "added"),
    [
        ("../b/clay.md", "../b/kiln.md"),
        ("../../b/clay/", "../../b/kiln/"),
        ("/pots/b/clay", "/pots/b/kiln"),
        ("https://example.org/pots/b/clay/", "https://example.org/pots/b/kiln/"),
        ("https://elsewhere.example/", "../b/kiln.md"),
    ],
)
def test_markdown_gets_the_spelling_of_its_other_links(tmp_path, existing, added):
    after = edited(tmp_path, MKDOCS | {"docs/a/x.md": f"[Clay]({existing})\n\nLoad the kiln slowly."}, "a/x.md")
    assert after.decode() == f"[Clay]({existing})\n\nLoad the [kiln]({added}) slowly."


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[Clay]\n\n{}\n\n  [clay]: clay.md\n\nEnd.\n", "[kiln]|  [clay]: clay.md\n  [kiln]: kiln.md\n\nEnd.\n"),
        ("[Clay][c]\n\n{}\n\n[c]: clay.md\n[oven]: kiln.md\n", "[kiln][oven]|[c]: clay.md\n[oven]: kiln.md\n"),
        ("[Kiln]\n\n{}\n\n[kiln]: clay.md", "[kiln][kiln 2]|[kiln]: clay.md\n[kiln 2]: kiln.md"),
        ("[Clay], [kiln][none]\n\n{}\n\n[clay]: clay.md", "[kiln][kiln 2]|[clay]: clay.md\n[kiln 2]: kiln.md"),
        ("[Clay] or [kiln]\n\n{}\n\n[clay]: clay.md", "[kiln][kiln 2]|[clay]: clay.md\n[kiln 2]: kiln.md"),
    ],
)
def test_a_page_of_reference_links_gets_one_that_moves_no_other(tmp_path, before, after):
    written = edited(tmp_path, MKDOCS | {"docs/b/x.md": before.format("Load the kiln slowly.")}, "b/x.md")
    link, end = after.split("|")
    assert written.decode() == before.partition("{}")[0] + f"Load the {link} slowly.\n\n{end}"


def test_a_page_without_links_follows_its_site(tmp_path):
    files = MKDOCS | {"docs/b/y.md": "[Clay]\n\n[clay]: ./clay.md", "docs/b/x.md": "Load the kiln slowly.\r\n"}
    after = edited(tmp_path, files, "b/x.md", fragment="größe (1)")
    assert after.decode() == "Load the [kiln] slowly.\r\n\r\n[kiln]: ./kiln.md#größe%20%281%29\r\n"


@pytest.mark.parametrize(
    ("existing", "added"),
    [
        ('<a href="b/clay/index.html">', '<a href="b/kiln/index.html">kiln</a>'),
        ("<A HREF='/b/clay/'>", "<A HREF='/b/kiln/'>kiln</A>"),
    ],
)
def test_html_gets_the_spelling_of_its_other_links(tmp_path, existing, added):
    page = f"<p>{existing}Clay</a><p>Load the {{}} slowly."
    assert edited(tmp_path, HTML | {"x.html": page.format("kiln")}, "x.html").decode() == page.format(added)


@pytest.mark.parametrize(
    ("name", "phrase", "linked"),
    [
        ("x.html", "<code><b>gas kiln</b></code>", '<a href="b/kiln/index.html">{}</a>'),
        ("x.html", "<em>gas</em>\nkiln", '<a href="b/kiln/index.html">{}</a>'),
        ("x.md", "**gas**\nkiln", "[{}](kiln.md)"),
        ("x.md", '<abbr title="LPG">gas</abbr> kiln', "[{}](kiln.md)"),
        ("x.md", "`gas kiln`", "[{}](kiln.md)"),
    ],
)
def test_a_link_takes_in_whole_markup(tmp_path, name, phrase, linked):
    files = (HTML if name == "x.html" else {"kiln.md": ""}) | {name: f"Load the {phrase} slowly."}
    after = edited(tmp_path, files, name, Quote("Load the ", "gas kiln", " slowly."))
    assert after.decode() == f"Load the {linked.format(phrase)} slowly."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_every_other_byte_stays(tmp_path, encoding, line_end):
    page = f"Crème brûlée {line_end}{line_end}Café: Load the {{}} slowly.\n"
    after = edited(tmp_path, {"kiln.md": "", "x.md": page.format("kiln").encode(encoding)}, "x.md")
    assert after == page.format("[kiln](kiln.md)").encode(encoding)


@pytest.mark.parametrize(
    ("page", "why"),
    [
        ("<h2>Load the kiln slowly.</h2>", "<h2>"),
        ("<a href=#>Load the kiln slowly.</a>", "by hand"),
        ("<a href=x><table><tr><td><p>Load the kiln slowly.</table></a>", "<a>"),
        ("<a href=x><div><table><tr><td>One<td>Load the kiln slowly.</table></div></a>", "<a>"),
        ('<p><?= $a->b("?> Load the kiln slowly.") ?>', "template"),
        ("<p>{% if Load the kiln slowly. %}", "template"),
        (html_page("X", "Load the kiln slowly.", '<meta name="generator" content="Hugo">'), "--source"),
    ],
)
def test_html_is_refused_with_the_reason(tmp_path, page, why):
    assert why in edited(tmp_path, HTML | {"x.html": page}, "x.html")


@pytest.mark.parametrize(
    "page",
    [
        '<?xml version="1.0"?><p>{}',
        "<?php head() ?><p>{}<?php foot() ?>",
        "<?= $a ?><p>{}<hr width=100%>",
        '<p><?php $a->b("Load the kiln slowly.") ?><p>{}',
    ],
)
def test_html_beside_server_code_gets_its_link(tmp_path, page):
    assert b"kiln</a>" in edited(tmp_path, HTML | {"x.html": page.format("Load the kiln slowly.")}, "x.html")


def test_a_see_also_is_refused(tmp_path):
    assert "see also" in edited(tmp_path, HTML, "index.html", quote=None)


INLINE = [
    *["fire", "glaze.", "*hot*", "**very", "dry**", "`cone 6`", "[clay](c.md)", "[pot]", "[a][pot]", "![i](i.png)"],
    *[
        "!",
        "\\",
        "[",
        "]",
        "(",
        ")",
        "{.x}",
        "<b>",
        "</b>",
        "<code>",
        "</code>",
        "&amp;",
        "é",
        "\n",
        "_",
        "<!--",
        "-->",
    ],
]
BLOCKS = [
    *["{}", "{}", "# {}", "- {}", "> {}", "!!! note\n    {}", '!!! note "{}"', "    {}", "```\n{}\n```", "T\n:   {}"],
    *["<div>\n\n{}\n\n</div>", "<div markdown>\n{}\n</div>", "| A |\n|---|\n| {} |", "[pot]: p.md\n{}"],
]
TAGS = ["fire", "&lt;", "é", "\n", "<p>", "</p>", "<b>", "</b>", "<a href=c>", "</a>", "<code>", "</code>", "<li>"]
TAGS += ["<!--", "-->", "<script>", "</script>", "<img alt='", "'>", "<h2>", "</h2>", "<br>"]


def words(parts):
    return st.lists(st.tuples(st.sampled_from(parts), st.sampled_from(["", " ", " "])).map("".join), max_size=4).map(
        "".join
    )


def keeps_the_text_and_adds_one_link(source, render, by_reference=False):
    try:
        after = edits.edited(source.text, source.add_link(Quote("", "gas kiln", ""), "new.md", (), by_reference))
    except EditError:
        return False
    old, new = (lxml.html.document_fromstring(f"<p>.</p>{render(text)}") for text in (source.text, after))
    assert new.text_content().split() == old.text_content().split()
    [link] = new.xpath("//a[@href='new.md']")
    assert re.sub(r"\s", "", link.text_content()) == "gaskiln"
    assert [href for href in new.xpath("//a/@href") if href != "new.md"] == old.xpath("//a/@href")
    assert not link.xpath("ancestor::a | ancestor::code | ancestor::h1 | ancestor::h2")
    return True


def share_accepted(check, *strategies):
    """Refusing every edit would be safe too, so the tests below also ask for a share to be made."""
    outcomes = []

    @settings(max_examples=400, derandomize=True, deadline=None)
    @given(st.tuples(*strategies))
    def run(drawn):
        outcomes.append(check(*drawn))

    run()
    return sum(outcomes) / len(outcomes)


def test_an_edit_of_markdown_is_right_for_python_markdown_or_refused():
    extensions = ["admonition", "attr_list", "def_list", "fenced_code", "md_in_html", "tables"]
    dialect = dialect_of(Configuration(Path("mkdocs.yml"), lambda path: {"markdown_extensions": extensions}), None)

    def check(block, before, middle, after, by_reference):
        text = "Start.\n\n" + block.format(f"{before}gas{middle}kiln{after}") + "\n\n[pot]: p.md\n"
        render = partial(markdown.markdown, extensions=extensions)
        return keeps_the_text_and_adds_one_link(MarkdownSource(text, dialect, Path("a.md")), render, by_reference)

    middles = st.sampled_from([" ", "\n", "** ", " *"])
    assert share_accepted(check, st.sampled_from(BLOCKS), words(INLINE), middles, words(INLINE), st.booleans()) > 0.25


def test_an_edit_of_html_is_right_or_refused():
    def check(before, middle, after):
        return keeps_the_text_and_adds_one_link(HtmlSource(f"{before}gas {middle}kiln{after}"), str)

    assert share_accepted(check, words(TAGS), words(TAGS[4:]), words(TAGS)) > 0.14


@pytest.mark.parametrize(
    ("page", "is_written"),
    [
        ("Term\n:   <code>\n Load the kiln slowly.", False),
        ("- <code>\nLoad the kiln slowly.", False),
        ('!!! note "<code>\nLoad the kiln slowly.', False),
        ("`<code>` and <code>x</code>\nLoad the kiln slowly.", True),
        ("```html\n<code>\n```\nLoad the kiln slowly.", True),
    ],
)
def test_a_phrase_after_a_stray_code_tag_is_refused(tmp_path, page, is_written):
    files = MKDOCS | {"mkdocs.yml": "markdown_extensions: [def_list]", "docs/x.md": page}
    assert isinstance(edited(tmp_path, files, "x.md"), bytes) == is_written
