"""The first request of a crawl, which settles the folder to stay in."""

from dataclasses import dataclass, replace

from msgspec import structs

from linkcbr import urls
from linkcbr.errors import LinkcbrError
from linkcbr.read.crawl.fetch import AGENT
from linkcbr.read.crawl.scope import Scope, folder_of, has_suffix, looks_like_page, path_of
from linkcbr.read.crawl.visit import Found, Visit, Visitor


@dataclass(frozen=True)
class Start:
    root: str
    path: str  # below the root; empty if the URL names the folder
    visit: Visit


def visit_start(url: str, visitor: Visitor) -> Start:
    folder = folder_of(url)
    last = url.removeprefix(folder)
    visit = _visit(url, path_of(last), visitor)
    if not last or (has_suffix(last) and looks_like_page(last)):
        return Start(folder, path_of(last), visit)
    # /docs may be a folder or a page. It is a folder if it redirects or links to anything in /docs/.
    inner = Scope(url + "/")
    if visit.location is not None and (rest := inner.below(visit.location)) is not None:
        return Start(inner.root, "", visit if path_of(rest) else _visit(inner.root, "", visitor))
    if visit.download is not None:
        page = visit.download.page
        base = urls.join(url, page.meta.base or "") or url
        if any(path_of(inner.below(urls.join(base, href) or "") or "") for href in page.hrefs):
            # Its relative links start from the folder above, unlike those of an index page.
            meta = structs.replace(page.meta, base=page.meta.base or f"../{last}")
            page = structs.replace(page, name="index.html", address="index.html", meta=meta)
            return Start(inner.root, "", replace(visit, download=structs.replace(visit.download, page=page)))
    return Start(folder, path_of(last), visit)


def start_error(url: str, root: str, visit: Visit | None) -> LinkcbrError:
    """Why `url` gave no page, where `visit` is the last of its redirects, if that was visited."""
    if visit is None or (visit.location or "").startswith(root):
        return LinkcbrError("redirects in a circle, or to what may not be crawled; name another page.", url)
    if visit.location is not None:
        target = visit.location.partition("#")[0].partition("?")[0]
        return LinkcbrError(f"redirects out of the site, to {target}; crawl that address instead.", url)
    if visit.found is Found.FILE:
        return LinkcbrError(f"cannot be read, as {visit.problem or 'it is not HTML'}; name a page of the site.", url)
    remedy = "try again later" if visit.found is Found.FAILED else "check the address and your access to it"
    return LinkcbrError(f"cannot be loaded, as {visit.problem}; {remedy}.", url)


def _visit(url: str, path: str, visitor: Visitor) -> Visit:
    if not visitor.robots.allows(url):
        raise LinkcbrError(f"robots.txt disallows it; allow `{AGENT}` there, or read the site's folder instead.", url)
    return visitor.visit(url, path)
