import pytest
from support.mending import PAGES, kiln, snapshot
from support.sites import html_page, write_files

from linkcbr import Assistant

TOOLS = "docs/reference/tools.md"
FIRING = "Heat turns clay into ceramic, slowly on the way up."


def mended(folder, name):
    """The file after the first choice of each mend was written. Undo must restore every byte."""
    before, assistant = snapshot(folder), Assistant(folder)
    plan = assistant.apply([mend.choices[0].id for mend in assistant.mends()])
    assert plan.changes and not plan.refused
    after = (folder / name).read_bytes()
    assert Assistant(folder).check().broken == []
    assistant.undo()
    assert snapshot(folder) == before
    return after


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("Pick the [clay bodies]() that suit you.", "()", "(clays.md)"),
        ("- [Clay bodies]( )", "( )", "( clays.md)"),
        ('Pick the [clay bodies](clay.md "All of them") that suit you.', "clay.md", "clays.md"),
        ("Pick [clay bodies][c], or other [clays][c].\n\n[c]: clay.md\n", "clay.md", "clays.md"),
        ("Do a [bisque firing](./../guide/firing.md#bisque_firing).", "bisque_firing", "bisque-firing"),
        ('Pick the <a href="../clay/">clay bodies</a> that suit you.', "../clay/", "../clays/"),
        ("## Wires\n\nCut with one.\n\n## Care\n\nOil the [wires](#wire) each week.", "#wire)", "#wires)"),
        ("![A rib](rib.png)", "rib.png", "../pictures/rib.png"),
    ],
)
def test_only_the_address_changes_in_markdown(tmp_path, text, old, new):
    write_files(kiln(tmp_path, tools=text), {"docs/pictures/rib.png": b"\x89PNG"})
    assert mended(tmp_path, TOOLS).decode() == PAGES["reference/tools.md"] + "\n" + text.replace(old, new)


def test_each_empty_link_gets_its_own_place_whatever_the_order_on_the_page(tmp_path):
    kiln(
        tmp_path,
        tools="Ribs[^1] come first.\n\n[^1]: They suit all [clay bodies]().\n\nThen [bisque firing]() follows.\n",
    )
    write_files(tmp_path, {"mkdocs.yml": "site_name: Pottery\nmarkdown_extensions: [footnotes]\n"})
    after = mended(tmp_path, TOOLS).decode()
    assert "[clay bodies](clays.md)" in after and "[bisque firing](../guide/firing.md#bisque-firing)" in after


def test_line_ends_and_a_byte_order_mark_stay(tmp_path):
    text = "\ufeff# Tools\r\n\r\nÉmaux suit all [clay bodies]() alike.\r\n"
    write_files(kiln(tmp_path), {TOOLS: text})
    assert mended(tmp_path, TOOLS) == text.replace("()", "(clays.md)").encode()


@pytest.mark.parametrize(
    "text",
    [
        "![]()",
        "![A rib]()",
        "[](){#rib}",
        "[![A](https://example.org/a.svg)]()",
        "`[a]()`",
        "Use the <a> tag for all your links here.",
    ],
)
def test_what_only_looks_like_an_empty_link_is_none(tmp_path, text):
    assistant = Assistant(kiln(tmp_path, tools=text))
    assert (assistant.check().broken, assistant.mends()) == ([], [])


def test_an_a_without_attributes_is_an_empty_link_only_in_prose(tmp_path):
    menu = '<ul><li><a>Home</a></li><li><a href="firing.html">Firing</a></li></ul>'
    home = html_page(
        "Home", f'{menu}<p>All our pots go through <A>firing</A> twice, as <a href="">this page</a> says.</p>'
    )
    write_files(tmp_path, {"index.html": home, "firing.html": html_page("Firing", f"<p>{FIRING}</p>")})
    assert [(link.href, link.why) for link in Assistant(tmp_path).check().broken] == [("", "empty link")]
    assert mended(tmp_path, "index.html").decode() == home.replace("<A>", '<A href="firing.html">')


@pytest.mark.parametrize(
    ("files", "name", "old", "new"),
    [
        (
            {".obsidian/app.json": "{}", "Firing.md": f"{FIRING}\n\n## Slow cooling\n\nWait a day.\n",
             "Home.md": "Read about [[Firing#Slow coolin|cooling]] first.\n"},
            "Home.md", "coolin|", "cooling|",
        ),
        (
            {"conf.py": "project = 'Pots'\n", "firing.rst": f"Firing\n======\n\n{FIRING}\n",
             "index.rst": "Pots\n====\n\nRead about :doc:`firing <fireing>` first.\n"},
            "index.rst", "fireing", "firing",
        ),
        (
            {"conf.py": "project = 'Pots'\n",
             "firing.rst": f"Firing\n======\n\n{FIRING}\n\n.. _slow-cooling:\n\nSlow cooling\n------------\n\nWait.\n",
             "index.rst": "Pots\n====\n\nRead about :ref:`slow-coling` first.\n"},
            "index.rst", "coling", "cooling",
        ),
        (
            {"hugo.toml": "baseURL = 'https://example.org/'\n", "content/firing.md": f"---\ntitle: Firing\n---\n{FIRING}\n",
             "content/_index.md": '---\ntitle: Pots\n---\nSee [this]({{< ref "firing.md" >}}), and [firing]({{< ref "fireing.md" >}}).\n'},
            "content/_index.md", "fireing", "firing",
        ),
    ],
)  # fmt: skip
def test_a_link_keeps_its_generators_form(tmp_path, files, name, old, new):
    assert mended(write_files(tmp_path, files), name).decode() == files[name].replace(old, new)


def test_a_mend_and_a_proposal_are_written_to_one_file_together(tmp_path):
    before = snapshot(kiln(tmp_path, tools="All [clay bodies]() need a bisque firing before you use these.\n"))
    assistant = Assistant(tmp_path)
    proposal = next(each for each in assistant.propose(["reference/tools.md"]) if each.phrase == "bisque firing")
    assert not assistant.apply([assistant.mends()[0].choices[0].id, proposal.id]).refused
    assert "(clays.md) need a [bisque firing](../guide/firing.md#bisque-firing)" in (tmp_path / TOOLS).read_text()
    assistant.undo()
    assert (tmp_path / TOOLS).read_bytes() == before[tmp_path / TOOLS]


def test_a_built_page_is_not_written(tmp_path):
    head = '<meta name="generator" content="mkdocs-1.6.1">'
    home = html_page("Home", '<p>All our pots go through <a href="fireing.html">firing</a> twice.</p>', head)
    files = {"index.html": home, "firing.html": html_page("Firing", f"<p>{FIRING}</p>", head)}
    before = snapshot(write_files(tmp_path, files))
    [refusal] = Assistant(tmp_path).mend_all().refused
    assert "--source" in refusal.why
    assert snapshot(tmp_path) == before
