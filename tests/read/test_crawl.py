"""What a crawl finds, and what it calls it."""

import gzip
import random
import time

import pytest
from support.sites import SAMPLES, html_page, write_files
from support.web import Reply, crawl, linking, moved, reach, scanned, serve  # noqa: F401

from linkcbr.config import Settings
from linkcbr.generators.html import HtmlFolder
from linkcbr.read.folder import FolderReader
from linkcbr.site import Reach
from linkcbr.sources import Sources
from linkcbr.store.cache import Cache

# ruff: noqa: F811


def urlset(*urls):
    entries = "".join(f"<url><loc> {url} </loc></url>" for url in urls)
    return f'<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


def test_a_served_folder_reads_as_the_folder_does(serve):
    reader = FolderReader(HtmlFolder(SAMPLES / "museum/public", Sources()), Settings(), Cache(None))
    reader.scan()
    folder = reader.read()
    server = serve(folder=SAMPLES / "museum/public")
    server.routes["/sitemap.xml"] = urlset(server.url + "learning/equation-of-time.html")
    site = crawl(server.url)
    assert site.pages == folder.pages
    assert (site.partial, site.warnings, site.redirects) == (None, [], {})
    for page in site.pages.values():
        assert [site.resolve(page, href) for href in page.hrefs] == [folder.resolve(page, href) for href in page.hrefs]


def test_the_spellings_of_a_page_are_one_page(serve, tmp_path):
    spellings = ["guide", "guide/", "guide/index.html", "guide/?utm_source=x", "guide//index.html", "./guide/#top"]
    write_files(tmp_path, {"index.html": linking(*spellings, "café.html", "caf%C3%A9.html")})
    write_files(tmp_path, {"guide/index.html": linking(), "café.html": linking()})
    site = crawl(serve(folder=tmp_path).url)
    assert list(site.pages) == ["café.html", "guide/index.html", "index.html"]
    assert {site.resolve(site.home, href).target for href in spellings} == {"guide/index.html"}
    assert site.resolve(site.home, "guide").via is None
    assert site.partial is None


def test_a_page_without_a_suffix_keeps_its_address(serve):
    server = serve({"/": linking("about", "about.html", "about/"), "/about": linking("team"), "/team": linking()})
    server.routes |= {"/about.html": moved("/about"), "/about/": moved("/about")}
    site = crawl(server.url)
    assert list(site.pages) == ["about.html", "index.html", "team.html"]
    assert site.url_of(site.pages["about.html"]) == server.url + "about"
    assert {site.resolve(site.home, href).target for href in site.home.hrefs} == {"about.html"}


def test_a_listing_leads_to_pages_but_is_none(serve, tmp_path):
    write_files(tmp_path, {"a.html": linking(), "sub/b.html": linking()})
    assert list(crawl(serve(folder=tmp_path).url).pages) == ["a.html", "sub/b.html"]


@pytest.mark.parametrize(
    ("start", "start_page"),
    [("docs/", None), ("docs", None), ("docs/a.html#x", "a.html"), ("docs/old.html", "a.html"), ("docs/b", "b.html")],
)
def test_the_site_is_the_folder_of_the_start(serve, start, start_page):
    routes = {"/docs/": linking("a.html", "b", "../x.html", "/docs-old/"), "/docs": moved("/docs/")}
    server = serve(routes | {"/docs/a.html": linking(), "/docs/b": linking(), "/docs/old.html": moved("a.html")})
    reader = scanned(server.url + start)
    assert list(reader.read().pages) == ["a.html", "b.html", "index.html"]
    assert (reader.start_page, reader.root) == (start_page, server.url + "docs/")
    assert not {"/x.html", "/docs-old/", "/"} & set(server.paths)


def test_a_folder_may_be_served_without_its_slash(serve):
    server = serve({"/docs": linking("docs/a", "blog"), "/docs/a": linking("/docs")})
    site = crawl(server.url + "docs")
    assert [reach(site, "docs/a"), reach(site, "blog"), reach(site, "/docs", "a.html")] == ["page", "outside", "page"]
    assert "/blog" not in server.paths


