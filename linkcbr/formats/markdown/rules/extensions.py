"""What many dialects add within a line."""

import re
from html import escape

from linkcbr.formats.markdown.dialect import Rule, rule
from linkcbr.formats.markdown.masked import GAP
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.patterns import own_id


def inert(construct: Rule) -> Rule:
    """For a dialect that lacks `construct`: it is shown as it is written, and still takes no link."""
    return construct._replace(handle=lambda masker, found: masker.close(*found.span()))


@rule(r"\{(?::|(?= *(?:[#.][\w-]|[\w-]+=|data-|download\b)))[^{}\n]*\}", "{")
def attributes(masker: Masker, found: re.Match[str]) -> int:
    name = own_id(found[0])
    return masker.swap(found, f'<span id="{escape(name)}"></span>' if name else "<span></span>")


@rule(r"""(?<![\w\["'=/])https?://[^\s<>\[\]`"{|]*[^\s<>\[\]`"{|.,:;!?'*_)]""", "http")
def bare_url(masker: Masker, found: re.Match[str]) -> int:
    return masker.swap(found, found[0] if masker.is_link_text(found) else f"<{masker.link(found[0], *found.span())}>")


@rule(r"(?<![^\W_]):(?:[a-z][a-z0-9_+-]{1,80}|[+-]1):(?![a-zA-Z0-9])", ":")
def emoji(masker: Masker, found: re.Match[str]) -> int:
    return masker.swap(found, GAP)


@rule(r"\$\$[^$]{1,4000}\$\$|\$(?=\S)[^$\n]{1,400}(?<=\S)\$(?!\d)|\\\([^\n]{1,400}?\\\)|\\\[\s[^\[]*?\\\]", "$", "\\")
def formula(masker: Masker, found: re.Match[str]) -> int | None:
    if "`" in found[0] or "](" in found[0]:  # two prices, or two shell variables
        return found.start() + 2
    masker.close(*found.span())
    return None
