"""MyST: Sphinx's roles, directives and labels in Markdown."""

import re
from collections.abc import Iterator
from functools import partial
from html import escape
from typing import NamedTuple

from linkcbr.errors import PageError
from linkcbr.formats.html.elements import switch_in
from linkcbr.formats.markdown.dialect import Rule, line_rule, rule
from linkcbr.formats.markdown.masked import GAP
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.patterns import LIST_MARKER, own_id
from linkcbr.formats.rst import Rst, directives, roles
from linkcbr.formats.rst.directives import Holds
from linkcbr.model import Label

_WITHOUT_PROSE = (Holds.CODE, Holds.NOTHING, Holds.TOCTREE, Holds.INCLUDE, Holds.UNKNOWN)
_LABEL = r"\((?P<label_name>[^\n]+)\)=[ \t]*$"
_OPENING = r"(?P<marks>`{3,}+|~{3,}+|:{3,}+)[ \t]*+\{(?P<kind>[\w:.+-]+)\}(?P<arguments>[^\n]*)"
_OPTIONS = re.compile(r"\n[ \t>]*---[ \t]*(?:\n.*)*?\n[ \t>]*---.*|(?:\n[ \t>]*:[\w-]+:(?: .*)?$)*", re.MULTILINE)
_OPTION = re.compile(r"""(?m)^[ \t>]*:?([\w-]+):[ \t]*(["']?)(.*?)\2[ \t]*$""")
_LINE = re.compile(r"(?m)^([ \t>]*)(\S.*?)[ \t]*$")


@rule(
    r"\{(?P<role_name>[\w:+-]+)\}(?P<role_marks>`++)(?P<role_text>(?:[^\n]|\n(?![ \t>]*\n)){1,2000}?)(?P=role_marks)",
)
def role(masker: Masker, found: re.Match[str]) -> int:
    text, start = found["role_text"], found.start("role_text")
    read = roles.read_role(found["role_name"], re.sub(r"(?<=\n)[ \t>]+", lambda lead: " " * len(lead[0]), text))
    if read.href and read.address[1]:
        masker.link(read.href, start + read.address[0], start + read.address[1])
    words = re.sub(r"[!-/:-@\[-`{-~\n]", lambda sign: f"&#{ord(sign[0])};", re.sub(r"\n +", "\n", read.words))
    return masker.swap(found, read.html(GAP + words + GAP if read.href else words))  # a build may show others


@rule(r"\[(?<![!\]\\]\[)(?=\]\()")
def without_words(masker: Masker, found: re.Match[str]) -> int:
    """`[](kiln.md)` shows its target's title."""
    return masker.put(found.end(), found.end(), GAP + roles.TITLE)


@line_rule(_LABEL)
def target(masker: Masker, found: re.Match[str]) -> int:
    return masker.swap(found, _labelled(masker, found["label_name"]) + "\n" + found["indent"])


@line_rule(r"\{[ \t]*(?:[#.][\w-]|[\w-]+=)[^{}\n]*\}[ \t]*$")
def block_attributes(masker: Masker, found: re.Match[str]) -> int:
    name = own_id(found["block_attributes"])
    return masker.swap(found, _labelled(masker, name) + "\n" + found["indent"] if name else "")


@line_rule(r"(?:%|\+\+\+|:{3,})[^\n]*")
def unshown(masker: Masker, found: re.Match[str]) -> int:
    """A comment, a break between cells, or the edge of a `div`."""
    return masker.swap(found, switch_in(found["unshown"][1:]))


MYST = (target, block_attributes, unshown, role, without_words)


def _around(form: str, target: str, words: str, in_table: bool) -> tuple[str, str]:
    return f"{{{form}}}`", roles.closing(form, target, words)


LINK_FORMS = {form: partial(_around, form) for form in (*roles.CROSS_REFERENCES, roles.ENTRY)}


def directive_of(rst: Rst) -> Rule:
    """`rst` reads what `eval-rst` holds."""

    @line_rule(LIST_MARKER + _OPENING)
    def directive(masker: Masker, found: re.Match[str]) -> int:
        fence = _fence(masker.text, found, len(masker.text))
        lead = "\n" + re.sub(r"[^\s>]", " ", masker.text[found.start("indent") : found.start("marks")])
        holds, start = directives.holds(fence.kind), found.start("marks")
        shown = list(_opening(masker, fence, holds, rst))
        replacement = "".join(f"{block}\n\n".replace("\n", lead) for block in shown)
        if holds is Holds.GLOSSARY:
            masker.put(start, fence.body, replacement)
            _glossary(masker, fence, lead)
        elif holds not in _WITHOUT_PROSE:
            masker.put(start, fence.body, replacement + GAP * (holds is Holds.VERSION))
        else:
            return masker.put(start, fence.end, replacement)
        labels, earlier = masker.masked.labels, len(masker.masked.labels)
        try:
            reached = masker.run_to(fence.closing)
        except RecursionError:
            raise PageError("its directives nest too deeply; close each of them") from None
        if fence.kind in directives.CONDITIONAL:
            labels[earlier:] = [Label(label.form, label.name, "") for label in labels[earlier:]]
        return reached if reached > fence.end else masker.put(reached, fence.end, lead)

    return directive


class _Fence(NamedTuple):
    kind: str
    arguments: str
    options: dict[str, str]
    options_start: int
    body: int  # where it starts, after the options
    closing: int  # where the closing line starts, with the line break before it
    end: int


