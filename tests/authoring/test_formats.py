"""What an editor asks, in each format. The protocol has its own tests."""

import random
from contextlib import suppress

import pytest
from support.notes import DIARY, KILN, notes
from support.orchard import orchard
from support.sites import write_files

from linkcbr import Assistant
from linkcbr.authoring import actions, navigation
from linkcbr.authoring.completion import completions
from linkcbr.authoring.findings import findings
from linkcbr.authoring.moving import edits_for_moves
from linkcbr.authoring.ranges import Lines, Point, Range
from linkcbr.authoring.session import Session
from linkcbr.edits import TextEdit, edited
from linkcbr.errors import EditError

PAGES = {name.removeprefix("docs/"): text for name, text in notes().items() if name.startswith("docs/")}
SITES = {
    "mkdocs": notes(),
    "vault": PAGES | {".obsidian/app.json": "{}", "index.md": "# Pottery\n\nSee [[kiln]], [[glazes]] and [[diary]].\n"},
    "hugo": {f"content/{name}": text for name, text in PAGES.items() if name != "index.md"}
    | {
        "hugo.toml": "title = 'Pottery'",
        "content/_index.md": '# Pottery\n\nSee [the clay]({{< relref "guide/clay.md" >}}).\n',
    },
    "docusaurus": {
        f"docs/{name.replace('diary.md', 'diary.mdx')}": text.replace("diary.md", "diary.mdx")
        for name, text in PAGES.items()
    }
    | {"docusaurus.config.js": "module.exports = {presets: [['classic', {}]]}"},
    "sphinx": {
        "conf.py": "extensions = ['myst_parser']",
        "index.rst": "Pottery\n=======\n\n.. toctree::\n\n   guide/kiln\n   diary\n   log\n",
        "guide/kiln.rst": f"{KILN}\n{'=' * len(KILN)}\n\nRaise the heat by sixty degrees an hour until the cones bend.\n\n"
        ".. _cool:\n\nSlow cooling\n------------\n\nKeep the door shut for a whole day, or the pots will crack.\n",
        "diary.rst": "Diary\n=====\n\nIt rained all week, so we stayed in the workshop.\n\n",
        "log.md": DIARY,
    },
    "mdbook": {f"src/{name}": text for name, text in PAGES.items()}
    | {"book.toml": "", "src/SUMMARY.md": "".join(f"- [Chapter]({name})\n" for name in PAGES)},
    "html": orchard("<p>HERE</p>"),
}


class Writing:
    """A site with one file open, in which `text` is typed. The cursor is at its ‸."""

    def __init__(self, folder, site, name, text):
        self.folder, self.path = folder, str(write_files(folder, SITES[site]) / name)
        saved = SITES[site][name]
        before, _, after = (saved.replace("HERE", text) if "HERE" in saved else saved + text).partition("‸")
        self.text, self.session = before + after, Session(Assistant(self.path), "utf-32")
        self.at = Point(before.count("\n"), len(before.rpartition("\n")[2]))
        self.session.sync({self.path: self.text})

    def after(self, edits):
        """Each edited file's text, by its name."""
        texts = {}
        for path, of_file in edits.items():
            text = self.text if path == self.path else (self.folder / path).read_text()
            offset = Lines(text, "utf-32").offset
            texts[path.removeprefix(f"{self.folder}/")] = edited(
                text, [TextEdit(*map(offset, e.range), e.text) for e in of_file]
            )
        return texts


@pytest.mark.parametrize(
    ("site", "name", "typed", "first"),
    [
        ("vault", "diary.md", "We wait for [[‸|slow cooling]]", "kiln#Slow cooling"),
        ("vault", "diary.md", "We wait for [[gla‸]]", "glazes"),
        ("vault", "diary.md", "The kiln's firing schedule says more: [[‸", "kiln"),
        ("hugo", "content/diary.md", "We wait for [slow cooling](‸)", '{{< relref "guide/kiln.md" >}}#slow-cooling'),
        ("hugo", "content/diary.md", 'See [this]({{< relref "gla‸', '{{< relref "guide/glazes.md" >}}'),
        ("docusaurus", "docs/diary.mdx", "We wait for [slow cooling](‸)", "guide/kiln.md#slow-cooling"),
        ("sphinx", "diary.rst", "We wait for :ref:`slow cooling <‸", "cool"),
        ("sphinx", "diary.rst", "See :doc:`fir‸` now.", "guide/kiln"),
        ("sphinx", "log.md", "We wait for {ref}`slow cooling <‸>`", "cool"),
        ("html", "diary.html", 'Read about <a class="x" href="‸">pressing cider</a>.', "pressing.html"),
    ],
)
def test_the_first_completion_is_the_right_place_in_the_form_that_is_being_typed(tmp_path, site, name, typed, first):
    writing = Writing(tmp_path, site, name, typed)
    assert completions(writing.session, writing.path, writing.at).items[0].text == first


@pytest.mark.parametrize(
    ("site", "name", "link"),
    [
        ("vault", "diary.md", f"[[kiln|{KILN}]]"),
        ("docusaurus", "docs/diary.mdx", f"[{KILN}](guide/kiln.md)"),
        ("sphinx", "diary.rst", f":doc:`{KILN} <guide/kiln>`"),
    ],
)
def test_a_proposal_is_written_in_the_formats_own_way(tmp_path, site, name, link):
    writing = Writing(tmp_path, site, name, f"Before you load the shelves, read the {KILN} twice.‸\n")
    [missing] = findings(writing.session, writing.path).missing
    edits = actions.edits_of(writing.session, writing.path, actions.Link(missing.proposal))
    assert writing.after(edits) == {name: writing.text.replace(KILN, link)}


