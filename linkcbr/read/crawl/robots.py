"""What robots.txt allows, by RFC 9309."""

from protego import Protego
from w3lib.encoding import html_to_unicode

from linkcbr.errors import LinkcbrError
from linkcbr.read.crawl.fetch import AGENT, MAX_WAIT, Fetcher, FetchError, Request

MAX_ROBOTS_BYTES = 512_000  # section 2.5


class Robots:
    def __init__(self, text: str = "", warning: str | None = None) -> None:
        self._rules = Protego.parse(text)
        self.warning = warning
        self.delay: float = self._rules.crawl_delay(AGENT) or 0
        self.sitemaps: list[str] = list(self._rules.sitemaps)

    def allows(self, url: str) -> bool:
        return bool(self._rules.can_fetch(url, AGENT))


def load_robots(fetcher: Fetcher, start: str) -> Robots:
    """Raises `LinkcbrError` if nothing may be crawled. `start` is the URL to name in the message."""
    try:
        response = fetcher.follow(Request(fetcher.origin + "/robots.txt", MAX_ROBOTS_BYTES), lambda url: True)
    except FetchError as error:
        raise LinkcbrError(f"cannot be reached, as {error}; check the address and the server.", start) from None
    if response.status >= 500 or response.status == 429:  # section 2.3.1.4
        problem = f"may not be crawled while robots.txt is unreachable ({response.complaint})"
        raise LinkcbrError(f"{problem}; try again later.", start)
    if response.location:
        return Robots(warning="robots.txt was skipped: it redirects to another origin, or too often.")
    body = response.body  # empty after a 4xx, which allows everything: section 2.3.1.3
    text = html_to_unicode("charset=utf-8", body)[1]
    robots = Robots(text.rpartition("\n")[0] if response.is_cut else text)
    if robots.delay > MAX_WAIT:
        problem = f"robots.txt asks for more than {MAX_WAIT} seconds between requests"
        raise LinkcbrError(f"{problem}; lower that for `{AGENT}`, or read the site's folder instead.", start)
    return robots
