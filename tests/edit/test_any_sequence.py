"""Whatever an author and linkcbr do in turn, none of the author's text and none of their decisions is lost.

Each run plays random steps on a real site, and on a model that knows pages by their titles.
"""

import itertools
import random
import re
from collections import Counter

import pytest
from support.sites import write_files
from support.version1 import TOPICS

from linkcbr import Assistant

TITLES = [title for title, _ in TOPICS.values()]
PAIRS = [(page, target) for page in TITLES[:2] for target in TITLES[2:]]  # each has a sentence that could be linked
STEPS = 40


def sentence(page, target):
    """They are much alike on purpose, so that undo has to tell them apart."""
    return f"In week {PAIRS.index((page, target))} of the {page.split()[0].lower()} season, read the {target} first."


class Play:
    def __init__(self, folder, seed):
        self.chance, self.folder, self.numbers = random.Random(seed), folder / "site", itertools.count()
        self.names = {title: f"{name}.md" for name, (title, _) in TOPICS.items()}
        self.paragraphs = {
            title: [f"# {title}", text, *(sentence(*pair) for pair in PAIRS if pair[0] == title)]
            for title, text in TOPICS.values()
        }
        self.linked = set()
        self.decisions = {}  # by pair: what was decided, and under which id
        self.applies = []  # for each, the pairs that it wrote, and its decision with the one before
        self.shown = {}  # by pair
        self.done = Counter()
        write_files(self.folder, {"linkcbr.toml": ""})
        for title, name in self.names.items():
            write_files(self.folder, {name: "\n\n".join(self.paragraphs[title]) + "\n"})

    def opened(self):
        return Assistant(self.folder, reviewer="editor", top=20, min_probability=0.01, clock=self.numbers.__next__)

    def pair_of(self, page, target):
        titles = {name: title for title, name in self.names.items()}
        return titles.get(page), titles.get(target)

    def pick(self, pairs):
        return self.chance.choice(sorted(pairs)) if pairs else None

    def rewrite(self, title, change):
        path = self.folder / self.names[title]
        paragraphs = path.read_text().strip().split("\n\n")
        change(paragraphs)
        path.write_text("\n\n".join(paragraphs) + "\n")

    # What linkcbr is asked to do. A step returns something true if it was possible.

    def suggest(self):
        offered = {self.pair_of(p.page, p.target): p for p in self.opened().suggest() if p.phrase in TITLES}
        assert not any(self.decisions.get(pair, "-")[0] == "reject" for pair in offered)
        self.shown |= {pair: proposal for pair, proposal in offered.items() if pair in PAIRS}
        return offered

    def decide(self, do):
        if (pair := self.pick(self.shown)) and getattr(self.opened(), do)([self.shown[pair].id]).entries:
            self.decisions[pair] = (do, self.shown[pair].id, next(self.numbers))
        return pair

    def accept(self):
        return self.decide("accept")

    def reject(self):
        return self.decide("reject")

    def forget(self):
        ids = Counter(key for _, key, _ in self.decisions.values())
        if pair := self.pick([pair for pair, (_, key, _) in self.decisions.items() if ids[key] == 1]):
            assert self.opened().feedback.forget([self.decisions.pop(pair)[1]]).entries
        return pair

    def apply(self):
        assistant, pair = self.opened(), self.pick(self.shown.keys() - self.linked)
        if not pair or not assistant.apply([key := self.shown[pair].id]).ids:
            return None
        before = self.decisions.get(pair)
        if assistant.recorded.entries:
            self.decisions[pair] = ("accept", key, next(self.numbers))
        self.applies.append(({pair}, (pair, self.decisions[pair], before)))
        self.linked.add(pair)
        return pair

    def apply_all(self):
        offered = {p.id: self.pair_of(p.page, p.target) for p in self.opened().propose() if p.phrase in TITLES}
        if not all(offered.get(key) in PAIRS for key in self.opened().apply_all(dry_run=True).ids):
            return None
        if written := {offered[key] for key in self.opened().apply_all().ids}:
            self.applies.append((written, None))
            self.linked |= written
        return written

    def undo(self):
        undone = self.opened().undo()
        if not self.applies:
            assert undone is None
            return None
        written, decided = self.applies.pop()
        assert not undone.refused
        self.linked -= written
        if decided and self.decisions.get(decided[0]) == decided[1]:
            del self.decisions[decided[0]]
            self.decisions |= {decided[0]: decided[2]} if decided[2] else {}
        return True

    # What the author does

    def add_paragraph(self):
        title, number = self.chance.choice(TITLES[:2]), next(self.numbers)
        text = self.chance.choice([f"Remark {number} is plain.", f"Remark {number} has [a link](bees.md#{number})."])
        at = self.chance.randint(1, len(self.paragraphs[title]))
        self.paragraphs[title].insert(at, text)
        self.rewrite(title, lambda paragraphs: paragraphs.insert(at, text))
        return True

    def move_paragraph(self):
        title = self.chance.choice(TITLES[:2])
        old, new = (self.chance.randrange(1, len(self.paragraphs[title])) for _ in range(2))

        def move(paragraphs):
            paragraphs.insert(new, paragraphs.pop(old))

        move(self.paragraphs[title])
        self.rewrite(title, move)
        return True

    def unlink_by_hand(self):
        if pair := self.pick(self.linked):
            at = self.paragraphs[pair[0]].index(sentence(*pair))
            self.rewrite(pair[0], lambda paragraphs: paragraphs.__setitem__(at, sentence(*pair)))
            self.linked.remove(pair)
        return pair

    def rename(self):
        title, number = self.chance.choice(TITLES), next(self.numbers)
        old, self.names[title] = self.folder / self.names[title], f"page-{number}.md"
        old.rename(self.folder / self.names[title])
        if self.chance.random() < 0.5:
            old.write_text(f"# Newcomer {number}\n\nNothing but remark {number} stands here yet.\n")
        self.shown = {pair: proposal for pair, proposal in self.shown.items() if title not in pair}
        return True

    def check(self):
        for title, paragraphs in self.paragraphs.items():
            expected = re.escape("\n\n".join(paragraphs) + "\n")
            for page, target in self.linked:
                words = re.escape(target)
                expected = expected.replace(words, rf"\[{words}\]\([\w-]+\.md\)") if page == title else expected
            assert re.fullmatch(expected, text := (self.folder / self.names[title]).read_text()), text
        assistant = self.opened()
        site, feedback = assistant.site, assistant.feedback
        found = {self.pair_of(page, target): "accept" for page, target, _ in feedback.accepted_links(site)}
        rejected = (pair for pair in itertools.permutations(site.pages, 2) if feedback.is_rejected(site)(*pair, None))
        found |= {self.pair_of(*pair): "reject" for pair in rejected}
        assert found == {pair: do for pair, (do, _, _) in self.decisions.items()}


WEIGHTS = {"suggest": 3, "apply": 5, "apply_all": 1, "accept": 1, "reject": 2, "forget": 1, "undo": 4}
WEIGHTS |= {"add_paragraph": 2, "move_paragraph": 2, "unlink_by_hand": 1, "rename": 2}


@pytest.mark.parametrize("seed", range(8))
def test_no_text_and_no_decision_is_ever_lost(tmp_path, seed):
    play = Play(tmp_path, seed)
    for step in ["suggest", "apply", *play.chance.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS)]:
        play.done[step] += bool(getattr(play, step)())
        play.check()
    while play.applies:
        play.undo()
        play.check()
    assert not play.linked
    assert play.done["apply"]
