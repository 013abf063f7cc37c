"""From HTML to pages: content, metadata, links, and the cache."""

import random

import pytest
from support.orchard import GRAFTING, MENTION, orchard
from support.sites import html_page, run, run_json, write_files

from linkcbr import Assistant, Document, Documents
from linkcbr.formats.html.page import read_html
from linkcbr.formats.values import parse_time
from linkcbr.model import BLOCK_END, Kind, Meta
from linkcbr.read.template import Template
from linkcbr.site import Site

OWN = "<p>These are the words of this very page.</p>"
OTHER = "<p>These words belong to the frame.</p>"


def prose(page):
    return [page.words(block) for block in page.blocks if block.kind is Kind.PROSE]


@pytest.mark.parametrize(
    "body",
    [
        f"<header>{OTHER}</header><main>{OWN}</main><footer>{OTHER}</footer>",
        f'{OTHER}<div role="main">{OWN}<nav>{OTHER}</nav></div>',
        f'<div class="left-sidebar">{OTHER}</div><div>{OWN}</div><div id="footer">{OTHER}</div>',
        f'<div class="page has-sidebar"><h1>Title</h1>{OWN}</div>',
        f"<aside><article>{OTHER}</article></aside><form><table><tr><td>{OWN}</td></tr></table></form>",
        f'<div class="section" id="navigation">{OWN}</div><template>{OTHER}</template><div hidden>{OTHER}</div>',
        "<font>" * 1500 + OWN,
        f"</body></html>{OWN}",
    ],
)
def test_the_content_is_found_without_a_selector(body):
    assert prose(read_html("a.html", f"<html><body>{body}</body></html>")) == ["These are the words of this very page."]


def test_a_selector_overrides_that():
    page = read_html("a.html", f'<main>{OTHER}</main><div class="post">{OWN}</div>', selector="div.post")
    assert prose(page) == ["These are the words of this very page."]


def test_what_repeats_across_the_site_is_no_pages_own():
    frame = '<div><a href="{0}.html">Menu {0}</a></div><div>Welcome to our very own village orchard.</div>'
    pages = [
        read_html(f"{n}.html", f"<title>Tree {n} | Orchard</title>{frame.format(n)}<p>Tree {n} stands by the gate.</p>")
        for n in range(5)
    ]
    page = Template(pages).strip(pages[0])
    assert (page.title, [block.kind for block in page.blocks]) == ("Tree 0", [Kind.TEMPLATE, Kind.TEMPLATE, Kind.PROSE])


DAY = 86_400


@pytest.mark.parametrize(
    ("head", "meta"),
    [
        ('<meta name="Author" content="Web Team, Press Office">', Meta(authors=("Web Team", "Press Office"))),
        (
            '<meta name="DC.creator" content="Office, Press"><meta name="DCTERMS.created" content="1970-01-02">',
            Meta(authors=("Office, Press",), created=DAY),
        ),
        ('<meta name="dcterms.valid" content="start=1970-01-02; end=1970-01-03">', Meta(expires=2 * DAY)),
        (
            '<meta property="og:locale" content="de_AT"><meta property="article:published_time" content="1970-01-02T00:00:00Z">',
            Meta(language="de", created=DAY),
        ),
        (
            '<script type="application/ld+json">{"@graph": [{"author": {"name": "Web Team"}, "version": 2, "creativeWorkStatus": "Draft"}]}</script>',
            Meta(authors=("Web Team",), version="2", state="draft"),
        ),
        ('<script type="application/ld+json">{oops</script><meta http-equiv="expires" content="1970-01-02">', Meta()),
        ('<meta http-equiv="refresh" content="600">', Meta()),
    ],
)
def test_metadata(head, meta):
    assert read_html("a.html", f"<html><head>{head}</head><body></body></html>").meta == meta


def test_a_date_that_could_be_two_is_none():
    assert [parse_time(text) for text in ("-1", "01/02/1970", "2.1.1970", "2 Jan 1970")] == [None, None, DAY, DAY]


def site_of(files):
    return Site({name: read_html(name, html) for name, html in files.items()})


@pytest.mark.parametrize(
    "code",
    [
        '<?php if ($n > 1) { echo "These words are only code."; } ?>',
        '<?= $page->note("These words are only code.") ?>',
        '<% if n > 1 then say "These words are only code." %>',
        "<?php $a->b();" + "\n" * 3000 + 'echo "<p>These words are only code.";',
    ],
)
def test_server_code_is_not_text(code):
    assert read_html("a.html", f"<main>{OWN}<p>{code}").text.strip() == "These are the words of this very page."


def test_links_in_and_around_server_code_are_kept():
    page = read_html("a.html", """<p><a href="<?= $url ?>">One</a> <?php $a->b('<p><a href="b.html">Two</a>') ?>""")
    assert page.hrefs == ("<?= $url ?>", "b.html")


def test_the_sites_address_is_inferred():
    canonical = {"a/index.html": '<link rel="canonical" href="https://example.org/docs/a/">', "b.html": ""}
    rooted = {"a.html": '<a href="/docs/b.html">b</a>', "b.html": '<a href="/docs/a.html">a</a>'}
    mistaken = {"a.html": '<a href="/old/b.html">b</a>', "b.html": ""}
    assert site_of(canonical).base_url == "https://example.org/docs/"
    assert site_of(rooted).base_url.endswith("/docs/")
    assert not site_of(mistaken).base_url.endswith("/old/")


