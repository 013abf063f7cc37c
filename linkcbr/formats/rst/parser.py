"""docutils' parser, with Sphinx's roles and directives in place of its own.

None of docutils' directives runs, so nothing is read or fetched but through `Rst.read_include`. Nothing is registered
with docutils either, since a program that imports linkcbr may use it too.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docutils import ApplicationError, DataError, frontend, nodes, utils
from docutils.parsers.rst import Parser, states
from docutils.statemachine import StringList

from linkcbr.errors import PageError
from linkcbr.formats.rst.roles import Role, read_role
from linkcbr.model import Label

if TYPE_CHECKING:
    from linkcbr.formats.rst import Rst

MAX_PARAGRAPH_CHARACTERS = 20_000  # docutils can take quadratic time over one
OWN, SHARED = "page", "configuration"  # the sources of lines, besides the paths of included files

_DIRECTIVE = re.compile(rf"\.\. +({states.Inliner.simplename}) ?::(?: +|$)")
_LINE_BREAKS = dict.fromkeys(map(ord, "\v\f\x1c\x1d\x1e\x85\u2028\u2029"), " ")


class Run(nodes.Inline, nodes.TextElement):
    """The inline markup of one paragraph, title or term. Its `rawsource` starts on `line` of `source`."""


class Interpreted(nodes.Inline, nodes.TextElement):
    """A role, or an entry of a toctree."""

    role: Role
    text: str  # in which `role.address` counts


@dataclass
class Parsed:
    """The tree of one page, and what its directives have told."""

    format: "Rst"
    path: Path
    document: Any
    default_role: str
    module: str = ""  # the Python module that is being described
    labels: list[Label] = field(default_factory=list)  # but for those that the tree holds as targets
    meta: dict[str, str] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)
    includes: list[Path] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)
    included_characters: int = 0
    within: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the includes that lead to each source
    has_unseen_ids: bool = False
    opaque: int = 0  # how many unknown directives are open
    messages: list[Any] = field(default_factory=list)

    def note(self, message: Any) -> None:
        if not self.opaque:  # where the text need not be reStructuredText
            self.messages.append(message)


def parse(text: str, format: "Rst", path: Path) -> Parsed:
    """Raises `PageError` if docutils gives up."""
    parsed = Parsed(format, path, utils.new_document(OWN, _settings()), format.default_role)
    parsed.document.reporter.attach_observer(parsed.note)
    lines = StringList(lines_of(text), OWN)
    if format.shared:
        lines.extend(StringList(["", "..", "", *lines_of(format.shared)], SHARED))
    try:
        _Machine([], "Body").run(lines, parsed.document, inliner=_Inliner(parsed))
    except RecursionError:
        raise PageError("its blocks nest too deeply") from None
    except (ApplicationError, DataError, AssertionError, IndexError) as error:
        raise PageError(f"docutils cannot parse it ({error})") from None
    parsed.fields = _take_fields(parsed.document)
    return parsed


def _take_fields(document: nodes.document) -> dict[str, str]:
    """A field list that comes first is the page's metadata, and is not shown."""
    first = next((node for node in document.children if not isinstance(node, nodes.PreBibliographic)), None)
    if not isinstance(first, nodes.field_list):
        return {}
    document.remove(first)
    return {each.children[0].astext().lower(): each.children[1].astext() for each in first.children}


def lines_of(text: str) -> list[str]:
    """As docutils wants them, but numbered as an editor numbers them."""
    return [line.expandtabs().rstrip() for line in text.translate(_LINE_BREAKS).split("\n")]


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5  # never print, never stop
    return settings


class _Inliner(states.Inliner):
    def __init__(self, parsed: Parsed) -> None:
        super().__init__()
        self.parsed = parsed

    def init_customizations(self, settings: Any) -> None:
        vars(self).update(vars(_ready_inliner()))

    def interpreted(self, rawsource: str, text: str, role: str, lineno: int) -> tuple[list[Any], list[Any]]:
        found = read_role(role or self.parsed.default_role, text)
        node = Interpreted(rawsource, found.words)
        node.role, node.text = found, text.replace("\0", "\\")
        return [node], []


@cache
def _ready_inliner() -> states.Inliner:
    """Building its patterns takes longer than parsing a short page."""
    inliner = states.Inliner()
    inliner.init_customizations(_settings())
    return inliner


class _LazyStates(dict[str, Any]):
    """docutils makes all its states anew for every list. Most are never used, and making them takes half its time."""

    def __init__(self, make: Callable[[str], Any]) -> None:
        self._make = make

    def __missing__(self, name: str) -> Any:
        self[name] = self._make(name)
        return self[name]


class _Lazy:
    memo: Any = None

    def add_states(self, state_classes: Any) -> None:
        self.states = _LazyStates(self._state)

    def _state(self, name: str) -> Any:
        state = _STATES[name](self)
        if self.memo:
            state.runtime_init()
        return state


class _Machine(_Lazy, states.RSTStateMachine):  # type: ignore[misc]
    pass


class _NestedMachine(_Lazy, states.NestedStateMachine):  # type: ignore[misc]
    pass


class _Sphinx:
    """Mixed into each of docutils' states."""

    nested_sm = _NestedMachine
    inliner: _Inliner
    state_machine: Any

    @property
    def nested_sm_cache(self) -> list[Any]:
        return vars(self.inliner).setdefault("machines", [])  # docutils' own is shared by all documents and threads

    def inline_text(self, text: str, lineno: int) -> tuple[list[Any], list[Any]]:
        if len(text) > MAX_PARAGRAPH_CHARACTERS:
            problem = f"A paragraph of more than {MAX_PARAGRAPH_CHARACTERS:,} characters was left out"
            return [], [self.state_machine.reporter.warning(problem, line=lineno)]
        children, messages = super().inline_text(text, lineno)  # type: ignore[misc]
        run = Run(text, "", *children)
        run.source, run.line = self.state_machine.get_source_and_line(lineno)
        return [run], messages

    def explicit_construct(self, match: re.Match[str]) -> Any:
        found = _DIRECTIVE.match(match.string)
        return self.directive(found) if found else super().explicit_construct(match)  # type: ignore[misc]

    def directive(self, match: re.Match[str], **presets: Any) -> tuple[list[Any], bool]:
        from linkcbr.formats.rst.blocks import Directive

        line = self.state_machine.get_source_and_line()
        block, _, offset, blank_finish = self.state_machine.get_first_known_indented(match.end(), strip_top=False)
        found = Directive(self, self.inliner.parsed, match[1].lower(), block, offset, line).run()
        return found, blank_finish or self.state_machine.is_next_line_blank()


_STATES = {
    state.__name__: type(state.__name__, (_Sphinx, state), {})
    for state in (*states.state_classes, states.QuotedLiteralBlock)
}
