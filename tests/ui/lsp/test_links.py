from support.lsp import path_of
from support.notes import DIARY, KILN, SENTENCE
from support.sites import write_files

from linkcbr import Assistant

WARNING = 2
COOLING = (
    DIARY + "We wait for [slow cooling](guide/kiln.md#slow-cooling), as [the schedule][s] asks.\n\n[s]: guide/kiln.md\n"
)


def test_a_broken_link_is_a_warning_whose_quick_fix_mends_it(editor, diary):
    editor.type(diary, DIARY + f"Read the [{KILN}](guide/klin.md) and about [slow cooling]().\n")
    assert {mark["severity"] for mark in editor.marked(diary, "guide/klin.md", "()")} == {WARNING}
    editor.choose(editor.actions(diary, "guide/klin.md"), "Change")
    editor.marked(diary, "()")
    editor.choose(editor.actions(diary, "()"), "Change")
    assert f"[{KILN}](guide/kiln.md) and about [slow cooling](guide/kiln.md#slow-cooling)" in editor.texts[diary]
    editor.marked(diary)


def test_a_link_breaks_and_mends_with_the_other_file_saved_or_not(editor, docs, diary):
    editor.type(diary, COOLING)
    editor.marked(diary)
    editor.open(kiln := docs / "guide/kiln.md")
    editor.type(kiln, editor.texts[kiln].replace("Slow cooling", "Cooling"))
    editor.marked(diary, "guide/kiln.md#slow-cooling")
    editor.close(kiln)
    editor.marked(diary)
    editor.type(diary, DIARY + "See [the wheel](wheel.md).\n")
    editor.marked(diary, "wheel.md")
    write_files(docs, {"wheel.md": "# Throwing\n"})
    editor.marked(diary)


def test_completions_are_ranked_for_the_words_and_narrowed_by_typing(editor, diary):
    def addresses(text):
        items = editor.complete(diary, DIARY + text)
        assert items == sorted(items, key=lambda item: item["sortText"])
        return [item["textEdit"]["newText"] for item in items]

    assert addresses("We wait for [slow cooling](‸")[0] == "guide/kiln.md#slow-cooling"
    assert addresses("Look in the [recipes for glazes](‸) first.")[0] == "guide/glazes.md"
    assert addresses("We wait for [slow cooling](wedg‸)") == ["guide/clay.md"]
    assert addresses("See [this](guide/kiln.md#co‸)") == ["guide/kiln.md#slow-cooling"]
    assert addresses('<a href="‸">glaze recipes</a>')[0] == "../guide/glazes/"
    assert addresses("[glaze recipes]: ‸")[0] == "guide/glazes.md"
    for prose in ("Plain words (‸", "![a picture](‸", "[a](https://example.org/‸)", "[wo‸rds](guide/kiln.md)"):
        assert addresses(prose) == []


def test_a_completion_replaces_the_address_and_nothing_else(editor, diary):
    for typed, completed in {
        "(gl‸aze.md), then": "(guide/glazes.md), then",
        "(gla‸. Then": "(guide/glazes.md. Then",
    }.items():
        first = editor.complete(diary, f"{DIARY}🏺 [glaze recipes]{typed}")[0]
        assert first["filterText"] == typed[1:].partition("‸")[0]
        assert editor.edited(diary, [first["textEdit"]]) == f"{DIARY}🏺 [glaze recipes]{completed}"


def test_a_link_leads_to_its_heading_and_the_heading_back_to_its_links(editor, docs, diary):
    editor.type(diary, COOLING)
    kiln = docs / "guide/kiln.md"
    for words, line in {"[slow co": 4, "#slow": 4, "[the sch": 0}.items():
        found = editor.at("definition", diary, words)
        assert (path_of(found["uri"]), found["range"]["start"]["line"]) == (kiln, line)
    assert editor.at("definition", diary, "We wa") is None
    assert "Keep the door shut" in editor.at("hover", diary, "[slow co")["contents"]["value"]

    def links(words):
        found = editor.at("references", kiln, words, context={"includeDeclaration": False})
        return [(path.name, editor.text_in(path, each["range"])) for each in found if (path := path_of(each["uri"]))]

    editor.open(kiln)
    assert links("## Slow") == [("diary.md", "guide/kiln.md#slow-cooling")]
    assert links("# Kiln") == [*links("## Slow"), ("diary.md", "guide/kiln.md"), ("index.md", "guide/kiln.md")]


def test_moving_a_page_updates_the_links_to_it_and_in_it(editor, docs, diary):
    own = "\nSee [clay](./clay.md), [below](#slow-cooling), ![cones](cones.png) and [the web](https://example.org/).\n"
    kiln, menu = docs / "guide/kiln.md", docs.parent / "mkdocs.yml"
    write_files(docs, {"guide/kiln.md": kiln.read_text() + own, "guide/cones.png": b"PNG"})
    menu.write_text("site_name: Pottery\nnav:\n  - index.md\n  - Kiln: guide/kiln.md\n")
    editor.type(diary, COOLING)
    editor.rename(kiln, moved := docs / "heat/and fire.md")
    assert editor.texts[diary] == COOLING.replace("guide/kiln.md", "heat/and%20fire.md")
    assert moved.read_text().endswith(own.replace("./clay", "../guide/clay").replace("(cones", "(../guide/cones"))
    assert "Kiln: heat/and fire.md\n" in menu.read_text()
    editor.save(diary)
    assert Assistant(docs).check().broken == []


def test_a_move_leaves_alone_a_file_whose_unsaved_text_the_site_has_not_read(editor, docs):
    (menu := docs.parent / "mkdocs.yml").write_text("site_name: Pottery\nnav:\n  - guide/kiln.md\n")
    editor.open(menu, unsaved := "# A comment\n" + menu.read_text())
    editor.rename(docs / "guide/kiln.md", docs / "oven.md")
    assert "(oven.md)" in (docs / "index.md").read_text()
    assert (editor.texts[menu], len(editor.messages)) == (unsaved, 1)


def test_a_project_that_is_opened_through_a_symlink_is_edited_under_that_name(editor, docs, tmp_path):
    (link := tmp_path / "shortcut").symlink_to(docs)
    editor.open(clay := link / "guide/clay.md", "# Clay\n\n" + SENTENCE)
    editor.marked(clay, KILN)
    editor.choose(editor.actions(clay, KILN), "Link")
    assert f"[{KILN}](kiln.md)" in editor.texts[clay]
