"""What a page says about itself: meta tags, Dublin Core, Open Graph and JSON-LD."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from lxml import etree

from linkcbr.formats.values import parse_authors, parse_language, parse_state, parse_time
from linkcbr.model import Meta

AUTHOR_KEYS = ("author", "dc.creator", "citation_author", "article:author", "ld:author")
CREATED_KEYS = ("dc.created", "dc.issued", "article:published_time", "ld:datepublished", "dc.date", "date")
# Not http-equiv="expires", which is about caches.
EXPIRY_KEYS = ("article:expiration_time", "dc.valid", "ld:expires", "expires", "expiry-date")
STATE_KEYS = ("status", "state", "dc.status", "ld:creativeworkstatus")
VERSION_KEYS = ("version", "dc.hasversion", "ld:version", "docsearch:version")
LANGUAGE_KEYS = ("http:content-language", "dc.language", "language", "og:locale", "ld:inlanguage")
DESCRIPTION_KEYS = ("description", "dc.description", "og:description", "ld:description")

_REFRESH = re.compile(r"""\s*[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)

Values = dict[str, list[str]]


def read_title(root: etree._Element) -> str:
    for tag in ("title", "h1"):
        for element in root.iter(tag):
            if next(element.iterancestors("svg"), None) is None and (words := "".join(element.itertext()).split()):
                return " ".join(words)
    named = (element for element in root.iter("meta") if _key(element) in ("og:title", "dc.title"))
    return next((" ".join(element.get("content", "").split()) for element in named), "")


def read_meta(root: etree._Element) -> Meta:
    values: Values = {}
    for key, value in _declarations(root):
        if value := value.strip():
            values.setdefault(key, []).append(value)

    def first(*keys: str) -> str | None:
        return next((values[key][0] for key in keys if key in values), None)

    def directives(key: str) -> list[str]:
        return ",".join(values.get(key, ())).lower().replace(",", " ").split()

    refresh = _REFRESH.match(first("http:refresh") or "")
    opt_outs = directives("linkcbr")
    return Meta(
        language=parse_language(root.get("lang") or root.get("xml:lang") or first(*LANGUAGE_KEYS)),
        description=first(*DESCRIPTION_KEYS) or "",
        authors=parse_authors(next((values[key] for key in AUTHOR_KEYS if key in values), ())),
        created=parse_time(first(*CREATED_KEYS)),
        expires=parse_time(_end_of_period(first(*EXPIRY_KEYS))),
        state=parse_state(first(*STATE_KEYS)),
        version=first(*VERSION_KEYS),
        base=first("link:base"),
        canonical=first("link:canonical"),
        redirect=refresh[1].strip() if refresh else None,
        generator=first("generator"),
        noindex=not {"noindex", "none"}.isdisjoint(directives("robots")),
        is_source="no-source" not in opt_outs,
        is_target="no-target" not in opt_outs,
    )


def _end_of_period(period: str | None) -> str | None:
    """Dublin Core writes a period as `start=A; end=B` or `A/B`."""
    if period is None or (found := re.search(r"end=([^;]*)|^\d{4}-[^/]*/(.*)", period)) is None:
        return None if period and "start=" in period else period
    return found[1] or found[2]


def _key(element: etree._Element) -> str:
    if equivalent := element.get("http-equiv"):
        return "http:" + equivalent.lower()
    key = (element.get("name") or element.get("property") or "").lower()
    return key.replace("dcterms.", "dc.").replace("dc.date.", "dc.")


def _declarations(root: etree._Element) -> Iterator[tuple[str, str]]:
    for element in root.iter("meta", "link", "base", "script"):
        tag = element.tag
        if tag == "meta":
            # A refresh for readers without scripts does not make the page a redirect stub.
            key = _key(element)
            if key != "http:refresh" or next(element.iterancestors("noscript"), None) is None or _is_bare(root):
                yield key, element.get("content", "")
        elif tag == "link":
            if element.get("rel", "").lower() == "canonical":
                yield "link:canonical", element.get("href", "")
        elif tag == "base":
            yield "link:base", element.get("href", "")
        elif element.get("type") == "application/ld+json":
            yield from _linked_data(element.text or "")


def _is_bare(root: etree._Element) -> bool:
    return sum(1 for _ in root.iter("a")) <= 1


def _linked_data(text: str) -> Iterator[tuple[str, str]]:
    try:
        data = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return
    for thing in _listed(data.get("@graph", data) if isinstance(data, dict) else data):
        if isinstance(thing, dict) and thing.get("@type") not in ("WebSite", "Organization", "Person"):
            for key, values in thing.items():
                for value in _listed(values):
                    value = value.get("name") if isinstance(value, dict) else value
                    if isinstance(value, str | int | float):
                        yield f"ld:{key.lower()}", str(value)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
