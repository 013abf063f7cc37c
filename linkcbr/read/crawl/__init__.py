"""Reading a site over HTTP."""

from linkcbr.read.crawl.reader import CrawlReader

__all__ = ["CrawlReader"]
