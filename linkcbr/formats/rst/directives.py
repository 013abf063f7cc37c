"""What the directives of docutils, Sphinx and common extensions hold. MyST has the same ones."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from linkcbr import hrefs, urls
from linkcbr.formats.rst import roles
from linkcbr.model import Label


class Holds(Enum):
    PROSE = auto()  # from its first line on
    TITLE = auto()  # and then prose
    ARGUMENTS = auto()  # which are not shown, and then prose
    IMAGE = auto()  # and then prose
    VERSION = auto()  # and then prose
    OBJECT = auto()  # its signature, and then prose
    GENERATED = auto()  # the name of an object whose description the build fetches, and then prose
    CODE = auto()
    NOTHING = auto()  # that is text of the page, or that a link could name
    TOCTREE = auto()
    GLOSSARY = auto()
    INCLUDE = auto()
    UNKNOWN = auto()


_NAMES = {
    Holds.PROSE: "attention caution danger error hint important note seealso tip todo warning epigraph highlights "
    "pull-quote compound acks hlist tabs tab-set toggle",
    Holds.TITLE: "admonition topic sidebar rubric table list-table centered margin dropdown collapse details card "
    "grid-item-card tab tab-item group-tab",
    Holds.IMAGE: "image figure",
    Holds.ARGUMENTS: "only ifconfig container rst-class cssclass figure-md div grid grid-item card-carousel module",
    Holds.VERSION: "versionadded versionchanged versionremoved deprecated version-added version-changed "
    "version-removed version-deprecated",
    Holds.OBJECT: "function class method classmethod staticmethod attribute property data exception decorator type "
    "option cmdoption envvar confval describe object",
    Holds.GENERATED: "automodule autoclass autoexception autofunction autodecorator automethod autoattribute "
    "autoproperty autodata autosummary",
    Holds.CODE: "code code-block sourcecode code-cell code-tab parsed-literal doctest testcode testoutput ipython "
    "productionlist prompt",
    Holds.NOTHING: "index meta highlight literalinclude contents sectnum math raw csv-table currentmodule "
    "program default-domain default-role role title sectionauthor moduleauthor codeauthor tabularcolumns testsetup "
    "testcleanup target-notes date graphviz digraph mermaid inheritance-diagram spelling word-list namespace",
    Holds.TOCTREE: "toctree",
    Holds.GLOSSARY: "glossary",
    Holds.INCLUDE: "include",
}
_HOLDS = {name: holds for holds, names in _NAMES.items() for name in names.split()}
_DOMAINS = ("py", "c", "cpp", "js", "rst", "std", "http")
_PAGES_OF_EVERY_SITE = ("self", "genindex", "modindex", "py-modindex", "search")

CONDITIONAL = ("only", "ifconfig")  # a build may leave out what they hold
OPTION = re.compile(r":([^:`\s][^:`]*):(?:\s+(.*)|$)")


def holds(name: str) -> Holds:
    domain, _, plain = name.lower().rpartition(":")
    return _HOLDS.get(plain, Holds.OBJECT if domain in _DOMAINS else Holds.UNKNOWN)


def read_options(lines: Iterable[str]) -> dict[str, str]:
    return {found[1].lower(): found[2] or "" for line in lines if (found := OPTION.match(line.strip()))}


def toctree_entry(line: str, options: dict[str, str]) -> tuple[str, tuple[int, int]] | None:
    """The href of a toctree's line, and its place there."""
    words, target, address = roles.split_target(line)
    if not target or target in _PAGES_OF_EVERY_SITE:
        return None
    if urls.is_url(target):
        return target, address
    is_glob = "glob" in options and not words and re.search(r"[*?\[]", target)
    return hrefs.tagged(roles.GLOB if is_glob else roles.ENTRY, target), address


def object_labels(directive: str, signatures: str, module: str) -> Iterator[Label]:
    """The names by which roles may link to what the directive describes."""
    kind = directive.rpartition(":")[2]
    is_python = holds(kind) is not Holds.UNKNOWN and kind not in ("option", "envvar", "confval", "module", "automodule")
    for name in re.findall(r"(?m)^[ \t]*([^\s(\[=,]+)", signatures):
        yield Label(roles.OBJECT, f"{module}.{name}" if is_python and module and module not in name else name, "")


def included_part(text: str, options: dict[str, str]) -> str:
    """What `include` takes of a file."""
    first, last = (options.get(key, "").strip() for key in ("start-line", "end-line"))
    lines = slice(*(int(number) if re.fullmatch(r"-?\d{1,9}", number) else None for number in (first, last)))
    text = "\n".join(text.split("\n")[lines])
    if after := options.get("start-after"):
        text = text.partition(after)[2]
    return text.partition(before)[0] if (before := options.get("end-before")) else text


def label_name(written: str) -> str:
    """Labels and terms ignore case and the amount of white space."""
    return " ".join(written.lower().split())


def make_id(name: str) -> str:
    """The id of a heading or a label."""
    from docutils.nodes import make_id

    return make_id(name)


def term_label(term: str) -> Label:
    name = " ".join(term.partition(" : ")[0].split())  # a key for the index may follow
    return Label(roles.TERM, name.lower(), "term-" + re.sub(r"[^\w.]+", "-", name).strip("-"))
