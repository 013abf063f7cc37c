"""Hrefs that say which form of link they were written in.

`[[Kiln]]` and `[a](Kiln)` have the same target and lead to different places. So a format tags the href of each form
but its ordinary link, and the generator reads the tag. A tag looks like a URL's scheme, which nothing else follows.
"""

PAGE = "page"  # a page's escaped name, as a menu gives it
HTML = "html"  # in an HTML tag inside another format
WIKI = "wiki"  # [[Page#Heading]]

_TAG = "linkcbr-"
UNKNOWN = f"{_TAG}unknown:"  # the href of a link whose address only the build knows
EMPTY = f"{_TAG}empty:"  # that of `[words]()`, by which an author asks where the words should lead


def tagged(form: str, target: str) -> str:
    return f"{_TAG}{form}:{target}"


def split_tag(href: str) -> tuple[str, str]:
    """The form, which is empty for an ordinary link, and the target."""
    if not href.startswith(_TAG):
        return "", href
    form, _, target = href.removeprefix(_TAG).partition(":")
    return form, target


def as_written(href: str) -> str:
    """What stands in the source, and so what an author is shown."""
    return split_tag(href)[1]
