"""HTML inside Markdown."""

import re
from html import escape, unescape

from linkcbr import hrefs, urls
from linkcbr.formats.html.elements import HEADINGS
from linkcbr.formats.markdown.dialect import line_rule, rule
from linkcbr.formats.markdown.masked import GAP
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.patterns import MACRO

BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "center", "details", "div", "dl", "fieldset", "figcaption"}
    | {"figure", "footer", "form", "header", "iframe", "main", "math", "nav", "noscript", "ol", "p", "pre", "script"}
    | {"section", "style", "summary", "table", "textarea", "ul", "video", *HEADINGS}
)

_HREF = re.compile(rf"""(?i)(\s(?:href|src)\s*=\s*)(?:"((?:[^"{{]++|{MACRO}|\{{)*+)"|'([^']*)'|([^\s>]+))""")
_HOLDS_MARKDOWN = re.compile(r"""markdown(?<=\smarkdown)(?!=["']?0)[\s=>]""")


@rule(r"<!--[\s\S]*?(?:-->|\Z)")
def comment(masker: Masker, found: re.Match[str]) -> int | None:
    if not found[0].endswith("-->"):
        return None
    masker.masked.has_unseen_ids |= masker.dialect.has_hooks
    return masker.comment(found, found[0][4:-3])


@rule(r"""<(?P<name>/?[a-zA-Z][\w-]*+)(?:\s(?:[^<>"']|"[^"<]*"|'[^'<]*'){0,4000}+)?/?>""")
def tag(masker: Masker, found: re.Match[str]) -> int:
    name, (start, end), after = found["name"].lower(), found.span(), ""
    if name in BLOCK_TAGS:
        indent = masker.indent_before(start)
        is_raw = name in ("script", "style", "pre", "textarea") or (masker.dialect.is_python_markdown and indent == "")
        if _HOLDS_MARKDOWN.search(found[0]):
            after = "" if indent is None else "\n\n" + indent
        elif is_raw and start >= masker.closed_until:
            # Python-Markdown reads on to the end tag, where CommonMark stops at a blank line.
            last = end_of_element(masker.text, name, start)
            masker.close(start, last)
            if not re.search("```|~~~", masker.text[start:last]):
                html = re.sub(r"\n\s*\n", "\n", _masked_html(masker, start, last))
                return masker.put(start, last, html + "\n" * (indent == ""))
    elif masker.dialect.is_python_markdown and masker.stands_alone(found):
        after = "\n" if name.lstrip("/") in BLOCK_TAGS else GAP  # or CommonMark reads on as HTML
    return masker.put(start, end, _masked_html(masker, start, end) + after)


@line_rule(r"(?s:.+)")
def whole_page(masker: Masker, found: re.Match[str]) -> int:
    """For a template in HTML that a generator takes for a page. It is read, and takes no link."""
    start = found.start("indent")
    html = re.sub(r"\n\s*\n", "\n", _masked_html(masker, start, found.end()))
    return masker.put(start, found.end(), f"<div>{html}</div>")


def _masked_html(masker: Masker, start: int, end: int) -> str:
    """That part of the text without macros, but for those in its links."""
    html = masker.text[start:end]
    if "=" in html:
        html = _HREF.sub(lambda found: _masked_attribute(masker, found, start), html)
    if "<h" in html and not masker.dialect.has_ids_in_html:
        html = re.sub(r"<(h[1-6])>", r"<\1 >", html)
    if "{" in html:
        html, macros = re.subn(MACRO, GAP if masker.dialect.has_macros else r"\g<0>", html)
        masker.masked.has_unseen_ids |= macros > 0
    return html


def _masked_attribute(masker: Masker, found: re.Match[str], start: int) -> str:
    value = found.lastindex or 0
    href = masker.link(tagged_as_html(unescape(found[value])), start + found.start(value), start + found.end(value))
    return f'{found[1]}"{escape(href).replace("{", "&#123;")}"'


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
