"""What every format offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from linkcbr.edits import Extent, TextEdit, edited
from linkcbr.errors import EditError
from linkcbr.formats.typed import LinkShape
from linkcbr.hrefs import as_written
from linkcbr.model import Page, Quote


class WrittenLink(NamedTuple):
    """One place where a source gives a link's address. For a reference link that is its definition."""

    href: str  # as in `Page.hrefs`
    address: Extent


class Source(ABC):
    """The parsed text of one file. Its edits count from `text`, and are checked together with those made `earlier`."""

    text: str

    @abstractmethod
    def find(self, quote: Quote) -> Extent | None:
        """Where the phrase stands. None if there is any doubt, or if no link may stand there."""

    @property
    @abstractmethod
    def links(self) -> list[WrittenLink]:
        """In the order of the text."""

    @property
    def hrefs(self) -> set[str]:
        """Those that the page shows."""
        return {link.href for link in self.links}

    def href_at(self, offset: int) -> str | None:
        """Of the link whose address, or whose reference to one, stands here."""
        return next((link.href for link in self.links if link.address.start <= offset <= link.address.end), None)

    @property
    def uses_references(self) -> bool | None:
        """Whether most of its links are defined apart from their words. None if nothing tells."""
        return None

    @abstractmethod
    def add_link(
        self, quote: Quote, href: str, earlier: Sequence[TextEdit] = (), by_reference: bool = False
    ) -> list[TextEdit]:
        """The edits that link the phrase and change nothing else; the first two open and close the link.

        Raises `EditError` if there are none.
        """

    def change_link(self, link: WrittenLink, href: str, earlier: Sequence[TextEdit] = ()) -> list[TextEdit]:
        """The edits that make `link` lead to `href` and leave every other link as it is, or else `EditError`."""
        edits = [self.address_edit(link, href)]
        self.check_change(link, href, edits, earlier)
        return edits

    def check_change(self, link: WrittenLink, href: str, edits: list[TextEdit], earlier: Sequence[TextEdit]) -> None:
        """Raises `EditError` unless `edits` do what `change_link` promises."""
        before = [each.href for each in self.with_text(edited(self.text, earlier)).links]
        after = [each.href for each in self.with_text(edited(self.text, [*earlier, *edits])).links]
        changed = [pair for pair in zip(before, after, strict=False) if pair[0] != pair[1]]
        if len(before) != len(after) or [(old, as_written(new)) for old, new in changed] != [
            (link.href, as_written(href))
        ]:
            raise EditError("the new address would change the page in other ways; mend this link by hand.")

    def address_edit(self, link: WrittenLink, href: str) -> TextEdit:
        """The edit that gives `link` this address, unchecked."""
        return TextEdit(*link.address, self.address_text(href))

    def address_text(self, href: str) -> str:
        """`href` as it is typed in place of a link's address."""
        return as_written(href)

    @abstractmethod
    def with_text(self, text: str) -> "Source":
        """The same file with another text."""


class Format(ABC):
    """Its methods import its parser, so that a run pays only for the formats that it meets."""

    @property
    @abstractmethod
    def link_shapes(self) -> list[LinkShape]:
        """By which a link is recognised while it is being typed. Where two match, the earlier one counts."""

    @abstractmethod
    def encoding(self, data: bytes) -> str: ...

    @abstractmethod
    def read(self, name: str, data: bytes, path: Path, outline: bool = False) -> Page:
        """The page as far as its own text tells. Raises `PageError` if it cannot be read."""

    @abstractmethod
    def open(self, text: str, path: Path) -> Source: ...

    @abstractmethod
    def escape(self, path: str) -> str:
        """A path or a fragment as an href of this format spells it."""
