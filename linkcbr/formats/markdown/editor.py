"""Adding links to a Markdown page, inline or by reference."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape

from linkcbr.edits import Extent, TextEdit, edited, insertion
from linkcbr.errors import EditError
from linkcbr.formats.html.verify import CROSSES_MARKUP, check_new_link, marked_new
from linkcbr.formats.markdown.masked import Definition, Masked, label_key
from linkcbr.formats.markdown.masking import mask
from linkcbr.formats.markdown.render import render
from linkcbr.formats.markdown.source import MarkdownSource, still_open
from linkcbr.hrefs import split_tag
from linkcbr.model import Quote
from linkcbr.names import is_markdown_name

_OPENING = re.compile(r"(?:[*_~]{1,3}|<\w[^<>]*>)\Z")
_CLOSING = re.compile(r"[*_~]{1,3}|</\w+>")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_LITERAL = re.compile(r"\\[\\`]|(`++).*?\1", re.DOTALL)  # code, and an escape that could be taken for its start
_BRACKETED = re.compile(r"\[([^\[\]]+)\]")
_PLAIN_LABEL = re.compile(r"[^\W_](?:[^\W_]|[ .'/-])*")


class MarkdownEditor:
    def __init__(self, source: MarkdownSource, earlier: Sequence[TextEdit]) -> None:
        self._source, self.text, self._dialect, self._earlier = source, source.text, source.dialect, earlier
        kinds = Counter(kind.removesuffix("Unknown") for kind in source.link_types)
        # After words that are their own label: `[words]`, `[words][]`, or nothing if the page always names the label.
        usual = max(("Shortcut", "Collapsed"), key=kinds.__getitem__)
        self._short_closing = "" if kinds["Reference"] and not kinds[usual] else "]" if usual == "Shortcut" else "][]"

    def link(self, quote: Quote, href: str, by_reference: bool) -> list[TextEdit]:
        found = self._source.find(quote)
        if found is None:
            raise EditError("the phrase has no place in this file where a link may stand; add this link by hand.")
        self._check_surroundings(found)
        if self._dialect.rewrites_by_line and "\n" in self.text[slice(*found)] and is_markdown_name(href.split("#")[0]):
            raise EditError("the generator would pass over a link that runs on into the next line; join the lines.")
        current = self._masked([])
        before, problem = render(current, self._dialect), None
        for extent in self._extents(found):
            for insertions in self._ways(extent, href, current.definitions if by_reference else None):
                try:
                    self._check(before, insertions, quote.phrase, href)
                    return insertions
                except EditError as error:
                    problem = problem or error
        raise problem or EditError(CROSSES_MARKUP)

    def _masked(self, edits: list[TextEdit]) -> Masked:
        return mask(edited(self.text, [*self._earlier, *edits]), self._dialect, self._source.path)

    def _check_surroundings(self, found: Extent) -> None:
        """What comparing the rendered pages cannot show, since generators differ from CommonMark here."""
        # Python-Markdown reads `[a] [b]` as one link.
        if re.search(r"\]\s*\Z", self.text[max(found.start - 40, 0) : found.start]):
            raise EditError("the phrase follows a bracket, which could swallow the link; add it by hand.")
        lines = self.text[self.text.rfind("\n", 0, found.start) + 1 : found.end].expandtabs(4).split("\n")
        depths = [len(line) - len(line.lstrip(" >")) for line in lines]
        if self._dialect.is_python_markdown and min(depths) // 4 < depths[0] // 4:
            raise EditError("the phrase runs on into a line that is indented less; indent that line.")
        # CommonMark may end a block, and so the element, at a line break over which a generator reads on.
        paragraph = _BLANK_LINE.split(self.text[: found.start])[-1]
        if unclosed := still_open(Counter(), _LITERAL.sub("", paragraph)):
            raise EditError(f"the phrase follows a <{min(unclosed)}> that is not closed; close it, or link by hand.")

    def _extents(self, found: Extent) -> Iterator[Extent]:
        """The phrase, then with the emphasis marks or tags that it may need to take in."""
        start, end = found
        head, tail = _OPENING.search(self.text, max(start - 200, 0), start), _CLOSING.match(self.text, end)
        wide = Extent(head.start() if head else start, tail.end() if tail else end)
        for extent in dict.fromkeys([found, Extent(wide.start, end), Extent(start, wide.end), wide]):
            # Python-Markdown pairs up these marks by other rules, so none may be left open.
            marks = re.findall(
                r"\*+|~~|==|\^\^|(?<!\w)_+|_+(?!\w)", re.sub(r"(`+).*?\1", "x", self.text[slice(*extent)])
            )
            takes_attributes = self.text.startswith("{", extent.end)
            if all(marks.count(mark) % 2 == 0 for mark in marks) and not takes_attributes:
                yield extent

    def _ways(self, extent: Extent, href: str, defined: dict[str, Definition] | None) -> Iterator[list[TextEdit]]:
        """By reference if there are `defined` labels to go by, and inline in any case."""
        opening, words = insertion(extent.start, "["), self.text[slice(*extent)]
        form, target = split_tag(href)
        if around := self._dialect.link_forms.get(form):
            line = self.text[self.text.rfind("\n", 0, extent.start) + 1 :].partition("\n")[0]
            before, after = around(target, words, "|" in _LITERAL.sub("", re.sub(r"\[\[.*?\]\]", "", line)))
            yield [insertion(extent.start, before), insertion(extent.end, after)]
            return
        if defined is not None:
            label = next((known.label for known in defined.values() if known.href == href), None)
            added = []
            if label is None:
                label = _new_label(words, {*defined, *map(label_key, _BRACKETED.findall(self._source.masked.text))})
                added = [self._definition(label, href, extent.end)]
            is_followed = self.text[extent.end : extent.end + 40].lstrip().startswith(("[", "(", ":"))
            is_short = label_key(label) == words.lower() and _PLAIN_LABEL.fullmatch(words) and not is_followed
            closing = self._short_closing if is_short and self._short_closing else f"][{label}]"
            yield [opening, insertion(extent.end, closing), *added]
        yield [opening, insertion(extent.end, f"]({href})")]

    def _definition(self, label: str, href: str, after: int) -> TextEdit:
        """Among the next definitions and indented as they are, or else at the end of the file."""
        lines = sorted(
            (known.line.start, known.line.stop) for known in self._source.masked.definitions.values() if known.line
        )
        unnested = [Extent(*line) for line in lines if re.match(r" {0,3}\[", self.text[line[0] : line[0] + 4])]
        if not unnested:
            is_first = not any(edit.start == len(self.text) and "\n" in edit.text for edit in self._earlier)
            ends_line = self.text.endswith("\n")
            gap = "\n" * (is_first and not self.text.endswith("\n\n"))
            return insertion(len(self.text), gap + "\n" * (not ends_line) + f"[{label}]: {href}" + "\n" * ends_line)
        last = next((line for line in unnested if line.start > after), unnested[-1])
        for line in unnested:
            last = line if line.start == last.end + 1 else last
        indent = self.text[last.start : self.text.index("[", last.start)]
        return insertion(last.end, f"\n{indent}[{label}]: {href}")

    def _check(self, before: str, insertions: list[TextEdit], phrase: str, href: str) -> None:
        after = render(self._masked(insertions), self._dialect)
        same = bisect_left(range(len(before)), True, key=lambda end: not after.startswith(before[: end + 1]))
        at = after.rfind("<", 0, same + 1)
        if not after.startswith(f'<a href="{escape(href)}">', at):
            raise EditError("brackets there would not make a plain link; add this link by hand.")
        check_new_link(f"<div>{before}</div>", f"<div>{marked_new(after, at)}</div>", phrase)


def _new_label(words: str, taken: set[str]) -> str:
    """The phrase itself, unless it has markup or is taken: a definition would move other links, or make new ones."""
    label = stem = words if _PLAIN_LABEL.fullmatch(words) else " ".join(re.findall(r"[^\W_]+", words)) or "link"
    number = 1
    while label_key(label) in taken:
        number += 1
        label = f"{stem} {number}"
    return label
