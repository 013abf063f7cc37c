"""The crawl itself: breadth first through the links, and then through the sitemaps."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from msgspec import structs

from linkcbr import urls
from linkcbr.config import Settings
from linkcbr.model import Page
from linkcbr.read.crawl.fetch import GONE, FetchError
from linkcbr.read.crawl.frontier import Frontier
from linkcbr.read.crawl.messages import Request
from linkcbr.read.crawl.scope import Scope, folder_of, origin_of, path_of
from linkcbr.read.crawl.sitemap import MAX_SITEMAP_BYTES, Sitemap, SitemapError, parse_sitemap
from linkcbr.read.crawl.start import Start, start_error
from linkcbr.read.crawl.visit import Found, Visit, Visitor
from linkcbr.read.reader import Progress, page_filter
from linkcbr.site import MAX_REDIRECTS

MAX_SITEMAPS = 100
MAX_FAILURES_IN_A_ROW = 20
LOOKAHEAD = 4  # errands handed out for each thread, so that one slow answer does not idle the rest


class Crawler:
    """Answers are taken in the order of asking, so the order in which they arrive changes nothing."""

    def __init__(
        self, start: Start, visitor: Visitor, settings: Settings, pool: ThreadPoolExecutor, progress: Progress
    ) -> None:
        self.scope = Scope(start.root, urls.site_address(settings.base_url) if settings.base_url else None)
        # Pages that `include` leaves out are still read for their links: the home page is often one of them.
        is_read = page_filter(structs.replace(settings, include=()))
        self.frontier = Frontier(start.root, visitor.robots, settings.crawl.max_pages, is_read)
        self.visits: dict[str, Visit] = {}  # by path
        self.stopped: str | None = None  # why the crawl ended early
        self.unread_sitemaps: dict[str, str] = {}  # URL: why
        self._start, self._visitor, self._limits, self._pool = start, visitor, settings.crawl, pool
        self._progress = progress
        self._asked: deque[tuple[str, Future[Visit]]] = deque()
        self._followed: set[tuple[str, str]] = set()
        self._bytes = self._failures = 0

    def run(self, url: str) -> None:
        """Raises `LinkcbrError` if `url`, the start, leads to no page."""
        self.frontier.add_visited(self._start.path)
        self._take(self._start.path, self._start.visit)
        if self._start.visit.found is Found.REDIRECT:
            self._drain()
        last = self.visits.get(self.destination(self._start.path))
        if last is None or last.found is not Found.PAGE:
            raise start_error(url, self.scope.root, last)
        self._settle()
        self._read_sitemaps()
        self._settle()
        self._try_root()

    def destination(self, path: str) -> str:
        """The last path inside the site on the way from `path` through its redirects."""
        for _ in range(MAX_REDIRECTS):
            location = self.visits[path].location if path in self.visits else None
            if location is None or (rest := self.scope.below(location)) is None:
                break
            path = path_of(rest)
        return path

    def unfinished(self) -> list[str]:
        """The paths that were still to be visited when the crawl stopped."""
        return [*(path for path, _ in self._asked), *(errand.path for errand in self.frontier.waiting)]

    def _try_root(self) -> None:
        """The start page's folder may have an index that nothing links to. It is no loss if it has none."""
        if "" in self.visits or "" in self.frontier.skipped or self.stopped:
            return
        self.frontier.add("")
        self._settle()
        self.frontier.skipped.pop("", None)
        if "" in self.visits and self.visits[""].found is Found.REFUSED:
            del self.visits[""]

    def _settle(self) -> None:
        self._drain()
        if self.scope.public is None and (public := self._public_address()):
            self.scope = Scope(self.scope.root, public)
            self._followed.clear()
            for path, visit in self.visits.items():
                self._follow(path, visit)
            self._drain()

    def _public_address(self) -> str | None:
        """By canonical links alone. On the same host they name another version of the site, not this one."""
        pages = (visit.download.page for visit in self.visits.values() if visit.download)
        address = urls.infer_address([Page(page.name, page.address, meta=page.meta) for page in pages])
        return None if address == urls.UNKNOWN_ORIGIN or self.scope.on_origin(address) else address

    def _drain(self) -> None:
        waiting = self.frontier.waiting
        while (waiting or self._asked) and not self._must_stop():
            while waiting and len(self._asked) < LOOKAHEAD * self._limits.concurrency:
                errand = waiting.popleft()
                self._asked.append((errand.path, self._pool.submit(self._visitor.visit, *errand)))
            path, answer = self._asked.popleft()
            self._take(path, answer.result())

    def _must_stop(self) -> bool:
        if self._bytes >= self._limits.max_megabytes * 1_000_000:
            self.stopped = f"it reached the limit of {self._limits.max_megabytes:,} MB (`crawl.max-megabytes`)"
        elif self._failures >= MAX_FAILURES_IN_A_ROW:
            self.stopped = f"{MAX_FAILURES_IN_A_ROW} addresses in a row failed to load"
        else:
            self.stopped = self._visitor.fetcher.refusal
        return self.stopped is not None

    def _take(self, path: str, visit: Visit) -> None:
        self.visits[path] = visit
        self._bytes += visit.size
        self._failures = self._failures + 1 if visit.found is Found.FAILED else 0
        self._follow(path, visit)
        self._progress("Crawling", len(self.visits), len(self.frontier))

    def _follow(self, path: str, visit: Visit) -> None:
        if visit.location is not None and (rest := self.scope.below(visit.location)) is not None:
            self.frontier.add(rest, path)
        if visit.download is not None:
            for rest in self._links(visit.url, visit.download.page):
                self.frontier.add(rest, path)

    def _links(self, url: str, page: Page) -> Iterator[str]:
        """The page's links into the site: as `Site` reads them, at the public address, or else where it is served."""
        places = [address + url[len(self.scope.root) :] for address in self.scope.addresses]
        if (base := page.meta.base) is not None:
            places = [urls.join(place, base) or place for place in places]
        folder = folder_of(places[0])
        for written in filter(None, (*page.hrefs, page.meta.redirect)):
            href = written.strip().partition("#")[0]
            key = (folder if href and href[0] != "?" else places[0], href)
            if key not in self._followed:
                self._followed.add(key)
                found = (self.scope.below(urls.join(place, href) or "") for place in places)
                if (rest := next((rest for rest in found if rest is not None), None)) is not None:
                    yield rest

    def _read_sitemaps(self) -> None:
        root, named = self.scope.root, self._visitor.robots.sitemaps
        guessed = [root + "sitemap.xml", *([] if named else [origin_of(root) + "/sitemap.xml"])]
        pending, seen = deque([*named, *guessed]), set[str]()
        while pending and not self._must_stop():
            written = pending.popleft()
            url = self.scope.on_origin(urls.join(origin_of(root), written) or "")
            if url is None or url in seen or not self._visitor.robots.allows(url):
                continue
            if len(seen) == MAX_SITEMAPS:
                self.unread_sitemaps[url] = f"the site has more than {MAX_SITEMAPS} sitemaps"
                return
            seen.add(url)
            try:
                sitemap = self._load_sitemap(url)
            except (FetchError, SitemapError) as error:
                if written in named or written not in guessed:
                    self.unread_sitemaps[url] = str(error)
                continue
            pending += sitemap.sitemaps
            for entry in sitemap.pages:
                if (rest := self.scope.below(urls.join(url, entry) or "")) is not None:
                    self.frontier.add(rest)
                    if self.frontier.skipped.get(path_of(rest)) == self.frontier.beyond_limit:
                        return

    def _load_sitemap(self, url: str) -> Sitemap:
        request = Request(url.partition("#")[0], MAX_SITEMAP_BYTES + 1)
        response = self._visitor.fetcher.follow(request, self._visitor.robots.allows)
        self._bytes += len(response.body)
        if not response.is_ok and response.status not in GONE:
            raise SitemapError(response.complaint)
        return parse_sitemap(response.body)
