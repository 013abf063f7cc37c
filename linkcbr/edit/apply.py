"""From proposals to checked changes of their source files. Nothing here writes."""

import os
from collections import defaultdict
from collections.abc import Iterable

from linkcbr.edit.generated import ignored_by_git, sign_of_a_build
from linkcbr.edit.plan import Change, Plan, Refusal
from linkcbr.edit.positions import Positions
from linkcbr.edit.style import LinkStyle
from linkcbr.edits import Extent, TextEdit
from linkcbr.errors import EditError
from linkcbr.formats.file import SourceFile
from linkcbr.formats.html import Html
from linkcbr.model import Page, Proposal, Verdict
from linkcbr.site import Site
from linkcbr.sources import shown_path

_NAME_THE_SOURCE = "so the next build would wipe the link; name its Markdown with --source DIR"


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
    home = positions.source_of(site.home) if site.home else None
    ignored = ignored_by_git([*by_file, *([home.resolve()] if home else [])])
    is_untracked = home is None or home.resolve() in ignored
    style, changes = LinkStyle(site, positions), []
    for path, wanted in sorted(by_file.items()):
        page = site.pages[wanted[0].page]
        try:
            file = positions.open(page)
            _check_is_editable(file, page, path in ignored, is_untracked)
        except EditError as error:
            refused += [Refusal(proposal.id, error.message) for proposal in wanted]
            continue
        draft = Draft(page, file, style)
        for proposal in wanted:
            try:
                draft.add(proposal)
            except EditError as error:
                refused.append(Refusal(proposal.id, error.message))
        changes += [Change(path, file.data, draft.data, tuple(draft.edits), draft.edits)] if draft.edits else []
    return Plan(changes, refused)


class Draft:
    """The edits of one file so far, by the id of what each list does."""

    def __init__(self, page: Page, file: SourceFile, style: LinkStyle) -> None:
        self._page, self._file, self._style = page, file, style
        self.edits: dict[str, list[TextEdit]] = {}
        self.data = file.data  # with those edits
        self._linked: list[Extent] = []

    def add(self, proposal: Proposal) -> None:
        """Link the proposal's phrase, or raise `EditError` and stay as it was."""
        assert proposal.quote is not None
        file, earlier = self._file, [edit for edits in self.edits.values() for edit in edits]
        href = self._style.href(self._page, file, proposal.target, proposal.fragment)
        if not isinstance(file.format, Html) and href in file.source.hrefs:  # HTML may have it in its menu
            raise EditError("the source has this link already; build the site again.")
        edits = file.source.add_link(proposal.quote, href, earlier, self._style.uses_references(file))
        words = Extent(edits[0].start, edits[1].end)
        if any(words.start <= other.end and other.start <= words.end for other in self._linked):
            raise EditError("another link takes these words; run `suggest` again.")
        self.data = file.with_edits([*earlier, *edits])
        self.edits[proposal.id] = edits
        self._linked.append(words)


def _check_is_editable(file: SourceFile, page: Page, is_ignored: bool, is_untracked: bool) -> None:
    """Sources that git ignores along with their home page are an untracked project, not a build."""
    path, name = file.path, shown_path(file.path)
    if isinstance(file.format, Html):
        if sign := sign_of_a_build(path, page) or ("is ignored by git" if is_ignored else None):
            raise EditError(f"the page {sign}, {_NAME_THE_SOURCE}.")
    elif is_ignored and not is_untracked:
        raise EditError(f"{name} is ignored by git, so it seems to be generated; edit what it is made from.")
    if not os.access(path, os.W_OK) or not path.stat().st_mode & 0o222:
        raise EditError(f"{name} is read-only; make it writable.")
