"""The Markdown of a project, as its MyST extensions make it."""

from linkcbr.formats.markdown.dialect import Dialect
from linkcbr.formats.markdown.rules import myst
from linkcbr.formats.markdown.rules.commonmark import COMMONMARK
from linkcbr.formats.markdown.rules.extensions import attributes, bare_url, formula, inert
from linkcbr.formats.markdown.rules.templates import macro
from linkcbr.formats.rst import Rst
from linkcbr.formats.rst.directives import make_id


def myst_dialect(enabled: list[str], rst: Rst) -> Dialect:
    """`enabled` is `myst_enable_extensions`, and `rst` is the project's other format."""
    optional = {"attrs_inline": attributes, "linkify": bare_url}
    rules = (
        myst.directive_of(rst),
        *myst.MYST,
        *COMMONMARK,
        macro,
        *(each if name in enabled else inert(each) for name, each in optional.items()),
        formula,
    )
    return Dialect(
        rules,
        slug=make_id,
        has_definition_lists="deflist" in enabled,
        has_macros="substitution" in enabled,
        read_include=rst.read_include,
        link_forms=myst.LINK_FORMS,
        mixes_link_forms=True,
    )
