"""An HTTP request, and what its response says."""

import string
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from urllib.parse import quote

import urllib3

from linkcbr import urls

REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class Request:
    url: str
    max_bytes: int  # after decompression
    method: str = "GET"
    conditions: Mapping[str, str] | None = None
    wants: Callable[["Response"], bool] = lambda response: True  # whether to download the body, given the headers


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    headers: urllib3.HTTPHeaderDict
    body: bytes = b""
    is_cut: bool = False  # the body went on past `max_bytes`

    @property
    def is_ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def location(self) -> str | None:
        """Where a redirect leads."""
        if self.status not in REDIRECTS or not (written := self.headers.get("Location")):
            return None
        # http.client reads headers as Latin-1, whereas browsers keep the bytes.
        url = urls.join(self.url, quote(written, safe=string.punctuation, encoding="latin-1"))
        return urls.split_credentials(url)[0] if url and urls.is_url(url) else None

    @property
    def complaint(self) -> str:
        """The status, as a clause for a message."""
        with suppress(ValueError):
            return f"the server answered {self.status} {HTTPStatus(self.status).phrase}"
        return f"the server answered {self.status}"

    def time_of(self, header: str) -> float | None:
        with suppress(ValueError, OverflowError):
            if parts := parsedate_tz(self.headers.get(header, "")):
                return mktime_tz(parts)
        return None

    @property
    def retry_after(self) -> float:
        written = self.headers.get("Retry-After", "").strip()
        if written.isdecimal():
            return float(written)
        moment = self.time_of("Retry-After")
        return 0 if moment is None else moment - (self.time_of("Date") or time.time())
