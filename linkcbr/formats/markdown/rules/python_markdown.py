"""What Python-Markdown and its PyMdown extensions add."""

import re
import textwrap

from linkcbr.formats.markdown.dialect import Rule, line_rule, rule
from linkcbr.formats.markdown.masked import GAP
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.commonmark import code
from linkcbr.formats.markdown.rules.patterns import bracketed

_LEXER = re.compile(r"`++((?:#!|:::)[\w#.+-]+ +)")


@line_rule(r"""-+8<-+(?:[ \t]+["'][^\n]+["'][ \t]*$|[ \t]*\n(?:(?![^\n]*8<)[^\n]*\n){0,200}+[ \t]*-+8<-+[ \t]*$)""")
def snippet(masker: Masker, found: re.Match[str]) -> int:
    """`--8<-- "file"`, or a block with a name on each line."""
    first, *rest = found["snippet"].strip().split("\n")
    names = [line.strip() for line in rest[:-1]] if rest else [first.split(maxsplit=1)[1][1:-1].strip()]
    text = "\n\n".join(masker.include(name) for name in names if name and not name.startswith(";"))
    return masker.put(found.start("indent"), found.end(), textwrap.indent(text, found["indent"], lambda line: True))


@line_rule(r"\*\[[^\]\n]+\] ?:[^\n]*")
def abbreviation(masker: Masker, found: re.Match[str]) -> int:
    return masker.swap(found, "")


@line_rule(r"(?<![^\n])#{1,6}+(?=\S)")
def tight_heading(masker: Masker, found: re.Match[str]) -> int:
    return masker.swap(found, found["tight_heading"] + " ")


@rule(r"\](?<!\[[ xX]\])(?: |\n[ \t]*+)(?=\[(?!\^)[^\[\]\n]{1,999}\](?![(\[:]))")
def spaced_reference(masker: Masker, found: re.Match[str]) -> int:
    return masker.swap(found, "]")


@rule(*code.patterns)
def highlighted_code(masker: Masker, found: re.Match[str]) -> None:
    """Takes the place of `code`."""
    if lexer := _LEXER.match(found[0]):
        masker.put(found.start() + lexer.start(1), found.start() + lexer.end(1), "")


@rule(r"""\+\+(?<![\w+]\+\+)(?:[\w-]+|"[^"\n]+")(?:\+(?:[\w-]+|"[^"\n]+"))*\+\+""")
def keys(masker: Masker, found: re.Match[str]) -> int:
    shown = "+".join(f"<kbd>{key.strip(chr(34)).title()}</kbd>" for key in found[0][2:-2].split("+"))
    return masker.swap(found, GAP + shown + GAP)


@rule(r"==(?<![\w=]==)(?=[^\s=])|==(?<=[^\s=]==)(?![\w=])")
def mark(masker: Masker, found: re.Match[str]) -> int:
    return masker.swap(found, "<span></span>")


caret = Rule("caret", (r"\^\^",), mark.handle)


def shorthand_of(repository: str) -> Rule:
    """`#123` and `@name`, which lead into the repository at this URL."""

    @rule(r"#(?<![\w&/@#]#)[1-9]\d*+(?![\w/])", r"@(?<![\w&/@#]@)[a-zA-Z\d][a-zA-Z\d-]*+(?![\w/])")
    def shorthand(masker: Masker, found: re.Match[str]) -> int | None:
        if masker.is_link_text(found):
            return None
        folder = f"{repository}/issues" if found[0][0] == "#" else repository.rsplit("/", 2)[0]
        return masker.swap(found, f"[{found[0]}]({bracketed(f'{folder}/{found[0][1:]}')})")

    return shorthand
