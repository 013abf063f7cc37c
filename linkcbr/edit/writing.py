"""Writing a plan to disk, through the journal."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from linkcbr.edit.plan import Change, Plan, Refusal
from linkcbr.errors import EditError, LinkcbrError
from linkcbr.sources import shown_path
from linkcbr.store.atomic import replace_file
from linkcbr.store.cache import digest
from linkcbr.store.decisions import Recorded
from linkcbr.store.journal import Journal, Record, WrittenFile


def write_plan(plan: Plan, journal: Journal, accept: Callable[[list[str]], Recorded] | None = None) -> Plan:
    """The plan as it was carried out. `accept` is called with the ids that were written, and undo takes that back."""
    if not plan.changes:
        return plan
    done, files = replace(plan, changes=[], refused=list(plan.refused)), []
    with journal.locked():
        record = Record(tuple(map(_for_journal, plan.changes)), site=str(journal.site))
        number = journal.push(record)  # first, so that undo works after a kill
        for change, file in zip(plan.changes, record.files, strict=True):
            try:
                files.append(replace(file, modified=_write(change)))
                done.changes.append(change)
            except EditError as error:
                done.refused.extend(Refusal(key, error.message) for key in change.ids)
        record = replace(record, files=tuple(files))
        if accept and files:
            try:
                made = accept(done.ids)
                record = replace(record, reviewer=made.reviewer, accepted=made.entries, replaced=made.replaced)
            except LinkcbrError as error:
                done = replace(done, unrecorded=str(error))
        with suppress(OSError):  # the first record still restores every file
            journal.save(number, record)
    return done


def _for_journal(change: Change) -> WrittenFile:
    return WrittenFile(str(change.path), change.before, digest(change.after), change.ids, change.edits)


def _write(change: Change) -> int:
    """Returns the file's new time of change."""
    try:
        if change.path.read_bytes() == change.before:
            replace_file(change.path, change.after)
            return change.path.stat().st_mtime_ns
        why = "changed since it was read; run `apply` again"
    except OSError as error:
        why = f"cannot be written ({error.strerror}); check its permissions and the room on its disk"
    raise EditError(f"{shown_path(change.path)} {why}.")
