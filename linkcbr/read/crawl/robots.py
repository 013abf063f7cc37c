"""Fetching robots.txt, by RFC 9309."""

import ipaddress
import socket
from contextlib import closing
from urllib.parse import urlsplit

from w3lib.encoding import html_to_unicode

from linkcbr.errors import LinkcbrError
from linkcbr.read.crawl.fetch import AGENT, MAX_HOPS, MAX_WAIT, Fetcher, FetchError
from linkcbr.read.crawl.messages import Request, Response
from linkcbr.read.crawl.robots_rules import Robots
from linkcbr.read.crawl.scope import origin_of

MAX_ROBOTS_BYTES = 512_000  # section 2.5


def load_robots(fetcher: Fetcher, start: str) -> Robots:
    """Raises `LinkcbrError` if nothing may be crawled. `start` is the URL to name in the message."""
    try:
        response = fetcher.fetch(Request(fetcher.origin + "/robots.txt", MAX_ROBOTS_BYTES))
    except FetchError as error:
        raise LinkcbrError(f"cannot be reached, as {error}; {error.remedy}.", start) from None
    try:
        response = _after_redirects(fetcher, response)
    except FetchError as error:
        raise _unreachable(f"it redirects to a server that fails: {error}", start) from None
    if response.status >= 500 or response.status == 429:
        raise _unreachable(response.complaint, start)
    if response.location:
        return Robots(warning="robots.txt was skipped: it redirects too often, or into a private network.")
    body = response.body  # empty after a 4xx, which allows everything: section 2.3.1.3
    text = html_to_unicode("charset=utf-8", body)[1]
    robots = Robots(text.rpartition("\n")[0] if response.is_cut else text)
    if robots.delay > MAX_WAIT:
        problem = f"robots.txt asks for more than {MAX_WAIT} seconds between requests"
        raise LinkcbrError(f"{problem}; lower that for `{AGENT}`, or read the site's folder instead.", start)
    return robots


def _unreachable(why: str, start: str) -> LinkcbrError:
    """Section 2.3.1.4."""
    return LinkcbrError(f"may not be crawled while robots.txt is unreachable ({why}); try again later.", start)


def _after_redirects(fetcher: Fetcher, response: Response) -> Response:
    """Section 2.3.1.2: they are followed to other origins too. No server may send us to a more private one, though."""
    for _ in range(MAX_HOPS):
        if (url := response.location) is None:
            break
        request = Request(url.partition("#")[0], MAX_ROBOTS_BYTES)
        if origin_of(url) == fetcher.origin:
            response = fetcher.fetch(request)
        elif not (networks := networks_of(url)):
            raise FetchError("the host is unknown")
        elif networks <= {"public", *networks_of(response.url)}:
            with closing(fetcher.for_origin(origin_of(url))) as other:
                response = other.fetch(request)
        else:
            break
    return response


def networks_of(url: str) -> set[str]:
    """The kinds of network in which the URL's host has addresses. None, if the host is unknown."""
    try:
        found = socket.getaddrinfo(urlsplit(url).hostname, None)
    except (OSError, ValueError):
        return set()
    return {_network_of(ipaddress.ip_address(info[4][0])) for info in found}


def _network_of(address: ipaddress.IPv4Address | ipaddress.IPv6Address) -> str:
    if isinstance(address, ipaddress.IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if address.is_loopback or address.is_unspecified:
        return "this machine"
    return "public" if address.is_global else "link-local" if address.is_link_local else "private"
