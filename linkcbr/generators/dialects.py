"""What the dialects of the generators that are built on CommonMark or kramdown have in common."""

from linkcbr.formats.markdown.dialect import Dialect, Rule
from linkcbr.formats.markdown.rules.boxes import BOXES
from linkcbr.formats.markdown.rules.extensions import bare_url, emoji, inert
from linkcbr.formats.markdown.rules.html import whole_page
from linkcbr.formats.markdown.rules.templates import macro
from linkcbr.generators.base import USUAL_RULES

TEMPLATE = Dialect((whole_page, macro), are_ids_known=False)  # a page in HTML, with front matter and macros


def commonmark_rules(links_urls: bool = False) -> tuple[Rule, ...]:
    """The usual rules without boxes. The name of an emoji stays, since it counts in a heading's id."""
    shown = (emoji,) if links_urls else (emoji, bare_url)
    return tuple(inert(each) if each in shown else each for each in USUAL_RULES if each not in BOXES)
