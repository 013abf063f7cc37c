"""A run on an unchanged site draws on the last one, and gives what a run without a cache does."""

import os
import shutil
from pathlib import Path

import pytest
from support.sites import SAMPLES

from linkcbr import Assistant


@pytest.fixture
def site(tmp_path):
    folder = shutil.copytree(SAMPLES / "stargazing", tmp_path / "site")
    Assistant(folder).suggest()
    return folder


def without_learning(path, monkeypatch, **settings):
    with monkeypatch.context() as patch:
        patch.delattr("linkcbr.workspace.Workspace.engine")
        return Assistant(path, **settings).suggest()


@pytest.mark.parametrize(("path", "settings"), [("", {"top": 1}), ("docs/sky/moon.md", {}), ("docs/sky", {"top": 30})])
def test_a_narrower_question_is_answered_without_learning(site, monkeypatch, path, settings):
    expected = Assistant(site / path, cache=False, **settings).suggest()
    assert expected and without_learning(site / path, monkeypatch, **settings) == expected


def test_so_is_the_same_question_after_a_rejection(site, monkeypatch):
    assistant = Assistant(site)
    [first, *_] = assistant.suggest()
    assistant.reject([first.id])
    after = without_learning(site, monkeypatch)
    assert first.id not in [p.id for p in after] and after == Assistant(site, cache=False).suggest()


def test_each_page_gets_the_same_links_to_it_as_without_a_cache(site):
    for page in (site / "docs").rglob("*.md"):
        assert Assistant(page).suggest() == Assistant(page, cache=False).suggest()


def answers(assistant):
    proposals = assistant.propose(min_probability=0.02)
    explained = [assistant.explain(each.id) for each in proposals[:5]]
    moon = assistant.source_of("sky/moon.md")
    assistant.edit(moon, moon.read_text(encoding="utf-8") + "\nA zeppelin hid the planets from my telescope.\n")
    return proposals, explained, assistant.propose(["sky/moon.md"]), assistant.places("sky/moon.md", "planets")


def test_what_was_learnt_is_not_learnt_again(site, monkeypatch):
    expected = answers(Assistant(site, cache=False))
    monkeypatch.delattr("linkcbr.propose.site_index.SiteIndex.__init__")
    monkeypatch.delattr("linkcbr.propose.rank.ranker.Ranker.fitted")
    assert all(expected) and answers(Assistant(site)) == expected


@pytest.mark.parametrize("change", ["page", "acceptance", "setting", "damage"])
def test_but_it_is_after_a_change(site, change):
    assistant = Assistant(site)
    if change == "page":
        (site / "docs/sky/tides.md").write_text("# Tides\n\nThe Moon pulls at the sea twice a day.\n", encoding="utf-8")
    elif change == "acceptance":
        assistant.accept([assistant.suggest()[0].id])
    elif change == "damage":
        for file in Path(os.environ["LINKCBR_CACHE_DIR"]).glob("*/learnt-*"):
            file.write_bytes(file.read_bytes()[:100] + bytes(1000) + file.read_bytes()[1100:])
    settings = {"language": "de"} if change == "setting" else {}
    assert answers(Assistant(site, **settings)) == answers(Assistant(site, cache=False, **settings))


def test_a_second_check_sees_what_changed_since_the_first(site):
    assert Assistant(site).check().broken == []
    with (site / "docs/sky/moon.md").open("a", encoding="utf-8") as file:
        file.write("\n[Tides](tides.md)\n")
    assert [link.href for link in Assistant(site).check().broken] == ["tides.md"]


def test_a_quick_update_after_a_save_sees_what_a_whole_reading_does(site):
    assistant, moon = Assistant(site), site / "docs/sky/moon.md"
    assistant.propose()
    for added in ("\nSee [the tides](tides.md) as well.\n", "\n## Eclipses\n"):
        moon.write_text(moon.read_text(encoding="utf-8") + added, encoding="utf-8")
        assert assistant.update(relearn=False).changed == ["sky/moon.md"]
        assert assistant.site.pages == Assistant(site, cache=False).site.pages
        assert [link.href for link in assistant.check().broken] == ["tides.md"]