def test_a_start_page_needs_no_index_beside_it(serve):
    site = crawl(serve({"/a.html": linking(), "/": Reply(status=403)}).url + "a.html")
    assert (list(site.pages), site.partial, site.warnings) == (["a.html"], None, [])


def test_nothing_leads_the_crawl_out_of_the_site(serve):
    other = serve({"*": linking()})
    server = serve({"/d/away": moved(other.url.replace("//", "//u:secret@")), "/d/up": moved("/private.html")})
    server.routes |= {
        "/d/": linking(other.url, "away", "up", "%2e%2e/private.html", "..%2Fprivate.html"),
        "/robots.txt": f"Sitemap: {other.url}sitemap.xml",
        "/d/sitemap.xml": urlset(other.url + "d/a.html", server.url + "private.html"),
    }
    site = crawl(server.url + "d/")
    assert other.asked == []
    assert not [path for path in server.paths if "private" in path]
    assert [reach(site, href) for href in site.home.hrefs] == ["outside"] * 4 + ["unchecked"]
    assert site.redirects["away"] == other.url


def test_redirects_are_recorded_and_followed(serve):
    routes = {"/": linking("old", "lost", "ping", "set", "umlaut"), "/old": moved("older/"), "/new.html": linking()}
    routes |= {"/older/": moved("/new.html#part"), "/lost": moved("/nowhere"), "/set": moved("/set?lang=en")}
    routes |= {"/ping": moved("/pong"), "/pong": moved("/ping"), "/set?lang=en": linking()}
    routes |= {"/umlaut": moved("/ü.html".encode().decode("latin-1")), "/%C3%BC.html": linking()}
    site = crawl(serve(routes).url)
    found = site.resolve(site.home, "old")
    assert (found.target, found.fragment, found.via) == ("new.html", "part", "old")
    assert [reach(site, href) for href in site.home.hrefs] == ["page", "missing", "unchecked", "page", "page"]


def test_stubs_and_base_elements_are_followed(serve):
    routes = {"/": linking(head='<meta http-equiv="refresh" content="0; url=en/">'), "/deep/a.html": linking()}
    site = crawl(serve(routes | {"/en/": linking("a.html", head='<base href="/deep/">')}).url)
    assert list(site.pages) == ["deep/a.html", "en/index.html", "index.html"]


def test_sitemaps_may_be_indexed_gzipped_or_plain(serve):
    server = serve({f"/{name}": linking() for name in ("", "a.html", "b.html")})
    children = "".join(f"<sitemap><loc>{server.url}{name}</loc></sitemap>" for name in ("a.gz", "b.txt", "all.xml"))
    server.routes |= {
        "/robots.txt": f"\ufeffSitemap: {server.url}all.xml\r\n",
        "/all.xml": f"\n<sitemapindex>{children}</sitemapindex>",
        "/a.gz": gzip.compress(urlset(server.url + "a.html").encode()),
        "/b.txt": f"{server.url}b.html\r\n".encode("utf-16"),
    }
    site = crawl(server.url)
    assert (list(site.pages), site.partial) == (["a.html", "b.html", "index.html"], None)


@pytest.mark.parametrize(
    ("sitemap", "why"),
    [
        (lambda: '<!DOCTYPE urlset [<!ENTITY e "a.html">]><urlset><url><loc>&e;</loc></url></urlset>', "entities"),
        (lambda: gzip.compress(b" " * 60_000_000, 1), "larger than 50 MB"),
        (lambda: "<urlset><url>", "not valid XML"),
        (lambda: Reply(status=403), "403"),
    ],
)
def test_a_bad_sitemap_is_a_warning(serve, sitemap, why):
    site = crawl(serve({"/": linking(), "/robots.txt": "Sitemap: /map", "/map": sitemap(), "/a.html": linking()}).url)
    assert list(site.pages) == ["index.html"]
    assert why in site.warnings[0]
    assert "1 sitemap was not read" in site.partial


