"""The patterns of what generators add to CommonMark. Each named group is a method of `masking._Masker`."""

import re

from linkcbr.read.markdown.snippets import SCISSORS

# Each stops at the next opening sign, so that a page of unclosed ones takes linear time.
_MACRO = "|".join(
    rf"\{{{start}(?:(?!\{{{start})[\s\S]){{0,2000}}?{end}\}}"
    for start, end in [(r"\{", r"\}"), ("%", "%"), (r"\*", r"\*"), ("!", "!")]
)
_OPTIONS = r"(?:\n[ \t]{4,}+(?:[\w-]+:|- )[^\n]*)*+"
_MARKER = r"(?:(?:[-*+:]|\d{1,9}[.)])[ \t]++)?"  # of a list item
_TITLE = r"""(?:"[^\n]*"|'[^\n]*'|\([^\n]*\))"""

_AT_LINE_START = {
    "fence": _MARKER + r"(?P<ticks>`{3,}+(?=[^`\n]*$)|~{3,}+)(?P<fence_options>.*)",
    "box": rf"(?P<marker>{_MARKER})(?:!!!|\?\?\?\+?|===[!+]{{0,2}}(?= +\")) ?(?P<box_head> *[\w\"][^\n]*)",
    "block": rf"/{{3,}}+(?:[ \t]*+(?P<block_head>\w[^\n]*){_OPTIONS}|[ \t]*$)",
    "colons": rf":{{3,}}+[^\n]*{_OPTIONS}",
    "snippet": SCISSORS,
    "abbreviation": r"\*\[[^\]\n]+\] ?:[^\n]*",
    "definition": (
        rf"\[(?!\^)(?P<label>[^\[\]\n]{{1,999}})\]:[ \t]*+\n?[ \t]*+(?P<defined><[^<>\n]*>|(?:{_MACRO}|\S)++)"
        rf"(?:[ \t]*+\n?[ \t]*+{_TITLE})?[ \t]*$"
    ),
    "tight_heading": r"(?<![^\n])#{1,6}+(?=\S)",
}
_ANYWHERE = {
    "escape": r"\\[\\`<{\]$]",
    "code": r"(?P<run>`++)(?:(?:[^`\n]++|\n(?![ \t>]*(?:\n|```))|(?!(?P=run)(?!`))`++){1,200}+(?P=run))?",
    "comment": r"<!--[\s\S]*?(?:-->|\Z)",
    "tag": r"""<(?P<name>/?[a-zA-Z][\w-]*+)(?:\s(?:[^<>"']|"[^"<]*"|'[^'<]*'){0,4000}+)?/?>""",
    "autolink": r"<[a-zA-Z][\w+.-]{1,31}:[^\s<>]*>",
    "macro": _MACRO,
    "attributes": r"\{(?::|(?= *(?:[#.][\w-]|[\w-]+=|data-|download\b)))[^{}\n]*\}",
    "destination": (
        rf"\]\(\s*+(?P<href><[^<>\n]*>|(?:{_MACRO}|[^\s()]|\([^\s()]*\)| (?![\s\"')])){{0,2000}}+)"
        r"""(?:\s++(?:"[^"\n]*"|'[^'\n]*'))?\s*\)"""
    ),
    "spaced_reference": r"(?<!\[[ xX])\](?: |\n[ \t]*+)(?=\[(?!\^)[^\[\]\n]{1,999}\](?![(\[:]))",
    "url": r"""(?<![\w\["'=/])https?://[^\s<>\[\]`"{|]*[^\s<>\[\]`"{|.,:;!?'*_)]""",
    "shorthand": r"(?<![\w&/@#])(?:#[1-9]\d*+|@[a-zA-Z\d][a-zA-Z\d-]*+)(?![\w/])",
    "emoji": r"(?<![^\W_]):(?:[a-z][a-z0-9_+-]{1,80}|[+-]1):(?![a-zA-Z0-9])",
    "keys": r"""(?<![\w+])\+\+(?:[\w-]+|"[^"\n]+")(?:\+(?:[\w-]+|"[^"\n]+"))*\+\+""",
    "marked": r"==(?<![\w=]==)(?=[^\s=])|(?<=[^\s=])==(?![\w=])|\^\^",
    "formula": r"\$\$[^$]{1,4000}\$\$|\$(?=\S)[^$\n]{1,400}(?<=\S)\$(?!\d)|\\\([^\n]{1,400}?\\\)|\\\[\s[^\[]*?\\\]",
}


def _one_of(patterns: dict[str, str]) -> str:
    return "|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items())


MACRO = re.compile(_MACRO)
CONSTRUCT = re.compile(
    rf"^(?P<indent>[ \t>]*+)(?:{_one_of(_AT_LINE_START)})|(?=[\\`<{{\]:+=^$#@]|http)(?:{_one_of(_ANYWHERE)})",
    re.MULTILINE,
)

BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "center", "details", "div", "dl", "fieldset", "figcaption"}
    | {"figure", "footer", "form", "header", "iframe", "main", "math", "nav", "noscript", "ol", "p", "pre", "script"}
    | {"section", "style", "summary", "table", "textarea", "ul", "video", "h1", "h2", "h3", "h4", "h5", "h6"}
)
