"""Sphinx projects, in reStructuredText and MyST."""

import subprocess
import sys

import pytest
from support.builds import Build, assert_true_to_build
from support.pottery import FIRING, MENTION, TEXT, broken, opened, studio, written
from support.sites import run_json, write_files

from linkcbr import Assistant, Proposal
from linkcbr.edit.apply import plan_edits
from linkcbr.model import Quote

MYST = 'extensions = ["myst_parser"]\nmyst_enable_extensions = ["colon_fence", "deflist"]\n'
BUILD = [sys.executable, "-m", "sphinx", "-q", "-W", "-b", "html", ".", "_build/html"]
SECTIONS = """
.. _cooling:

Cooling down
------------

Never open the lid while the bricks still glow.

Unloading
---------

Wear gloves, and lift each shelf with both hands.

.. glossary::

   pyrometric cone
      A small pyramid that bends at a known heat.
"""


def rst(title, body=""):
    return f"{title}\n{'=' * len(title)}\n\n{body}\n"


def manual(new=MENTION, link=":doc:`kiln/firing`", conf=MYST, diary="diary.rst"):
    """Three pages hold `link`, and `diary` holds `new`."""
    toctree = ".. toctree::\n   :glob:\n\n   *\n   kiln/*"
    return {
        "conf.py": f'project = "Studio"\n{conf}\n',
        "index.rst": rst("Studio", f"Our open days always begin with the {link} and a cup of tea.\n\n{toctree}"),
        "glaze.rst": rst("Glazing", f"Glaze only pots that went through the {link} some days before."),
        "wheel.rst": rst("Throwing", f"Once a bowl is dry, follow the {link} to harden it for good."),
        "kiln/firing.rst": ".. _Bisque Firing:\n\n" + rst(FIRING, TEXT) + SECTIONS,
        diary: rst("Diary", new) if diary.endswith(".rst") else f"# Diary\n\n{new}\n",
    }


def link_to(folder, files, fragment, page="diary.rst", target="kiln/firing.rst", words="the notes"):
    """What takes the place of the words in "Read the notes twice."."""
    assistant = opened(folder, files)
    proposal = Proposal("id", page, target, fragment, words, 1, quote=Quote("Read ", words, " twice."))
    [change] = plan_edits(assistant.site, [proposal], assistant.positions).changes
    return change.after.decode().partition("Read ")[2].partition(" twice.")[0]


def test_roles_lead_to_documents_labels_and_terms(tmp_path):
    good = ":doc:`/glaze` :doc:`it <../wheel>` :ref:`COOLING` :ref:`bisque firing` :term:`Pyrometric Cone` :any:`cooling` :ref:`genindex` :doc:`!off` :func:`gone` :any:`gone`"
    new = f"{good}\n\n:doc:`gone` :ref:`it <lost>` :term:`slip` nowhere_\n\n.. toctree::\n\n   self\n   glaze.rst\n   absent\n\n.. image:: pot.png"
    checked = opened(tmp_path, manual(new)).check()
    found = {(link.href, link.source.line) for link in checked.broken}
    assert found == {("gone", 6), ("lost", 6), ("slip", 6), ("nowhere", 6), ("absent", 12), ("pot.png", 14)}
    assert checked.orphans == []


def test_myst_follows_files_labels_and_slugs(tmp_path):
    good = [
        "glaze.rst",
        "glaze",
        "/kiln/firing.rst#cooling",
        "#cooling",
        "cooling",
        "#own",
        "#diary",
        "b.md#c--d",
        "conf.py",
        "project:wheel.rst",
    ]
    bad = ["gone.md", "b.md#none", "#nothing", "nowhere", "glaze.html"]
    new = (
        " ".join(f"[a]({href})" for href in good + bad)
        + "\n\n(own)=\n## Own\n\n{doc}`lost` `{doc}`\n\n% [a](comment.md)"
    )
    files = manual(new, conf=MYST + "myst_heading_anchors = 2", diary="diary.md") | {"b.md": "# B\n\n## C & D\n"}
    assert broken(tmp_path, files) == [*bad, "lost"]


