"""The layout of a folder of Markdown with no configuration that linkcbr reads: Hugo, Jekyll, a wiki, a repository."""

import os
import posixpath
import re
from pathlib import Path

from linkcbr import urls
from linkcbr.model import Page
from linkcbr.read.folder import walk
from linkcbr.read.markdown.decoding import decode_text
from linkcbr.read.markdown.dialect import Dialect
from linkcbr.read.markdown.names import published_address
from linkcbr.read.markdown.survey import Survey
from linkcbr.read.markdown.templating import UNKNOWN_HREF
from linkcbr.site import is_markdown_name
from linkcbr.store.cache import digest

HUGO_CONFIGURATIONS = ("hugo.toml", "hugo.yaml", "hugo.json", "config.toml", "config.yaml", "config/_default")

_POST = re.compile(r"(?:^|(?<=/))_posts/(?:.*/)?(\d{4})-(\d\d)-(\d\d)-")


class PlainFolder:
    base_url = None

    def __init__(self, folder: Path) -> None:
        has_content = (folder / "content").is_dir() and any((folder / name).exists() for name in HUGO_CONFIGURATIONS)
        self.root = folder / "content" if has_content else folder
        self.redirects: dict[str, str] = {}
        self._survey = Survey((b"aliases", b"redirect_from"), _former_addresses)
        self._by_ending: dict[str, list[str]] = {}
        self._is_jekyll = (folder / "_config.yml").is_file()

    def refresh(self) -> str:
        found = self._survey.look(self.root)
        static = self.root.resolve().parent / "static"
        served = walk(static, []) if self.root.resolve().name == "content" else ()
        self.redirects = {name: urls.escape(name) for name, _ in served}  # a redirect to itself is a file that exists
        self._by_ending = {}
        for name, former in found.items():
            for old in former or ():
                path = posixpath.normpath(posixpath.join("/", posixpath.dirname(name), old)).strip("/")
                self.redirects[path if path.endswith(".html") else f"{path}/index.html"] = urls.escape(name)
            parts = _stem(name).split("/")
            for cut in range(len(parts)):
                self._by_ending.setdefault("/".join(parts[cut:]), []).append(name)
        return digest("markdown", repr((self._is_jekyll, list(found))))

    def is_page(self, name: str) -> bool:
        is_part = self._is_jekyll and name.startswith(("_includes/", "_layouts/", "_site/", "vendor/"))
        return is_markdown_name(name) and not is_part

    def parse(self, name: str, data: bytes, outline: bool) -> Page:
        from msgspec.structs import replace

        from linkcbr.read.markdown.page import MarkdownPage, with_hrefs

        source = MarkdownPage(name, decode_text(data), Dialect())
        address = published_address(_POST.sub(r"\1/\2/\3/", name), as_folder=not self._is_jekyll)
        if (own := source.front.text("permalink", "url") or "").startswith("/") and ":" not in own:
            address = own[1:]
        elif slug := source.front.text("slug"):
            address = posixpath.join(posixpath.dirname(address.rstrip("/")), slug).lstrip("/") + "/"
        page = source.read(address, source.front.text("title"), outline)
        if name.startswith("_drafts/"):
            page = replace(page, meta=replace(page.meta, state="draft"))
        return with_hrefs(page, lambda href: self._href_meant(name, href))

    def _href_meant(self, name: str, href: str) -> str:
        path, sign, fragment = href.partition("#")
        folder = posixpath.dirname(name)
        if path.startswith("ref:"):  # Hugo looks beside the page, then from the root, then anywhere
            wanted = posixpath.normpath(posixpath.join(folder, _stem(path[4:]))).lstrip("/")
            named = self._by_ending.get(wanted) or self._by_ending.get(_stem(path[4:]).lstrip("/"), [])
            meant = "/" + urls.escape(min(named, key=len)) if named else UNKNOWN_HREF
            return (meant if path[4:] else "") + sign + fragment
        if not path or ":" in path or path[0] == "/":
            return href
        # A repository's pages link to its code, its folders and its hidden files, none of which are pages.
        target = posixpath.normpath(posixpath.join(folder, urls.unescape(path)))
        is_unlisted = "/." in "/" + target or (_stem(target) not in self._by_ending and not is_markdown_name(target))
        return UNKNOWN_HREF if is_unlisted and target != "." and os.path.exists(self.root / target) else href  # noqa: PTH110


def _stem(name: str) -> str:
    return (published_address(name, as_folder=True) if is_markdown_name(name) else name).rstrip("/")


def _former_addresses(text: str) -> list[str]:
    from linkcbr.read.markdown.front_matter import FrontMatter

    return FrontMatter(text, Dialect()).texts("aliases", "redirect_from")
