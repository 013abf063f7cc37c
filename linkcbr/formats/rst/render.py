"""From docutils' tree to the HTML that Sphinx would make of it, with the way back to the source."""

from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from docutils import nodes

from linkcbr import hrefs
from linkcbr.errors import PageError
from linkcbr.formats.html.elements import switch_in
from linkcbr.formats.rst import Rst, roles
from linkcbr.formats.rst.blocks import Closed, Conditional, Gap, Opaque, Toctree
from linkcbr.formats.rst.parser import SHARED, Interpreted, Parsed, Run, parse
from linkcbr.formats.visible import EDGE, GAP
from linkcbr.model import Label

MAX_SUBSTITUTED = 100_000  # nodes in one page, as substitutions that use each other multiply
MAX_INDIRECT_TARGETS = 20

_BLOCKS = {
    **dict.fromkeys(["paragraph", "line", "attribution", "caption"], "p"),
    **dict.fromkeys(["bullet_list", "enumerated_list"], "ul"),
    **dict.fromkeys(["term", "field_name", "option_group"], "dt"),
    **dict.fromkeys(["literal_block", "doctest_block"], "pre"),
    **{"list_item": "li", "block_quote": "blockquote", "rubric": "label", "table": "table", "row": "tr"},
}
_STYLES = {"emphasis": "em", "strong": "strong", "literal": "code", "option_string": "code"}
_NOT_SHOWN = {"system_message", "substitution_definition", "label", "colspec", "transition"}


class Piece(NamedTuple):
    """Some of the text that the page shows."""

    text: str
    run: Run | None = None  # None where no link may stand
    offset: int = 0  # in its `rawsource`


class Mention(NamedTuple):
    """Markup that gives a link's address."""

    href: str
    node: Any  # that knows its source and line
    markup: str
    address: tuple[int, int]  # in the markup
    is_rigid: bool  # a title's underline or a table's columns fix its length


def rendered(text: str, format: Rst, path: Path) -> "Rendering":
    """After a keystroke, one text is read as a page and then searched, and is parsed only once for both."""
    last = _rendered(text, format, path)
    if last.parsed.inputs:  # which may change while the text does not
        _rendered.cache_clear()
    return last


@lru_cache(maxsize=2)
def _rendered(text: str, format: Rst, path: Path) -> "Rendering":
    return Rendering(parse(text, format, path))


