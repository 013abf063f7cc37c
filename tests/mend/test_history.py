import random

import pytest
from support.mending import PAGES, commit, git, kiln, reword, snapshot
from support.sites import write_files

from linkcbr import Assistant


def destinations(folder, renamed=None):
    """Where each link of each page leads, under the pages' and ids' new names."""
    site, new = Assistant(folder, cache=False).site, lambda name: (renamed or {}).get(name, name)
    found = {name: [site.resolve(page, link.href) for link in page.links] for name, page in site.pages.items()}
    return {new(name): [(new(each.target), new(each.fragment)) for each in own] for name, own in found.items()}


def move(folder, old, new):
    (folder / "docs" / new).parent.mkdir(parents=True, exist_ok=True)
    (folder / "docs" / old).rename(folder / "docs" / new)


@pytest.mark.parametrize("state", ["unstaged", "staged", "committed"])
@pytest.mark.parametrize("seed", range(3))
def test_moves_and_renamed_headings_are_mended_and_undone(tmp_path, state, seed):
    rng = random.Random(seed)
    moved = rng.sample([name for name in PAGES if not name.endswith("index.md")], 3)
    names = {old: f"{rng.choice(['', 'reference/', 'a/b/'])}page{number}.md" for number, old in enumerate(moved)}
    ids = {"dipping": "the-quick-way", "cooling-the-kiln": "afterwards"}
    commit(kiln(tmp_path))
    expected = destinations(tmp_path, names | ids)
    reword(tmp_path / "docs/guide/glazing.md", "## Dipping", "## The quick way")
    reword(tmp_path / "docs/guide/firing.md", "## Cooling the kiln", "## Afterwards")
    for old, new in names.items():
        move(tmp_path, old, new)
    if state != "unstaged":
        commit(tmp_path) if state == "committed" else git(tmp_path, "add", "--all")
    before, assistant = snapshot(tmp_path), Assistant(tmp_path)
    assert not assistant.mend_all().refused
    assert destinations(tmp_path) == expected
    assert Assistant(tmp_path).check().broken == []
    assistant.undo()
    assert snapshot(tmp_path) == before


def first_choices(folder):
    return {
        mend.text: (mend.choices[0].href, mend.choices[0].reasons[0]) for mend in Assistant(folder).mends() if mend.sure
    }


def test_a_page_is_followed_through_two_renames_and_a_rewrite(tmp_path):
    commit(kiln(tmp_path))
    for old, new in (("reference/tools.md", "reference/kit.md"), ("reference/kit.md", "shed.md")):
        move(tmp_path, old, new)
        commit(tmp_path)
    (tmp_path / "docs/shed.md").write_text("# Shed\n\nNothing here is as it was.\n")
    assert first_choices(tmp_path)["tools"] == ("../shed.md", "git shows that the page was renamed")


def test_a_section_is_followed_to_another_page(tmp_path):
    commit(kiln(tmp_path))
    page = tmp_path / "docs/guide/firing.md"
    kept, _, section = page.read_text().partition("## Cooling the kiln")
    page.write_text(kept)
    write_files(tmp_path, {"docs/guide/kilns.md": f"# Kilns\n\nWe have two.\n\n## Opening it{section}"})
    assert first_choices(tmp_path)["the kiln cools"][0] == "../guide/kilns.md#opening-it"


def test_a_renamed_heading_wins_over_another_page_that_has_the_old_id(tmp_path):
    commit(kiln(tmp_path, tools="## Dipping\n\nUse tongs for this, and rinse them afterwards.\n"))
    reword(tmp_path / "docs/guide/glazing.md", "## Dipping", "## Immersion")
    assert first_choices(tmp_path) == {"dipped": ("glazing.md#immersion", "git shows that the heading was renamed")}


def test_a_deleted_page_has_no_sure_mend_even_with_a_namesake(tmp_path):
    commit(write_files(kiln(tmp_path), {"docs/news/tools.md": "# Tools\n\nThe shop has a sale of callipers.\n"}))
    (tmp_path / "docs/reference/tools.md").unlink()
    mends = Assistant(tmp_path).mends()
    assert [(mend.sure, mend.why) for mend in mends] == [
        (False, "no such page; git shows that the page was deleted")
    ] * 2


def test_a_working_link_is_left_alone_once_its_pages_move_is_finished(tmp_path):
    commit(kiln(tmp_path, tools="See [tongs](tongs.md) for more.\n"))
    move(tmp_path, "guide/glazing.md", "reference/glazing.md")
    assert first_choices(tmp_path)["other chapters"][0] == "../guide/index.md"
    assistant = Assistant(tmp_path)
    assistant.apply([mend.choices[0].id for mend in assistant.mends() if mend.sure and mend.text != "other chapters"])
    assert [mend.text for mend in Assistant(tmp_path).mends()] == ["tongs"]


def test_the_menu_and_a_redirects_target_change_but_no_key_or_comment(tmp_path):
    more = (
        "# was reference/tools.md\nplugins:\n  - redirects:\n      redirect_maps:\n        kit.md: reference/tools.md\n"
    )
    reword(kiln(tmp_path) / "mkdocs.yml", "nav:", more + "nav:")
    commit(tmp_path)
    before = (tmp_path / "mkdocs.yml").read_text()
    move(tmp_path, "reference/tools.md", "shed.md")
    Assistant(tmp_path).mend_all()
    expected = before.replace(": reference/tools.md", ": shed.md").replace("- reference/tools.md", "- shed.md")
    assert (tmp_path / "mkdocs.yml").read_text() == expected


@pytest.mark.parametrize("has_git", [True, False])
def test_mends_need_neither_a_commit_nor_git(tmp_path, monkeypatch, has_git):
    git(kiln(tmp_path), "init")
    move(tmp_path, "reference/clays.md", "guide/clays.md")
    if not has_git:
        monkeypatch.setenv("PATH", "")
    mend = next(mend for mend in Assistant(tmp_path).mends() if mend.text == "clay bodies")
    assert mend.choices[0].href == "../guide/clays.md"
