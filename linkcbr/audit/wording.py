"""Link text that misleads: it says nothing, or the same words lead elsewhere on other pages."""

from collections import defaultdict
from collections.abc import Iterator

from linkcbr.audit.kinds import Fault, Finding, printable
from linkcbr.audit.links import LinkMap
from linkcbr.model import Link, Page, Style
from linkcbr.propose.index.editions import Edition
from linkcbr.site import Reach
from linkcbr.text.languages import fold
from linkcbr.text.quotes import quote_at

MAX_MEANINGS = 4  # words that lead to more pages than this are a label, such as "source" or "examples"

# By language, since German "mehr" or Dutch "hier" may be a term, or a name, in another.
_VAGUE = {
    "en": "here, click here, see here, this, this one, this page, this link, link, more, read more, learn more",
    "de": "hier, hier klicken, klicken sie hier, diese seite, dieser seite, dieser link, link, mehr, weiterlesen",
    "fr": "ici, cliquez ici, cliquer ici, cette page, ce lien, lien, en savoir plus, lire la suite",
    "es": "aquí, clic aquí, haz clic aquí, haga clic aquí, esta página, este enlace, enlace, leer más",
    "it": "qui, clicca qui, questa pagina, questo link, link, leggi di più",
    "pt": "aqui, clique aqui, esta página, este link, link, saiba mais, leia mais",
    "nl": "hier, klik hier, deze pagina, deze link, link, lees meer",
    "sv": "här, klicka här, denna sida, länk, läs mer",
    "da": "her, klik her, denne side, link, læs mere",
    "pl": "tu, tutaj, kliknij tutaj, link, czytaj więcej",
    "ru": "здесь, тут, сюда, нажмите здесь, ссылка, ссылке, подробнее",
    "ja": "こちら, ここ, このページ",
    "zh": "这里, 這裡, 此处, 点击这里, 链接",
}
_VAGUE_PHRASES = {language: frozenset(phrases.split(", ")) for language, phrases in _VAGUE.items()}
_AROUND_WORDS = " .,:;!?…()[]\"'“”‘’„«»‹›<>→。"


def vague_links(links: LinkMap) -> Iterator[Finding]:
    for page, link, words, target in _worded_links(links):
        if _is_vague(words, links.editions.of(page)):
            why = f"“{page.words(link)}” does not say where it leads"
            quote = quote_at(page.text, link.start, link.end)
            yield Finding(Fault.VAGUE, page.name, link.href, why, target=target, quote=quote)


def ambiguous_links(links: LinkMap) -> Iterator[Finding]:
    """Of the links in sentences that share their words, those that stray from the usual page."""
    uses: dict[tuple[Edition, str], dict[str, dict[str, Link]]] = defaultdict(lambda: defaultdict(dict))
    for page, link, words, target in _worded_links(links, between_pages=True):
        if not _is_vague(words, edition := links.editions.of(page)):
            uses[edition, words][target].setdefault(page.name, link)
    for (_, words), by_target in uses.items():
        if not 1 < len(by_target) <= MAX_MEANINGS:
            continue
        usual, *others = sorted(by_target, key=lambda name: (-len(by_target[name]), -len(links.backlinks[name]), name))
        first, *more = by_target[usual]
        if not more and not any(_names(words, links.pages[target]) for target in by_target):
            continue  # words such as "introduced" or "blog post", which nobody takes for a name
        where = f"{len(more) + 1} pages link" if more else f"{first} links"
        for target in others:
            for name, link in by_target[target].items():
                if name != usual:  # a page cannot be expected to link to itself
                    quote = quote_at(links.pages[name].text, link.start, link.end)
                    why = f"{where} “{quote.phrase}” to {usual}"
                    yield Finding(Fault.AMBIGUOUS, name, link.href, why, target=target, quote=quote)


def _worded_links(links: LinkMap, between_pages: bool = False) -> Iterator[tuple[Page, Link, str, str]]:
    """Each link with its folded words and its target. Names in code are exact, and may well have namesakes."""
    for name, content in links.content.items():
        page = links.pages[name]
        code = {edge for span in page.spans if span.style is Style.CODE for edge in (span.start, span.end)}
        for each in content:
            link, found = each.link, each.leads_to
            is_between = each.is_prose and found.reach is Reach.PAGE and found.target in links.pages
            if link.block < 0 or (between_pages and (not is_between or found.target == name)):
                continue
            words = fold(page.words(link)).strip(_AROUND_WORDS)
            if link.start not in code and link.end not in code and any(map(str.isalpha, words)):
                yield page, link, words, printable(found.target)


def _is_vague(words: str, edition: Edition) -> bool:
    return words in _VAGUE_PHRASES.get((edition.language or "en").partition("-")[0], ()) or words == "click here"


def _names(words: str, page: Page) -> bool:
    return words in fold(page.title)
