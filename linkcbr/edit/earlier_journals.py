"""The journal that a site had under another folder, where `undo` goes on once the site's own is empty."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from linkcbr.edit.written_files import WrittenFiles
from linkcbr.errors import LinkcbrError
from linkcbr.read.location import Location
from linkcbr.store.journal import Journal

FILES_TRIED = 20  # of another journal, to see whether it is this site's


def earlier_journal(location: Location, files: WrittenFiles) -> Journal | None:
    """That of another root of the same pages, or else that of the place from which the site has moved."""
    of_roots = sorted(map(Journal, location.former_roots), key=Journal.last_written, reverse=True)
    found = next((journal for journal in of_roots if _is_of_same_pages(journal, location)), None)
    return found or next((each for each in Journal(location.folder).orphans() if _has_links_in(each, files)), None)


def _is_of_same_pages(journal: Journal, location: Location) -> bool:
    if not (numbers := journal.numbers()):
        return False
    record, root = journal.read(numbers[0]), location.folder.resolve()
    if record.site and not journal.site.is_relative_to(root):  # the folder above is a site of its own today
        return False
    paths = [Path(written.path) for written in record.files]
    if location.project is None:
        return all(path.is_relative_to(root) for path in paths)
    folders = [folder.resolve() for folder in (root, *location.project.mounts.values())]
    return any(location.project.format_of(path.name) and any(map(path.is_relative_to, folders)) for path in paths)


def _has_links_in(orphan: Journal, files: WrittenFiles) -> bool:
    with suppress(OSError, LinkcbrError):
        records = map(orphan.read, orphan.numbers())
        written = ((each, record.site or str(orphan.site)) for record in records for each in record.files)
        for each, site in islice(written, FILES_TRIED):
            if (now := files.find(each, site)) and any(map(now.holds, each.ids)):
                return True
    return False
