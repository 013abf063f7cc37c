import pytest
from support.lsp import Editor
from support.mending import commit
from support.notes import DIARY, GLAZES, KILN, SENTENCE, notes
from support.sites import write_files

from linkcbr import Assistant

HINT, INFORMATION = 4, 3
LINKED = SENTENCE.replace(KILN, f"[{KILN}](guide/kiln.md)")
MORE = f"\nMix each batch as the {GLAZES} says, and sieve it twice.\n"


def accepted(docs):
    assistant = Assistant(docs)
    return assistant.feedback.accepted_links(assistant.site)


def test_a_proposal_appears_in_unsaved_text_and_its_action_writes_the_link(editor, docs, diary):
    editor.type(diary, DIARY + SENTENCE)
    [mark] = editor.marked(diary, KILN)
    assert "guide/kiln.md" in mark["message"]
    shown = editor.at("hover", diary, "Kiln Fir")["contents"]["value"]
    assert "Raise the heat by sixty degrees" in shown
    assert "likely" in shown

    editor.choose(editor.actions(diary, KILN), "Link")
    assert editor.texts[diary] == DIARY + LINKED
    editor.marked(diary)
    assert diary.read_text() == DIARY
    assert accepted(docs) == [("diary.md", "guide/kiln.md", KILN)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_places_are_right_after_emoji_and_odd_line_ends(diary, encoding):
    start = "\ufeff" + DIARY.replace("rained", "rained\f\u2028").replace("\n", "\r\n") + "Schön 🏺 壺 👩‍🎨. "
    with Editor(encoding=encoding) as editor:
        assert editor.capabilities["positionEncoding"] == encoding
        editor.open(diary, start + SENTENCE)
        editor.marked(diary, KILN)
        editor.choose(editor.actions(diary, KILN), "Link")
        assert editor.texts[diary] == start + LINKED


def test_an_action_is_carried_out_on_the_text_as_it_is_when_chosen(editor, docs, diary):
    editor.type(diary, DIARY + SENTENCE)
    editor.marked(diary, KILN)
    actions = editor.actions(diary, KILN)
    editor.type(diary, DIARY + "That sentence is gone.\n")
    editor.choose(actions, "Link")
    assert (editor.texts[diary], len(editor.messages)) == (DIARY + "That sentence is gone.\n", 1)

    editor.type(diary, DIARY + "A new paragraph.\n\nWell. " + SENTENCE)
    editor.takes_edits = False
    editor.choose(actions, "Link")
    assert accepted(docs) == []
    editor.takes_edits = True
    editor.choose(actions, "Link")
    assert editor.texts[diary] == DIARY + "A new paragraph.\n\nWell. " + LINKED


@pytest.mark.parametrize(
    ("title", "left"), [("Reject this link", ["guide/clay.md"]), ("Never link “", []), ("Never link to", [])]
)
def test_a_rejection_clears_the_proposal_and_holds_for_the_commands(editor, docs, diary, title, left):
    editor.type(diary, DIARY + SENTENCE)
    editor.marked(diary, KILN)
    editor.choose(editor.actions(diary, KILN), title)
    editor.marked(diary)
    editor.save(diary)
    write_files(docs, {"guide/clay.md": notes()["docs/guide/clay.md"] + "\nAfterwards, " + SENTENCE.lower()})
    assert [p.page for p in Assistant(docs).propose() if p.phrase] == left


def test_proposals_in_committed_text_are_fainter_than_those_in_new_text(docs, diary):
    diary.write_text(DIARY + SENTENCE)
    commit(docs.parent)
    with Editor() as editor:
        editor.open(diary, DIARY + SENTENCE + MORE)
        marks = editor.marked(diary, KILN, GLAZES)
        assert {editor.text_in(diary, m["range"]): m["severity"] for m in marks} == {KILN: HINT, GLAZES: INFORMATION}
        editor.save(diary)
        commit(docs.parent)
        editor.type(diary, editor.texts[diary] + "\n")
        assert {mark["severity"] for mark in editor.marked(diary, KILN, GLAZES)} == {HINT}


def test_a_page_that_was_never_saved_gets_proposals(editor, docs):
    editor.open(new := docs / "guide/new.md", "# New\n\n" + SENTENCE)
    editor.marked(new, KILN)
    editor.choose(editor.actions(new, KILN), "Link")
    assert f"[{KILN}](kiln.md)" in editor.texts[new]


def test_a_page_that_is_saved_elsewhere_becomes_a_target(editor, docs, diary):
    editor.type(diary, DIARY + SENTENCE.replace(KILN, "Raku Safety Checklist"))
    editor.marked(diary)
    write_files(docs, {"raku.md": "# Raku Safety Checklist\n\nWear gloves, and keep a bucket of sand by the door.\n"})
    editor.marked(diary, "Raku Safety Checklist")


def test_the_pages_that_could_link_here_come_with_their_edits(editor, docs, diary):
    editor.type(diary, DIARY + SENTENCE)
    editor.open(kiln := docs / "guide/kiln.md")
    assert not editor.actions(kiln, "Raise the heat")
    assert not editor.actions(kiln, KILN, triggerKind=2)  # the cursor only passes over the title
    assert editor.actions(kiln, "Raise the heat", only=["source"]).keys() == editor.actions(kiln, KILN).keys()
    editor.choose(editor.actions(kiln, KILN), "Link here from diary.md:5")
    assert editor.texts[diary] == DIARY + LINKED


def test_selected_words_get_their_three_best_links(editor, diary):
    sentence = "After *slow cooling* we unpacked, and after slow cooling again we went home.\n"
    editor.type(diary, DIARY + sentence)
    actions = editor.actions(diary, "slow cooling again", select=True, only=["refactor"])
    assert len(actions) == 3
    editor.choose(actions, "Link")
    assert editor.texts[diary] == DIARY + sentence.replace(
        "slow cooling again", "[slow cooling again](guide/kiln.md#slow-cooling)"
    )
    assert not editor.actions(diary, "npack", select=True)
