"""The edits of a journal from release 0.1.0, which kept only a file's former bytes and a digest of the new ones."""

import re
from contextlib import suppress
from itertools import combinations, islice

from linkcbr.edit.marks import likeliest_place
from linkcbr.edits import TextEdit, insertion
from linkcbr.errors import EditError
from linkcbr.formats.file import SourceFile
from linkcbr.store.cache import digest
from linkcbr.store.journal import WrittenFile

MAX_TRIES = 500

_LINKS = (r"(\[)([^\[\]]+)(\](?:\([^()\s]+\)|\[[^\[\]]+\])?)", r"(?is)(<a href=[^<>]+>)(.+?)(</a>)")


def recovered_edits(written: WrittenFile, before: SourceFile, text: str) -> dict[str, list[TextEdit]] | None:
    """Of the links that `text` has around words of `before`, those that give the digest. None if none do."""
    new = []
    for link in (link for pattern in _LINKS for link in re.finditer(pattern, text)):
        is_new = text.count(link[0]) > before.text.count(link[0])
        if is_new and (start := likeliest_place(link[2], before.text, link)) is not None:
            new.append([insertion(start, link[1]), insertion(start + len(link[2]), link[3])])
    for links in islice(combinations(new, len(written.ids)), MAX_TRIES):
        with suppress(EditError):
            if digest(before.with_edits(edit for edits in links for edit in edits)) == written.written:
                return dict(zip(written.ids, links, strict=True))
    return None if new else {}
