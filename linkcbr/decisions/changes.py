"""The lines to append to a reviewer's file. Each function is given that reviewer's current decisions."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from linkcbr.decisions.current import Key, key_today
from linkcbr.decisions.page_finder import PageFinder
from linkcbr.store.decisions import Decision
from linkcbr.store.reviewers import without_addresses


def not_yet_made(current: Sequence[Decision], wanted: Sequence[Decision]) -> Iterator[Decision]:
    """Those of `wanted` that would change something."""
    made = {replace(decision, at=None, since=None) for decision in current}
    return (decision for decision in {new.key: new for new in wanted}.values() if decision not in made)


def renamed(current: Sequence[Decision], keys: Collection[Key], finder: PageFinder) -> Iterator[Decision]:
    """Store under today's names the decisions that new ones with `keys` would be confused with.

    Otherwise a decision on a page that took over an old name would replace the one on the page that had it.
    """
    today = {decision: _under_todays_names(decision, finder) for decision in current}
    touched, moving = set(keys), set[Decision]()
    while more := [old for old, new in today.items() if old not in moving and {old.key, new.key} & touched]:
        moving.update(more)
        touched.update(key for old in more for key in (old.key, today[old].key))
    if moved := [old for old in current if old in moving and today[old] is not old]:
        latest = {today[old].key: replace(today[old], since=old.made) for old in current if old in moving}
        # The new lines come first, so that a write that is cut short loses nothing.
        yield from latest.values()
        yield from (replace(old.forgotten(), id=None) for old in moved if old.key not in latest)


def taken_back(
    current: Sequence[Decision], added: Sequence[Decision], replaced: Sequence[Decision]
) -> Iterator[Decision]:
    """Cancel `added` and bring back what it `replaced`, except where a later decision has been made."""
    by_key, earlier = {now.key: now for now in current}, {old.key: old for old in replaced}
    by_id = {(now.id, now.made): now for now in current if now.id}  # finds those that were renamed since
    for decision in added:
        before = earlier.get(decision.key)
        if decision.do == "forget":
            if before and decision.key not in by_key:
                yield replace(before, since=before.made)
            continue
        now = by_id.get((decision.id, decision.made)) if decision.id else by_key.get(decision.key)
        if now is None or _content(now) != _content(decision):
            continue
        if before:
            yield replace(before, page=now.page, target=now.target, since=before.made)
        else:
            yield now.forgotten()


def _content(decision: Decision) -> tuple[object, ...]:
    return decision.do, decision.made, decision.accepted, decision.rejected


def _under_todays_names(decision: Decision, finder: PageFinder) -> Decision:
    page, target, *_ = key_today(decision, finder)
    moved = replace(decision, page=page and without_addresses(page), target=target and without_addresses(target))
    if moved == decision:
        return decision
    return replace(
        moved,
        page_fingerprint=(page and finder.fingerprint(page)) or decision.page_fingerprint,
        target_fingerprint=(target and finder.fingerprint(target)) or decision.target_fingerprint,
    )
