"""Where kramdown, which is Jekyll's Markdown, departs from CommonMark."""

import re
from html import escape

from linkcbr.formats.markdown.dialect import line_rule
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.html import BLOCK_TAGS, end_of_element, tag
from linkcbr.formats.markdown.rules.patterns import own_id

_WITH_ID = r"[ \t]*\{:[^{}\n#]*#[\w-][^{}\n]*\}[ \t]*"
_HEADING = r"#{1,6}[ \t][^\n{]*"


@line_rule(rf"{_HEADING}\n{_WITH_ID}$|{_WITH_ID}\n{_HEADING}$")
def heading_with_id(masker: Masker, found: re.Match[str]) -> int:
    """`{: #id}` on the line after a heading, or before it."""
    heading, attributes = sorted(found["heading_with_id"].split("\n"), key=lambda line: line[0] != "#")
    return masker.swap(found, f'{heading.rstrip("# ")} <span id="{escape(own_id(attributes) or "")}"></span>')


def _tag(masker: Masker, found: re.Match[str]) -> int | None:
    """A block of HTML holds no Markdown up to its end tag, unless it says `markdown="1"`."""
    name = found["name"].lower()
    is_block = name in BLOCK_TAGS and masker.indent_before(found.start()) is not None
    if is_block and found.start() >= masker.closed_until and not re.search(r"""\smarkdown=["']?[1bs]""", found[0]):
        masker.close(found.start(), end_of_element(masker.text, name, found.start()))
    return tag.handle(masker, found)


raw_tag = tag._replace(handle=_tag)
