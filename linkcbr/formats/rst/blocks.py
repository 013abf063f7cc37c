"""From a directive in reStructuredText to nodes of docutils' tree."""

import re
from contextlib import suppress
from itertools import groupby
from typing import Any

from docutils import nodes
from docutils.parsers.rst.directives import unicode_code
from docutils.statemachine import StringList

from linkcbr.errors import PageError
from linkcbr.formats.rst import directives
from linkcbr.formats.rst.directives import Holds
from linkcbr.formats.rst.parser import Interpreted, Parsed, Run, lines_of
from linkcbr.formats.rst.roles import Role
from linkcbr.sources import MAX_PAGE_BYTES

MAX_INCLUDES = 200  # in one page, nested ones too


class Opaque(nodes.Element):
    """An unknown directive. Only the labels and toctrees in it count."""


class Conditional(nodes.Element):
    """What only some builds show."""


class Closed(nodes.Element):
    """Text that is shown, but in which no link may stand."""


class Toctree(nodes.Element):
    pass


class Gap(nodes.Inline, nodes.TextElement):
    """Words that the build adds."""


class Directive:
    def __init__(
        self, state: Any, parsed: Parsed, name: str, block: StringList, offset: int, line: tuple[str, int]
    ) -> None:
        self._state, self._parsed, self._name, self._offset, self._line = state, parsed, name, offset, line
        end = next((number for number, text in enumerate(block) if number and not text), len(block))
        first_option = next((number for number in range(end) if directives.OPTION.match(block[number])), end)
        self._head, self._body = block[:first_option], block[end:]
        self._arguments = "\n".join(self._head).strip()
        self._options = directives.read_options(block[first_option:end])

    def run(self) -> list[Any]:
        if isinstance(self._state.parent, nodes.substitution_definition):
            return self._substitution()
        self._take_note()
        found = self._nodes(directives.holds(self._name))
        if name := self._options.get("name"):
            target = nodes.target(names=[directives.label_name(name)])
            self._parsed.document.note_explicit_target(target)
            return [target, *found]
        return found

    def _take_note(self) -> None:
        """Of what changes how the rest of the page is read."""
        parsed, name = self._parsed, self._name.removeprefix("py:")
        if name in ("module", "currentmodule", "automodule"):
            parsed.module = self._arguments.removeprefix("None")
        elif name == "default-role":
            parsed.default_role = self._arguments
        elif name == "meta":
            parsed.meta |= self._options
        elif name == "raw":
            parsed.has_unseen_ids |= "file" in self._options or any("id=" in line for line in self._body)
        if name == "module" or directives.holds(name) in (Holds.OBJECT, Holds.GENERATED, Holds.UNKNOWN):
            parsed.labels += directives.object_labels(name, self._arguments, parsed.module)
            parsed.has_unseen_ids = True

    def _nodes(self, holds: Holds) -> list[Any]:
        match holds:
            case Holds.PROSE:
                return [self._box(self._head + self._body)]
            case Holds.TITLE:
                return [nodes.rubric("", "", *self._inline(self._head)), self._box(self._body)]
            case Holds.ARGUMENTS:
                content = self._parse(self._body)
                return [Conditional("", content) if self._name in directives.CONDITIONAL else content]
            case Holds.IMAGE:
                path = self._arguments
                image = _link(Role("", "img", "".join(path.split()), (0, len(path))), path, *self._line)
                return [image, self._parse(self._body)]
            case Holds.VERSION:
                return self._version()
            case Holds.OBJECT | Holds.GENERATED:
                return [nodes.term("", "", nodes.literal("", self._arguments)), self._parse(self._body)]
            case Holds.CODE:
                return [nodes.literal_block("", "\n".join(self._body))]
            case Holds.TOCTREE:
                return [self._toctree()]
            case Holds.GLOSSARY:
                return self._glossary()
            case Holds.INCLUDE:
                self._include()
            case Holds.UNKNOWN if any(".. " in line for line in self._body):
                self._parsed.opaque += 1
                content = self._parse(self._body)
                self._parsed.opaque -= 1
                return [Opaque("", content)]
        return []

    def _parse(self, lines: StringList) -> nodes.Element:
        node, memo = nodes.container(), self._state.memo
        lines = StringList(lines)  # apart from the page's, so that an include in it moves none of those
        outer = memo.title_styles, memo.section_level
        memo.title_styles, memo.section_level = [], 0  # as Sphinx does
        self._state.nested_parse(lines, self._offset, node, match_titles=True)
        memo.title_styles, memo.section_level = outer
        return node

    def _box(self, lines: StringList) -> nodes.Element:
        """An underline in one marks the header of a card, not a section."""
        node = self._parse(lines)
        for title in node.findall(nodes.title):
            title["is_label"] = True
        return node

    def _inline(self, lines: StringList, text: str | None = None) -> list[Any]:
        """`text` is the part of `lines` that is shown."""
        if not (text := "\n".join(lines).strip() if text is None else text):
            return []
        runs: list[Any] = self._state.inline_text(text, self._offset + 1)[0]
        for run in runs:
            run.source, run.line = lines.source(0), lines.offset(0) + 1
        return runs

    def _version(self) -> list[Any]:
        """Sphinx starts the first paragraph with "Added in version 2.0:"."""
        body = self._parse(self._body)
        if said := self._inline(self._head, "".join(self._arguments.split(maxsplit=1)[1:])):
            return [Closed("", nodes.paragraph("", "", Gap(), *said)), body]
        if body.children and isinstance(body[0], nodes.paragraph):
            body[0].insert(0, Gap())
        return [body]

    def _toctree(self) -> Toctree:
        tree = Toctree()
        for line, (source, offset) in zip(map(str.strip, self._body), self._body.items, strict=True):
            if entry := directives.toctree_entry(line, self._options):
                tree += _link(Role("", "", *entry), line, source, offset + 1)
        return tree

    def _glossary(self) -> list[Any]:
        """Unlike a definition list, it may have several terms for one definition."""
        found: list[Any] = []
        body, lines = self._body, list(self._body)
        for is_term, group in groupby(range(len(lines)), lambda number: lines[number][:1].strip() != ""):
            numbers = list(group)
            if not is_term:
                found.append(self._parse(body[numbers[0] : numbers[-1] + 1].get_indented()[0]))
                continue
            for number in (number for number in numbers if not lines[number].startswith(".. ")):
                term = nodes.term("", "", *self._inline(body[number : number + 1], lines[number].partition(" : ")[0]))
                self._parsed.labels.append(label := directives.term_label(term.astext()))
                term["ids"].append(label.id)
                found.append(term)
        return found

    def _include(self) -> None:
        parsed, name = self._parsed, "".join(self._arguments.split("\n"))
        if "literal" in self._options or "code" in self._options:
            return
        is_readable = name[:1] != "<" and len(parsed.includes) < MAX_INCLUDES
        paths, text = parsed.format.read_include(name, parsed.path) if is_readable else ((), None)
        parsed.inputs += paths
        within = parsed.within.get(self._line[0], ())
        if text is None or "parser" in self._options or (source := f"{paths[-1]} {self._options}") in within:
            parsed.has_unseen_ids = True
            return
        parsed.includes.append(paths[-1])
        parsed.within[source] = (*within, source)
        parsed.included_characters += len(text)
        if parsed.included_characters > MAX_PAGE_BYTES:
            raise PageError(f"the files that it includes are larger than {MAX_PAGE_BYTES // 1_000_000} MB")
        self._state.state_machine.insert_input(lines_of(directives.included_part(text, self._options)), source)

    def _substitution(self) -> list[Any]:
        if self._name == "replace":
            runs = self._inline(self._head + self._body)
            return runs or [Gap()]
        if self._name == "unicode":
            with suppress(ValueError, OverflowError):
                codes = re.split(r"(?:^| )\.\. ", self._arguments)[0].split()
                return [nodes.Text("".join(map(unicode_code, codes)))]
        return [Gap()]


def _link(role: Role, written: str, source: str, line: int) -> Run:
    """For an address that stands in a directive."""
    node = Interpreted(written)
    node.role, node.text = role, written
    run = Run(written, "", node)
    run.source, run.line = source, line
    return run
