"""robots.txt, feeds, gzip and certificates, as their standards define them."""

import gzip
import ssl
import sys
from datetime import UTC, datetime

import pytest
from support.web import Reply, crawl, linking, moved, reach, serve  # noqa: F401

from linkcbr.errors import LinkcbrError
from linkcbr.read.crawl import robots
from linkcbr.read.crawl.robots_rules import Robots

# ruff: noqa: F811

ALL = "User-agent: *\n"


@pytest.mark.parametrize(
    ("text", "path", "is_allowed"),
    [
        ("User-agent: link\nDisallow: /", "/a", True),
        ("User-agent: linkcbr-pro\nDisallow: /", "/a", True),
        (ALL + "Disallow: /\nUser-agent: link\nAllow: /", "/a", False),
        ("USER-AGENT: LinkCBR/2.0 # us\rdisallow: /a # here", "/a", False),
        (ALL + "Disallow: /\nUser-agent: linkcbr", "/a", True),
        ("User-agent: linkcbr\nDisallow:\nUser-agent: other\nDisallow: /", "/a", True),
        ("User-agent: linkcbr\n\nSitemap: /s\nUser-agent: other\nDisallow: /", "/a", False),
        ("User-agent: linkcbr\nDisallow: /b\n" + ALL + "Allow: /\nUser-agent: linkcbr\nDisallow: /a", "/a", False),
        ("Disallow: /\n" + ALL, "/a", True),
        (ALL + "Disallow: /a/\nAllow: /a/index.html", "/a/", False),
        (ALL + "Disallow: /a/\nAllow: /a/index.html", "/a/index.html", True),
        (ALL + "Disallow: /a\nAllow: /a", "/a", True),
        (ALL + "Disallow: /", "/robots.txt", True),
        (ALL + "Disallow: /*.pdf$", "/a/b.pdf", False),
        (ALL + "Disallow: /*.pdf$", "/a/b.pdf.html", True),
        (ALL + "Disallow: /a$", "/ab", True),
        (ALL + "Disallow: /ab*b$", "/ab", True),
        (ALL + "Disallow: /*?q=", "/a?q=1", False),
        (ALL + "Disallow: /ツ", "/%e3%83%84", False),
        (ALL + "Disallow: /%62ar", "/bar", False),
        (ALL + "Disallow: /a%2Fb", "/a/b", True),
        (ALL + "Disallow: /a-%2A", "/a-*", False),
        (ALL + "Disallow: /a-%2A", "/a-b", True),
        (ALL + "Disallow: /" + "*a" * 200 + "b", "/" + "a" * 1000, True),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_robots_rules_are_read_as_rfc_9309_says(text, path, is_allowed):
    assert Robots(text).allows("https://example.org" + path) is is_allowed


def test_robots_is_followed_to_another_origin_without_the_password(serve):
    other = serve({"/rules": ALL + "Disallow: /secret"})
    server = serve({"/robots.txt": moved(other.url + "rules"), "*": linking("secret")})
    site = crawl(server.url.replace("//", "//editor:s3cret@"))
    assert reach(site, "secret") == "unchecked"
    assert [(asked.path, asked.headers["Authorization"]) for asked in other.asked] == [("/rules", None)]


def test_a_public_server_cannot_send_the_crawler_to_a_private_one(serve, monkeypatch):
    private = serve({"*": ""})
    server = serve({"/robots.txt": moved(private.url + "admin"), "*": linking()})
    real = robots.networks_of
    monkeypatch.setattr(robots, "networks_of", lambda url: {"public"} if url.startswith(server.url) else real(url))
    assert "private network" in crawl(server.url).warnings[0]
    assert private.asked == []


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><link>{0}no.html</link><item><link>{0}a.html</link></item></channel></rss>",
        '<rdf:RDF xmlns:rdf="urn:r"><item><link>{0}a.html</link></item></rdf:RDF>',
        '<feed><entry><link rel="edit" href="{0}no.html"/><link href="{0}a.html"/></entry></feed>',
    ],
)
def test_a_feed_serves_as_a_sitemap(serve, feed):
    server = serve({"/robots.txt": "Sitemap: /feed", "*": linking()})
    server.routes["/feed"] = feed.format(server.url)
    assert list(crawl(server.url).pages) == ["a.html", "index.html"]


@pytest.mark.parametrize(
    ("sitemap", "why"),
    [("<html></html>", "neither a sitemap nor a feed"), (gzip.compress(b"x" * 99)[:-9], "cut short")],
)
def test_a_sitemap_that_gives_nothing_says_why(serve, sitemap, why):
    assert why in crawl(serve({"/": linking(), "/robots.txt": "Sitemap: /map", "/map": sitemap}).url).warnings[0]


PAGE = linking(*(f"#{number}" for number in range(400))).encode()
PACKED = gzip.compress(PAGE)


@pytest.mark.parametrize(
    ("body", "is_whole"),
    [
        (PACKED, True),
        (PACKED + b"\n", True),
        (gzip.compress(PAGE[:500]) + gzip.compress(PAGE[500:]), True),
        (PACKED[: len(PACKED) // 2], False),
        (PACKED[:-4], False),
    ],
    ids=["plain", "followed by text", "two members", "half", "without its checksum"],
)
def test_a_gzip_answer_counts_only_if_it_is_whole(serve, body, is_whole):
    site = crawl(serve({"/": linking("a.html"), "/a.html": Reply(body, headers={"Content-Encoding": "gzip"})}).url)
    assert reach(site, "a.html") == ("page" if is_whole else "unchecked")
    assert len(site.pages["a.html"].links) == 400 if is_whole else "cut short" in site.warnings[0]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere SSL_CERT_FILE does not replace the system's store")
@pytest.mark.parametrize(
    ("is_known", "host", "year", "problem"),
    [
        (True, "127.0.0.1", 2999, None),
        (False, "127.0.0.1", 2999, "is not trusted"),
        (True, "docs.invalid", 2999, "is for another host"),
        (True, "127.0.0.1", 2001, "has expired"),
    ],
)
def test_certificates_are_checked_against_the_systems_store(
    serve, tmp_path, monkeypatch, is_known, host, year, problem
):
    trustme = pytest.importorskip("trustme")
    issuer, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    issuer.issue_cert(host, not_after=datetime(year, 1, 1, tzinfo=UTC)).configure_cert(tls)
    (issuer if is_known else trustme.CA()).cert_pem.write_to_path(tmp_path / "store.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "store.pem"))
    server = serve({"/": linking()}, tls=tls)
    if problem is None:
        assert crawl(server.url).home
    else:
        with pytest.raises(LinkcbrError, match=f"its certificate {problem}; .* certificate store"):
            crawl(server.url)
