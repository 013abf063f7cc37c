"""Polite and bounded HTTP requests to one origin."""

import math
import socket
import ssl
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib.metadata import version
from itertools import takewhile
from typing import Protocol

import urllib3

from linkcbr.config import CrawlSettings
from linkcbr.read.crawl.compression import CHUNK_BYTES, gunzipped, joined
from linkcbr.read.crawl.messages import Request, Response
from linkcbr.read.crawl.scope import origin_of

AGENT = "linkcbr"
MAX_WAIT = 60  # seconds, for Retry-After and for a crawl delay
MAX_HOPS = 5  # RFC 9309, section 2.3.1.2
GONE = (404, 410)
WORTH_RETRYING = (408, 429, 500, 502, 503, 504)

_TIMED_OUT = "it timed out"
_CAUSES: dict[type[BaseException], str] = {
    ConnectionRefusedError: "the connection was refused",
    socket.gaierror: "the host is unknown",
    ssl.SSLError: "the secure connection failed",
    TimeoutError: _TIMED_OUT,
    urllib3.exceptions.DecodeError: "its compression is damaged",
    zlib.error: "its compression is damaged or cut short",
}
# By the X509_V_ERR codes of OpenSSL.
_CERTIFICATE_FAULTS = {9: "is not valid yet", 10: "has expired", 62: "is for another host", 64: "is for another host"}


class FetchError(Exception):
    """No usable answer. The message is a clause, and holds nothing that the server wrote."""

    remedy = "check the address and the server"


