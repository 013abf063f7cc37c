"""Finding phrases and links in the source of a reStructuredText page, and changing them."""

import re
from collections.abc import Sequence
from functools import cached_property
from html import escape
from itertools import accumulate
from pathlib import Path

from linkcbr import hrefs
from linkcbr.edits import Extent, TextEdit, edited, insertion
from linkcbr.errors import EditError
from linkcbr.formats.base import Source, WrittenLink
from linkcbr.formats.html.verify import check_new_link, marked_new
from linkcbr.formats.rst import Rst, roles
from linkcbr.formats.rst.parser import OWN, Run, parse
from linkcbr.formats.rst.render import Mention, Rendering, rendered
from linkcbr.formats.visible import ShownText, skip_visible, squeezed
from linkcbr.model import Quote

_BLANK_LINE = re.compile(r"\n[ \t]*+(?=\n)")
_ROLE_NAME = re.compile(r":((?:std:)?\w+):`[^`]*\Z")


class RstSource(Source):
    def __init__(self, text: str, format: Rst, path: Path) -> None:
        self.text, self._format, self._path = text, format, path

    def with_text(self, text: str) -> "RstSource":
        return RstSource(text, self._format, self._path)

    @cached_property
    def links(self) -> list[WrittenLink]:
        return sorted(self._mentions, key=lambda link: link.address)

    def find(self, quote: Quote) -> Extent | None:
        if (found := self._shown.find(quote)) is None:
            return None
        (first, head), (last, tail) = found
        pieces = self.rendering.pieces[first : last + 1]
        run = pieces[0].run
        if run is None or any(piece.run is not run for piece in pieces) or (start := self._start_of(run)) is None:
            return None
        written = self.text[start : self._line_start((run.line or 0) + run.rawsource.count("\n") + 1)]
        head, tail = (
            skip_visible(written, len(squeezed(run.rawsource[: piece.offset])) + before)
            for piece, before in ((pieces[0], head), (pieces[-1], tail))
        )
        return Extent(start + head, start + tail + 1)

    def add_link(
        self, quote: Quote, href: str, earlier: Sequence[TextEdit] = (), by_reference: bool = False
    ) -> list[TextEdit]:
        if (found := self.find(quote)) is None:
            raise EditError(
                "the phrase stands in other markup or in a table, where reStructuredText takes no link; "
                "choose other words by hand."
            )
        form, target = hrefs.split_tag(href)
        closing = roles.closing(form, target, self.text[slice(*found)])
        edits = [
            insertion(found.start, f":{form}:`" if form else "`"),
            insertion(found.end, closing if form else closing + "__"),
        ]
        before, after = self._html_around(found, earlier), self._html_around(found, [*earlier, *edits])
        at = after.rfind("<", 0, _common_length(before, after) + 1)
        if not after.startswith(f'<a href="{escape(href)}">', at):
            raise EditError("a link must stand apart from the letters and signs around it; add this one by hand.")
        check_new_link(before, marked_new(after, at), quote.phrase)
        return edits

    def change_link(self, link: WrittenLink, href: str, earlier: Sequence[TextEdit] = ()) -> list[TextEdit]:
        """The role changes with the form of the href."""
        (start, end), (form, target) = link.address, hrefs.split_tag(href)
        edits = [TextEdit(start, end, target)]
        role = _ROLE_NAME.search(self.text, max(start - 1000, 0), start)
        if role and form in roles.CROSS_REFERENCES and form != hrefs.split_tag(link.href)[0]:
            edits.insert(0, TextEdit(*role.span(1), form))
        mention = self._mentions.get(link)
        if mention and mention.is_rigid and len(edited(self.text, edits)) != len(self.text):
            raise EditError(
                "the link stands in a table or a title, whose lines must keep their length; mend it by hand."
            )
        self.check_change(link, href, edits, earlier)
        return edits

    def _html_around(self, place: Extent, edits: Sequence[TextEdit]) -> str:
        """Of the lines between two blank ones, beyond which inline markup has no effect. Whole pages parse slowly."""
        start = max((found.end() for found in _BLANK_LINE.finditer(self.text, 0, place.start)), default=0)
        after = _BLANK_LINE.search(self.text, place.end)
        end = after.start() if after else len(self.text)
        own = [
            TextEdit(edit.start - start, edit.end - start, edit.text) for edit in edits if start <= edit.start <= end
        ]
        excerpt = "----\n\n" + edited(self.text[start:end], own)  # or a field list would count as metadata
        return f"<div>{Rendering(parse(excerpt, Rst(self._format.default_role), self._path)).html}</div>"

    @cached_property
    def rendering(self) -> Rendering:
        return rendered(self.text, self._format, self._path)

    @cached_property
    def _shown(self) -> ShownText:
        return ShownText(piece.text for piece in self.rendering.pieces)

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    def _line_start(self, line: int) -> int:
        return self._line_starts[min(max(line, 1), len(self._line_starts)) - 1]

    def _start_of(self, run: Run) -> int | None:
        """Its first line ends a line of the file, and nothing but white space stands between that and the others."""
        if run.source != OWN or run.line is None:
            return None
        start = self._line_start(run.line)
        line = self.text[start : self._line_start(run.line + 1)]
        before = squeezed(line).rfind(squeezed(run.rawsource.partition("\n")[0]))
        if before < 0:
            return None
        start += skip_visible(line, before)
        written = self.text[start : self._line_start(run.line + run.rawsource.count("\n") + 1)]
        return start if squeezed(written).startswith(squeezed(run.rawsource)) else None

    @cached_property
    def _mentions(self) -> dict[WrittenLink, Mention]:
        found: dict[WrittenLink, Mention] = {}
        ends: dict[int, int] = {}  # of the last link in each paragraph
        for mention in self.rendering.mentions:
            node = mention.node
            if node.source == OWN and node.line and (address := self._address(mention, ends.get(id(node), 0), found)):
                found[WrittenLink(mention.href, address)], ends[id(node)] = mention, address.end
        return found

    def _address(self, mention: Mention, after: int, taken: dict[WrittenLink, Mention]) -> Extent | None:
        """In a table, other cells stand between the lines of the markup, so its address alone must do."""
        node, markup, (head, tail) = mention.node, mention.markup, mention.address
        start = max(after, self._line_start(node.line))
        end = self._line_start(node.line + node.rawsource.count("\n") + 1)
        for before, behind in ((markup[:head], markup[tail:]), (markup[head - 1 : head], markup[tail : tail + 1])):
            parts = (
                r"\s+".join(map(re.escape, re.split(r"\s+", part))) for part in (before, markup[head:tail], behind)
            )
            for found in re.compile("{}({}){}".format(*parts)).finditer(self.text, start, end):
                if WrittenLink(mention.href, Extent(*found.span(1))) not in taken:
                    return Extent(*found.span(1))
        return None


def _common_length(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), len(one))