class Rendering:
    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self._document = document = parsed.document
        self._parts: list[str] = []
        self.pieces: list[Piece] = []
        self.mentions: list[Mention] = []
        self.labels = list(parsed.labels)
        self._anonymous = iter([target for target in document.findall(nodes.target) if target.get("anonymous")])
        self._substituting: list[str] = []
        self._level = self._closed = self._rigid = self._in_head = self._substituted = 0
        try:
            self._blocks(document)
        except RecursionError:
            raise PageError("its blocks nest too deeply") from None
        self.html = "".join(self._parts)

    def _blocks(self, parent: Any) -> None:
        for node in parent.children:
            if isinstance(node, nodes.Text | nodes.Inline) and not isinstance(node, nodes.target):
                self._inline(node, None)
            elif isinstance(node, nodes.target):
                self._target(node)
            elif isinstance(node, Opaque):
                self._opaque(node)
            elif isinstance(node, Toctree):
                self._toctree(node)
            elif isinstance(node, nodes.comment):
                self._parts.append(switch_in(node.astext()))
            elif node.tagname not in _NOT_SHOWN:
                self._block(node)

    def _block(self, node: Any) -> None:
        kind = node.tagname
        tag, ids = _BLOCKS.get(kind, "div"), node["ids"]
        if kind == "section":
            tag, ids = "section", []
        elif kind == "title" and node.get("is_label"):
            tag = "label"
        elif kind == "title":
            tag, ids = f"h{min(max(self._level, 1), 6)}", node.parent["ids"]
        elif kind == "entry":
            tag = "th" if self._in_head else "td"
        rigid = kind in ("title", "table")
        closed = rigid or tag in ("dt", "label", "pre") or isinstance(node, Closed)
        earlier = len(self.labels)
        self._enter(kind, closed, rigid, 1)
        self._parts.append(f'<{tag} id="{escape(ids[0])}">' if ids else f"<{tag}>")
        self._blocks(node)
        self._parts.append(f"</{tag}>")
        self._enter(kind, closed, rigid, -1)
        if isinstance(node, Conditional):
            self.labels[earlier:] = [Label(label.form, label.name, "") for label in self.labels[earlier:]]

    def _enter(self, kind: str, closed: bool, rigid: bool, step: int) -> None:
        self._level += step * (kind == "section")
        self._in_head += step * (kind == "thead")
        self._closed += step * closed
        self._rigid += step * rigid
        self.pieces.append(Piece(EDGE))

    def _target(self, node: Any) -> None:
        if "refuri" in node:
            uri, markup = node["refuri"], node.rawsource
            if (start := markup.rfind(uri)) >= 0:
                self.mentions.append(Mention(uri, node, markup, (start, start + len(uri)), bool(self._rigid)))
        elif "refname" not in node and node["ids"]:
            self.labels += [Label(roles.REF, name, node["ids"][0]) for name in node["names"]]
            self._parts.append(f'<span id="{escape(node["ids"][0])}"></span>')

    def _opaque(self, node: Opaque) -> None:
        for target in node.findall(nodes.target):
            self.labels += [Label(roles.REF, name, "") for name in target["names"] if "refuri" not in target]
        for tree in node.findall(Toctree):
            self._toctree(tree)

    def _toctree(self, tree: Toctree) -> None:
        self._parts.append("<nav>")
        self._blocks(tree)
        self._parts.append("</nav>")

    def _run(self, run: Run) -> None:
        """Only its plain text takes a link, since inline markup does not nest."""
        at, is_open = 0, not self._closed and not self._substituting and run.source != SHARED
        children: list[Any] = run.children
        for node in children:
            if isinstance(node, nodes.Text):
                for number, text in enumerate(str(node).split("\0")):  # a null stands for a backslash
                    at += number > 0
                    is_hidden = number > 0 and text[:1] in (" ", "\n")
                    is_in_step = run.rawsource.startswith(text, at)
                    self._text(text[is_hidden:], run if is_open and is_in_step else None, at + is_hidden)
                    at += len(text)
            else:
                self._inline(node, run)
                is_part_of_last = isinstance(node, nodes.target) and not node.children
                at += 0 if is_part_of_last else len(node.rawsource)

    def _inline(self, node: Any, run: Run | None) -> None:
        if self._substituting:
            self._substituted += 1
            if self._substituted > MAX_SUBSTITUTED:
                raise PageError("its substitutions multiply without end")
        if isinstance(node, nodes.Text):
            self._text(node.astext())
        elif isinstance(node, Run):
            self._run(node)
        elif isinstance(node, Interpreted):
            self._role(node, run)
        elif isinstance(node, nodes.substitution_reference):
            self._substitute(node)
        elif isinstance(node, Gap | nodes.footnote_reference | nodes.citation_reference):
            self.pieces.append(Piece(GAP))
        elif isinstance(node, nodes.target):
            if node.children:
                self._target(node)
                self._text(node.astext())
        else:
            href = self._href(node, run) if isinstance(node, nodes.reference) else None
            tag = "a" if href else _STYLES.get(node.tagname, "span")
            self._parts.append(f'<a href="{escape(href)}">' if href else f"<{tag}>")
            for child in node.children:
                self._inline(child, run)
            self._parts.append(f"</{tag}>")

    def _text(self, text: str, run: Run | None = None, offset: int = 0) -> None:
        self._parts.append(escape(text, quote=False))
        self.pieces.append(Piece(text, run, offset))

    def _role(self, node: Interpreted, run: Run | None) -> None:
        role = node.role
        self._parts.append(role.html(escape(role.words, quote=False)))
        words = role.words.replace(roles.TITLE, "")
        self.pieces.append(Piece(words if role.href is None else GAP + words + GAP))  # a build may show others
        if role.href not in (None, hrefs.UNKNOWN):
            start = 0 if node.rawsource == node.text else node.rawsource.find("`") + 1
            self._mention(str(role.href), run, node.rawsource, (start + role.address[0], start + role.address[1]))

    def _mention(self, href: str, run: Run | None, markup: str, address: tuple[int, int]) -> None:
        if run is not None:
            self.mentions.append(Mention(href, run, markup, address, bool(self._rigid)))

    def _href(self, node: Any, run: Run | None) -> str:
        """Of a hyperlink reference, by way of any targets that lead on to others."""
        markup = node.rawsource
        if "refuri" in node:
            if (start := markup.rfind(node["refuri"])) >= 0:
                self._mention(node["refuri"], run, markup, (start, start + len(node["refuri"])))
            return node["refuri"]
        target = next(self._anonymous, None) if node.get("anonymous") else node
        for _ in range(MAX_INDIRECT_TARGETS):
            if target is None:
                break
            if "refuri" in target:
                return target["refuri"]
            if name := target.get("refname"):
                if name not in self._document.nameids and target is node:
                    href = hrefs.tagged(roles.NAME, node.get("name", name))
                    self._mention(
                        href, run, markup, (len(markup) - len(markup.lstrip("`|")), len(markup.rstrip("`|_")))
                    )
                    return href
                target = self._document.ids.get(self._document.nameids.get(name))
            elif (later := _next_target(target)) is not None:
                target = later
            else:
                return "#" + target["ids"][0] if target["ids"] else hrefs.UNKNOWN
        return hrefs.UNKNOWN

    def _substitute(self, node: Any) -> None:
        name = self._document.substitution_names.get(node["refname"].lower())
        name = node["refname"] if node["refname"] in self._document.substitution_defs else name
        if name is None or name in self._substituting:
            self.pieces.append(Piece(GAP))
            return
        self._substituting.append(name)
        for child in self._document.substitution_defs[name].children:
            self._inline(child, None)
        self._substituting.pop()


def _next_target(target: Any) -> Any:
    """A target with nothing after its colon leads where the next one does."""
    is_empty = isinstance(target, nodes.target) and not target.children
    later = target.next_node(descend=False, siblings=True) if is_empty else None
    return later if isinstance(later, nodes.target) and ("refuri" in later or "refname" in later) else None
