"""Taking back what the journal records: the edits, and the decisions that went with them."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from linkcbr.edit.earlier_journals import earlier_journal
from linkcbr.edit.marks import marks_of
from linkcbr.edit.positions import Positions
from linkcbr.edit.written_files import Current, WrittenFiles
from linkcbr.errors import LinkcbrError
from linkcbr.formats.file import SourceFile
from linkcbr.formats.html import Html
from linkcbr.formats.markdown import Markdown
from linkcbr.formats.markdown.dialect import Dialect
from linkcbr.names import HTML_SUFFIXES
from linkcbr.read.location import Location
from linkcbr.sources import shown_path
from linkcbr.store.atomic import draft_of, replace_file
from linkcbr.store.cache import digest
from linkcbr.store.decisions import Decision
from linkcbr.store.journal import Journal, Record, WrittenFile

TakeBack = Callable[[Record, Collection[str]], Collection[Decision]]  # undoes a record's decisions on these ids


class KeptFile(Struct, frozen=True):
    path: str
    why: str


class UndoneLink(Struct, frozen=True):
    id: str
    path: str
    summary: str  # what had been written
    was_gone: bool  # the author had removed or changed it, so it was passed over


class Undone(Struct, frozen=True):
    restored: list[str] = []  # the paths of the files that were changed
    refused: list[KeptFile] = []
    links: list[UndoneLink] = []
    decisions: list[Decision] = []  # what was recorded to bring the earlier decisions back

    def lines(self) -> list[str]:
        """What was undone, for people."""
        return [
            f"{link.path}: {'passed over' if link.was_gone else 'took back'} {link.summary}"
            + ", which is no longer there" * link.was_gone
            for link in self.links
        ] + [_DECIDED[made.do].format(f"{made.page} → {made.target}") for made in self.decisions]


_DECIDED = {
    "forget": "{} is no longer accepted.",
    "accept": "{} is accepted, as before.",
    "reject": "{} is rejected again.",
}


class History:
    """The writes to one site. `positions` gives its source files as they are now."""

    def __init__(self, location: Location, positions: Callable[[], Positions]) -> None:
        self._location, self._journal = location, Journal(location.folder)
        self._files = WrittenFiles(self._journal.site, positions)

    def undo(self, take_back: TakeBack, only: Collection[str] | None = None) -> Undone | None:
        """Take back the last write, or `only` these ids from any. None if there is nothing to take back.

        Nothing that the author has done makes a record stay, since all earlier ones would be out of reach.
        """
        earlier = None if self._journal.numbers() else earlier_journal(self._location, self._files)
        if not (earlier or self._journal.numbers()):
            return None
        undone = None
        with self._journal.locked():
            if earlier:
                self._journal.take_over(earlier)
            for number, record, ids in self._chosen(only):
                undone = undone or Undone()
                self._undo_record(number, record, ids, take_back, undone)
        return undone

    def still_written(self, ids: Collection[str]) -> set[str]:
        """Those of `ids` whose latest edits still stand in their files."""
        found = set[str]()
        for _, record, chosen in self._chosen(ids):
            for written in record.files:
                with suppress(OSError):
                    if (own := chosen.intersection(written.ids)) and (now := self._files.find(written, record.site)):
                        found.update(filter(now.holds, own))
        return found

    def _chosen(self, only: Collection[str] | None) -> Iterator[tuple[int, Record, set[str]]]:
        """The records to undo, the latest first, each with its ids."""
        left = set(only or ())
        for number in self._journal.numbers():
            if only is not None and not left:
                return
            record = self._journal.read(number)
            ids = {key for written in record.files for key in written.ids}
            if only is None:
                yield number, record, ids
                return
            if chosen := ids & left:
                left -= chosen
                yield number, record, chosen

    def _undo_record(self, number: int, record: Record, ids: set[str], take_back: TakeBack, undone: Undone) -> None:
        first, left = len(undone.links), []
        for written in record.files:
            try:
                left.append(self._undo_file(written, record.site, ids, undone) if ids & {*written.ids} else written)
            except OSError as error:
                why = f"it cannot be restored ({error.strerror}); correct that, and run the same command again."
                undone.refused.append(KeptFile(shown_path(self._files.expected_path(written, record.site)), why))
                left.append(written)
        try:
            undone.decisions.extend(take_back(record, {link.id for link in undone.links[first:]}))
        except LinkcbrError as error:
            undone.refused.append(KeptFile(str(error.path or ""), f"{error.message} The links stay accepted."))
        with suppress(OSError):  # on a full disk; what was restored is passed over next time
            self._journal.save(number, replace(record, files=tuple(written for written in left if written.ids)))

    def _undo_file(self, written: WrittenFile, site: str, ids: set[str], undone: Undone) -> WrittenFile:
        """Returns what is left of `written`."""
        expected, own = self._files.expected_path(written, site), [key for key in written.ids if key in ids]
        with suppress(OSError):
            draft_of(expected).unlink(missing_ok=True)
        now = self._files.find(written, site)
        path, kept = shown_path(now.path if now else expected), list[str]()
        rest = replace(
            written,
            ids=tuple(key for key in written.ids if key not in ids),
            edits={key: edits for key, edits in written.edits.items() if key not in ids},
        )
        if now is not None:
            data, kept = self._without(now, written, own)
            if data != now.data:
                replace_file(now.path, data)
                undone.restored.append(path)
            if now.reversal is None and not kept:  # the rest can still be taken back byte for byte
                rest = replace(rest, written=digest(data))
        summaries = _summaries(written)
        for key in own:
            if key not in kept:
                undone.links.append(UndoneLink(key, path, summaries[key], not (now and now.holds(key))))
        if kept:
            what = ", ".join(summaries[key] for key in kept)
            undone.refused.append(KeptFile(path, f"it was edited so that {what} cannot be taken out; do that by hand."))
        return rest

    def _without(self, now: Current, written: WrittenFile, ids: list[str]) -> tuple[bytes, list[str]]:
        """The file without `ids`, and those that had to stay."""
        if now.reversal is None and len(ids) == len(written.ids):
            return written.data, []
        reversal = now.reversal or self._files.reversal(now.path, now.data, written)
        return reversal.without(ids) if reversal.knows_edits else (now.data, ids)


def _summaries(written: WrittenFile) -> dict[str, str]:
    """Each id's edits as they read in the file."""
    path = Path(written.path)
    form = Html() if path.name.lower().endswith(HTML_SUFFIXES) else Markdown(Dialect(()))  # for the encoding alone
    summaries = {key: f"the link {key}" for key in written.ids}
    for key, (mark, *_) in marks_of(SourceFile(path, written.data, form).text, written.edits)[1].items():
        summaries[key] = " ".join((mark.text + f" (it was {mark.old})" * bool(mark.old)).split())
    return summaries
