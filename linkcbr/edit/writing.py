"""Writing a plan to disk, and taking it back."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from linkcbr.edit.plan import Plan, Refusal
from linkcbr.errors import LinkcbrError
from linkcbr.sources import shown_path
from linkcbr.store.atomic import draft_of, replace_file
from linkcbr.store.cache import digest
from linkcbr.store.journal import Entry, Journal, Original


class KeptFile(Struct, frozen=True):
    path: str
    why: str


class Undone(Struct, frozen=True):
    restored: list[str]  # paths
    refused: list[KeptFile]
    notes: list[str]


def write_plan(plan: Plan, journal: Journal, record: Callable[[list[str]], Iterable[str]] | None = None) -> Plan:
    """The plan as it was carried out.

    `record` is called with the ids that were written, and `undo` hands back the notes that it returns.
    """
    if not plan.changes:
        return plan
    originals = {
        change.path: Original(str(change.path), change.before, digest(change.after), change.ids)
        for change in plan.changes
    }
    written, refused = [], list(plan.refused)
    with journal.locked():
        journal.push(Entry(tuple(originals.values())))  # first, so that undo works after a kill
        for change in plan.changes:
            try:
                if change.path.read_bytes() == change.before:
                    replace_file(change.path, change.after)
                    written.append(change)
                    continue
                why = "changed since it was read; run `apply` again"
            except OSError as error:
                why = f"cannot be written ({error.strerror}); check its permissions and the room on its disk"
            refused += [Refusal(key, f"{shown_path(change.path)} {why}.") for key in change.ids]
        done = Plan(written, refused)
        notes = tuple(record(done.ids)) if record and written else ()
        if notes or len(written) < len(originals):
            with suppress(OSError):  # the first entry still restores every file
                journal.replace_last(Entry(tuple(originals[change.path] for change in written), notes))
    return done


def undo(journal: Journal, only: str | None = None) -> Undone | None:
    """Take back the last apply; None if there is none. With `only`, it must be the one that wrote that id.

    A file that was edited since stays in the journal, and so does any note that is the id of one of its links.
    """
    if not journal.folder.is_dir():
        return None
    with journal.locked():
        if (entry := journal.last()) is None:
            return None
        if only is not None and not any(only in original.ids for original in entry.files):
            raise LinkcbrError("a later `linkcbr apply` came in between; take that back first, with `linkcbr undo`.")
        restored, refused, left = [], [], []
        for original in entry.files:
            path = Path(original.path)
            try:
                draft_of(path).unlink(missing_ok=True)
                data = path.read_bytes()
                if data == original.data:  # never written, or put back by hand
                    continue
                if digest(data) == original.written:
                    replace_file(path, original.data)
                    restored.append(shown_path(path))
                    continue
                why = "it was edited since; take the links out by hand, or revert the edit and undo again."
            except OSError as error:
                why = f"it cannot be restored ({error.strerror}); mend that and undo again."
            refused.append(KeptFile(shown_path(path), why))
            left.append(original)
        standing = {key for original in left for key in original.ids}
        with suppress(OSError):  # on a full disk; a restored file is passed over next time
            journal.replace_last(Entry(tuple(left), tuple(note for note in entry.notes if note in standing)))
    return Undone(restored, refused, [note for note in entry.notes if note not in standing])
