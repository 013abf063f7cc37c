"""How a crawl treats a server, and how it ends when the server misbehaves."""

import base64
import gzip
import os
import signal
import subprocess
import sys
import threading

import pytest
from support.sites import write_files
from support.web import FakeClock, Reply, crawl, linking, moved, reach, scanned, serve  # noqa: F401

from linkcbr.config import Settings
from linkcbr.errors import LinkcbrError
from linkcbr.read.crawl import CrawlReader
from linkcbr.sources import MAX_PAGE_BYTES
from linkcbr.store.cache import Cache

# ruff: noqa: F811


def sending(head, piece=b"", pause=0):
    """A route that writes `head`, and then `piece` for ever."""

    def route(handler):
        handler.wfile.write(head)
        while piece and not handler.server.ended.wait(pause):
            handler.wfile.write(piece)

    return route


HTML = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


def test_robots_rules_are_obeyed_and_the_crawler_names_itself(serve):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: linkcbr\nDisallow: /*/secret\nAllow: /a/secret/open.html\n"
    server = serve({"/robots.txt": rules, "/": linking("a/secret/x.html", "a/secret/open.html", "go"), "*": linking()})
    server.routes["/go"] = moved("/b/secret.html")
    site = crawl(server.url)
    assert [reach(site, href) for href in site.home.hrefs] == ["unchecked", "page", "unchecked"]
    assert [path for path in server.paths if "secret" in path] == ["/a/secret/open.html"]
    assert site.partial == "2 addresses were disallowed by robots.txt."
    assert all(asked.headers["User-Agent"].startswith("linkcbr/") for asked in server.asked)


def test_a_forbidden_robots_file_allows_everything(serve):
    assert crawl(serve({"/robots.txt": Reply("User-agent: *\nDisallow: /", 403), "/": linking()}).url).home


def test_the_crawl_delay_holds_across_threads(serve):
    clock = FakeClock()
    server = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 7", "*": linking(*"abcdef")})
    crawl(server.url, clock=clock)
    assert clock.time == 7 * (len(server.asked) - 1)


@pytest.mark.parametrize("after", ["30", "Sat, 01 Jan 2000 00:00:30 GMT"])
def test_retry_after_is_waited_for(serve, after):
    clock = FakeClock()
    busy = Reply(status=429, headers={"Retry-After": after, "Date": "Sat, 01 Jan 2000 00:00:00 GMT"})
    assert crawl(serve({"/": [busy, linking()]}).url, clock=clock).home
    assert clock.time == 30


def test_a_long_retry_after_ends_the_crawl(serve):
    server = serve({"/": linking("a", "b"), "/a": Reply(status=503, headers={"Retry-After": "3600"}), "/b": linking()})
    site = crawl(server.url, concurrency=1)
    assert server.paths[-1] == "/a"
    assert [reach(site, "a"), reach(site, "b")] == ["unchecked", "unchecked"]
    assert "asked for a pause" in site.partial


def test_requests_overlap_only_as_far_as_the_setting_allows(serve):
    pair, open_now, counts = threading.Barrier(2, timeout=20), [], []

    def route(handler):
        open_now.append(handler)
        counts.append(len(open_now))
        pair.wait()
        open_now.remove(handler)
        return linking()

    site = crawl(serve({"/": linking(*"abcdef")} | {f"/{name}": route for name in "abcdef"}).url, concurrency=2)
    assert (len(site.pages), max(counts)) == (7, 2)


@pytest.mark.parametrize(
    ("route", "why", "attempts"),
    [
        (Reply(status=500), "500 Internal Server Error", 3),
        (Reply(status=403), "403 Forbidden", 1),
        (sending(b""), "the connection broke", 3),
        (sending(b"nonsense\r\n\r\n"), "the connection broke", 3),
        (sending(HTML + b"Content-Length: 99\r\n\r\n<p>Half"), "the connection broke", 3),
        (Reply(b"not gzip", headers={"Content-Encoding": "gzip"}), "compression is damaged", 3),
        (sending(HTML + b"\r\n", b"x" * 65536), "larger than 20 MB", 1),
        (Reply(gzip.compress(b" " * (MAX_PAGE_BYTES + 1), 1), headers={"Content-Encoding": "gzip"}), "larger than", 1),
    ],
)
def test_a_page_that_fails_is_not_checked_and_never_missing(serve, route, why, attempts):
    server = serve({"/": linking("bad.html", "gone.html"), "/bad.html": route})
    site = crawl(server.url)
    assert [reach(site, "bad.html"), reach(site, "gone.html")] == ["unchecked", "missing"]
    assert why in site.warnings[0]
    assert site.partial == "1 address was not loaded."
    assert server.paths.count("/bad.html") == attempts


@pytest.mark.parametrize("head", [HTML + b"\r\n", HTML + b"X-Slow: "])
def test_an_answer_that_trickles_times_out(serve, head):
    site = crawl(serve({"/": linking("slow"), "/slow": sending(head, b"x", 0.02)}).url, timeout=1, retries=0)
    assert reach(site, "slow") == "unchecked"
    assert "timed out" in site.warnings[0]


def test_a_server_that_keeps_failing_is_left_alone(serve):
    server = serve({"/": linking(*range(200)), "/robots.txt": "", "*": Reply(status=502)})
    site = crawl(server.url, retries=0)
    assert len(server.asked) < 50
    assert {reach(site, href) for href in site.home.hrefs} == {"unchecked"}
    assert "in a row failed" in site.partial


def test_files_are_checked_without_being_downloaded(serve):
    pdf = Reply(b"%PDF", headers={"Content-Type": "application/pdf"})
    server = serve({"/": linking("a.pdf", "shy.pdf", "stream", "gone.zip", "node.js"), "/a.pdf": pdf})
    server.routes["/shy.pdf"] = lambda handler: Reply(status=405) if handler.command == "HEAD" else pdf
    server.routes["/stream"] = sending(b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n", b"x", 0.01)
    server.routes["/node.js"] = linking()
    site = crawl(server.url)
    assert [reach(site, href) for href in site.home.hrefs] == ["file", "file", "file", "missing", "page"]
    assert [asked.method for asked in server.asked if asked.path == "/a.pdf"] == ["HEAD"]


def test_the_page_limit_keeps_the_nearest_pages(serve):
    server = serve({"/": linking("index.html", "a", "b"), "/a": linking("c"), "*": linking()})
    site = crawl(server.url, max_pages=3)
    assert list(site.pages) == ["a.html", "b.html", "index.html"]
    assert reach(site, "c") == "unchecked"
    assert "crawl.max-pages" in site.partial


def test_the_byte_limit_ends_the_crawl(serve):
    site = crawl(serve({"/": linking(*"abcde"), "*": linking() + " " * 600_000}).url, max_megabytes=1)
    assert [reach(site, href) for href in "abcde"] == ["page"] * 2 + ["unchecked"] * 3
    assert "crawl.max-megabytes" in site.partial


@pytest.mark.parametrize(
    ("onward", "pages", "why"),
    [
        (lambda path: f"/month/{int(path.rpartition('/')[2] or 0) + 1}", 102, "endless"),
        (lambda path: "deeper/", 5, "endless"),
        (lambda path: f"?after={len(path)}", 1, "query string"),
    ],
)
def test_an_endless_site_ends(serve, onward, pages, why):
    site = crawl(serve({"/robots.txt": "", "/sitemap.xml": "", "*": lambda asked: linking(onward(asked.path))}).url)
    assert len(site.pages) == pages
    assert why in site.partial


def test_what_needs_its_query_string_is_not_missing(serve):
    site = crawl(serve({"/": linking("show.php?id=1", "gone.html?highlight=x"), "/show.php?id=1": linking()}).url)
    assert [reach(site, href) for href in site.home.hrefs] == ["unchecked", "missing"]


def test_a_second_crawl_asks_whether_pages_changed(serve):
    def tagged(handler):
        is_same = handler.headers["If-None-Match"] == '"1"'
        return Reply(status=304) if is_same else Reply(linking("a.html"), headers={"ETag": '"1"'})

    server = serve({"/": tagged, "/a.html": linking()})
    first = crawl(server.url, cache=Cache(server.url))
    server.asked.clear()
    assert crawl(server.url, cache=Cache(server.url)).pages == first.pages
    assert server.asked[1].headers["If-None-Match"] == '"1"'


def test_a_rescan_keeps_unchanged_pages_and_sees_changed_ones(serve, tmp_path):
    write_files(tmp_path, {"index.html": linking("a.html"), "a.html": linking(title="Before")})
    os.utime(tmp_path / "index.html", (1e9, 1e9))
    server = serve(folder=tmp_path)
    reader = scanned(server.url)
    home, version = reader.read().home, reader.state
    reader.scan()
    assert reader.state == version
    write_files(tmp_path, {"a.html": linking(title="After")})
    reader.scan()
    assert reader.state != version
    assert reader.read().home is home
    assert reader.read().pages["a.html"].title == "After"
    assert [asked for asked in server.asked if asked.path == "/"][-1].headers["If-Modified-Since"]


def test_credentials_are_sent_but_never_shown_or_stored(serve, private_home):
    server = serve({"/": linking("bad", "old"), "/bad": Reply(status=500), "/old": moved("/")})
    url = server.url.replace("//", "//editor:s3cret%40@")
    reader = scanned(url + "?token=s3cret", cache=Cache(url))
    expected = "Basic " + base64.b64encode(b"editor:s3cret@").decode()
    assert {asked.headers["Authorization"] for asked in server.asked} == {expected}
    assert "s3cret" not in repr((reader.url, reader.root, vars(reader.read())))
    stored = [path.read_bytes() for path in private_home.rglob("*") if path.is_file()]
    assert stored
    assert not any(b"s3cret" in data for data in stored)


@pytest.mark.parametrize(
    ("routes", "message"),
    [
        ({}, "404 Not Found; check the address"),
        ({"/d/": Reply(status=503)}, "try again later"),
        ({"/d/": Reply(b"{}", headers={"Content-Type": "application/json"})}, "it is not HTML"),
        ({"/d/": moved("/manual/")}, "/manual/; crawl that address instead"),
        ({"/d/": moved("a"), "/d/a": moved("./")}, "in a circle"),
        ({"/robots.txt": "User-agent: *\nDisallow: /d", "*": linking()}, "robots.txt disallows it"),
        ({"/robots.txt": Reply(status=500), "*": linking()}, "robots.txt is unreachable"),
        ({"/robots.txt": "User-agent: *\nCrawl-delay: 9999", "*": linking()}, "between requests"),
        ({"*": sending(b"")}, "cannot be reached"),
    ],
)
def test_a_start_that_fails_is_one_sentence(serve, routes, message):
    server = serve(routes)
    with pytest.raises(LinkcbrError, match=message) as raised:
        crawl(server.url.replace("//", "//editor:s3cret@") + "d/")
    assert str(raised.value).startswith(server.url + "d/: ")
    assert "s3cret" not in str(raised.value)


def test_a_start_that_moved_to_the_public_origin_names_it(serve):
    public = serve({"*": linking()})
    server = serve({"*": lambda handler: moved(public.url + handler.path[1:])})
    with pytest.raises(LinkcbrError, match=f"to {public.url}; crawl that address"):
        crawl(server.url, Settings(base_url=public.url))
    assert set(public.paths) == {"/robots.txt"}


def test_an_invalid_url_is_not_repeated():
    with pytest.raises(LinkcbrError, match="not a valid URL") as raised:
        CrawlReader("https://editor:s3cret@", Settings(), Cache(None))
    assert "s3cret" not in str(raised.value)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_does_not_wait_for_a_silent_server(serve):
    hanging = threading.Event()

    def hang(handler):
        hanging.set()
        handler.server.ended.wait()

    server = serve({"/": linking(*"abcdefgh"), "/robots.txt": "", "*": hang})
    script = (
        "import signal, sys; from linkcbr.config import *; from linkcbr.read.crawl import CrawlReader\n"
        "from linkcbr.store.cache import Cache\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "try: CrawlReader(sys.argv[1], Settings(crawl=CrawlSettings(timeout=600)), Cache(None)).scan()\n"
        "except KeyboardInterrupt: sys.exit(130)"
    )
    with subprocess.Popen([sys.executable, "-c", script, server.url], stderr=subprocess.PIPE) as process:
        try:
            assert hanging.wait(60)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60) == (None, b"")
            assert process.returncode == 130
        finally:
            process.kill()
