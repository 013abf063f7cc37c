"""Sitemaps, as sitemaps.org defines them: XML, an index of them, or plain text, each perhaps gzipped."""

import zlib
from dataclasses import dataclass, field
from xml.parsers import expat

from w3lib.encoding import html_to_unicode

from linkcbr import urls

MAX_SITEMAP_BYTES = 52_428_800  # the protocol's own limit
MAX_SITEMAP_NESTING = 20


class SitemapError(Exception):
    """The message is a clause that says what is wrong."""


@dataclass(frozen=True)
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


def parse_sitemap(data: bytes) -> Sitemap:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(data, MAX_SITEMAP_BYTES + 1)
        except zlib.error:
            raise SitemapError("its compression is damaged") from None
    if len(data) > MAX_SITEMAP_BYTES:
        raise SitemapError("it is larger than 50 MB")
    text = html_to_unicode(None, data)[1].lstrip()
    if text.startswith("<"):
        return _parse_xml(text)
    return Sitemap([line.strip() for line in text.splitlines() if urls.is_url(line.strip())])


def _parse_xml(text: str) -> Sitemap:
    sitemap = Sitemap()
    lists = {("urlset", "url", "loc"): sitemap.pages, ("sitemapindex", "sitemap", "loc"): sitemap.sitemaps}
    tags: list[str] = []
    pieces: list[str] = []

    def start(tag: str, attributes: object) -> None:
        tags.append(tag.rpartition(":")[2])
        pieces.clear()
        if len(tags) > MAX_SITEMAP_NESTING:
            raise SitemapError("its tags nest too deeply")

    def end(tag: str) -> None:
        if (found := lists.get(tuple(tags))) is not None:  # type: ignore[arg-type]
            found.append("".join(pieces).strip())
        tags.pop()

    def refuse(*declaration: object) -> None:
        raise SitemapError("it declares entities")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = pieces.append, refuse
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise SitemapError(f"it is not valid XML at line {error.lineno}") from None
    return sitemap
