"""What VitePress adds: Vue's components, includes and snippets of code."""

import re
import textwrap

from linkcbr.formats.markdown.dialect import line_rule, rule
from linkcbr.formats.markdown.masking import Masker
from linkcbr.formats.markdown.rules.commonmark import COMMONMARK
from linkcbr.formats.markdown.rules.components import end_of_paragraph, mask_component, read_tag
from linkcbr.formats.markdown.rules.extensions import attributes, bare_url, emoji, formula
from linkcbr.formats.markdown.rules.mdx import container
from linkcbr.formats.markdown.rules.patterns import COMPUTED
from linkcbr.formats.markdown.rules.templates import macro


@rule(r"<!--\s*+@include:\s*+(?P<included>[^\n]{1,500}?)\s*-->")
def include(masker: Masker, found: re.Match[str]) -> int:
    indent = masker.indent_before(found.start()) or ""
    return masker.swap(found, textwrap.indent(masker.include(found["included"]), indent).lstrip(" \t"))


@line_rule(r"<<<[^\n]*|\[\[toc\]\][ \t]*$")
def generated_block(masker: Masker, found: re.Match[str]) -> int:
    """A file that is shown as code, or the table of contents."""
    return masker.swap(found, masker.label(""))


@rule(r"</?(?:[A-Z]\w*+|[a-z]\w*+-[\w-]++|template)(?=[\s/>])")
def component(masker: Masker, found: re.Match[str]) -> int | None:
    tag = read_tag(masker.text, found.start())
    if tag is None:
        return None
    indent = masker.indent_before(tag.start)
    if indent is None:
        return mask_component(masker, tag, "")
    end = end_of_paragraph(masker.text, tag.end)
    masker.close(tag.start, end)  # it starts a block of HTML, in which Markdown is not read
    return mask_component(masker, tag, "" if masker.text[tag.end : end].strip()[:1] not in "<" else "\n\n" + indent)


@rule(r"&#?\w{2,30};")
def entity(masker: Masker, found: re.Match[str]) -> int | None:
    """A heading's id is made from the entity as it is written, not from its character."""
    return masker.swap(found, found[0] + COMPUTED) if masker.is_in_heading(found) else None


VUE = (container, generated_block, include, component, entity, *COMMONMARK, macro, attributes, bare_url, emoji, formula)
