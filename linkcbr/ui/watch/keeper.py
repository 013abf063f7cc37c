"""The child process's part of watching: it learns a site once, and then keeps up with its files."""

import os
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

from linkcbr.assistant import Assistant
from linkcbr.config import load_settings
from linkcbr.errors import LinkcbrError
from linkcbr.model import Proposal
from linkcbr.sources import walk
from linkcbr.store.cache import digest
from linkcbr.ui.watch.activity import settings_files
from linkcbr.ui.watch.messages import Fit, Learn, Look, PageChange, Sight


class Keeper(ABC):
    @abstractmethod
    def learn(self, request: Learn) -> dict[str, list[Proposal]]:
        """Do all that takes long. The result is what to report of each page."""

    @abstractmethod
    def look(self) -> list[PageChange] | None:
        """Bring the assistant up to date. None if no file has changed."""

    def answer(self, request: Learn | Look) -> Fit | Sight:
        if isinstance(request, Learn):
            self._working_folder = request.working_folder
        with suppress(OSError):
            os.chdir(self._working_folder)  # it may be the site's, and have been deleted and built again
        return self._fit(request) if isinstance(request, Learn) else self._sight()

    def _fit(self, request: Learn) -> Fit:
        self.assistant = assistant = Assistant(request.path, **request.options)
        self._root = assistant.location.folder
        self._settings, self._decisions = load_settings(self._root), assistant.feedback.fingerprint()
        proposals = self.learn(request)
        mounts = assistant.positions.generator.mounts.values()
        folders = [self._root, *(folder for folder in mounts if not folder.is_relative_to(self._root))]
        self._linked = [path for folder in folders for path in _behind_symlinks(folder)]
        basis = digest(repr(assistant.settings), self._decisions)
        return Fit(list(map(str, folders)), assistant.page, proposals, basis, self._inputs(), assistant.warnings)

    def _sight(self) -> Sight:
        assistant = self.assistant
        if not any(walk(self._root, [])):
            raise LinkcbrError("the folder is gone or empty; waiting for its pages to come back.", self._root)
        changes = self.look()
        try:
            is_outdated, problems = load_settings(self._root) != self._settings or assistant.has_moved, []
        except LinkcbrError as error:
            is_outdated, problems = False, [str(error)]
        decisions, self._decisions = self._decisions, assistant.feedback.fingerprint()
        has_changed = changes is not None or decisions != self._decisions
        return Sight(changes or [], has_changed, is_outdated, self._inputs(), problems, assistant.warnings)

    def _inputs(self) -> list[str]:
        decisions = self.assistant.feedback.folder
        paths = [*settings_files(self._root), decisions, *decisions.glob("*"), *self.assistant.inputs, *self._linked]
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
