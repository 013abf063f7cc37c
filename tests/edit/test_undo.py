"""Undo after the author has gone on working."""

import os
import shutil
import time

import pytest
from support.orchard import GRAFTING, MENTION, orchard
from support.sites import run, write_files
from support.version1 import SITES

from linkcbr import Assistant
from linkcbr.edit.plan import Change, Plan
from linkcbr.edit.writing import write_plan
from linkcbr.store.journal import Journal

BEES, PRESSING = "Mason Bee Houses", "Cider Pressing Day"
LINK = f"[{BEES}](bees.md)"
LINE = f"When the rain stops, read the {LINK} from start to finish.\n"
PLAIN = LINE.replace(LINK, BEES)


@pytest.fixture
def project(tmp_path):
    return write_files(tmp_path / "project", SITES["mkdocs"])


def opened(folder, **options):
    return Assistant(folder, top=20, min_probability=0, **{"reviewer": "editor"} | options)


def proposal_id(folder, phrase=BEES):
    return next(p.id for p in opened(folder).propose() if p.phrase == phrase)


def applied(folder, *phrases):
    ids = [proposal_id(folder, phrase) for phrase in phrases or [BEES]]
    assert opened(folder).apply(ids).ids == ids
    return ids


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("becomes", "expected"),
    [
        (f"A new paragraph.\n\n{LINE}\nAnd another.\n", f"A new paragraph.\n\n{PLAIN}\nAnd another.\n"),
        (f"Quite other words: {LINK}!\n", f"Quite other words: {BEES}!\n"),
        ("> See the [Mason\n> Bee Houses](bees.md).\n", "> See the Mason\n> Bee Houses.\n"),
        (LINE.replace(BEES, "*bee* page"), PLAIN.replace(BEES, "*bee* page")),
        (f"My own {LINK}.\n\n{LINE}", f"My own {LINK}.\n\n{PLAIN}"),
        (f"{PLAIN}\nMy own {LINK}.\n", None),
        ("My own link, [here](bees.md), is better.\n", None),
        (LINE.replace("bees.md", "bees.md#reeds"), None),
        (PLAIN + "\nMore.\n", None),
        ("", None),
    ],
    ids=["added to", "reworded", "rewrapped", "other words", "beside the author's", "only the author's",
         "replaced", "other address", "unlinked", "deleted"],
)  # fmt: skip
def test_undo_takes_out_its_own_link_and_nothing_else(project, becomes, expected):
    diary = project / "docs" / "diary.md"
    before = diary.read_text()
    applied(project)
    edit(diary, LINE, becomes)
    undone = opened(project).undo()
    assert diary.read_text() == before.replace(PLAIN, expected or becomes)
    assert ([link.was_gone for link in undone.links], undone.refused) == ([expected is None], [])
    assert opened(project).undo() is None


def test_undo_says_what_it_undid(project):
    applied(project, BEES, PRESSING)
    edit(project / "docs" / "diary.md", LINK, BEES)
    done = run("undo", cwd=project)
    assert done.returncode == 0
    assert f"docs/diary.md: passed over {LINK}, which is no longer there" in done.stdout
    assert f"docs/diary.md: took back [{PRESSING}](pressing.md)" in done.stdout
    assert "diary.md → bees.md is no longer accepted." in done.stdout


def test_a_link_that_cannot_be_taken_out_is_reported_and_blocks_nothing(project):
    diary = project / "docs" / "diary.md"
    applied(project, PRESSING)
    applied(project)
    edit(diary, LINK, f"`{LINK}`")
    assert LINK in opened(project).undo().refused[0].why
    assert opened(project).undo().restored
    assert (LINK in diary.read_text(), "pressing.md" in diary.read_text()) == (True, False)


def test_other_line_ends_and_a_byte_order_mark_stay(project):
    def saved_on_windows(data):
        return b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")

    diary = project / "docs" / "diary.md"
    before = diary.read_bytes()
    applied(project)
    diary.write_bytes(saved_on_windows(diary.read_bytes()))
    opened(project).undo()
    assert diary.read_bytes() == saved_on_windows(before)


def test_html_is_undone_after_an_edit(tmp_path):
    diary = write_files(tmp_path, orchard()) / "diary.html"
    before = diary.read_text()
    applied(tmp_path, GRAFTING)
    edit(diary, "<main>", f"<main>{MENTION}")
    opened(tmp_path).undo()
    assert diary.read_text() == before.replace("<main>", f"<main>{MENTION}")


