"""Reading pages that a program holds in memory, such as a generator's."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from linkcbr.config import Settings
from linkcbr.errors import PageError
from linkcbr.model import Meta, Page
from linkcbr.names import file_at
from linkcbr.read.reader import Reader, page_filter
from linkcbr.site import Site
from linkcbr.store.cache import digest


@dataclass(frozen=True)
class Document:
    """One page as HTML. What is given beside it wins over what the HTML says."""

    name: str
    html: str
    address: str | None = None  # below the site's address; by default, the name
    source: Path | None = None  # the file that an author edits
    title: str | None = None
    meta: Meta | None = None


class Documents:
    """A site in memory. Change `documents`, `files` or `redirects`, then call `Assistant.update`.

    `folder` is where the site's sources live, if anywhere: settings, decisions and the cache are then those of
    that folder. `files` and `redirects` are as in `Site`.
    """

    def __init__(
        self,
        documents: Iterable[Document],
        *,
        folder: Path | None = None,
        base_url: str | None = None,
        files: Collection[str] = (),
        redirects: Mapping[str, str] | None = None,
    ) -> None:
        self.documents = {document.name: document for document in documents}
        self.folder, self.base_url, self.files, self.redirects = folder, base_url, files, dict(redirects or {})


class DocumentReader(Reader):
    def __init__(self, documents: Documents, settings: Settings) -> None:
        self._given, self._settings, self._is_wanted = documents, settings, page_filter(settings)
        self._scanned: dict[str, Document] = {}
        self._known: dict[str, tuple[Document, Page | str]] = {}

    def scan(self) -> None:
        given = self._given
        self._scanned = {name: found for name, found in sorted(given.documents.items()) if self._is_wanted(name)}
        parts = [f"{d.name} {d.address} {d.title} {d.meta} {_stamp(d.source)}" for d in self._scanned.values()]
        rest = repr((sorted(given.documents), sorted(given.files), given.redirects, given.base_url))
        self.state = digest(rest, *parts, *(document.html for document in self._scanned.values()))

    def read(self, outline: bool = False) -> Site:
        known = self._known
        self._known = {
            name: known[name] if name in known and known[name][0] == document else (document, self._parse(document))
            for name, document in self._scanned.items()
        }
        pages = {name: page for name, (_, page) in self._known.items() if isinstance(page, Page)}
        unread = [document for name, document in self._given.documents.items() if name not in pages]
        return Site(
            pages,
            files=[*self._given.files, *(path for document in unread for path in _paths_of(document))],
            base_url=self._settings.base_url or self._given.base_url,
            redirects=self._given.redirects,
            settings=self._settings,
            warnings=[f"{name} was skipped: {why}." for name, (_, why) in self._known.items() if isinstance(why, str)],
        )

    def source_of(self, name: str) -> Path | None:
        return self._scanned[name].source if name in self._scanned else None

    def _parse(self, document: Document) -> Page | str:
        from linkcbr.formats.html.page import read_html

        try:
            page = read_html(document.name, document.html, address=document.address, selector=self._settings.content)
        except PageError as error:
            return error.message
        return replace(page, title=document.title or page.title, meta=document.meta or page.meta)


def _paths_of(document: Document) -> tuple[str, str]:
    """A page that is left out is still published, so a link to its name or its address is not broken."""
    return document.name, file_at(document.name if document.address is None else document.address)


def _stamp(path: Path | None) -> object:
    try:
        return path and (path, path.stat().st_mtime_ns)
    except OSError:
        return None