def test_myst_directives_hold_prose_code_or_something_unknown(tmp_path):
    new = """
::::{tab-set}
:::{tab-item} One
:name: first-tab
{doc}`in-tab`
:::
::::

- ```{note}
  {doc}`in-note`
  ```

```{code-block} md
{doc}`in-code`
```

````{made-up}
{doc}`in-unknown`
(inside)=
````

```{eval-rst}
.. _evaluated:

See :doc:`in-rst`.
```

```{glossary}
slip
    Liquid clay; see {doc}`in-glossary`.

grog
: Ground pots.
```

```{toctree}
---
hidden: true
---
in-toctree
```

{ref}`a <first-tab>` {ref}`a <inside>` {ref}`a <evaluated>` {term}`slip` {term}`grog`
"""
    files = manual(new, diary="diary.md")
    found = opened(tmp_path, files).check().broken
    assert [link.href for link in found] == ["in-tab", "in-note", "in-rst", "in-glossary", "in-toctree"]
    assert all(link.href in files["diary.md"].split("\n")[link.source.line - 1] for link in found)


@pytest.mark.parametrize(
    ("conf", "files", "reported"),
    [
        ("", {}, ["api/pots", "lost"]),
        (
            'extensions = ["sphinx.ext.intersphinx"]\nintersphinx_mapping = {"py": ("https://a.org", None)}',
            {},
            ["api/pots"],
        ),
        ('extensions = []\nextensions.append("own_extension")', {}, ["api/pots"]),
        ('def setup(app):\n    app.add_css_file("a.css")', {}, ["api/pots", "lost"]),
        ('extensions = ["sphinx.ext.autodoc"]', {"pots.py": '"""Pots."""'}, ["api/pots", "lost"]),
        ('extensions = ["sphinx.ext.autodoc"]', {"pots.py": '"""\n.. _Lost:\n"""'}, ["api/pots"]),
        ('extensions = ["sphinx.ext.autodoc"]', {}, ["api/pots"]),
        ('extensions = ["autoapi.extension"]', {}, []),
        ("from shared import *", {}, []),
        ("print 'not Python 3'", {}, []),
        ("", {".gitignore": "/api/"}, ["lost"]),
    ],
)
def test_what_a_build_may_supply_is_not_checked(tmp_path, conf, files, reported):
    assert broken(tmp_path, manual(":doc:`api/pots` :ref:`lost` :doc:`py:index`", conf=conf) | files) == reported


def test_conf_py_is_never_run(tmp_path):
    opened(tmp_path, manual(conf=f"open({str(tmp_path / 'ran')!r}, 'w')")).check()
    assert not (tmp_path / "ran").exists()


def test_the_configuration_says_which_files_are_pages(tmp_path):
    conf = 'project = "a"\nsource_suffix = [".txt"]\nroot_doc = "contents"\nexclude_patterns = ["old", "**/draft*"]\nrst_epilog = """\n.. _home: https://a.org\n"""'
    files = {"source/conf.py": conf, "source/contents.txt": rst("Top", "home_ :doc:`old/a`")}
    files |= {f"source/{name}": rst("Other") for name in ("old/a.txt", "b/draft1.txt", "c.rst", "d.md", "_build/e.txt")}
    checked = opened(tmp_path, files).check()
    assert ([page.page for page in checked.pages], checked.orphans) == (["contents.txt"], [])
    assert [(link.href, link.why) for link in checked.broken] == [("old/a", "the build leaves this page out")]
    assert Assistant(tmp_path / "source/contents.txt").check().broken == checked.broken


def test_a_page_outside_every_toctree_is_an_orphan_unless_it_says_so_or_is_included(tmp_path):
    others = {"a/lone.rst": rst("Lone"), "a/meant.rst": ":orphan:\n\n" + rst("Meant"), "a/part.rst": "A part."}
    others["a/too.md"] = "---\norphan: true\n---\n# Meant\n"
    assert opened(tmp_path, manual(".. include:: a/part.rst") | others).check().orphans == ["a/lone.rst"]


