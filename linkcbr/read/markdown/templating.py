"""The links that Hugo's shortcodes and Jekyll's Liquid stand for."""

import re

from linkcbr.read.markdown.syntax import MACRO

UNKNOWN_HREF = "generated:"  # a scheme that is never checked

_KNOWN = [
    (re.compile(r"\{\{-?\s*(?:site\.(?:base)?url|\.Site\.BaseURL)\s*-?\}\}"), ""),
    (re.compile(r"""\{\{\s*["']/?([^"']*)["']\s*\|\s*(?:relative|absolute)_url\s*\}\}"""), r"/\1"),
    (re.compile(r"\{%\s*link\s+/?(\S+)\s*%\}"), r"/\1"),
    (re.compile(r"\{%\s*post_url\s+/?(\S+)\s*%\}"), r"ref:\1"),
    (re.compile(r"""\{\{[<%]\s*(?:rel)?ref\s+(?:path=)?["`]?([^"`\s]+)["`]?\s*[>%]\}\}"""), r"ref:\1"),
]


def expanded_href(written: str) -> str:
    """`written` without macros. `ref:NAME` is a page that the generator looks up by its name."""
    if "{" not in written:
        return written
    for pattern, meaning in _KNOWN:
        written = pattern.sub(meaning, written)
    return UNKNOWN_HREF if MACRO.search(written) else written
