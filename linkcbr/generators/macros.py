"""Addresses that a macro or another form of link wraps, such as `{{< relref "kiln.md" >}}`."""

import re
from typing import NamedTuple

from linkcbr import hrefs
from linkcbr.formats.markdown.rules.patterns import MACRO

_PATH = r"""[^\s{}"'`]*"""
_SHAPES = (
    rf"""((?:\{{\{{[^{{}}"'`]*\}}\}})+)(?=/|\w)({_PATH})()""",  # after variables: {{ site.baseurl }}/kiln/
    r"""(\{[{%][^{}"'`]*["'`])([^{}"'`]*)(["'`][^{}]*[%}]\})""",  # quoted: {{ "/kiln/" | relative_url }}
    rf"((?:\{{\{{[^{{}}]*\}}\}})*\{{(?:%|\{{[<%])-?\s*[\w.]+\s+)({_PATH}?)(\s*-?[%>]\}}+)",  # bare: {% link kiln.md %}
    r"(@)(/.*)()",
)


class Wrapper(NamedTuple):
    """What stands around the path. An ordinary link has nothing there."""

    before: str = ""
    after: str = ""


class Unwrapped(NamedTuple):
    wrapper: Wrapper
    target: str  # the path with its fragment
    is_fragment_inside: bool = False


def has_macro(href: str) -> bool:
    return "{" in href and re.search(MACRO, href) is not None


def unwrap(href: str) -> Unwrapped | None:
    """None if a macro computes the path itself."""
    form, href = hrefs.split_tag(href)
    tag = hrefs.tagged(form, "") if form else ""
    if not has_macro(href) and not href.startswith("@/"):
        return Unwrapped(Wrapper(tag), href)
    for shape in _SHAPES:
        if found := re.fullmatch(rf"{shape}(#[^{{}}]*)?", href):
            before, target, after, fragment = found.groups("")
            return Unwrapped(Wrapper(tag + before, after), target + fragment, bool(after) and "#" in target)
    return None