def test_autosectionlabel_makes_labels_of_headings(tmp_path):
    conf = 'extensions = ["sphinx.ext.autosectionlabel"]\nautosectionlabel_prefix_document = True'
    files = manual("Read the notes twice.\n\n:ref:`glaze:Glazing` :ref:`Glazing`", conf=conf)
    assert broken(tmp_path, files) == ["Glazing"]
    assert link_to(tmp_path, files, "unloading") == ":ref:`the notes <kiln/firing:unloading>`"


def test_includes_stay_inside_the_checkout(tmp_path):
    new = f"""
.. include:: ../NEWS.rst
   :start-after: cut here

.. include:: ../../secret.txt
.. include:: diary.rst
.. raw:: html
   :file: {tmp_path}/secret.txt
.. csv-table::
   :file: {tmp_path}/secret.txt
"""
    files = {f"repo/docs/{name}": text for name, text in manual(new).items()}
    files |= {
        "repo/.git/HEAD": "",
        "repo/NEWS.rst": "Skipped, cut here\n\nNews of :doc:`gone`.\n",
        "secret.txt": "Secret",
    }
    assistant = opened(tmp_path, files, "repo")
    text = assistant.site.pages["diary.rst"].text
    assert "News" in text and "Skipped" not in text and "Secret" not in text
    [link] = assistant.check().broken
    assert (link.source.path.rpartition("/")[2], link.source.line) == ("NEWS.rst", 3)


def test_damaged_markup_is_a_warning_for_its_page(tmp_path):
    assistant = opened(tmp_path, manual("An ``open literal.\n\n:doc:`gone`"))
    assert [link.href for link in assistant.check().broken] == ["gone"]
    assert [warning.partition(" (")[0] for warning in assistant.site.warnings] == ["diary.rst has damaged markup"]


def test_myst_directives_that_never_close_cost_only_their_page(tmp_path):
    site = opened(tmp_path, manual(":::{note}\n" * 2000, diary="diary.md")).site
    assert len(site.pages) == 4 and "nest too deeply" in site.warnings[0]


def test_a_link_without_words_shows_its_targets_title_as_it_changes(tmp_path):
    assistant = opened(tmp_path, manual("See {ref}`cooling`, [](glaze.rst) and *then* go.", diary="diary.md"))
    page = assistant.site.pages["diary.md"]
    assert (page.words(page.blocks[1]), page.words(page.spans[0])) == ("See Cooling down, Glazing and then go.", "then")
    write_files(tmp_path, {"glaze.rst": rst("Dipping Pots")})
    assistant.update()
    page = assistant.site.pages["diary.md"]
    assert [page.words(link) for link in page.links] == ["Cooling down", "Dipping Pots"]


@pytest.mark.parametrize(
    ("link", "new"),
    [
        (":doc:`kiln/firing`", f":doc:`{FIRING} <kiln/firing>`"),
        (":doc:`/kiln/firing`", f":doc:`{FIRING} </kiln/firing>`"),
        (":ref:`bisque firing`", f":ref:`{FIRING} <bisque firing>`"),
    ],
)
def test_a_page_is_linked_as_the_site_links_pages(tmp_path, link, new):
    assert f"reads the {new} with" in written(tmp_path, manual(link=link), "diary.rst")