def _fence(text: str, found: re.Match[str], limit: int) -> _Fence:
    marks = found["marks"]
    deepest = found.start("marks") - text.rfind("\n", 0, found.start("marks")) + 2
    last = re.compile(rf"(?m)\n[ \t>]{{0,{deepest}}}{marks}{marks[0]}*[ \t]*$").search(text, found.end(), limit)
    closing, end = last.span() if last else (limit, limit)
    written = "" if found["kind"] == "eval-rst" else (_OPTIONS.match(text, found.end(), closing) or [""])[0]
    options = {key.lower(): value for key, _, value in _OPTION.findall(written)}
    kind, arguments = found["kind"].lower(), found["arguments"].strip()
    return _Fence(kind, arguments, options, found.end(), found.end() + len(written), closing, end)


def _opening(masker: Masker, fence: _Fence, holds: Holds, rst: Rst) -> Iterator[str]:
    """The blocks that stand for the directive, but for any prose in its body."""
    masked, body = masker.masked, masker.text[fence.body : fence.closing]
    if name := fence.options.get("name") or fence.options.get("label"):
        yield _labelled(masker, name)
    if holds in (Holds.OBJECT, Holds.GENERATED, Holds.UNKNOWN):
        masked.labels += directives.object_labels(fence.kind, fence.arguments, "")
        masked.has_unseen_ids = True
    if fence.kind == "eval-rst":
        yield _evaluated(masker, fence, rst)
    elif holds in (Holds.PROSE, Holds.TITLE) and fence.arguments:
        yield masker.label(fence.arguments)
    elif holds in (Holds.OBJECT, Holds.GENERATED):
        yield f"<dl><dt><code>{escape(fence.arguments)}</code></dt></dl>"
    elif holds is Holds.IMAGE and fence.arguments:
        start = masker.text.rfind(fence.arguments, 0, fence.options_start)
        yield f'<div><img src="{escape(masker.link(fence.arguments, start, start + len(fence.arguments)))}"></div>'
    elif holds is Holds.CODE:
        yield _on_one_line(f"<div><pre>{escape(body)}</pre></div>")
    elif holds is Holds.TOCTREE:
        yield _toctree(masker, fence)
    elif holds is Holds.INCLUDE and fence.options.keys().isdisjoint(["literal", "code"]):
        yield masker.include(fence.arguments, partial(_included_part, options=fence.options))
    elif holds is Holds.UNKNOWN:  # only its labels and toctrees count
        names = re.findall(rf"(?m)^[ \t>]*{_LABEL}", body)
        masked.labels += [Label(roles.REF, directives.label_name(name), "") for name in names]
        at, opening = fence.body, re.compile(_OPENING)
        while inner := opening.search(masker.text, at, fence.closing):
            at = inner.end()
            if inner["kind"] == "toctree":
                yield _toctree(masker, tree := _fence(masker.text, inner, fence.closing))
                at = tree.end


def _included_part(text: str, options: dict[str, str]) -> str:
    return re.sub(r"(?s)\A---\n.*?\n---\n", "", directives.included_part(text, options))


def _labelled(masker: Masker, name: str) -> str:
    found = Label(roles.REF, directives.label_name(name), directives.make_id(name) or name)
    masker.masked.labels.append(found)
    return f'<div id="{escape(found.id)}"></div>'


def _toctree(masker: Masker, fence: _Fence) -> str:
    links = []
    for line in _LINE.finditer(masker.text, fence.body, fence.closing):
        if entry := directives.toctree_entry(line[2], fence.options):
            href, (start, end) = entry
            links.append(f'<a href="{escape(masker.link(href, line.start(2) + start, line.start(2) + end))}"></a>')
    return f"<nav>{''.join(links)}</nav>"


def _glossary(masker: Masker, fence: _Fence, lead: str) -> None:
    """Terms stand at the margin, and their definitions are indented or follow a colon."""
    for line in _LINE.finditer(masker.text, fence.body, fence.closing):
        if len(line[1]) >= len(lead):
            continue
        if (reached := masker.run_to(line.start())) > line.start():  # in a code block
            masker.put(reached, reached, "")
        elif line[2].startswith(": "):
            masker.put(line.start(2), line.start(2) + 1, "-")
        else:
            words = re.sub("[`*]", "", line[2])
            masker.masked.labels.append(term := directives.term_label(words))
            following = _LINE.search(masker.text, line.end(), fence.closing)
            margin = len(following[1]) - len(line[1]) if following else 0
            item = (
                lead + "-".ljust(min(max(margin, 2), 5)) + GAP if margin > 0 else ""
            )  # which takes the indented lines
            masker.put(*line.span(), f'{lead}<dl><dt id="{escape(term.id)}">{escape(words)}</dt></dl>{lead}{item}')


def _evaluated(masker: Masker, fence: _Fence, rst: Rst) -> str:
    """Its text is read and its links are checked, but no new one is written there."""
    from linkcbr.formats.rst.source import RstSource

    source = RstSource(masker.text[fence.body : fence.closing], rst, masker.path)  # indented, it reads as a quotation
    for link in source.links:
        masker.link(link.href, fence.body + link.address.start, fence.body + link.address.end)
    masker.masked.labels += source.rendering.labels
    masker.masked.includes += source.rendering.parsed.includes
    masker.masked.inputs += source.rendering.parsed.inputs
    return _on_one_line(f"<div>{source.rendering.html}</div>")


def _on_one_line(html: str) -> str:
    """So that no blank line ends it."""
    return html.replace("\n", "&#10;")
