"""A web server on loopback that serves a table of paths, and a clock that never waits."""

import threading
from collections import namedtuple
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from linkcbr.config import CrawlSettings, Settings
from linkcbr.read.crawl import CrawlReader
from linkcbr.store.cache import Cache
from support.sites import html_page

Asked = namedtuple("Asked", "method path headers")


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def moved(location):
    return Reply(status=301, headers={"Location": location})


def linking(*hrefs, title="Page", head=""):
    return html_page(title, "".join(f'<p><a href="{href}">a link</a></p>' for href in hrefs), head)


class Handler(SimpleHTTPRequestHandler):
    """A route is HTML, a `Reply`, a list of those to give in turn, or a function of this handler.

    The route "*" serves every other path. A function that returns None has written its own answer.
    """

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server = self.server
        server.asked.append(Asked(self.command, self.path, self.headers))
        route = server.routes.get(self.path, server.routes.get("*"))
        if route is None and server.folder:
            self.directory = str(server.folder)
            return super().do_GET() if self.command == "GET" else super().do_HEAD()
        if isinstance(route, list):
            route = route.pop(0) if len(route) > 1 else route[0]
        if callable(route) and (route := route(self)) is None:
            self.close_connection = True
            return None
        reply = Reply(status=404) if route is None else route if isinstance(route, Reply) else Reply(route)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response_only(reply.status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        return self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, routes, folder, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.folder, self.asked = routes, folder, []
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}/"
        self.ended = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    @property
    def paths(self):
        return [asked.path for asked in self.asked]

    def stop(self):
        self.ended.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def serve():
    servers = []

    def start(routes=None, folder=None, tls=None):
        servers.append(Server(routes or {}, folder, tls))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


class FakeClock:
    def __init__(self):
        self.time = 0.0

    def now(self):
        return self.time

    def sleep(self, seconds, until):
        self.time += seconds


def scanned(url, settings=None, cache=None, clock=None, **limits):
    settings = settings or Settings(crawl=CrawlSettings(**limits))
    reader = CrawlReader(url, settings, cache or Cache(None), clock=clock or FakeClock())
    reader.scan()
    return reader


def crawl(url, *arguments, **options):
    return scanned(url, *arguments, **options).read()


def reach(site, href, page="index.html"):
    return site.resolve(site.pages[page], href).reach.value
