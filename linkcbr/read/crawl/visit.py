"""Finding out what one URL serves."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from msgspec import Struct

from linkcbr.errors import PageError
from linkcbr.formats.html.page import decode, read_html
from linkcbr.model import Page
from linkcbr.read.crawl.fetch import AGENT, GONE, WORTH_RETRYING, Fetcher, FetchError
from linkcbr.read.crawl.messages import Request, Response
from linkcbr.read.crawl.robots_rules import Robots
from linkcbr.read.crawl.scope import has_suffix, looks_like_page, page_name
from linkcbr.sources import MAX_PAGE_BYTES
from linkcbr.store.cache import digest

HTML_TYPES = ("text/html", "application/xhtml+xml")

_AGENT_PREFIX = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:")


class Found(Enum):
    PAGE = "page"
    FILE = "file"
    REDIRECT = "redirect"
    MISSING = "missing"
    REFUSED = "refused"  # an answer that says nothing about the link, such as 403
    FAILED = "failed"  # the server is in trouble


class Download(Struct, frozen=True, array_like=True):
    """A page, with what it takes to ask whether it has changed."""

    page: Page
    digest: str
    noindex: bool  # by X-Robots-Tag
    conditions: dict[str, str]
    size: int


@dataclass(frozen=True)
class Visit:
    url: str
    found: Found
    download: Download | None = None
    location: str | None = None
    problem: str | None = None
    size: int = 0


@dataclass(frozen=True)
class Visitor:
    fetcher: Fetcher
    robots: Robots
    selector: str | None
    known: Mapping[str, Download]  # from earlier crawls, by URL

    def visit(self, url: str, path: str, wants_page: bool = True) -> Visit:
        """Only the body of a wanted HTML page is downloaded."""
        known = self.known.get(url) if wants_page else None
        if known and known.page.address != _address(path):  # it was named from another root
            known = None

        def is_page(response: Response) -> bool:
            kind = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
            return wants_page and (kind in HTML_TYPES if kind else looks_like_page(path))

        def adds_query(location: str) -> bool:
            return location.startswith(url + "?") and self.robots.allows(location)

        try:
            response = None
            if not (wants_page and looks_like_page(path)):
                response = self.fetcher.follow(Request(url, 0, "HEAD"), adds_query)
            # Some servers refuse HEAD, or answer it with 404 whatever is asked for.
            if response is None or response.status >= 400 or (response.is_ok and is_page(response)):
                request = Request(url, MAX_PAGE_BYTES, "GET", known.conditions if known else None, is_page)
                response = self.fetcher.follow(request, adds_query)
        except FetchError as error:
            return Visit(url, Found.FAILED, problem=str(error))
        if known and response.status == 304:
            return Visit(url, Found.PAGE, known, size=known.size)
        if response.is_ok:
            return self._read(url, path, response, known) if is_page(response) else Visit(url, Found.FILE)
        if response.location:
            return Visit(url, Found.REDIRECT, location=response.location)
        if response.status in GONE:
            return Visit(url, Found.MISSING, problem=response.complaint)
        found = Found.FAILED if response.status in WORTH_RETRYING else Found.REFUSED
        return Visit(url, found, problem=response.complaint)

    def _read(self, url: str, path: str, response: Response, known: Download | None) -> Visit:
        size = len(response.body)
        if response.is_cut:
            return Visit(url, Found.REFUSED, problem=f"it is larger than {MAX_PAGE_BYTES // 1_000_000} MB", size=size)
        content_type = response.headers.get("Content-Type", "")
        key = digest(content_type, response.body)
        try:
            if known and known.digest == key:
                page = known.page
            else:
                html = decode(response.body, content_type)
                page = read_html(page_name(path), html, address=_address(path), selector=self.selector)
        except PageError as error:
            return Visit(url, Found.FILE, problem=error.message, size=size)
        return Visit(
            url, Found.PAGE, Download(page, key, _is_noindex(response), _conditions(response), size), size=size
        )


def _address(path: str) -> str:
    """As in a folder, except that a page served without a suffix may not be served with one."""
    return path if path and not path.endswith("/") and not has_suffix(path) else page_name(path)


def _conditions(response: Response) -> dict[str, str]:
    conditions = {}
    if tag := response.headers.get("ETag"):
        conditions["If-None-Match"] = tag
    # A page that was saved in the second in which it was sent can change again under the same date.
    modified, sent = response.time_of("Last-Modified"), response.time_of("Date")
    if modified is not None and (sent is None or modified < sent):
        conditions["If-Modified-Since"] = response.headers["Last-Modified"]
    return {header: value for header, value in conditions.items() if value.isprintable()}


def _is_noindex(response: Response) -> bool:
    """A name such as `googlebot:` holds for the rules after it in the same header."""
    for header in response.headers.getlist("X-Robots-Tag"):
        agent = AGENT
        for rule in header.lower().split(","):
            if named := _AGENT_PREFIX.match(rule):
                agent, rule = named[1], rule[named.end() :]
            if agent == AGENT and rule.strip() in ("noindex", "none"):
                return True
    return False
