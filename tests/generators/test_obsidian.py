"""Vaults, and other folders of wikilinks."""

import pytest
from support.pottery import FIRING, MENTION, TEXT, broken, opened, page, studio, written

from linkcbr import Proposal
from linkcbr.edit.apply import plan_edits
from linkcbr.model import Quote

VAULT = {".obsidian/app.json": "{}"}
NOTE = f"Kiln/{FIRING}.md"


def vault(new=MENTION, link=f"[[{FIRING}]]"):
    return studio(link, new, target=NOTE)


@pytest.mark.parametrize("marker", [VAULT, {}])
def test_a_wikilink_finds_its_note_and_heading_in_any_case(tmp_path, marker):
    good = [FIRING.lower(), f"Kiln/{FIRING}|how", f"{FIRING}.md#cooling Down", "#Diary", "glaze#^cone", "Glaze"]
    bad = ["Raku", f"{FIRING}#Heating up", "glaze#^none"]
    new = (
        " ".join(f"[[{target}]]" for target in good + bad)
        + " ![[pot.png|100]] ![[lost.png]] `[[code]]` %% [[hidden]] %%"
    )
    files = vault(new) | {"Pictures/pot.png": "", "glaze.md": "Fire to cone six. ^cone\n"} | marker
    checked = opened(tmp_path, files).check()
    assert [link.href for link in checked.broken] == [*bad, "lost.png"]
    assert (checked.orphans, checked.broken[0].source.line) == ([], 3)


def test_double_brackets_that_name_no_page_are_no_links_in_a_plain_folder(tmp_path):
    assert broken(tmp_path, studio(new="Add a [[bin]] table, and test it with [[ -f file ]] in the shell.")) == []


@pytest.mark.parametrize("marker", [VAULT, {}])
def test_a_new_link_is_a_wikilink(tmp_path, marker):
    assert f"the [[{FIRING}]] with" in written(tmp_path, vault() | marker)


@pytest.mark.parametrize(
    ("line", "files", "link"),
    [
        ("Read {} twice.", {}, f"[[{FIRING}#Cooling down|the notes]]"),
        ("| A |\n|---|\n| Read {} twice. |", {}, f"[[{FIRING}#Cooling down\\|the notes]]"),
        ("Read {} twice.", {f"Old/{FIRING}.md": page("Old")}, f"[[Kiln/{FIRING}#Cooling down|the notes]]"),
    ],
)
def test_a_wikilink_names_its_heading_and_as_much_of_the_path_as_it_needs(tmp_path, line, files, link):
    assistant = opened(tmp_path, vault(line.format("the notes")) | VAULT | files)
    proposal = Proposal(
        "id", "diary.md", NOTE, "cooling-down", "the notes", 1, quote=Quote("Read ", "the notes", " twice.")
    )
    [change] = plan_edits(assistant.site, [proposal], assistant.positions).changes
    assert change.after.decode() == page("Diary", line.format(link))


def test_a_vault_that_prefers_markdown_links_gets_them(tmp_path):
    files = vault(link="schedule") | {".obsidian/app.json": '{"useMarkdownLinks": true}'}
    assert f"[{FIRING}](Kiln/Bisque%20Firing%20Schedule.md)" in written(tmp_path, files)


def test_quartz_leaves_out_drafts_and_ignored_folders_and_lists_the_rest(tmp_path):
    configuration = 'export default {ignorePatterns: ["private"], x: CrawlLinks({markdownLinkResolution: "shortest"})}'
    new = f"[[Secret]] [[Sketch]] [all](/Kiln/) [tag](/tags/clay)\n\n{MENTION}"
    files = {f"content/{name}": text for name, text in vault(new).items()} | {"quartz.config.ts": configuration}
    files |= {"content/private/Secret.md": "A", "content/Sketch.md": "---\ndraft: true\n---\nA"}
    assert broken(tmp_path, files) == ["Secret", "Sketch"]
    assert opened(tmp_path, {}).site.pages[NOTE].address == "Kiln/Bisque-Firing-Schedule"
    assert f"the [[{FIRING}]] with" in written(tmp_path, {}, "content/diary.md")


def test_a_note_without_links_follows_its_neighbours_rather_than_a_generated_reference(tmp_path):
    reference = {
        f"Reference/{number}.md": f"This entry is explained under [one](Reference/{number + 1}.md)."
        for number in range(9)
    }
    files = {f"Notes/{name}": text for name, text in vault().items()} | reference | VAULT
    assert f"the [[{FIRING}]] with" in written(tmp_path, files, "Notes/diary.md")


def test_a_word_of_a_notes_own_title_is_not_linked_to_its_namesake(tmp_path):
    copy = page("Glazing", "Stir the bucket well, because glazing goes wrong when the solids have settled.")
    assistant = opened(
        tmp_path,
        vault()
        | VAULT
        | {"Old/copy.md": f"---\ntitle: Glazing\n---\n{copy}", "glaze.md": f"---\ntitle: Glazing\n---\n{TEXT}"},
    )
    assert "glazing" not in [p.phrase for p in assistant.propose(["Old/copy.md"], min_probability=0)]
