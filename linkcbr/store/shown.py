"""The proposals that were last shown, so that an id means what its reader saw, whichever front end showed it."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from linkcbr.model import Page, Proposal
from linkcbr.store.cache import Cache

MAX_REMEMBERED = 20_000


class _Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    proposal: Proposal
    titles: dict[str, str]  # of its page and its target, by name

    def has_lost_a_name(self, pages: Mapping[str, Page]) -> bool:
        """Whether one of the two was renamed, and its name now means another page."""
        lost = {title for name, title in self.titles.items() if name in pages and pages[name].title != title}
        return bool(lost) and any(page.title in lost for page in pages.values() if page.title)


class Shown:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._by_this_process: dict[str, _Entry] = {}

    def remember(self, proposals: Sequence[Proposal], pages: Mapping[str, Page], is_shared: bool = True) -> None:
        """Proposals for unsaved text are not shared, as no other process can see that text."""
        entries = {
            p.id: _Entry(p, {name: pages[name].title for name in (p.page, p.target) if name in pages})
            for p in proposals[:MAX_REMEMBERED]
        }
        if fresh := {key: entry for key, entry in entries.items() if self._by_this_process.get(key) != entry}:
            self._by_this_process = _newest(self._by_this_process, fresh)
            if is_shared and self._cache.folder is not None:
                self._cache.save("shown", "", _newest(self._stored(), fresh))

    def recall(self, ids: Sequence[str], pages: Mapping[str, Page]) -> tuple[dict[str, Proposal], set[str]]:
        """Those that were shown, and apart from them the ids that would now mean other pages than they did."""
        found = {key: self._by_this_process[key] for key in ids if key in self._by_this_process}
        stored = self._stored() if len(found) < len(ids) else {}
        found = {key: msgspec.msgpack.decode(stored[key], type=_Entry) for key in ids if key in stored} | found
        misleading = {key for key, entry in found.items() if entry.has_lost_a_name(pages)}
        return {key: entry.proposal for key, entry in found.items() if key not in misleading}, misleading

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
