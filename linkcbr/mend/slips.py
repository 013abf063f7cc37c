"""Addresses that were not meant for a page: an outside one without its scheme, a moved download, a mistyped label."""

import difflib
import posixpath
import re
from collections import defaultdict
from functools import cached_property

from linkcbr.mend.model import Answer, Place
from linkcbr.names import is_page_name
from linkcbr.site import Site

PLAIN = 0.95  # these are rules, so their probability is set and not learnt
LIKELY = 0.7  # two labels may differ by one letter, so a match is never sure
LABEL_LIKENESS = 0.85

_HOST = re.compile(r"www\.[\w-]+\.[\w.-]+(?:[/?#]|$)|[\w-][\w.-]*\.(?:com|org|net|edu|gov|io)(?:[/?#]|$)")
_MAILBOX = re.compile(r"[\w.+-]+@[\w-]+(?:\.[a-z]+)+")
_FILE = re.compile(r"\.(?:pdf|zip|gz|tgz|xz|png|jpe?g|gif|svg|webp|mp[34]|csv|txt|docx?|xlsx?|pptx?|epub|ipynb)$", re.I)


class Slips:
    def __init__(self, site: Site) -> None:
        self._site = site

    def answers(self, written: str, old: Place) -> list[Answer] | None:
        """None if the address may have been meant for a page."""
        if old.target in self._site.pages:
            return None
        written, name = written.strip(), posixpath.basename(old.target).lower()
        if _HOST.match(written[:300]):
            return [Answer(Place(f"https://{written}"), PLAIN, ("an outside address needs its https://",))]
        if files := self._files.get(name):
            return [
                Answer(Place(file, old.fragment), PLAIN / len(files), ("the file has this name",)) for file in files
            ]
        if _FILE.search(name):
            return []
        if _MAILBOX.fullmatch(written[:300]) and not is_page_name(written):
            return [Answer(Place(f"mailto:{written}"), PLAIN, ("an email address needs its mailto:",))]
        is_bare = written == old.target and not old.fragment and len(written) < 300
        if is_bare and (labels := difflib.get_close_matches(written.lower(), self._labels, cutoff=LABEL_LIKENESS)):
            return [Answer(self._labels[each], LIKELY / len(labels), (f"its label is {each}",)) for each in labels]
        return None

    @cached_property
    def _labels(self) -> dict[str, Place]:
        pages = self._site.pages.values()
        return {label.name: Place(page.name, label.id) for page in pages for label in page.labels if label.id}

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for path in sorted(self._site.files):
            if "." in (name := posixpath.basename(path).lower()) and not is_page_name(name):
                files[name].append(path)
        return files
