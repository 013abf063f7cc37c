"""Reading reStructuredText, and adding and changing links in it."""

import random
import re
from pathlib import Path

import pytest

from linkcbr.edits import edited
from linkcbr.errors import EditError, PageError
from linkcbr.formats.file import SourceFile
from linkcbr.formats.rst import Rst
from linkcbr.hrefs import as_written, tagged
from linkcbr.model import Kind, Quote

PATH = Path("page.rst")
KILN = tagged("doc", "kiln")
SENTENCE = "Load the hot kiln with care."
QUOTE = Quote("Load the ", "hot kiln", " with care.")
LINKED = "Load the :doc:`hot kiln <kiln>` with care."


def read(text):
    return Rst().read("page.rst", text.encode(), PATH)


def prose(text):
    page = read(text)
    return [page.words(block) for block in page.blocks if block.kind is Kind.PROSE]


def linked(text, quote=QUOTE, href=KILN):
    return edited(text, Rst().open(text, PATH).add_link(quote, href))


@pytest.mark.parametrize(
    "shape",
    [
        "{}",
        "- one\n- {}\n",
        "#. one\n\n   - {}\n",
        "Term\n\t{}\n",
        "Text.\n\n:param x: {}\n",
        "| {}\n| more\n",
        ".. note:: {}",
        ".. warning::\n   :class: big\n\n   {}",
        ".. admonition:: Title\n\n   .. tab:: Unix\n\n      {}",
        ".. py:function:: fire(cone)\n\n   {}",
        ".. autoclass:: Kiln\n   :members:\n\n   {}",
        ".. versionadded:: 2.0\n\n   {}",
        ".. only:: html\n\n   Part\n   ----\n\n   {}",
        ".. list-table::\n\n   * - one\n     - {}",
        ".. figure:: kiln.png\n\n   {}",
        ".. glossary::\n\n   one\n   two\n      {}",
        ".. [#] {}",
        "A form\x0cfeed and a line\u2028separator.\n\n{}",
    ],
)
def test_prose_is_read_and_linked_wherever_sphinx_shows_it(shape):
    assert SENTENCE in prose(shape.format(SENTENCE))
    assert linked(shape.format(SENTENCE)) == shape.format(LINKED)


@pytest.mark.parametrize(
    "text",
    [
        f"{SENTENCE}\n{'=' * 60}",
        f"**{SENTENCE}**",
        "Load the *hot kiln* with care.",
        "Load the ``hot kiln`` with care.",
        "Load the hot *kiln* with care.",
        "Load the :guilabel:`hot kiln` with care.",
        "Load the :func:`hot kiln` with care.",
        "Load the :made-up:`hot kiln` with care.",
        "Load the `hot kiln <https://example.org>`_ with care.",
        "Load the |oven| with care.\n\n.. |oven| replace:: hot kiln",
        f"Example::\n\n   {SENTENCE}",
        f".. code-block:: text\n\n   {SENTENCE}",
        f".. made-up::\n\n   {SENTENCE}\n\n   .. note:: more",
        f".. {SENTENCE}",
        f".. admonition:: {SENTENCE}\n\n   Text.",
        f".. versionadded:: 2.0 {SENTENCE}",
        f"{SENTENCE}\n   What that means.",
        f"+{'-' * 70}+\n| {SENTENCE:69}|\n+{'-' * 70}+",
        f"=== {'=' * 40}\none {SENTENCE}\n=== {'=' * 40}",
    ],
)
def test_no_link_stands_in_other_markup(text):
    assert Rst().open(text, PATH).find(QUOTE) is None
    with pytest.raises(EditError):
        linked(text)


@pytest.mark.parametrize(
    ("before", "phrase", "after"), [("Two ", "kiln", "s."), ("请看", "窑炉", "说明"), ("A ", "b <c", " d.")]
)
def test_no_link_touches_a_letter_or_changes_its_words(before, phrase, after):
    with pytest.raises(EditError):
        linked(before + phrase + after, Quote(before, phrase, after))


def test_a_phrase_is_found_after_escapes_and_across_lines():
    text = "- Use \\*one\\* `a <https://a.org>`_ of H\\ :sub:`2`\\ O, the hot\n  kiln, and::\n\n    code\n"
    quote = Quote("Use *one* a of H2O, the ", "hot kiln", ", and:")
    assert linked(text, quote) == text.replace("hot\n  kiln", ":doc:`hot\n  kiln <kiln>`")


@pytest.mark.parametrize(
    ("href", "link"),
    [
        (tagged("ref", "firing-steps"), ":ref:`hot kiln <firing-steps>`"),
        (tagged("term", "hot kiln"), ":term:`hot kiln`"),
        (tagged("term", "oven"), ":term:`hot kiln <oven>`"),
        ("https://example.org/a?b&c", "`hot kiln <https://example.org/a?b&c>`__"),
    ],
)
def test_each_form_of_link_is_written(href, link):
    assert linked(SENTENCE, href=href) == f"Load the {link} with care."