@pytest.mark.parametrize("is_used", [False, True])
def test_a_definition_goes_with_its_link_unless_the_author_uses_it(project, is_used):
    diary = project / "docs" / "diary.md"
    edit(project / "docs" / "index.md", "[diary](diary.md) and the [map](gone.md).", "[diary].\n\n[diary]: diary.md")
    before = diary.read_text()
    applied(project, BEES, PRESSING)
    heading = f"# Diary\n\nOn [bees][{BEES}]." if is_used else "# My diary"
    edit(diary, "# Diary", heading)
    opened(project).undo()
    assert diary.read_text() == before.replace("# Diary", heading) + f"\n[{BEES}]: bees.md\n" * is_used


def test_one_link_is_taken_back_from_any_apply_and_the_rest_byte_for_byte(project):
    diary = project / "docs" / "diary.md"
    before = diary.read_bytes()
    first, second = applied(project, BEES, PRESSING)
    [third] = applied(project, "Winter Fruit Storage")
    assert [link.id for link in opened(project).undo(only=first).links] == [first]
    assert opened(project).still_written([first, second, third]) == {second, third}
    assert opened(project).feedback.deciders(second) == ["editor"]
    opened(project).undo(only=[second, third])
    assert (diary.read_bytes(), opened(project).undo()) == (before, None)


def test_a_replaced_address_is_put_back_after_an_edit(project):
    index = project / "docs" / "index.md"
    assistant = opened(project)
    file = assistant.positions.open(assistant.site.pages["index.md"])
    edits = file.source.change_link(file.source.links[1], "bees.md")
    write_plan(
        Plan([Change(index, file.data, file.with_edits(edits), ("m",), {"m": edits})], []), Journal(index.parent)
    )
    own = "# Orchard\n\nThe [bees](bees.md) are here."
    edit(index, "# Orchard", own)
    assert opened(project).undo().links[0].summary == "bees.md (it was gone.md)"
    assert index.read_text() == file.text.replace("# Orchard", own)


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize("namesake", [None, "# Diary\n\nA fresh start.\n"])
def test_undo_follows_a_renamed_file(project, is_edited, namesake):
    diary = project / "docs" / "diary.md"
    expected = diary.read_text() + "\nMore.\n" * is_edited
    applied(project)
    (project / "docs" / "old").mkdir()
    moved = diary.rename(project / "docs" / "old" / "log.md")
    moved.write_text(moved.read_text() + "\nMore.\n" * is_edited)
    write_files(project, {"docs/diary.md": namesake} if namesake else {})
    opened(project).undo()
    assert moved.read_text() == expected
    assert (diary.read_text() if diary.exists() else None) == namesake


def test_a_deleted_files_older_sibling_keeps_its_own_link(project):
    diary = project / "docs" / "diary.md"
    sibling = (
        write_files(project, {"docs/v1.md": diary.read_text().replace(BEES, LINK) + "\nOld.\n"}) / "docs" / "v1.md"
    )
    os.utime(sibling, (1000, 1000))
    assistant = opened(project)
    assistant.apply([next(p.id for p in assistant.propose(["diary.md"]) if p.phrase == BEES)])
    diary.unlink()
    assert [link.was_gone for link in opened(project).undo().links] == [True]
    assert LINK in sibling.read_text()


def test_undo_follows_a_moved_checkout_but_not_a_copy(project):
    before = (project / "docs" / "diary.md").read_text()
    applied(project)
    assert opened(shutil.copytree(project, project.with_name("copy"))).undo() is None
    moved = project.rename(project.with_name("moved"))
    assert opened(write_files(project.with_name("other"), SITES["mkdocs"])).undo() is None
    applied(moved, PRESSING)
    edit(moved / "docs" / "diary.md", "# Diary", "# Log")
    assert [len(opened(moved).undo().decisions) for _ in range(2)] == [1, 1]
    assert (moved / "docs" / "diary.md").read_text() == before.replace("# Diary", "# Log")


def test_undo_brings_back_a_rejection_whoever_runs_it(project):
    key = proposal_id(project)
    opened(project).reject([key])
    assert opened(project).apply([key]).ids == [key]
    assert "is rejected again" in opened(project, reviewer="other").undo().lines()[-1]
    assert BEES not in [proposal.phrase for proposal in opened(project).propose()]


def test_only_the_journals_of_sites_that_have_long_been_gone_are_deleted(tmp_path):
    journals = []
    for name, days in [("gone", 100), ("just gone", 10), ("kept", 1000)]:
        applied(site := write_files(tmp_path / name, SITES["mkdocs"]))
        journals.append(Journal(site / "docs").folder)
        os.utime(journals[-1], (time.time() - days * 86_400,) * 2)
    for name in ("gone", "just gone"):
        shutil.rmtree(tmp_path / name)
    applied(write_files(tmp_path / "new", SITES["mkdocs"]))
    assert [folder.exists() for folder in journals] == [False, True, True]
