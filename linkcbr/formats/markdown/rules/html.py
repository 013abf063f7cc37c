"""HTML inside Markdown."""

import re
from html import escape, unescape

from linkcbr import hrefs, urls
from linkcbr.formats.html.elements import HEADINGS
from linkcbr.formats.markdown.dialect import rule
from linkcbr.formats.markdown.masked import GAP
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.patterns import MACRO

BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "center", "details", "div", "dl", "fieldset", "figcaption"}
    | {"figure", "footer", "form", "header", "iframe", "main", "math", "nav", "noscript", "ol", "p", "pre", "script"}
    | {"section", "style", "summary", "table", "textarea", "ul", "video", *HEADINGS}
)

_HREF = rf"""(?i)(\s(?:href|src)\s*=\s*)(?:"((?:{MACRO}|[^"])*+)"|'([^']*)'|([^\s>]+))"""


@rule(r"<!--[\s\S]*?(?:-->|\Z)", "<")
def comment(masker: Masker, found: re.Match[str]) -> int | None:
    if not found[0].endswith("-->"):
        return None
    masker.masked.has_unseen_ids |= masker.dialect.has_hooks
    return masker.comment(found, found[0][4:-3])


@rule(r"""<(?P<name>/?[a-zA-Z][\w-]*+)(?:\s(?:[^<>"']|"[^"<]*"|'[^'<]*'){0,4000}+)?/?>""", "<")
def tag(masker: Masker, found: re.Match[str]) -> int:
    name, indent = found["name"].lower(), masker.indent_before(found.start())
    holds_markdown = re.search(r"""\smarkdown(?!=["']?0)[\s=>]""", found[0]) is not None
    is_raw = name in ("script", "style", "pre", "textarea") or (masker.dialect.is_python_markdown and indent == "")
    if is_raw and name in BLOCK_TAGS and not holds_markdown and found.start() >= masker.closed_until:
        # Python-Markdown reads on to the end tag, where CommonMark stops at a blank line.
        end = end_of_element(masker.text, name, found.start())
        masker.close(found.start(), end)
        if not re.search("```|~~~", masker.text[found.start() : end]):
            html = re.sub(r"\n\s*\n", "\n", _masked_html(masker, found.start(), end))
            return masker.put(found.start(), end, html + "\n" * (indent == ""))
    html = _masked_html(masker, *found.span())
    if holds_markdown and name in BLOCK_TAGS and indent is not None:
        html += "\n\n" + indent
    elif masker.dialect.is_python_markdown and masker.stands_alone(found):
        html += "\n" * (name[0] == "/") if name.lstrip("/") in BLOCK_TAGS else GAP  # or CommonMark reads on as HTML
    return masker.swap(found, html)


@rule(r"(?s:.+)")
def whole_page(masker: Masker, found: re.Match[str]) -> int:
    """For a template in HTML that a generator takes for a page. It is read, and takes no link."""
    html = re.sub(r"\n\s*\n", "\n", _masked_html(masker, *found.span()))
    return masker.put(*found.span(), f"<div>{html}</div>")


def _masked_html(masker: Masker, start: int, end: int) -> str:
    """That part of the text without macros, but for those in its links."""

    def attribute(found: re.Match[str]) -> str:
        value = found.lastindex or 0
        href = masker.link(tagged_as_html(unescape(found[value])), start + found.start(value), start + found.end(value))
        return f'{found[1]}"{escape(href).replace("{", "&#123;")}"'

    html = re.sub(_HREF, attribute, masker.text[start:end])
    if "<h" in html and not masker.dialect.has_ids_in_html:
        html = re.sub(r"<(h[1-6])>", r"<\1 >", html)
    if "{" in html:
        html, macros = re.subn(MACRO, GAP if masker.dialect.has_macros else r"\g<0>", html)
        masker.masked.has_unseen_ids |= macros > 0
    return html


def tagged_as_html(href: str) -> str:
    """Only a path could be read in another way than in a Markdown link."""
    return href if href[:1] in ("", "#") or urls.has_host(href) else hrefs.tagged(hrefs.HTML, href)


def end_of_element(text: str, name: str, start: int) -> int:
    depth = 0
    for found in re.compile(rf"<(/?){name}(?:\s[^<>]*)?>", re.IGNORECASE).finditer(text, start):
        depth += -1 if found[1] else 1
        if depth <= 0:
            return found.end()
    return len(text)
