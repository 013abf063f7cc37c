"""The language server's child process for one site. It runs the functions of `authoring` that it is asked to."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, get_type_hints

import msgspec

from linkcbr.authoring import actions, completion, findings, moving, navigation
from linkcbr.authoring.session import Session
from linkcbr.errors import LinkcbrError
from linkcbr.model import Proposal
from linkcbr.sources import Sources
from linkcbr.ui.watch.keeper import Keeper
from linkcbr.ui.watch.messages import Learn, Look, PageChange
from linkcbr.ui.worker import serve

QUESTIONS: tuple[Callable[..., object], ...] = (
    findings.findings,
    completion.completions,
    actions.offers,
    actions.edits_of,
    actions.record,
    navigation.preview,
    navigation.definition,
    navigation.references,
    moving.edits_for_moves,
)

types_of = cache(get_type_hints)


class Ask(msgspec.Struct, frozen=True, tag=True):
    """Each brings all the open files along, so that a new worker can answer it as well as the old one."""

    question: str
    arguments: list[Any]  # after the session
    buffers: dict[str, str]
    encoding: str


class Answerer(Keeper):
    def reply(self, request: Learn | Look | Ask) -> object:
        if not isinstance(request, Ask):
            return self.answer(request)
        [question] = [each for each in QUESTIONS if each.__name__ == request.question]
        _, *kinds = types_of(question).values()
        self._session.encoding = request.encoding
        self._session.sync(request.buffers)
        return question(self._session, *map(msgspec.convert, request.arguments, kinds))

    def learn(self, request: Learn) -> dict[str, list[Proposal]]:
        """From the saved files alone, so that no unsaved text gets into the cache."""
        self._session, self._saved = Session(self.assistant), self._stamps()
        for path in request.open_files:
            with suppress(LinkcbrError):
                completion.prepare(self._session, path)
                findings.findings(self._session, path)
        return {}

    def look(self) -> list[PageChange] | None:
        """Typing changes the site too, but only what is saved is worth learning again for."""
        files = self.assistant.site.files
        self.assistant.update(relearn=False)
        before, self._saved = self._saved, self._stamps()
        changed = {name for name, _ in before.items() ^ self._saved.items()}
        is_same = not changed and files == self.assistant.site.files
        return None if is_same else [PageChange(name, "saved", []) for name in changed]

    def _stamps(self) -> dict[str, object]:
        disk, assistant = Sources(), self.assistant
        paths = [*map(assistant.positions.generator.path_of, assistant.site.pages), *map(str, assistant.inputs)]
        return {path: stamp for path in paths if (stamp := disk.stamp(path))}


if __name__ == "__main__":
    serve(Answerer().reply, Learn | Look | Ask)
