"""Sitemaps, as sitemaps.org defines them: XML, an index of them, an RSS or Atom feed, or text, each perhaps gzipped."""

import zlib
from dataclasses import dataclass, field
from xml.parsers import expat

from w3lib.encoding import html_to_unicode

from linkcbr import urls
from linkcbr.read.crawl.compression import GZIP_START, gunzipped, joined

MAX_SITEMAP_BYTES = 52_428_800  # the protocol's own limit
MAX_SITEMAP_NESTING = 20

_PAGE_PATHS = ("urlset/url/loc", "rss/channel/item/link", "RDF/item/link")
_ROOTS = ("urlset", "sitemapindex", "rss", "RDF", "feed")


class SitemapError(Exception):
    """The message is a clause that says what is wrong."""


@dataclass(frozen=True)
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


def parse_sitemap(data: bytes) -> Sitemap:
    """Raises `SitemapError`."""
    if data.startswith(GZIP_START):
        try:
            data = joined(gunzipped([data]), MAX_SITEMAP_BYTES)
        except zlib.error:
            raise SitemapError("its compression is damaged or cut short") from None
    if len(data) > MAX_SITEMAP_BYTES:
        raise SitemapError("it is larger than 50 MB")
    text = html_to_unicode(None, data)[1].lstrip()
    if text.startswith("<"):
        return _parse_xml(text)
    return Sitemap([line.strip() for line in text.splitlines() if urls.is_url(line.strip())])


def _parse_xml(text: str) -> Sitemap:
    sitemap = Sitemap()
    lists = dict.fromkeys(_PAGE_PATHS, sitemap.pages) | {"sitemapindex/sitemap/loc": sitemap.sitemaps}
    tags: list[str] = []
    pieces: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        tags.append(tag.rpartition(":")[2])
        pieces.clear()
        if len(tags) > MAX_SITEMAP_NESTING:
            raise SitemapError("its tags nest too deeply")
        if tags[0] not in _ROOTS:
            raise SitemapError("it is neither a sitemap nor a feed")
        if tags == ["feed", "entry", "link"] and attributes.get("rel", "alternate") == "alternate":  # Atom
            sitemap.pages.extend(filter(None, [attributes.get("href")]))

    def end(tag: str) -> None:
        if (found := lists.get("/".join(tags))) is not None and (url := "".join(pieces).strip()):
            found.append(url)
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