@pytest.mark.parametrize(
    ("page", "habit", "fragment", "link"),
    [
        ("diary.rst", "", "cooling-down", ":ref:`the notes <cooling>`"),
        ("diary.rst", "", "unloading", ":doc:`the notes <kiln/firing>`"),
        ("diary.rst", "", "term-pyrometric-cone", ":term:`the notes <pyrometric cone>`"),
        ("diary.rst", ".. _cooling:\n\nA second one.", "cooling-down", ":doc:`the notes <kiln/firing>`"),
        ("diary.md", "", None, "{doc}`the notes <kiln/firing>`"),
        ("diary.md", "[a](glaze.rst)", None, "[the notes](kiln/firing.rst)"),
        ("diary.md", "[a](glaze)", None, "[the notes](kiln/firing)"),
        ("diary.md", "", "cooling-down", "[the notes](#cooling)"),
        ("diary.md", "```{autoclass} Kiln\n```", "cooling-down", "{ref}`the notes <cooling>`"),
        ("diary.md", "", "term-pyrometric-cone", "{term}`the notes <pyrometric cone>`"),
    ],
)
def test_a_section_is_linked_by_its_label_or_else_by_its_page(tmp_path, page, habit, fragment, link):
    assert link_to(tmp_path, manual(f"Read the notes twice.\n\n{habit}", diary=page), fragment, page) == link


def test_a_label_that_only_some_builds_have_is_not_linked_to(tmp_path):
    files = manual("Read the notes twice.") | {
        "b.rst": rst("B", ".. only:: latex\n\n   .. _print:\n\n   Print\n   -----\n\n   Text.")
    }
    assert link_to(tmp_path, files, "print", target="b.rst") == ":doc:`the notes <b>`"


def test_in_myst_code_gets_an_ordinary_link_since_a_role_cannot_hold_it(tmp_path):
    files = manual("Read `fire` twice.", diary="diary.md")
    assert link_to(tmp_path, files, None, "diary.md", words="fire") == "[`fire`](kiln/firing.rst)"


@pytest.mark.parametrize(
    ("page", "old", "new"),
    [
        ("diary.rst", f":doc:`{FIRING} <firing>`", f":doc:`{FIRING} <kiln/firing>`"),
        ("diary.rst", ":ref:`Cooling down <coolng>`", ":ref:`Cooling down <cooling>`"),
        ("diary.rst", ".. toctree::\n\n   firing", ".. toctree::\n\n   kiln/firing"),
        ("diary.md", f"{{doc}}`{FIRING} <firing>`", f"{{doc}}`{FIRING} <kiln/firing>`"),
        ("diary.md", f"[{FIRING}](firing.rst)", f"[{FIRING}](kiln/firing.rst)"),
    ],
)
def test_a_broken_link_is_mended_in_its_own_form(tmp_path, page, old, new):
    assistant = opened(tmp_path, manual(old, diary=page))
    [mend] = assistant.mends()
    assistant.apply([mend.choices[0].id])
    assert (tmp_path / page).read_text().endswith(f"\n{new}\n")


def test_other_sites_never_import_docutils(tmp_path):
    write_files(tmp_path, studio() | {"conf.py": "DEBUG = True"})
    code = "import sys, linkcbr; assert linkcbr.Assistant('.').apply_all() and 'docutils' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_the_real_build_has_the_new_links_and_no_warning_and_undo_restores_every_byte(tmp_path):
    pytest.importorskip("myst_parser")
    more = "A pyrometric cone shows the heat, and :doc:`glaze` comes after Cooling down is over."
    files = manual(f'.. note::\n\n   As "everyone" knows -- see :doc:`wheel` -- {MENTION}\n\n{more}')
    files["notes.md"] = f"# Notes\n\n:::{{tip}}\n{MENTION}\n:::\n"
    write_files(tmp_path, files)
    Build(tmp_path, BUILD, "_build/html")
    proposals = run_json("suggest", "_build/html", "--source", ".", "--min-probability", 0.05, cwd=tmp_path)[
        "proposals"
    ]
    lines = {(each["source"]["path"], each["source"]["line"]) for each in proposals if each["phrase"] == FIRING}
    assert lines == {("diary.rst", 6), ("notes.md", 4)}

    assert_true_to_build(tmp_path, BUILD, "_build/html", new_links=2)
    Assistant(tmp_path).undo()
    assert {name: (tmp_path / name).read_bytes().decode() for name in files} == files
