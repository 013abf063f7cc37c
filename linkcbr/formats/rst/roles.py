"""Sphinx's roles, such as :doc:`kiln`. MyST has the same ones, and only writes their names between braces."""

import re
from html import escape
from typing import NamedTuple

from linkcbr import hrefs

# The forms of link, by which hrefs and labels are tagged. The first four are the names of their roles.
DOC, REF, TERM, ANY = "doc", "ref", "term", "any"
OBJECT = "object"  # a function, an option, or whatever an extension's role names
ENTRY, GLOB = "toctree", "glob"  # a line of a toctree
NAME = "name"  # `name`_, for which the page has no target

CROSS_REFERENCES = (DOC, REF, TERM, ANY)
TITLE = "\ufffb"  # stands for a link's words where they are its target's title, which only the whole site tells

_TAGS = {
    **dict.fromkeys(["emphasis", "dfn", "title-reference", "title", "t", "manpage", "mimetype", "mailheader"], "em"),
    **dict.fromkeys(["strong", "command", "program", "makevar"], "strong"),
    **dict.fromkeys(["literal", "code", "file", "samp", "regexp", "download"], "code"),
    **dict.fromkeys(["guilabel", "menuselection", "abbr", "abbreviation", "acronym", "index"], "span"),
    **dict.fromkeys(["sub", "subscript", "sup", "superscript", "math"], "span"),
    "kbd": "kbd",
    "": "cite",
}
_WITH_WORDS = re.compile(r"(.+?)\s*(?<![\\\0])<(.*?)>\Z", re.DOTALL)
_ESCAPE = re.compile(r"[\\\0](?:\s|(.))?", re.DOTALL)  # docutils turns an escaping backslash into a null


class Role(NamedTuple):
    words: str
    tag: str = ""  # of the element that holds them
    href: str | None = None
    address: tuple[int, int] = (0, 0)  # where the target stands in the role's text

    def html(self, words: str) -> str:
        """`words` are its own, escaped."""
        if self.tag == "img":
            return f'<img src="{escape(self.href or "")}">'
        styled = f"<{self.tag}>{words}</{self.tag}>" if self.tag else words
        return styled if self.href is None else f'<a href="{escape(self.href)}">{styled}</a>'


def read_role(name: str, text: str) -> Role:
    """An unknown role counts as a link, as most are: its words take no other, and its target is never missed."""
    name = name.lower().removeprefix("std:")
    words, target, address = split_target(text)
    if name in _TAGS:
        shown = re.sub(r"\s*\(.*\)\Z", "", text, flags=re.DOTALL) if name == "abbr" else text
        return Role(_unescaped(words or shown if name in ("download", "index") else shown), _TAGS[name])
    if text.startswith("!"):  # asks for no link
        return Role(_unescaped(text[1:]), "" if name in (DOC, REF, TERM) else "code")
    if name in (DOC, REF, "numref"):
        return Role(words or TITLE, "", hrefs.tagged(DOC if name == DOC else REF, target), address)
    if name in (TERM, ANY):
        return Role(words or (_unescaped(text) if name == TERM else TITLE), "", hrefs.tagged(name, target), address)
    if name in ("pep", "rfc"):
        return Role(words or f"{name.upper()} {target}", "", hrefs.UNKNOWN)
    if name.startswith("external"):
        return Role(words or target, "", hrefs.UNKNOWN)
    shown = target.rpartition(".")[2] if target.startswith("~") else target.lstrip(".")
    return Role(words or shown, "code", hrefs.tagged(OBJECT, target), address)


def split_target(text: str) -> tuple[str, str, tuple[int, int]]:
    """The words, the target and its place in `words <target>`. A target alone has no words."""
    if text.endswith(">") and (found := _WITH_WORDS.match(text)):
        return _unescaped(found[1]), " ".join(_unescaped(found[2]).split()), found.span(2)
    return "", " ".join(_unescaped(text).split()), (0, len(text))


def closing(form: str, target: str, words: str) -> str:
    """What follows the words of a new link."""
    is_own_name = form == TERM and " ".join(words.lower().split()) == target.lower()
    return "`" if is_own_name else f" <{target}>`"


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda sign: sign[1] or "", text)
