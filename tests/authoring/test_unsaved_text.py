import random

from msgspec.structs import replace
from support.notes import KILN, SENTENCE, notes
from support.sites import write_files

from linkcbr import Assistant

PIECES = (SENTENCE, "\n", "\n## Notes\n", "[a](guide/kiln.md) ", "[b](diary.md#notes) ", "[c](gone.md) ", "plain ")


def pages_of(assistant):
    """A menu lists a page that was never saved last."""
    return [replace(page, hrefs=tuple(sorted(page.hrefs))) for page in assistant.site.pages.values()]


def test_unsaved_edits_give_the_site_that_saving_them_would(tmp_path):
    files = notes()
    edited, saved = write_files(tmp_path / "edited", files), write_files(tmp_path / "saved", files)
    assistant, chance = Assistant(edited), random.Random(1)
    for _ in range(40):
        name = chance.choice(["docs/diary.md", "docs/index.md", "docs/new.md"])
        text = "# Title\n\n" + "".join(chance.choices(PIECES, k=chance.randrange(3)))
        assistant.edit(edited / name, text)
        fresh = Assistant(write_files(saved, {name: text}), cache=False)
        assert pages_of(assistant) == pages_of(fresh)
        assert [(b.page, b.href) for b in assistant.check().broken] == [(b.page, b.href) for b in fresh.check().broken]


def test_dropping_a_buffer_brings_back_the_saved_page(tmp_path):
    assistant, diary = Assistant(write_files(tmp_path, notes())), tmp_path / "docs/diary.md"
    assert assistant.propose() == []
    assistant.edit(diary, diary.read_text() + SENTENCE)
    assert [p.phrase for p in assistant.propose(["diary.md"])] == [KILN]
    assistant.sources.drop_buffer(diary)
    assistant.update(relearn=False)
    assert assistant.propose(["diary.md"]) == []
