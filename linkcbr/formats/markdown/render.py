"""From masked Markdown to the HTML that its generator would make of it."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from html import escape, unescape
from typing import Any
from urllib.parse import quote

import pyromark
from pyromark import Options

from linkcbr.formats.markdown.dialect import Dialect
from linkcbr.formats.markdown.masked import GAP, LABEL, Masked, label_key
from linkcbr.formats.markdown.rules.patterns import COMPUTED
from linkcbr.hrefs import UNKNOWN

_OPTIONS = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS

_HEADING = re.compile(r"<h([1-6])>([^<]*+(?:<(?!h[1-6]|/h\1>)[^<]*+)*+)</h\1>")
_TERM = re.compile(r"<dt>((?:(?!<dt>).)*?)</dt>", re.DOTALL)
_DASHES = re.compile(r"(<code>[^<]*</code>)|---?")
_OWN_ID = re.compile(r'\s*<span id="([^"]*)"></span>\s*$')
_ID = re.compile(r'id="(?<=\sid=")([^"]*)"')
_NOT_TITLE = re.compile(r'<sup id="fnref:.*?</sup>|<[^<>]*>')
_ESCAPED_HREF = re.compile(r'(<(?:a href|img src))="([^"%]*+%[^"]*)"')
_NOTE_MARK = re.compile(r'<sup class="footnote-reference"><a href="#([^"]*)">')
_NOTE = re.compile(r'<div class="footnote-definition" id="([^"]*)"><sup[^>]*>\d+</sup>(.*?)</div>', re.DOTALL)


def events(masked: Masked, dialect: Dialect) -> Iterator[tuple[Any, Any]]:
    """pyromark's events, with their ranges in the UTF-8 of `masked.text`."""
    return pyromark.events_with_range(masked.text, **_arguments(masked, dialect))


def render(masked: Masked, dialect: Dialect) -> str:
    html = pyromark.html(masked.text, **_arguments(masked, dialect)).replace(GAP, "")
    if "footnote-" in html:
        html = _NOTE_MARK.sub(lambda mark: f'<sup id="fnref:{mark[1]}"><a href="#fn:{mark[1]}">', html)
        html = _NOTE.sub("", html) + "".join(f'<div id="fn:{name}">{note}</div>' for name, note in _NOTE.findall(html))
    if "%" in html:
        written = cache(lambda: {_escaped(href): href for href in masked.hrefs})
        html = _ESCAPED_HREF.sub(lambda link: _as_written(link, written()), html)
    used = dict.fromkeys(_ID.findall(html), 0)

    def id_of(content: str) -> str:
        if dialect.has_typography and "--" in content:
            content = _DASHES.sub(lambda found: found[1] or "\N{EN DASH}", content)
        text = unescape(_NOT_TITLE.sub("", content))
        slug = (
            None
            if COMPUTED in content or (dialect.has_term_ids and "\n" in content)
            else dialect.slug(text if dialect.is_githubs else text.strip())
        )
        masked.has_unseen_ids |= slug is None
        return "" if slug is None else f' id="{escape(dialect.unused_id(slug, used))}"'

    html = _HEADING.sub(lambda heading: _with_id(heading, id_of), html)
    return _TERM.sub(lambda term: f"<dt{id_of(term[1])}>{term[1]}</dt>", html) if dialect.has_term_ids else html


def _arguments(masked: Masked, dialect: Dialect) -> dict[str, Any]:
    def resolve(link: Any) -> tuple[str, str] | None:
        if definition := masked.definitions.get(label_key(link["reference"])):
            return definition.href, ""
        return (UNKNOWN, "") if dialect.has_autorefs and link["link_type"] != "Shortcut" else None

    options = _OPTIONS | Options.ENABLE_DEFINITION_LIST if dialect.has_definition_lists else _OPTIONS
    if dialect.is_python_markdown:
        return {"options": options, "broken_link_callback": resolve}
    return {"options": options | Options.ENABLE_GFM}


def _as_written(link: re.Match[str], written: dict[str, str]) -> str:
    href = written.get(_escaped(unescape(link[2])))
    return link[0] if href is None else f'{link[1]}="{escape(href)}"'


def _escaped(href: str) -> str:
    """The same for an href as it is written and as pyromark escapes it."""
    return quote(href, safe="%/:#")


def _with_id(heading: re.Match[str], id_of: Callable[[str], str]) -> str:
    level, content = heading.groups()
    if content.startswith(LABEL):
        return f"<label>{content[1:]}</label>"
    if "<span id" in content and (own := _OWN_ID.search(content)):
        return f'<h{level} id="{own[1]}">{content[: own.start()]}</h{level}>'
    return f"<h{level}{id_of(content)}>{content}</h{level}>"
