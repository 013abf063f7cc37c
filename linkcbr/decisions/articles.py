"""A candidate page as an article for INFOS."""

import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from linkcbr import urls
from linkcbr.decisions.page_finder import heading_of
from linkcbr.infos import Article
from linkcbr.infos.features import OPENING
from linkcbr.model import Kind, Page
from linkcbr.read.template import Template
from linkcbr.site import Site
from linkcbr.store.reviewers import without_addresses
from linkcbr.text.languages import guess_language
from linkcbr.text.words import words

READ_BY_PATTERNS = 20_000  # characters of a page
BACKGROUND_PAGES = 300

_LEFT_OUT = (Kind.CODE, Kind.TEMPLATE)


def article_of(page: Page, language: str | None = None, length: int = OPENING, describe: bool = True) -> Article:
    """The page's title and heading, and its description and text up to `length`, less code and quotations."""
    heading = heading_of(page)
    subject = page.title if heading in page.title else f"{page.title}\n{heading}".strip()
    lines = [page.meta.description] if describe and page.meta.description else []
    size = 0
    for line in _lines(page, length):
        if line != heading:
            lines.append(line)
            if (size := size + len(line)) > length:
                break
    text = "\n".join(lines)[:length]
    language = page.meta.language or language or guess_language(words(text[:OPENING])) or "en"
    return Article(page.name, subject, text, tuple(map(without_addresses, page.meta.authors)), language)


def _lines(page: Page, length: int) -> Iterator[str]:
    for block in page.blocks:
        if block.kind not in _LEFT_OUT and not block.quoted:
            yield " ".join(page.text[block.start : min(block.end, block.start + 4 * length)].split())


class Articles:
    """The articles of one site, each made once for as long as its page is the same object."""

    def __init__(self, language: str | None, has_patterns: bool) -> None:
        self._language = language
        self._length = READ_BY_PATTERNS if has_patterns else OPENING
        self._site = Site({})
        self._template = Template([])
        self._descriptions: Counter[str] = Counter()
        self._made: dict[str, tuple[Page, bool, Article]] = {}

    def follow(self, site: Site) -> None:
        # Finding the template reads much of the site, which one edited page is no reason to do again.
        if site.pages.keys() != self._site.pages.keys():
            self._template, self._made = Template(site.pages.values()), {}
        self._site = site
        self._descriptions = Counter(page.meta.description for page in site.pages.values())

    def of(self, target: str) -> Article:
        page = self._site.pages.get(target)
        if page is None:
            # All that is known of an outside page is its URL. Its host stands for its author.
            host, _, path = urls.without_scheme(target).partition("/")
            return Article(target, urls.unescape(path).removesuffix(".html"), authors=(host,))
        describe = self._descriptions[page.meta.description] == 1  # or else it describes the site
        made = self._made.get(target)
        if made is None or made[0] is not page or made[1] != describe:
            article = article_of(self._template.strip(page), self._language, self._length, describe)
            made = self._made[target] = page, describe, article
        return made[2]

    def background(self) -> list[Article]:
        """A sample of the site that does not depend on what is proposed, and changes little as pages are added."""
        names = sorted(self._site.pages, key=lambda name: zlib.crc32(name.encode(errors="replace")))
        return list(map(self.of, islice((name for name in names if self._site.pages[name].text), BACKGROUND_PAGES)))