@pytest.mark.parametrize("by_setting", [True, False])
def test_a_preview_stands_in_for_the_public_address(serve, by_setting):
    public = serve({"*": linking()})
    address = public.url + "docs/"
    head = "" if by_setting else f'<link rel="canonical" href="{address}">'
    routes = {"/": linking(address + "a.html", "/docs/b.html", address + "gone.html", head=head)}
    routes |= {"/a.html": linking(), "/b.html": linking(), "/c.html": linking()}
    server = serve(routes | {"/sitemap.xml": urlset(address + "c.html")})
    site = crawl(server.url, Settings(base_url=address if by_setting else None))
    assert list(site.pages) == ["a.html", "b.html", "c.html", "index.html"]
    assert [reach(site, href) for href in site.home.hrefs] == ["page", "page", "missing"]
    assert (site.base_url, public.asked) == (address, [])


def test_canonical_links_to_another_version_do_not_move_the_site(serve):
    server = serve({"/v1/a.html": linking()})
    server.routes["/v1/"] = linking("/v1/a.html", head=f'<link rel="canonical" href="{server.url}v2/">')
    assert reach(crawl(server.url + "v1/"), "/v1/a.html") == "page"


def test_excluded_pages_are_checked_but_not_read(serve):
    server = serve({"/": linking("blog/a.html", "blog/old/b.html"), "*": linking()})
    site = crawl(server.url, Settings(include=("blog/",), exclude=("old/",)))
    assert list(site.pages) == ["blog/a.html"]
    assert reach(site, "old/b.html", "blog/a.html") == "file"
    assert [asked.method for asked in server.asked if "old" in asked.path] == ["HEAD"]


def test_the_charset_of_the_header_is_used(serve):
    body = html_page("Часы", "").encode("koi8-r")
    site = crawl(serve({"/": Reply(body, headers={"Content-Type": "Text/HTML; charset=KOI8-R"})}).url)
    assert site.home.title == "Часы"


@pytest.mark.parametrize(
    ("header", "noindex"),
    [("NoIndex", True), ("max-snippet: 9, none", True), ("linkcbr: noindex", True), ("bot: nofollow, noindex", False)],
)
def test_a_header_can_mark_a_page_noindex(serve, header, noindex):
    site = crawl(serve({"/": linking("a.html"), "/a.html": Reply(linking(), headers={"X-Robots-Tag": header})}).url)
    assert site.pages["a.html"].meta.noindex is noindex


def test_noindex_on_a_whole_preview_is_ignored(serve):
    site = crawl(serve({"*": Reply(linking("a.html"), headers={"X-Robots-Tag": "noindex"})}).url)
    assert [page.meta.noindex for page in site.pages.values()] == [False, False]


@pytest.mark.parametrize("seed", range(8))
def test_any_site_gives_one_result_and_only_what_is_gone_is_missing(serve, seed):
    chance = random.Random(seed)
    paths = [f"/{folder}{name}" for folder in ("", "a/", "a/b/") for name in ("", "index.html", "x", "x/", "y.html")]
    paths += ["/a", "/f.pdf"]

    def page():
        return linking(*(path[chance.randrange(2) :] for path in chance.sample(paths, 6)), title=chance.choice("AB"))

    def reply():
        return chance.choice(
            [page(), page(), page(), moved(chance.choice(paths)), Reply(status=403), Reply(status=404)]
        )

    replies = {path: reply() for path in paths} | {"/": page()}

    def answer(handler):
        time.sleep(random.random() / 500)
        return replies.get(handler.path, Reply(status=404))

    server = serve({"*": answer})
    one, other = (crawl(server.url, concurrency=threads, max_pages=6 + 3 * seed) for threads in (1, 8))
    facts = [
        (site.pages, site.files, site.redirects, site.unchecked, site.partial, site.warnings) for site in (one, other)
    ]
    assert facts[0] == facts[1]
    found = [one.resolve(page, href) for page in one.pages.values() for href in page.hrefs]
    for path in {"/" + link.target for link in found if link.reach is Reach.MISSING}:
        assert path in server.paths
        assert replies.get(path, Reply(status=404)).status in (301, 404)
