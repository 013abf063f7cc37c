"""The child process that learns a site once, and then scores its changed pages against that."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from linkcbr.assistant import Assistant
from linkcbr.audit.broken import Broken, check
from linkcbr.config import SETTINGS_FILE, load_settings
from linkcbr.edit.locate import locate_hrefs
from linkcbr.errors import LinkcbrError
from linkcbr.model import Page, Proposal
from linkcbr.read.folder import walk
from linkcbr.site import Site
from linkcbr.store.cache import digest
from linkcbr.ui.watch.messages import Change, Fit, Learn, Look, Sight
from linkcbr.ui.worker import serve
from linkcbr.workspace import Changes


class Scorer:
    def answer(self, request: Learn | Look) -> Fit | Sight:
        if isinstance(request, Learn):
            self._working_folder = request.working_folder
        with suppress(OSError):
            os.chdir(self._working_folder)  # it may be the site's, and have been deleted and built again
        return self._learn(request) if isinstance(request, Learn) else self._look()

    def _learn(self, request: Learn) -> Fit:
        self._assistant = assistant = Assistant(request.path, **request.options)
        self._root = assistant.location.folder
        self._settings, self._decisions = load_settings(self._root), assistant.feedback.fingerprint()
        proposals = self._proposals(assistant.site.pages)
        self._broken = set(_broken_on(assistant.site, assistant.site.pages.values()))
        self._linked = _behind_symlinks(self._root)
        basis = digest(repr(assistant.settings), self._decisions)
        return Fit(str(self._root), assistant.page, proposals, basis, self._inputs(), assistant.warnings)

    def _look(self) -> Sight:
        assistant, before = self._assistant, self._assistant.site
        if not any(walk(self._root, [])):
            raise LinkcbrError("the folder is gone or empty; waiting for its pages to come back.", self._root)
        changes = assistant.update(relearn=False)
        try:
            is_outdated, problems = self._is_outdated(), []
        except LinkcbrError as error:
            is_outdated, problems = False, [str(error)]
        decisions, self._decisions = self._decisions, assistant.feedback.fingerprint()
        return Sight(
            self._changes(before, changes) if assistant.site is not before else [],
            assistant.site is not before or decisions != self._decisions,
            is_outdated,
            self._inputs(),
            [*problems, *assistant.warnings],
        )

    def _is_outdated(self) -> bool:
        project = self._assistant.location.project
        return load_settings(self._root) != self._settings or (project is not None and project.root != self._root)

    def _changes(self, before: Site, changes: Changes) -> list[Change]:
        proposals, broken = self._proposals(changes.changed), self._newly_broken(before, changes)
        found = [Change(name, "removed", [], broken.pop(name, [])) for name in changes.removed]
        found += [
            Change(name, "saved" if name in before.pages else "added", listed, broken.pop(name, []))
            for name, listed in proposals.items()
        ]
        # What is left was broken by something other than a page, such as a download that is gone.
        return found + [Change(name, "saved", listed, broken[name]) for name, listed in self._proposals(broken).items()]

    def _proposals(self, names: Iterable[str]) -> dict[str, list[Proposal]]:
        by_page: dict[str, list[Proposal]] = {name: [] for name in names}
        for proposal in self._assistant.propose(by_page) if by_page else ():
            by_page[proposal.page].append(proposal)
        return by_page

    def _newly_broken(self, before: Site, changes: Changes) -> dict[str, list[Broken]]:
        """Under the name of the page whose change broke them."""
        site = self._assistant.site
        if _offers_the_same(before, site, changes):
            checked = {name: site.pages[name] for name in changes.changed}
            kept = {link for link in self._broken if link.page not in checked}
        else:
            checked, kept = site.pages, set()
        found, by_page = _broken_on(site, checked.values()), defaultdict(list)
        for link in found:
            if link not in self._broken:
                by_page[link.page].append(link)
        self._broken = kept.union(found)

        touched, blamed = {*changes.changed, *changes.removed}, defaultdict(list)
        for name, links in by_page.items():
            path = self._assistant.source_of(name)
            places = locate_hrefs(path, [link.href for link in links]) if path else [None] * len(links)
            for link, place in zip(links, places, strict=True):
                target = before.resolve(site.pages[name], link.href).target
                blamed[target if name not in touched and target in touched else name].append(
                    replace(link, source=place)
                )
        return blamed

    def _inputs(self) -> list[str]:
        assistant, folders = self._assistant, (self._root, *self._root.parents)
        paths = [
            *(folder / name for folder in folders for name in (SETTINGS_FILE, "pyproject.toml")),
            assistant.feedback.folder,
            *assistant.feedback.folder.glob("*"),
            *getattr(assistant.location.project, "inputs", ()),
            *self._linked,
        ]
        return list(map(str, paths))


def _broken_on(site: Site, pages: Iterable[Page]) -> list[Broken]:
    """Without positions, which take time and move with every edit."""
    return check(site, lambda page, hrefs: [None] * len(hrefs), pages).broken


def _offers_the_same(before: Site, site: Site, changes: Changes) -> bool:
    """Whether the links on unchanged pages must lead where they did."""

    def offer(page: Page | None) -> object:
        return page and (page.address, page.ids, page.has_unseen_ids, page.meta.redirect)

    if changes.removed or (before.files, before.redirects, before.base_url) != (
        site.files,
        site.redirects,
        site.base_url,
    ):
        return False
    return all(offer(before.pages.get(name)) == offer(site.pages[name]) for name in changes.changed)


def _behind_symlinks(root: Path) -> list[Path]:
    """The files that live outside `root`, with their folders. Changes to them raise no event in it."""
    inside, real_folders, found = root.resolve(), {}, []
    for name, entry in walk(root, []):
        folder, _, file = name.rpartition("/")
        if folder not in real_folders:
            real_folders[folder] = (root / folder).resolve()
        if entry.is_symlink() or not real_folders[folder].is_relative_to(inside):
            found += [real_folders[folder] / file, real_folders[folder]]
    return list(dict.fromkeys(found))


if __name__ == "__main__":
    serve(Scorer().answer, Learn | Look)
