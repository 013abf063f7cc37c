"""Markdown's links as they look while they are being typed."""

from linkcbr import hrefs
from linkcbr.formats.markdown.dialect import Dialect
from linkcbr.formats.markdown.rules.patterns import MACRO
from linkcbr.formats.rst.roles import CROSS_REFERENCES
from linkcbr.formats.typed import LinkShape, html_link, role_link

_ADDRESS = rf"(?P<address>(?:{MACRO}|\{{[{{%][^()\n]*+|[^\s()])*+)"
_INLINE = rf"""(?<![!\\])\[(?P<words>(?:[^\[\]]|\[[^\[\]]*+\])*+)\]\({_ADDRESS}(?P<end>\)| +["'])?"""
_DEFINITION = rf"(?m)^ {{0,3}}\[(?P<words>[^\[\]^\n]++)\]: *{_ADDRESS}(?P<end>)"
_WIKILINK = r"(?<!!)\[\[(?P<address>[^\[\]|\\\n]*+)(?P<end>\\?\|(?P<words>[^\[\]\n]*+)\]*|\]\])?"


def shapes_of(dialect: Dialect) -> list[LinkShape]:
    return [
        LinkShape("", _INLINE),
        *([LinkShape(hrefs.WIKI, _WIKILINK)] if hrefs.WIKI in dialect.link_forms else []),
        *(role_link(role, rf"\{{{role}\}}") for role in CROSS_REFERENCES if role in dialect.link_forms),
        LinkShape("", _DEFINITION),
        html_link(hrefs.HTML),
    ]
