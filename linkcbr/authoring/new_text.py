"""Proposals for text that git shows as new. Nobody has passed over a link there, so it is scored as unfinished."""

import sys
from collections.abc import Iterable
from contextlib import suppress

from linkcbr.assistant import Assistant
from linkcbr.authoring.history import Since
from linkcbr.errors import EditError, LinkcbrError
from linkcbr.formats.file import SourceFile
from linkcbr.model import Proposal
from linkcbr.propose.order import Wanted, first_of_each

ALL = sys.maxsize  # as the most proposals for a page
MANY_NEW_PAGES = 10  # beyond that, one pass over the site finds the links to all of them


def proposals_since(assistant: Assistant, ref: str) -> tuple[list[Proposal], list[Proposal]]:
    """The proposals on the lines that changed since `ref`, and the further ones that lead to a new page."""
    since = Since(assistant.location.folder, ref)
    changed = _changed_pages(assistant, since, [assistant.page] if assistant.page else assistant.site.pages)
    lines = _new_lines(assistant, since, changed)

    def is_on_new_line(proposal: Proposal) -> bool:
        source = proposal.source
        return changed[proposal.page] or (source is not None and source.line in lines[proposal.page])

    # A page's share must not be used up by the proposals on lines that nobody touched.
    found = assistant.propose(lines, top=ALL, new_lines=lines) if lines else []
    own = first_of_each(filter(is_on_new_line, found), Wanted(0, assistant.settings.top))
    listed = {(proposal.page, proposal.target) for proposal in own}
    inbound = _inbound(assistant, [name for name, is_new in changed.items() if is_new])
    return own, [p for p in inbound if (p.page, p.target) not in listed and not changed.get(p.page)]


class Uncommitted:
    """The lines that the last commit lacks, for as long as a site is being edited."""

    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._since: Since | None = None
        self._stamp: object = None
        with suppress(LinkcbrError):  # no git, or no checkout
            self._start()

    def of_pages(self, names: Iterable[str]) -> dict[str, set[int]]:
        """A page of which git knows nothing is left out."""
        if self._since is None:
            return {}
        try:
            if self._assistant.sources.stamp(self._since.log) != self._stamp:
                self._start()
            return _new_lines(self._assistant, self._since, names)
        except LinkcbrError:  # git is in the middle of something
            return {}

    def of_site(self) -> dict[str, set[int]]:
        with suppress(LinkcbrError):
            if self._since is not None:
                return self.of_pages(_changed_pages(self._assistant, self._since, self._assistant.site.pages))
        return {}

    def _start(self) -> None:
        self._since = Since(self._assistant.location.folder, "HEAD")
        self._stamp = self._assistant.sources.stamp(self._since.log)


def _changed_pages(assistant: Assistant, since: Since, names: Iterable[str]) -> dict[str, bool]:
    """With whether each is new."""
    paths = {name: path.resolve() for name in names if since.changed and (path := assistant.source_of(name))}
    return {name: since.changed[path] is None for name, path in paths.items() if path in since.changed}


def _new_lines(assistant: Assistant, since: Since, names: Iterable[str]) -> dict[str, set[int]]:
    files: dict[str, SourceFile] = {}
    for name in names:
        with suppress(EditError):
            files[name] = assistant.positions.open(assistant.site.pages[name])
    found = zip(files, since.new_lines(list(files.values())), strict=True)
    return {name: lines for name, lines in found if lines is not None}


def _inbound(assistant: Assistant, names: list[str]) -> list[Proposal]:
    if len(names) <= MANY_NEW_PAGES:
        return [proposal for name in names for proposal in assistant.inbound(name)]
    targets = set(names)
    return [proposal for proposal in assistant.propose() if proposal.target in targets]
