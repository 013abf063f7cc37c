"""The `Reader` for a URL."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from linkcbr.config import Settings
from linkcbr.read.crawl.crawler import Crawler
from linkcbr.read.crawl.fetch import Clock, Fetcher, SystemClock
from linkcbr.read.crawl.result import CrawlResult, result_of
from linkcbr.read.crawl.robots import load_robots
from linkcbr.read.crawl.scope import origin_of, parse_start
from linkcbr.read.crawl.start import visit_start
from linkcbr.read.crawl.visit import Download, Visitor
from linkcbr.read.reader import Progress, Reader, no_progress
from linkcbr.site import Site
from linkcbr.store.cache import Cache, digest


class CrawlReader(Reader):
    """`url` is the start without its credentials, fit to show. After a scan, `root` is the folder that
    was crawled, and `start_page` is the page that the start names, or None if it names the folder.
    """

    def __init__(
        self,
        url: str,
        settings: Settings,
        cache: Cache,
        progress: Progress = no_progress,
        *,
        clock: Clock | None = None,
    ) -> None:
        self.url, self._credentials = parse_start(url)
        self.root = self.url
        self._settings, self._cache, self._progress = settings, cache, progress
        self._clock = clock or SystemClock()
        self._base_url = self.url
        self._known: dict[str, Download] = {}
        self._result = CrawlResult()

    def scan(self) -> None:
        cache_key = f"{self.url} {self._settings.content}"
        known = self._known or self._cache.load("crawl", cache_key, dict[str, Download]) or {}
        limits = self._settings.crawl
        fetcher = Fetcher(origin_of(self.url), self._credentials, limits, self._clock)
        self._progress("Crawling", 0, None)
        # The fetcher closes first, which frees the threads that the pool then waits for.
        with ThreadPoolExecutor(limits.concurrency) as pool, closing(fetcher):
            robots = load_robots(fetcher, self.url)
            fetcher.delay = robots.delay
            visitor = Visitor(fetcher, robots, self._settings.content, known)
            start = visit_start(self.url, visitor)
            crawler = Crawler(start, visitor, self._settings, pool, self._progress)
            crawler.run(self.url)
        self._known = {visit.url: visit.download for visit in crawler.visits.values() if visit.download}
        if self._known != known:
            self._cache.save("crawl", cache_key, self._known)

        result = result_of(crawler, self._settings)
        if robots.warning:
            result.warnings.insert(0, robots.warning)
        for name, page in self._result.pages.items():
            if result.pages.get(name) == page:
                result.pages[name] = page
        self._result, self.root, self._base_url = result, start.root, crawler.scope.public or start.root
        self.start_page = result.names.get(crawler.destination(start.path)) if start.path else None
        contents = [(url, download.digest, download.noindex) for url, download in self._known.items()]
        rest = (result.files, result.redirects, result.unchecked, result.warnings, result.partial)
        self.state = digest(cache_key, self._base_url, repr((contents, list(result.pages), rest)))

    def read(self, outline: bool = False) -> Site:
        result = self._result
        return Site(
            result.pages,
            files=result.files,
            base_url=self._base_url,
            served_at=self.root,
            redirects=result.redirects,
            unchecked=result.unchecked,
            partial=result.partial,
            warnings=result.warnings,
            settings=self._settings,
        )
