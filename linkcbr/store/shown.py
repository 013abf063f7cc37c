"""The proposals that were last shown, so that an id means what its reader saw, whichever front end showed it."""

from collections.abc import Sequence
from typing import Any

import msgspec

from linkcbr.model import Page, Proposal
from linkcbr.store.cache import Cache

MAX_REMEMBERED = 20_000


class Shown:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._by_this_process: dict[str, Proposal] = {}

    def remember(self, proposals: Sequence[Proposal], is_shared: bool = True) -> None:
        """Proposals for unsaved text are not shared, as no other process can see that text."""
        if fresh := {p.id: p for p in proposals[:MAX_REMEMBERED] if self._by_this_process.get(p.id) != p}:
            self._by_this_process = _newest(self._by_this_process, fresh)
            if is_shared and self._cache.folder is not None:
                self._cache.save("shown", "", _newest(self._stored(), fresh))

    def recall(self, ids: Sequence[str]) -> dict[str, Proposal]:
        found = {key: self._by_this_process[key] for key in ids if key in self._by_this_process}
        stored = self._stored() if len(found) < len(ids) else {}
        return {key: msgspec.msgpack.decode(stored[key], type=Proposal) for key in ids if key in stored} | found

    def remember_generated(self, pages: Sequence[Page]) -> None:
        """The pages that a build made without a source file. No other reader sees them, yet links to them are shown."""
        outlines = [Page(page.name, page.address, page.title, ids=page.ids) for page in pages]
        if outlines != self.generated():
            self._cache.save("generated", "", outlines)

    def generated(self) -> list[Page]:
        return self._cache.load("generated", "", list[Page]) or []

    def _stored(self) -> dict[str, msgspec.Raw]:
        return self._cache.load("shown", "", dict[str, msgspec.Raw]) or {}


def _newest(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    merged = [*(item for item in old.items() if item[0] not in new), *new.items()]
    return dict(merged[-MAX_REMEMBERED:])
