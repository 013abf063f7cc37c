"""Which URLs belong to the crawled site, and what its pages are called."""

import base64
import re
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes

from linkcbr import urls
from linkcbr.errors import LinkcbrError
from linkcbr.names import HTML_SUFFIXES, bare_path, file_at

PAGE_SUFFIXES = (*HTML_SUFFIXES, ".shtml", ".php", ".asp", ".aspx", ".jsp", ".cfm", ".cgi")

_SUFFIX = re.compile(r"\.\d?[a-z][a-z\d]*\Z", re.IGNORECASE)  # .pdf and .7z, but not the end of v1.2


def parse_start(written: str) -> tuple[str, str | None]:
    """The URL without its credentials, query and fragment; and the credentials, encoded for Basic authentication."""
    url = urls.join(urls.UNKNOWN_ORIGIN, written) if urls.is_url(written.strip()) else None
    if url is None:  # not repeated in the message, as it may hold a password
        raise LinkcbrError("that is not a valid URL; write it like https://example.org/docs/.")
    url, credentials = urls.split_credentials(url)
    if credentials is not None:
        user, _, password = credentials.partition(":")
        credentials = base64.b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
    return url.partition("#")[0].partition("?")[0], credentials


def origin_of(url: str) -> str:
    return url[: url.index("/", url.index("//") + 2)]


def folder_of(url: str) -> str:
    return url[: url.rfind("/") + 1]


@dataclass(frozen=True)
class Scope:
    root: str  # the folder that is crawled
    public: str | None = None  # where the site says it is published, if that is elsewhere

    @property
    def addresses(self) -> tuple[str, ...]:
        return (self.root,) if self.public is None else (self.public, self.root)

    def below(self, url: str) -> str | None:
        """The rest of `url` after the site's address, escaped and with its query; None if it is outside."""
        if not urls.is_url(url):
            return None
        path, mark, query = urls.without_scheme(url).partition("#")[0].partition("?")
        for address in self.addresses:
            prefix = urls.without_scheme(address)
            if (path + "/").startswith(prefix):
                return path[len(prefix) :] + mark + query
        return None

    def on_origin(self, url: str) -> str | None:
        """Where the starting origin serves `url`, which may lie above the root, as a sitemap does."""
        if (rest := self.below(url)) is not None:
            return self.root + rest
        hosts = {urls.without_scheme(origin_of(address)) for address in self.addresses}
        if urls.is_url(url) and urls.without_scheme(origin_of(url)) in hosts:
            return origin_of(self.root) + url.removeprefix(origin_of(url))
        return None


def path_of(rest: str) -> str:
    """The path by which `Site` knows what `Scope.below` returned."""
    return urls.unescape(rest.partition("?")[0])


def has_suffix(path: str) -> bool:
    return _SUFFIX.search(path) is not None


def looks_like_page(path: str) -> bool:
    return path.lower().endswith(PAGE_SUFFIXES) or not has_suffix(path)


def page_name(path: str) -> str:
    """The file that a static host would serve at `path`."""
    if not path or path.endswith("/"):
        return file_at(path)
    return path if has_suffix(path) else path + ".html"


def stem_of(path: str) -> str:
    """What `guide`, `guide/`, `guide.html` and `guide//index.html` have in common."""
    return bare_path(re.sub("/+", "/", path).removeprefix("/"))
