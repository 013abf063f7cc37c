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


@rule(r"\{(?::|(?= *(?:[#.][\w-]|[\w-]+=|data-|download\b)))[^{}\n]*\}")
def attributes(masker: Masker, found: re.Match[str]) -> int:
    name = own_id(found[0])
    return masker.swap(found, f'<span id="{escape(name)}"></span>' if name else "<span></span>")


@rule(r"""http(?<![\w\["'=/]http)s?://[^\s<>\[\]`"{|]*[^\s<>\[\]`"{|.,:;!?'*_)]""")
def bare_url(masker: Masker, found: re.Match[str]) -> int:
    return masker.swap(found, found[0] if masker.is_link_text(found) else f"<{masker.link(found[0], *found.span())}>")


@rule(r":(?<![^\W_]:)(?:[a-z][a-z0-9_+-]{1,80}|[+-]1):(?![a-zA-Z0-9])")
def emoji(masker: Masker, found: re.Match[str]) -> int:
    return masker.swap(found, found[0] if masker.dialect.is_githubs and masker.is_in_heading(found) else GAP)


@rule(
    r"\$\$[^$]{1,4000}\$\$|\$(?=\S)[^$\n]{1,400}(?<=\S)\$(?!\d)",
    r"\\\([^\n]{1,400}?\\\)|\\\[\s[^\[]*?\\\]"
    r"|\\begin\{(?P<environment>\w+\*?)\}(?:(?!\\begin\{(?P=environment)\})[\s\S]){0,4000}?\\end\{(?P=environment)\}",
)
def formula(masker: Masker, found: re.Match[str]) -> int:
    is_inline = found[0][0] == "$" and found[0][1] != "$"
    if "`" in found[0] or (is_inline and " " in found[0] and "](" in found[0]):  # two prices, or two shell variables
        return found.start() + 2
    if masker.is_in_heading(found) or found[0].startswith("\\("):  # its letters may count for an id, or be plain words
        masker.close(*found.span())
        return found.end()
    return masker.swap(found, GAP)


@rule(r"\{>>(?:(?!\{>>)[\s\S]){0,2000}?<<\}")
def critic_comment(masker: Masker, found: re.Match[str]) -> int:
    return masker.swap(found, GAP)


@rule(r"\{[a-zA-Z][\w:+-]{0,40}\}`[^`]{1,400}`")
def role(masker: Masker, found: re.Match[str]) -> int:
    """One of MyST's, which is usually a link already."""
    return masker.swap(found, found[0] if masker.is_in_heading(found) else GAP)
