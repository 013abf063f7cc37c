"""From what each URL served to a site: one name for each page, and an account of what was not checked."""

import re
from collections import Counter
from dataclasses import dataclass, field

from msgspec import structs

from linkcbr import urls
from linkcbr.config import Settings
from linkcbr.model import Page
from linkcbr.names import HTML_SUFFIXES
from linkcbr.read.crawl.crawler import Crawler
from linkcbr.read.crawl.scope import page_name, path_of, stem_of
from linkcbr.read.crawl.visit import Download, Found, Visit
from linkcbr.read.reader import page_filter

MAX_WARNINGS = 20
NOT_LOADED = "not loaded"

_LISTING = re.compile(r"(?:Index of|Directory listing for) /")


@dataclass
class CrawlResult:
    pages: dict[str, Page] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)  # path: the page that it serves
    files: list[str] = field(default_factory=list)
    redirects: dict[str, str] = field(default_factory=dict)
    unchecked: dict[str, str] = field(default_factory=dict)  # path: why
    warnings: list[str] = field(default_factory=list)
    partial: str | None = None


def result_of(crawler: Crawler, settings: Settings) -> CrawlResult:
    result = CrawlResult(unchecked=crawler.frontier.skipped | dict.fromkeys(crawler.unfinished(), "not reached"))
    is_wanted = page_filter(settings)
    downloads: dict[str, Download] = {}
    for path, visit in crawler.visits.items():
        if visit.download and is_wanted(visit.download.page.name) and not _LISTING.match(visit.download.page.title):
            downloads[path] = visit.download
        elif visit.found in (Found.PAGE, Found.FILE):
            result.files.append(path)
            if visit.problem:
                result.warnings.append(f"{visit.url} was skipped: {visit.problem}.")
        elif visit.found is Found.MISSING:
            if path in crawler.frontier.queried and not path.endswith(HTML_SUFFIXES):
                result.unchecked[path] = "tried only without the query strings that links give"
        elif visit.found is not Found.REDIRECT:
            _note_failure(result, path, visit.url, visit.problem)
    _name_pages(result, downloads)
    redirects = {path: visit for path, visit in crawler.visits.items() if visit.found is Found.REDIRECT}
    for path, visit in redirects.items():
        _note_redirect(result, crawler, path, visit)
    result.warnings += [f"{url} was skipped: {why}." for url, why in crawler.unread_sitemaps.items()]
    if (more := len(result.warnings) - MAX_WARNINGS) > 1:
        result.warnings[MAX_WARNINGS:] = [f"{more:,} more addresses could not be read."]
    result.partial = _why_partial(result, crawler)
    return result


def _name_pages(result: CrawlResult, downloads: dict[str, Download]) -> None:
    # A preview host marks every page noindex, which says nothing about any one of them.
    heeds_header = not all(download.noindex for download in downloads.values())
    by_stem: dict[str, list[Page]] = {}
    # The fullest spelling names the page: guide/index.html, then guide.html, guide/ and guide.
    for path in sorted(downloads, key=lambda path: ("//" in f"/{path}", -len(path), path)):
        page = downloads[path].page
        if heeds_header and downloads[path].noindex:
            page = structs.replace(page, meta=structs.replace(page.meta, noindex=True))
        alike = by_stem.setdefault(stem_of(path), [])
        first = next((other for other in alike if _is_same(page, other)), None)
        if first is None:
            alike.append(page)
            first = result.pages[page.name] = page
        elif path not in urls.spellings(first.address):
            result.redirects[path] = "./" + urls.escape(first.address)
        result.names[path] = first.name


def _is_same(one: Page, other: Page) -> bool:
    return one.name == other.name or (one.title, one.text, one.hrefs) == (other.title, other.text, other.hrefs)


def _note_redirect(result: CrawlResult, crawler: Crawler, path: str, visit: Visit) -> None:
    assert visit.location is not None
    last = crawler.destination(path)
    onward = crawler.visits[last].location if last in crawler.visits else None
    rest = crawler.scope.below(visit.location)
    if rest is None:
        result.redirects[path] = visit.location
    elif onward is not None and crawler.scope.below(onward) is not None:
        _note_failure(result, path, visit.url, "it redirects in a circle, or too often")
    elif stem_of(last) == stem_of(path) and onward is None and not _needs_redirect(result, path, last):
        # From guide to guide/ is a matter of spelling, which the same site in a folder would not show.
        if last in result.unchecked:
            result.unchecked[path] = result.unchecked[last]
        elif crawler.visits[last].found is not Found.MISSING and last not in result.names:
            result.files.append(path)
    else:
        _, mark, fragment = visit.location.partition("#")
        result.redirects[path] = f"./{urls.escape(path_of(rest))}{mark}{fragment}"


def _needs_redirect(result: CrawlResult, path: str, last: str) -> bool:
    """Whether `Site` would not take `path` for the page at `last` of its own accord."""
    if last not in result.names:
        return False
    page = result.pages[result.names[last]]
    return path != page.name and path not in urls.spellings(page.address)


def _note_failure(result: CrawlResult, path: str, url: str, problem: str | None) -> None:
    result.unchecked[path] = NOT_LOADED
    result.warnings.append(f"{url} was not checked: {problem}.")


def _why_partial(result: CrawlResult, crawler: Crawler) -> str | None:
    counts = Counter(why for path, why in result.unchecked.items() if page_name(path) not in result.pages)
    if varied := len(crawler.frontier.queried & result.names.keys()):
        counts["read without the query strings that links give"] = varied
    reasons = [f"{_counted(count, 'address was', 'addresses were')} {why}" for why, count in sorted(counts.items())]
    if crawler.unread_sitemaps:
        reasons.append(f"{_counted(len(crawler.unread_sitemaps), 'sitemap was', 'sitemaps were')} not read")
    if crawler.stopped:
        reasons.insert(0, f"it stopped because {crawler.stopped}")
    return "; ".join(reasons) + "." if reasons else None


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
