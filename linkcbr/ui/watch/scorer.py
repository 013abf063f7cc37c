"""The child process that learns a site once, and then scores its changed pages against that."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from linkcbr.assistant import Assistant
from linkcbr.config import SETTINGS_FILE, load_settings
from linkcbr.errors import LinkcbrError
from linkcbr.model import Proposal
from linkcbr.site import Site
from linkcbr.sources import walk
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
        assistant.newly_broken()  # from here on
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
        return load_settings(self._root) != self._settings or self._assistant.has_moved

    def _changes(self, before: Site, changes: Changes) -> list[Change]:
        proposals, broken = self._proposals(changes.changed), self._assistant.newly_broken()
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

    def _inputs(self) -> list[str]:
        assistant, folders = self._assistant, (self._root, *self._root.parents)
        paths = [
            *(folder / name for folder in folders for name in (SETTINGS_FILE, "pyproject.toml")),
            assistant.feedback.folder,
            *assistant.feedback.folder.glob("*"),
            *assistant.inputs,
            *self._linked,
        ]
        return list(map(str, paths))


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
