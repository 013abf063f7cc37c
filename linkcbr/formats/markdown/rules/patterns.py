"""The parts that several rules' patterns and handlers share."""

import re

# Each stops at the next opening sign, so that a page of unclosed ones takes linear time.
MACRO = "|".join(
    rf"\{{{start}(?:(?!\{{{start})[\s\S]){{0,2000}}?{end}\}}"
    for start, end in [(r"\{", r"\}"), ("%", "%"), (r"\*", r"\*"), ("!", "!")]
)
COMPUTED = "<slot></slot>"  # marks a heading that holds a macro, and so has an id that only the build knows
LIST_MARKER = r"(?:(?:[-*+:]|\d{1,9}[.)])[ \t]++)?"

_ID_OR_STRING = re.compile(r"""[{:\s](?:#|id=["']?)([^\s"'}]+)|"[^"]*"|'[^']*'""")


def own_id(attributes: str) -> str | None:
    """The id in an attribute list such as `{ #name .wide }`."""
    return next(filter(None, _ID_OR_STRING.findall(attributes)), None)


def bracketed(href: str) -> str:
    """As a CommonMark destination that may hold anything."""
    return "<" + href.replace("\\", r"\\").replace("<", r"\<").replace(">", r"\>").replace("|", r"\|") + ">"
