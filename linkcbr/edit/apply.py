"""From proposals to checked changes of their source files. Nothing here writes."""

from collections import defaultdict
from collections.abc import Iterable

from linkcbr.edit.editable import Editable
from linkcbr.edit.plan import Change, Plan, Refusal
from linkcbr.edit.positions import Positions
from linkcbr.edit.style import LinkStyle
from linkcbr.edits import Extent, TextEdit
from linkcbr.errors import EditError
from linkcbr.formats.file import SourceFile
from linkcbr.formats.markdown import Markdown
from linkcbr.hrefs import split_tag
from linkcbr.model import Page, Proposal, Verdict
from linkcbr.site import Site


def for_apply_all(proposals: Iterable[Proposal]) -> tuple[list[Proposal], list[Refusal]]:
    """Those to write, and those to skip."""
    wanted, skipped = [], []
    for proposal in proposals:
        if proposal.phrase is None:
            skipped.append(Refusal(proposal.id, 'a "see also" has no phrase to link.'))
        elif proposal.verdict is Verdict.NOT_SUGGESTED:
            skipped.append(Refusal(proposal.id, "triage says not-suggested; `apply --id ID` writes one even so."))
        else:
            wanted.append(proposal)
    placed = [proposal for proposal in wanted if proposal.source]
    if not placed:  # each is then refused, with its own reason
        return wanted, skipped
    why = "the phrase has no place in the source where a link may stand."
    return placed, skipped + [Refusal(proposal.id, why) for proposal in wanted if not proposal.source]


def plan_edits(site: Site, proposals: Iterable[Proposal], positions: Positions) -> Plan:
    """Where two proposals want the same words, the earlier one wins."""
    refused, by_file = [], defaultdict(list)
    for proposal in proposals:
        if proposal.quote is None:
            refused.append(Refusal(proposal.id, 'a "see also" has no phrase to link; add it by hand.'))
        elif proposal.page not in site.pages or (path := positions.source_of(site.pages[proposal.page])) is None:
            why = f"{proposal.page} has no source file; name the site's Markdown with --source DIR."
            refused.append(Refusal(proposal.id, why))
        else:
            by_file[path.resolve()].append(proposal)
    editable = Editable(site, positions, by_file)
    style, changes = LinkStyle(site, positions), []
    for path, wanted in sorted(by_file.items()):
        page = site.pages[wanted[0].page]
        try:
            file = positions.open(page)
            editable.check(file, page)
        except EditError as error:
            refused += [Refusal(proposal.id, error.message) for proposal in wanted]
            continue
        draft = Draft(page, file, style, editable)
        for proposal in wanted:
            try:
                draft.add(proposal)
            except EditError as error:
                refused.append(Refusal(proposal.id, error.message))
        changes += [Change(path, file.data, draft.data, tuple(draft.edits), draft.edits)] if draft.edits else []
    return Plan(changes, refused)


class Draft:
    """The edits of one file so far, by the id of what each list does."""

    def __init__(self, page: Page, file: SourceFile, style: LinkStyle, editable: Editable) -> None:
        self._page, self._file, self._style, self._editable = page, file, style, editable
        self.edits: dict[str, list[TextEdit]] = {}
        self.data = file.data  # with those edits
        self._linked: list[Extent] = []

    def add(self, proposal: Proposal) -> None:
        """Link the proposal's phrase, or raise `EditError` and stay as it was."""
        file, earlier = self._file, [edit for edits in self.edits.values() for edit in edits]
        href = self._style.href(self._page, file, proposal.target, proposal.fragment)
        if self._editable.is_built_from(file.path) and href in file.source.hrefs:
            raise EditError("the source has this link already; build the site again.")
        try:
            edits = self._link(proposal, href, earlier)
        except EditError:
            if not (split_tag(href)[0] and isinstance(file.format, Markdown) and file.format.dialect.mixes_link_forms):
                raise
            ordinary = self._style.href(self._page, file, proposal.target, proposal.fragment, form="")
            edits = self._link(proposal, ordinary, earlier)
        words = Extent(edits[0].start, edits[1].end)
        if any(words.start <= other.end and other.start <= words.end for other in self._linked):
            raise EditError("another link takes these words; run `suggest` again.")
        self.data = file.with_edits([*earlier, *edits])
        self.edits[proposal.id] = edits
        self._linked.append(words)

    def _link(self, proposal: Proposal, href: str, earlier: list[TextEdit]) -> list[TextEdit]:
        assert proposal.quote is not None
        self._editable.check_link(self._file, proposal.target, href)
        return self._file.source.add_link(proposal.quote, href, earlier, self._style.uses_references(self._file))
