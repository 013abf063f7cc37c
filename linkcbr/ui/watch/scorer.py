"""The child process of `watch`, which scores changed pages against what it has learnt."""

from collections.abc import Iterable

from msgspec.structs import replace

from linkcbr.audit.broken import Broken
from linkcbr.authoring.new_text import Uncommitted
from linkcbr.mend.model import LEAST_CHOICE, Mend
from linkcbr.model import Proposal
from linkcbr.ui.watch.keeper import Keeper
from linkcbr.ui.watch.messages import Learn, Look, PageChange
from linkcbr.ui.worker import serve

MENDED = 10  # links of a change, and changes of a look


class Scorer(Keeper):
    def learn(self, request: Learn) -> dict[str, list[Proposal]]:
        self._uncommitted = Uncommitted(self.assistant)
        proposals = self._proposals(self.assistant.site.pages, self._uncommitted.of_site())
        self.assistant.newly_broken()  # from here on
        return proposals

    def look(self) -> list[PageChange] | None:
        assistant, before = self.assistant, self.assistant.site
        changes = assistant.update(relearn=False)
        if assistant.site is before:
            return None
        broken = assistant.newly_broken()
        found = [PageChange(name, "removed", [], broken.pop(name, [])) for name in changes.removed]
        # What else has broken links was broken by something other than a page, such as a download that is gone.
        names = list(dict.fromkeys([*changes.changed, *broken]))
        found += [
            PageChange(name, "saved" if name in before.pages else "added", listed, broken.get(name, []))
            for name, listed in self._proposals(names, self._uncommitted.of_pages(names)).items()
        ]
        mended = [change.page for change in found if change.broken][:MENDED]
        return [replace(each, mends=self._mends(each.broken)) if each.page in mended else each for each in found]

    def _mends(self, broken: list[Broken]) -> list[Mend]:
        places = {(link.page, link.source) for link in broken[:MENDED]}
        mends = self.assistant.mends(dict.fromkeys(link.page for link in broken[:MENDED]))
        likely = (mend for mend in mends if mend.choices and mend.choices[0].probability >= LEAST_CHOICE)
        return [mend for mend in likely if (mend.page, mend.source) in places]

    def _proposals(self, names: Iterable[str], new_lines: dict[str, set[int]]) -> dict[str, list[Proposal]]:
        by_page: dict[str, list[Proposal]] = {name: [] for name in names}
        for proposal in self.assistant.propose(by_page, new_lines=new_lines) if by_page else ():
            by_page[proposal.page].append(proposal)
        return by_page


if __name__ == "__main__":
    serve(Scorer().answer, Learn | Look)
