"""Finding the link at a point of a source, even while it is half typed and no parser would take it for one."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from linkcbr.edits import Extent

REACH = 1000  # characters on each side of the point


class LinkShape(NamedTuple):
    """One way to write a link, as far as it must have been typed for its address to begin.

    The pattern has the group `address`, then `end` for what closes that, and `words` if the link can have any.
    """

    form: str  # a tag of `hrefs`, or "" for the format's ordinary link
    pattern: str


class TypedAddress(NamedTuple):
    form: str
    address: Extent
    words: str  # with their markup
    whole: Extent


def html_link(form: str) -> LinkShape:
    return LinkShape(
        form,
        r"""(?is)<a\s(?:[^<>]*?\s)?href=["'](?P<address>(?:\{[{%][^{}\n]*[%}]\}+|[^\s"'<>])*)(?P<end>["'])?"""
        r"(?:[^<>]*>(?P<words>(?:(?!</?a[\s>]).)*)</a\s*>)?",
    )


def role_link(role: str, name: str) -> LinkShape:
    """One of Sphinx's roles, whose `name` is a pattern. After any words, the address is in angle brackets."""
    return LinkShape(role, rf"{name}`(?:(?P<words>[^`<]*?)\s*<)?(?P<address>[^`<>\n]*)(?P<end>>?`|>)?")


def typed_link(text: str, offset: int, shapes: Iterable[LinkShape]) -> TypedAddress | None:
    """The link whose words or address hold `offset`. An address that nothing closes yet ends there."""
    for form, pattern in shapes:
        for found in re.compile(pattern).finditer(text, max(offset - REACH, 0), offset + REACH):
            if found.start() < offset <= found.end():
                start, end = found.span("address")
                is_open = found["end"] is None and start <= offset <= end
                whole = Extent(found.start(), offset if is_open else found.end())
                return TypedAddress(
                    form, Extent(start, offset if is_open else end), found.groupdict().get("words") or "", whole
                )
    return None