class CertificateError(FetchError):
    """Asking again would not help."""

    remedy = "correct the certificate, or add its issuer to this system's certificate store"


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since any fixed moment."""

    def sleep(self, seconds: float, until: threading.Event) -> None:
        """Returns early when `until` is set."""


class SystemClock:
    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float, until: threading.Event) -> None:
        until.wait(seconds)


class Fetcher:
    """Shared by all threads of a crawl. It has connections to `origin` alone, so nothing can lead it elsewhere."""

    def __init__(self, origin: str, credentials: str | None, settings: CrawlSettings, clock: Clock) -> None:
        self.origin = origin
        self.delay = 0.0  # between the starts of two requests
        self.refusal: str | None = None  # why the server must be left alone
        self._settings, self._clock = settings, clock
        self._headers = urllib3.make_headers(
            accept_encoding="gzip",
            user_agent=f"{AGENT}/{version('linkcbr')}",
        ) | {"Accept": "text/html, application/xhtml+xml, */*;q=0.8"}
        if credentials:
            self._headers["Authorization"] = f"Basic {credentials}"
        secure = {"ssl_context": _system_certificates()} if origin.startswith("https:") else {}
        self._pool = urllib3.connection_from_url(
            origin, maxsize=settings.concurrency, timeout=settings.timeout, retries=False, **secure
        )
        self._last_start = self._paused_until = -math.inf
        self._turn = threading.Lock()
        self._changed = threading.Condition()
        self._closed = threading.Event()

    def fetch(self, request: Request) -> Response:
        """The answer, whatever its status, after any retries. Redirects are not followed."""
        attempt = 0
        while True:
            self._await_turn()
            is_last = attempt == self._settings.retries
            try:
                response = self._within_time(request)
            except FetchError as error:
                if is_last or isinstance(error, CertificateError):
                    raise
            else:
                if response.status not in WORTH_RETRYING:
                    return response
                self._pause(response.retry_after)
                if is_last or self.refusal:
                    return response
            self._clock.sleep(min(2**attempt / 2, MAX_WAIT), self._closed)
            attempt += 1

    def follow(self, request: Request, may_fetch: Callable[[str], bool]) -> Response:
        """`fetch`, and then on through the redirects that stay on the origin and that `may_fetch` allows."""
        response = self.fetch(request)
        for _ in range(MAX_HOPS):
            url = response.location
            if url is None or origin_of(url) != self.origin or not may_fetch(url):
                break
            response = self.fetch(replace(request, url=url.partition("#")[0]))
        return response

    def for_origin(self, origin: str) -> "Fetcher":
        """A fetcher with the same limits, and without the credentials."""
        return Fetcher(origin, None, self._settings, self._clock)

    def close(self) -> None:
        """Makes every waiting `fetch` fail at once."""
        with self._changed:
            self._closed.set()
            self._changed.notify_all()
        self._pool.close()

    def _pause(self, seconds: float) -> None:
        """Retry-After holds for the whole server, not only for the request that met it."""
        with self._changed:
            if seconds > MAX_WAIT:
                self.refusal = f"the server asked for a pause of more than {MAX_WAIT} seconds"
            elif seconds > 0:
                self._paused_until = max(self._paused_until, self._clock.now() + seconds)

    def _await_turn(self) -> None:
        with self._turn:
            while not (self._closed.is_set() or self.refusal):
                now = self._clock.now()
                wait = max(self._last_start + self.delay, self._paused_until) - now
                if wait <= 0:
                    self._last_start = now
                    return
                self._clock.sleep(wait, self._closed)
        raise FetchError(self.refusal or "the crawl has ended")

    def _within_time(self, request: Request) -> Response:
        """A socket's time-out starts again with each byte and does not cover looking up the host.

        So the exchange runs in a thread that can be left behind, by the time-out or by Ctrl-C.
        """
        outcome: list[Response | Exception] = []
        abandoned = threading.Event()

        def exchange() -> None:
            try:
                outcome.append(self._exchange(request, abandoned))
            except Exception as error:
                outcome.append(error)
            with self._changed:
                self._changed.notify_all()

        thread = threading.Thread(target=exchange, daemon=True)
        thread.start()
        try:
            with self._changed:
                self._changed.wait_for(lambda: outcome or self._closed.is_set(), self._settings.timeout)
            if not outcome:
                raise FetchError(_TIMED_OUT)
        finally:
            abandoned.set()
        thread.join()
        result = outcome[0]
        if isinstance(result, urllib3.exceptions.HTTPError | OSError | zlib.error):
            raise _explained(result)
        if isinstance(result, Exception):
            raise result
        return result

    def _exchange(self, request: Request, abandoned: threading.Event) -> Response:
        headers = self._headers | dict(request.conditions or {})
        target = request.url.removeprefix(self.origin)
        raw = self._pool.urlopen(
            request.method, target, headers=headers, redirect=False, assert_same_host=False, preload_content=False
        )
        try:
            response = Response(request.url, raw.status, raw.headers)
            if raw.length_remaining == 0:
                raw.drain_conn()  # so that the connection is used again
            elif response.is_ok and request.wants(response):
                body = joined(takewhile(lambda _: not abandoned.is_set(), _chunks(raw)), request.max_bytes)
                return replace(response, body=body[: request.max_bytes], is_cut=len(body) > request.max_bytes)
            return response
        finally:
            raw.close()
            raw.release_conn()


def _chunks(raw: urllib3.BaseHTTPResponse) -> Iterator[bytes]:
    """The body, unpacked."""
    is_gzip = raw.headers.get("Content-Encoding", "").strip().lower() in ("gzip", "x-gzip")
    chunks = iter(lambda: raw.read1(CHUNK_BYTES, decode_content=not is_gzip), b"")
    return gunzipped(chunks) if is_gzip else chunks


def _system_certificates() -> ssl.SSLContext:
    """Python's own default has no certificates on macOS, and lacks those that Windows fetches on demand."""
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _explained(error: BaseException | None) -> FetchError:
    while error is not None:
        if isinstance(error, ssl.SSLCertVerificationError):
            fault = _CERTIFICATE_FAULTS.get(getattr(error, "verify_code", 0), "is not trusted")
            return CertificateError(f"its certificate {fault}")
        for kind, cause in _CAUSES.items():
            if isinstance(error, kind):
                return FetchError(cause)
        error = error.__cause__ or error.__context__
    return FetchError("the connection broke")
