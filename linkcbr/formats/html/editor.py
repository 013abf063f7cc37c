"""Adding links to a hand-written HTML page."""

import re
from collections import Counter
from collections.abc import Sequence
from html import escape

from linkcbr.edits import Extent, TextEdit, edited, insertion
from linkcbr.errors import EditError
from linkcbr.formats.html.elements import TAKES_NO_LINK
from linkcbr.formats.html.second_reader import check_as_a_browser
from linkcbr.formats.html.source import MARKUP, HtmlSource
from linkcbr.formats.html.verify import CROSSES_MARKUP, NEW, check_new_link
from linkcbr.model import Quote

_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)")
_VOID = ("wbr", "img", "br")
_TEMPLATE_SIGNS = re.compile(r"\{\{|\}\}|\{%|%\}|<[?%]|[?%]>")
# PHP, ASP and ERB. `<?xml` opens no code, and `width=100%>` ends a tag.
_SERVER_SIGNS = re.compile(r"<\?(?!xml)|<%|\?>|(?<!\d)%>")


class HtmlEditor:
    def __init__(self, source: HtmlSource, earlier: Sequence[TextEdit]) -> None:
        self._source, self.text, self._earlier = source, source.text, earlier

    def link(self, quote: Quote, href: str) -> list[TextEdit]:
        found = self._source.find(quote)
        if found is None:
            raise EditError("the phrase is no longer where it was; run `suggest` again.")
        start, end = self._balanced(found)
        if _is_in_template(self.text, start, end):
            raise EditError("the phrase is part of a template's code; add this link by hand.")
        habits = Counter(re.findall(r"""<(a)\s(?:[^<>]*\s)?(href)=(["'])""", self.text, re.IGNORECASE))
        tag, attribute, mark = habits.most_common(1)[0][0] if habits else ("a", "href", '"')
        opening, closing = f"<{tag} {attribute}={mark}{escape(href)}{mark}", insertion(end, f"</{tag}>")
        marked = [insertion(start, f"{opening} {NEW}>"), closing]
        check_new_link(edited(self.text, self._earlier), edited(self.text, [*self._earlier, *marked]), quote.phrase)
        check_as_a_browser(self.text, edited(self.text, marked), quote.phrase)
        return [insertion(start, opening + ">"), closing]

    def _balanced(self, found: Extent) -> Extent:
        """Widened over the tags that touch it, until it holds both ends of each element, or a whole code element."""
        start, end = found
        unclosed: list[str] = []
        for markup in MARKUP.findall(self.text, start, end):
            tag = _TAG.match(markup)
            if not tag or (name := tag[2].lower()) in _VOID or markup.count("<") > 1:
                continue
            if not tag[1]:
                unclosed.append(name)
            elif unclosed[-1:] == [name]:
                unclosed.pop()
            else:
                start = self._before_tag(start, name)
        for name in reversed(unclosed):
            end = self._after_tag(end, name)
        # Generators nest other elements in code, so look a few levels out.
        wider = Extent(start, end)
        while closing := re.compile(r"</(code|tt|samp|kbd|span|em|i|b|strong)>", re.I).match(self.text, wider.end):
            try:
                wider = Extent(self._before_tag(wider.start, closing[1]), closing.end())
            except EditError:
                break
            start, end = wider if closing[1].lower() in TAKES_NO_LINK else (start, end)
        return Extent(start, end)

    def _before_tag(self, offset: int, name: str) -> int:
        start = self.text.rfind("<", 0, offset)
        if start < 0 or not re.fullmatch(rf"<{name}(?:\s[^<>]*)?>", self.text[start:offset], re.IGNORECASE):
            raise EditError(CROSSES_MARKUP)
        return start

    def _after_tag(self, offset: int, name: str) -> int:
        if not (tag := re.compile(rf"</{name}\s*>", re.IGNORECASE).match(self.text, offset)):
            raise EditError(CROSSES_MARKUP)
        return tag.end()


def _is_in_template(text: str, start: int, end: int) -> bool:
    """No parser of HTML can tell: to them, `<?php` ends at the first `>`."""
    if _TEMPLATE_SIGNS.search(text, start, end):
        return True
    # Either end shows it, since a string in the code may hold the other.
    before, after = _SERVER_SIGNS.findall(text, 0, start), _SERVER_SIGNS.search(text, end)
    if (before and before[-1][0] == "<") or (before and after and after[0][0] != "<"):
        return True
    near = text[max(start - 2000, 0) : start].rpartition("<script")[2].rpartition("</script")[2]
    signs = _TEMPLATE_SIGNS.findall(near)
    return bool(signs) and signs[-1] in ("{{", "{%")
