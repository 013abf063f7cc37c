"""From proposals to checked changes of their source files. Nothing here writes."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from pathlib import Path

from linkcbr.edit.file import EditError, SourceFile, is_markdown, shown_path
from linkcbr.edit.generated import ignored_by_git, sign_of_a_build
from linkcbr.edit.hrefs import Speller, Spelling
from linkcbr.edit.html_editor import HtmlEditor
from linkcbr.edit.markdown_editor import MarkdownEditor
from linkcbr.edit.plan import Change, Plan, Refusal
from linkcbr.model import Page, Proposal
from linkcbr.read.markdown.project import dialect_of
from linkcbr.site import Site

SAMPLED_PAGES = 40  # for the habits of a site

_NAME_THE_SOURCE = "so the next build would wipe the link; name its Markdown with --source DIR"


def plan_edits(
    site: Site, proposals: Iterable[Proposal], source_of: Callable[[Page], Path | None], selector: str | None = None
) -> Plan:
    """Where two proposals want the same words, the earlier one wins. `selector` is the setting `content`."""
    planner = _Planner(site, cache(lambda name: source_of(site.pages[name])), selector)
    by_file = defaultdict(list)
    for proposal in proposals:
        if proposal.quote is None:
            planner.refuse([proposal], 'a "see also" has no phrase to link; add it by hand.')
        elif proposal.page not in site.pages or (path := planner.source_of(proposal.page)) is None:
            planner.refuse(
                [proposal], f"{proposal.page} has no source file; name the site's Markdown with --source DIR."
            )
        else:
            by_file[path.resolve()].append(proposal)
    home = planner.source_of(site.home.name) if site.home else None
    ignored = ignored_by_git([*by_file, *([home.resolve()] if home else [])])
    # Markdown that is ignored along with its home page is a project that is kept out of git, not a build.
    is_untracked_project = home is None or home.resolve() in ignored
    changes = [
        planner.change(path, wanted, path in ignored and not (is_markdown(path) and is_untracked_project))
        for path, wanted in sorted(by_file.items())
    ]
    return Plan([change for change in changes if change], planner.refused)


class _Planner:
    def __init__(self, site: Site, source_of: Callable[[str], Path | None], selector: str | None) -> None:
        self._site, self.source_of, self._selector = site, source_of, selector
        self._speller = Speller(site, lambda page: source_of(page.name))
        self.refused: list[Refusal] = []

    def refuse(self, proposals: list[Proposal], why: str) -> None:
        self.refused += [Refusal(proposal.id, why) for proposal in proposals]

    def change(self, path: Path, proposals: list[Proposal], is_ignored: bool) -> Change | None:
        page = self._site.pages[proposals[0].page]
        try:
            file, editor = self._open(page)
            _check_is_editable(file.path, page, is_ignored)
        except EditError as error:
            self.refuse(proposals, error.message)
            return None
        own_votes = self._speller.votes(page, editor.hrefs)
        site_votes, site_uses_references = self._habits
        by_reference = site_uses_references if editor.uses_references is None else editor.uses_references
        data, ids, taken = file.data, [], list[range]()
        for proposal in proposals:
            try:
                assert proposal.quote is not None
                href = self._speller.href(proposal, [own_votes, site_votes], editor.escape)
                if is_markdown(path) and href in editor.hrefs:
                    raise EditError("the source has this link already; build the site again.")
                insertions = editor.link(proposal.quote, href, by_reference)
                start, end = insertions[0].offset, insertions[1].offset
                if any(start <= other.stop and other.start <= end for other in taken):
                    raise EditError("another link takes these words; run `suggest` again.")
                data = file.with_insertions([*editor.insertions, *insertions])
            except EditError as error:
                self.refuse([proposal], error.message)
                continue
            editor.insertions += insertions
            taken.append(range(start, end))
            ids.append(proposal.id)
        return Change(path, file.data, data, tuple(ids)) if ids else None

    def _open(self, page: Page) -> tuple[SourceFile, HtmlEditor | MarkdownEditor]:
        if (path := self.source_of(page.name)) is None:
            raise EditError(f"{page.name} has no source file.")
        try:
            file = SourceFile(path)
        except OSError as error:
            raise EditError(f"{shown_path(path)} cannot be read ({error.strerror}); run `suggest` again.") from None
        if is_markdown(path):
            return file, MarkdownEditor(file.text, dialect_of(path))
        return file, HtmlEditor(file.text, self._selector)

    @cached_property
    def _habits(self) -> tuple[Counter[Spelling], bool]:
        """How the site spells its links, and whether most pages link by reference."""
        linking = [page for page in self._site.pages.values() if page.links]
        votes: Counter[Spelling] = Counter()
        by_reference: Counter[bool | None] = Counter()
        for page in linking[:: len(linking) // SAMPLED_PAGES + 1]:
            try:
                editor = self._open(page)[1]
            except EditError:
                continue
            own = self._speller.votes(page, editor.hrefs)
            votes.update(spelling for spelling in own if own[spelling] == max(own.values()))  # one page, one vote
            by_reference[editor.uses_references] += 1
        return votes, by_reference[True] > by_reference[False]


def _check_is_editable(path: Path, page: Page, is_ignored: bool) -> None:
    name = shown_path(path)
    if is_markdown(path):
        if is_ignored:
            raise EditError(f"{name} is ignored by git, so it seems to be generated; edit what it is made from.")
    elif sign := sign_of_a_build(path, page) or ("is ignored by git" if is_ignored else None):
        raise EditError(f"the page {sign}, {_NAME_THE_SOURCE}.")
    if not os.access(path, os.W_OK) or not path.stat().st_mode & 0o222:
        raise EditError(f"{name} is read-only; make it writable.")