def test_check_reports_broken_links_with_their_place_and_orphans(tmp_path):
    links = '<p><a href="guide">a</a> <a href="guide/#tools">b</a> <a href="mailto:a@example.org">c</a>\n <a href="guide/#Tools">d</a> <a href="caf%C3%A9.html">e</a> <a href="gone.html">f</a></p>'
    files = {
        "index.html": html_page("Home", links),
        "guide/index.html": html_page("Guide", '<h2 id="tools">Tools</h2>'),
    }
    write_files(tmp_path, files | {"cafe\u0301.html": "", "lost.html": '<a href="lost.html">me</a>', "404.html": ""})
    found = run_json("check", cwd=tmp_path)
    assert [(link["href"], link["why"], link["source"]["line"]) for link in found["broken"]] == [
        ("guide/#Tools", "no such fragment", 8),
        ("gone.html", "no such page", 8),
    ]
    assert found["orphans"] == ["lost.html"]
    assert run("check", cwd=tmp_path).returncode == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends_make_no_difference(tmp_path, encoding):
    def place(folder, encode):
        files = {
            name: encode(html.replace('<meta charset="utf-8">', ""))
            for name, html in orchard(MENTION.replace("tree", "café’s tree")).items()
        }
        [found] = Assistant(write_files(tmp_path / folder, files)).propose()
        return found.id, found.probability, found.source.line, found.source.column

    assert place("saved", lambda html: html.replace("\n", "\r\n").encode(encoding)) == place("clean", str.encode)


def test_include_and_exclude(tmp_path):
    write_files(tmp_path, orchard() | {"linkcbr.toml": 'exclude = ["bees.html"]'})
    found = run_json("check", "--exclude", "st*", cwd=tmp_path)
    assert [page["page"] for page in found["pages"]] == ["diary.html", "grafting.html", "index.html", "pressing.html"]
    assert found["broken"] == []
    assert len(run_json("check", "--include", "*ing.html", cwd=tmp_path)["pages"]) == 3


def test_the_cache_lies_outside_the_site_and_mends_itself(tmp_path, private_home):
    write_files(tmp_path, orchard())
    run("suggest", tmp_path, "--no-cache")
    assert not (private_home / "cache").exists()
    first = run("suggest", tmp_path).stdout
    assert {path.name for path in tmp_path.iterdir()} == set(orchard())
    for path in (private_home / "cache").glob("*/*"):
        data = path.read_bytes()
        path.write_bytes(data[:60] + bytes(20) + data[80:])
    again = run("suggest", tmp_path)
    assert (again.stdout, again.stderr.count("\n")) == (first, 1)  # what was read, and no warning
    write_files(tmp_path, orchard(MENTION.replace(GRAFTING, "Mason Bee Houses")))
    assert "[Mason Bee Houses]" in run("suggest", tmp_path).stdout


def test_a_site_that_is_read_on_all_cores_is_the_same(tmp_path, monkeypatch):
    write_files(tmp_path, orchard())
    alone = Assistant(tmp_path, cache=False).site.pages
    monkeypatch.setattr("linkcbr.read.folder.WORTH_FORKING_BYTES", 0)
    assert Assistant(tmp_path, cache=False).site.pages == alone


PIECES = [
    *("<p>", "</p>", "<div>", "</div>", "<li>", "<br>", "<pre>", "</pre>", "<h2 id=x>", "</h2>", "<dt>", "<td>"),
    *("<a href=b.html>", "<a href=#x>", "</a>", "<code>", "</code>", "<em>", "</em>", "<nav>", "<kbd>", "&amp;"),
    *("red apple ", "pear tree grows here. ", "Old Pear Tree", "1.2", "(", "。", "林檎", "\x1e", "\u0301", " ", "\n"),
]


@pytest.mark.parametrize("seed", range(40))
def test_any_soup_of_tags_gives_sound_pages_and_proposals(seed):
    rng = random.Random(seed)
    files = {f"{name}.html": "".join(rng.choices(PIECES, k=rng.choice([0, 3, 30, 300]))) for name in "abcd"}
    files["e.html"] = rng.choice(["", "<title>Old Pear Tree</title>x"])
    assistant = Assistant(Documents(Document(*item) for item in files.items()))
    for page in assistant.site.pages.values():
        assert page.text.split(BLOCK_END)[:-1] == [page.text[block.start : block.end] for block in page.blocks]
    for found in assistant.propose(min_probability=0, top=99):
        if quote := found.quote:
            assert (quote.before + quote.phrase + quote.after).strip() in " ".join(
                assistant.site.pages[found.page].text.split()
            )
    assert assistant.evaluate().held_out.links >= 0


@pytest.mark.parametrize(
    ("files", "path", "top", "page"),
    [
        (
            ["index.html", "blog/2024/05/17/a/index.html"],
            "blog/2024/05/17/a/index.html",
            ".",
            "blog/2024/05/17/a/index.html",
        ),
        (["index.html", "dist/index.html", "dist/a/b.html"], "dist/a/b.html", "dist", "a/b.html"),
        (["README.md", "docs/a/b.md"], "docs/a/b.md", ".", "docs/a/b.md"),
        (["README.md", "a/b.md"], "a/b.md", ".", "a/b.md"),
        (["README.md", "public/index.html", "public/a.html"], ".", "public", None),
    ],
)
def test_the_site_around_a_path(tmp_path, files, path, top, page):
    write_files(tmp_path, dict.fromkeys([".git/HEAD", *files], "Some words."))
    assistant = Assistant(tmp_path / path)
    assert (assistant.location.origin, assistant.page) == (tmp_path / top, page)
    assert (page or files[-1].removeprefix(f"{top}/")) in assistant.site.pages
