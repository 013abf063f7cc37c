"""Wikilinks, and what else Obsidian adds."""

import re
from html import unescape

from linkcbr import hrefs
from linkcbr.errors import EditError
from linkcbr.formats.markdown.dialect import rule
from linkcbr.formats.markdown.masked import GAP
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.patterns import bracketed

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


@rule(r"\[\[(?P<note>[^\[\]|\n]{1,500}?)(?:\\?\|(?P<shown>[^\[\]\n]{0,500}))?\]\](?!\()")
def wikilink(masker: Masker, found: re.Match[str]) -> int | None:
    line = masker.text[max(found.start() - 200, 0) : found.start()].rpartition("\n")[2]
    if line.rfind("<code") > line.rfind("</code"):
        return None
    target = unescape(found["note"]).strip()
    href = masker.link(hrefs.tagged(hrefs.WIKI, target), *found.span("note"))
    words = "" if line.endswith("!") else found["shown"] or target.lstrip("#").replace("#", " > ")  # `!` embeds it
    literal = _PUNCTUATION.sub(lambda sign: "\\" + sign[0], words)
    return masker.swap(found, f"[{literal}]({bracketed(href)})")


@rule(r"%%(?:(?!%%)[\s\S]){0,20000}+%%")
def percent_comment(masker: Masker, found: re.Match[str]) -> int:
    return masker.comment(found, found[0][2:-2])


@rule(r"\^(?<!\S\^)[a-zA-Z\d-]+$")
def block_id(masker: Masker, found: re.Match[str]) -> int:
    masker.masked.ids.append(found[0])
    return masker.swap(found, GAP)


@rule(r"\[!(?<=[> ]\[!)[\w-]+(?:\|[^\]\n]*)?\][+-]?[^\n]*")
def callout(masker: Masker, found: re.Match[str]) -> int | None:
    """Its first line is a title."""
    before = masker.text[max(found.start() - 20, 0) : found.start()]
    return (
        masker.swap(found, masker.label(found[0].partition("]")[2].lstrip("+- ")))
        if before.rstrip(" ").endswith(">")
        else None
    )


def wikilink_around(target: str, words: str, in_table: bool) -> tuple[str, str]:
    """What goes before and after `words` to link them."""
    if re.search(r"[\n\[\]|*`<]|(?<!\w)_|_(?!\w)|~~|==", words):
        raise EditError("a wikilink cannot hold markup or a line break; add this link by hand.")
    bar = "\\|" if in_table else "|"
    return "[[" if words == target else f"[[{target}{bar}", "]]"


WIKI_RULES = (wikilink, percent_comment, block_id, callout)
