"""Why a place was offered, in words that an author can check."""

from collections.abc import Iterator
from itertools import islice

from linkcbr.mend.features import Shortlist
from linkcbr.mend.model import Question

MOST = 2


def reasons(question: Question, found: Shortlist, row: int, column: int) -> tuple[str, ...]:
    return tuple(islice(_reasons(question, found, row, column), MOST)) or ("its page is on a related topic",)


def _reasons(question: Question, found: Shortlist, row: int, column: int) -> Iterator[str]:
    """The most telling come first."""

    def has(feature: str, least: float = 0.5) -> bool:
        return bool(found.features[feature][row, column] >= least)

    name = "title" if has("is top") else "term" if has("is term") else "heading"
    if question.old and not has("is the old page"):
        if has("same slug"):
            yield "the page has the name that the address ends in"
        elif has("slug has a slip"):
            yield "the page's name differs from the address by one letter"
        elif has("top: old slug like slug", 0.6) or has("top: old slug like name", 0.6):
            yield "the page's name is like the address"
        elif has("old slug like name", 0.6):
            yield f"its {name} is like the address"
    if has("same id"):
        yield "it has the id that the link names"
    elif has("id has a slip"):
        yield "its id differs from the link's by one letter"
    elif has("old fragment like slug") or has("old fragment like name"):
        yield f"its {name} is like the id that the link names"
    if count := int(found.same_links[row, column]):
        yield (
            f"{count} other links with these words lead there"
            if count > 1
            else "another link with these words leads there"
        )
    if has("words like name", 0.97):
        yield f"its {name} is these words"
    elif has("words like name") or has("words like label", 0.6):
        yield f"its {name} is like these words"
    elif has("top: words like name"):
        yield "the page's title is like these words"
    if not count and has("likest link", 0.6):
        yield "a link with similar words leads there"
    if has("likest sentence"):
        yield "a link in a similar sentence leads there"
    if has("is the old page"):
        yield "it is on the page that the link names"
    if has("label in sentence", 0.9):
        yield f"the sentence has the words of its {name}"
    if has("words in section", 0.9):
        yield "its text uses these words"
    if has("sentence like section", 0.15):
        yield "its text is like the sentence"
    if has("case base", 0.2):
        yield "similar pages link to its page"