def test_a_file_keeps_its_encoding_and_line_ends():
    data = f"\ufeffTitre é\r\n=======\r\n\r\n{SENTENCE}\r\n".encode()
    file = SourceFile(PATH, data, Rst())
    assert file.with_edits(file.source.add_link(QUOTE, KILN)) == data.replace(SENTENCE.encode(), LINKED.encode())


def test_hyperlink_references_lead_where_their_targets_do():
    text = """
Cooling Down
============

See one_, `two words`_, `Cooling down`_, on_, `this`__, empty_, |badge|_, here_ and lost_.

.. _one: https://a.org/1
.. _two words: https://a.org/2
.. _on: one_
.. __: https://a.org/3
.. _empty:
.. _last: https://a.org/4
.. |badge| replace:: it
.. _badge: https://a.org/5
.. _here:

The end.
"""
    ends = ["1", "2", "#cooling-down", "1", "3", "4", "5", "#here", "lost"]
    assert [as_written(link.href).removeprefix("https://a.org/") for link in read(text).links] == ends


def test_every_link_is_located_at_its_address():
    text = """
The :doc:`title <a>`
====================

Not ``b`` but :doc:`b`, :doc:`b` and :ref:`long
words <c
d>`, `e`:term: and `f <g.html>`_.

+----------+---+
| :doc:`it | x |
| <h>`     | y |
+----------+---+

term :doc:`i`
   .. toctree::

      j
      Title <k>

.. image:: l.png
.. _m: n.html
"""
    links = Rst().open(text, PATH).links
    assert [text[slice(*link.address)] for link in links] == [
        "a",
        "b",
        "b",
        "c\nd",
        "e",
        "g.html",
        "h",
        "i",
        "j",
        "k",
        "l.png",
        "n.html",
    ]


def test_a_changed_link_takes_the_role_of_its_new_target():
    source = Rst().open("See :doc:`it <old>` now.", PATH)
    assert edited(source.text, source.change_link(source.links[0], tagged("ref", "new"))) == "See :ref:`it <new>` now."


def test_a_link_in_a_table_changes_only_to_one_of_the_same_length():
    source = Rst().open("+------------+\n| :doc:`old` |\n+------------+\n", PATH)
    assert ":doc:`new`" in edited(source.text, source.change_link(source.links[0], tagged("doc", "new")))
    with pytest.raises(EditError, match="keep their length"):
        source.change_link(source.links[0], tagged("doc", "longer"))


def test_a_comment_turns_proposals_off():
    page = read(f"{SENTENCE}\n\n.. linkcbr: off\n\n{SENTENCE}\n\n.. linkcbr: on\n\n{SENTENCE}")
    assert [block.is_off for block in page.blocks] == [False, True, False]


def test_damaged_markup_is_noted_and_the_rest_is_read():
    text = f"Some *open emphasis.\n\n{SENTENCE}\n"
    assert read(text).damage.startswith("line 1: Inline emphasis")
    assert SENTENCE in prose(text)
    assert not read(".. made-up:: x\n\n   *\n   .. y\n  z\n\nA :made-up:`role` and |unknown|.").damage


def test_substitutions_that_multiply_are_refused_and_a_circle_is_cut():
    doubling = "".join(f".. |s{n}| replace:: |s{n + 1}| |s{n + 1}|\n" for n in range(40))
    with pytest.raises(PageError, match="multiply"):
        read("|s0|\n\n" + doubling)
    assert read("|a|\n\n.. |a| replace:: one |a|").text.split() == ["one"]


def test_blocks_that_nest_without_end_are_refused():
    with pytest.raises(PageError, match="nest"):
        read("".join(f"{' ' * depth}text\n\n" for depth in range(600)))


PARTS = ["hot kiln", "clay", "and", "*", "**", "``", "`", "_", "__", "|", "\\", "::", ":", "<", ">", "(", ")", '"', "-", ".",
         "\n", "\n\n", "\n   ", "\n\n- ", "\n\n.. note:: ", "\n====\n", "\n\n.. _a:\n", ":doc:`a`", "\t", "[1]_", "\n\n| ", "é"]  # fmt: skip


def test_in_any_markup_an_edit_adds_one_link_and_changes_nothing_else():
    rng, written = random.Random(1), 0
    for _ in range(250):
        text = (
            "".join(rng.choice(PARTS) + rng.choice([" ", " ", ""]) for _ in range(12))
            + " hot kiln "
            + rng.choice(PARTS)
        )
        page = read(text)
        block = next((page.words(each) for each in reversed(page.blocks) if "hot kiln" in page.words(each)), "")
        before, phrase, after = block.rpartition("hot kiln")
        try:
            new = read(linked(text, Quote(before, phrase, after)))
        except EditError:
            continue
        written += 1
        assert (new.text, re.sub(r"\d", "", new.damage)) == (page.text, re.sub(r"\d", "", page.damage)), text
        assert [new.words(link) for link in new.links if link.href == KILN] == ["hot kiln"], text
    assert written > 90
