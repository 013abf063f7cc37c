"""URLs as a browser reads them, and the address of a site."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from urllib.parse import quote, unquote

import ada_url

from linkcbr.errors import LinkcbrError
from linkcbr.model import Page

UNKNOWN_ORIGIN = "https://site.invalid/"  # stands in for the address of a site that names none
INDEX_PAGES = ("index.html", "index.htm", "index.xhtml")

_SCHEME = re.compile(r"[a-zA-Z][\w+.-]*:")
_CREDENTIALS = re.compile(r"([^/]*)@")


def join(base: str, href: str) -> str | None:
    """The URL that `href` means on the page at `base`; None for a placeholder such as `https://[host]/`."""
    try:
        return str(ada_url.join_url(base, href))
    except ValueError:
        return None


def escape(path: str) -> str:
    return quote(path, safe="/@+,=~!", errors="surrogateescape")


def unescape(text: str) -> str:
    """Percent-decoded and composed, so that two spellings of one name compare equal."""
    return composed(unquote(text, errors="surrogateescape") if "%" in text else text)


def composed(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def is_url(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))


def has_host(href: str) -> bool:
    """Whether it starts with a scheme or two slashes, and so is no path within a site."""
    return href.startswith("//") or (":" in href and _SCHEME.match(href) is not None)


def without_scheme(url: str) -> str:
    """A site is the same site over http and https, with and without `www.`."""
    return url.partition("://")[2].removeprefix("www.")


def split_credentials(url: str) -> tuple[str, str | None]:
    """An absolute URL without its `user:password@`, and that."""
    found = _CREDENTIALS.match(url, url.find("//") + 2)
    return (url[: found.start()] + url[found.end() :], found[1]) if found else (url, None)


def site_address(url: str) -> str:
    """A user's spelling of a site's address, made absolute and ending in a slash. It holds no password."""
    address = join(UNKNOWN_ORIGIN, url) if is_url(url) or url.startswith("/") else None
    if address is None:
        raise LinkcbrError(f"{url!r} is not a site's address; write it like https://example.org/docs/.")
    address = split_credentials(address)[0]
    return address.partition("#")[0].partition("?")[0].removesuffix("index.html").rstrip("/") + "/"


def spellings(address: str) -> list[str]:
    """The paths at which a static host serves the file published at `address`, the exact one first."""
    folder, slash, last = address.rpartition("/")
    if not last or last in INDEX_PAGES:
        return [address, folder + slash, folder, folder + slash + "index.html"]
    return [address, address.removesuffix(".html")]


def infer_address(pages: Collection[Page]) -> str:
    """Where the site is published, judging by its canonical links, or else by its links to itself."""
    canonical = Counter(
        found
        for page in pages
        if page.meta.canonical and is_url(page.meta.canonical)
        for found in _folders_above(join(UNKNOWN_ORIGIN, page.meta.canonical) or "", spellings(page.address))
    )
    if canonical:
        return canonical.most_common(1)[0][0]
    return _address_from_links(pages)


def _folders_above(url: str, paths: Iterable[str]) -> list[str]:
    """`url` without whichever of `paths` it ends in."""
    for path in paths:
        folder = (url if path else url.rstrip("/") + "/").removesuffix(escape(path))
        if folder.endswith("/") and folder.count("/") >= 3 and (folder != url or not path):
            return [folder]
    return []


def _address_from_links(pages: Collection[Page]) -> str:
    """The prefix below which most full or rooted links name a page here, if that is most of the links to it."""
    paths = {path for page in pages for path in spellings(escape(page.address)) if path.strip("/")}
    written = {href.partition("#")[0] for page in pages for href in page.hrefs if href.startswith(("/", "http"))}
    rooted = {UNKNOWN_ORIGIN + href[1:] for href in written if href.startswith("/") and not href.startswith("//")}
    full = {href for href in written if is_url(href)}
    below = _commonest_prefix(rooted, paths, least=1) or UNKNOWN_ORIGIN
    own = _commonest_prefix(full, paths, least=3)
    if own and (not rooted or own.split("/", 3)[3] == below.removeprefix(UNKNOWN_ORIGIN)):
        return join(own, "") or below
    return below


def _commonest_prefix(urls: set[str], paths: set[str], least: int) -> str | None:
    votes: Counter[str] = Counter()
    for url in sorted(urls):
        parts = url.split("/")
        votes.update("/".join(parts[:cut]) + "/" for cut in range(3, len(parts)) if "/".join(parts[cut:]) in paths)
    for prefix, count in votes.most_common(1):
        # One rooted link into a missing folder is a broken link, not a sign that the site lives there.
        enough = count >= (least if prefix == UNKNOWN_ORIGIN else max(least, 2))
        if enough and 2 * count > sum(url.startswith(prefix) and url != prefix for url in urls):
            return prefix
    return None