@pytest.mark.parametrize(
    ("site", "name", "typed", "line"),
    [
        ("vault", "diary.md", "See [[kiln#Slow cooling|th‸is]].", 4),
        ("sphinx", "diary.rst", "See :ref:`th‸is <cool>`.", 5),
        ("html", "diary.html", '<a href="bees.html">th‸is</a>', 0),
    ],
)
def test_a_link_leads_to_its_place_in_the_source(tmp_path, site, name, typed, line):
    writing = Writing(tmp_path, site, name, typed)
    assert navigation.definition(writing.session, writing.path, writing.at).range.start.line == line


@pytest.mark.parametrize(
    ("site", "name", "old", "new", "link", "changed"),
    [
        (
            "mkdocs",
            "docs/diary.md",
            "docs/guide",
            "docs/how",
            "[a](./guide/kiln.md#slow-cooling)",
            "[a](./how/kiln.md#slow-cooling)",
        ),
        ("mdbook", "src/diary.md", "src/guide/kiln.md", "src/hot oven.md", "[a](guide/kiln.md)", "[a](hot%20oven.md)"),
        ("vault", "diary.md", "guide/kiln.md", "guide/oven.md", "[[kiln#Slow cooling|a]]", "[[oven#Slow cooling|a]]"),
        ("hugo", "content/diary.md", "content/guide/kiln.md", "content/oven.md", "[a](/guide/kiln/)", "[a](/oven/)"),
        (
            "sphinx",
            "diary.rst",
            "guide/kiln.rst",
            "oven.rst",
            ":doc:`guide/kiln` :ref:`cool`",
            ":doc:`oven` :ref:`cool`",
        ),
        (
            "html",
            "diary.html",
            "bees.html",
            "life/bees.html",
            '<a href="bees.html?x=1#top">a</a>',
            '<a href="life/bees.html?x=1#top">a</a>',
        ),
    ],
)
def test_a_move_keeps_each_links_spelling_and_breaks_none(tmp_path, site, name, old, new, link, changed):
    writing = Writing(tmp_path, site, name, link)
    texts = writing.after(edits_for_moves(writing.session, {str(tmp_path / old): str(tmp_path / new)}))
    assert texts[name] == writing.text.replace(link, changed)
    write_files(tmp_path, texts)
    (tmp_path / new).parent.mkdir(exist_ok=True)
    (tmp_path / old).rename(tmp_path / new)
    assert Assistant(tmp_path).check().broken == []


def test_a_moved_page_keeps_its_link_to_a_neighbouring_site(tmp_path):
    writing = Writing(tmp_path, "mdbook", "src/diary.md", "[a](../other/start.html#x)\n")
    texts = writing.after(edits_for_moves(writing.session, {writing.path: str(tmp_path / "src/days/diary.md")}))
    assert texts["src/diary.md"].endswith("[a](../../other/start.html#x)\n")
    assert "(days/diary.md)" in texts["src/SUMMARY.md"]


def test_links_of_a_kind_that_linkcbr_has_misread_are_not_marked(tmp_path):
    links = " ".join(f"[a](/elsewhere/page-{number}/)" for number in range(120))
    folder = write_files(tmp_path, notes(f"{links} [b](gone.md)\n"))
    assert [link.href for link in findings(Session(Assistant(folder)), str(folder / "docs/diary.md")).broken] == [
        "gone.md"
    ]


HALF_TYPED = (
    *("[", "]", "(", ")", "](", "[[", "|", "#", "`", "<", ">", '"', "{{", "{%", "%", "\\", "*", "../", "/", "://", "?"),
    *(
        ":ref:`",
        "{doc}`",
        '<a href="',
        "\n",
        "\r\n",
        "\n\n",
        "\n## ",
        "---\n",
        " ",
        "🏺",
        "kiln",
        "guide/kiln.md",
        KILN,
    ),
)


@pytest.mark.parametrize(
    ("site", "name"),
    [
        ("mkdocs", "docs/diary.md"),
        ("vault", "diary.md"),
        ("hugo", "content/diary.md"),
        ("sphinx", "diary.rst"),
        ("html", "diary.html"),
    ],
)
def test_any_half_typed_text_is_answered_and_a_completion_replaces_text_at_the_cursor(tmp_path, site, name):
    writing, chance = Writing(tmp_path, site, name, ""), random.Random(site)
    session, path = writing.session, writing.path
    for _ in range(30):
        before, after = ("".join(chance.choices(HALF_TYPED, k=chance.randrange(9))) for _ in range(2))
        lines = (writing.text + before).replace("\r\n", "\n").split("\n")
        at = Point(len(lines) - 1, len(lines[-1]))
        session.sync({path: writing.text + before + after})
        for ask in (navigation.preview, navigation.definition, navigation.references):
            ask(session, path, at)
        for offer in actions.offers(session, path, Range(Point(at.line, 0), at), list(actions.Kind)):
            with suppress(EditError):
                actions.edits_of(session, path, offer.action)
        if found := completions(session, path, at):
            assert found.range.start.line == found.range.end.line
            assert found.range.start <= at <= found.range.end
