"""Turning a generator's Markdown into CommonMark, with the way back to the source.

Reading, locating and checking an edit all start here, so that they see the same page.
"""

import re
import textwrap
from html import escape, unescape

from linkcbr.read.markdown.dialect import Dialect
from linkcbr.read.markdown.front_matter import body_start
from linkcbr.read.markdown.masked import GAP, LABEL, Definition, Masked, Rewriter, label_key
from linkcbr.read.markdown.snippets import named_in, read_snippet
from linkcbr.read.markdown.syntax import BLOCK_TAGS, CONSTRUCT, MACRO
from linkcbr.read.markdown.templating import expanded_href

MAX_INCLUDES = 200  # in one page, nested ones too

_HREF = re.compile(r"""(\shref\s*=\s*)(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_PAIRED = re.compile(r"\{(?:\{<\s*([\w-]+)|%-?\s*(highlight|comment|capture)\b)")
_NOT_PROSE = ("highlight", "comment", "capture", "code", "mermaid", "katex", "math")


def mask(text: str, dialect: Dialect) -> Masked:
    masked = Masked()
    masker = _Masker(text, dialect, masked, body_start(text, dialect), ())
    masked.text = "\n\n".join([masker.run(), *map(masker.include, dialect.appended)])
    return masked


class _Masker(Rewriter):
    """One pass over a text. Each construct's method returns where the search goes on."""

    def run(self) -> str:
        at = self.done
        while found := CONSTRUCT.search(self.text, at):
            at = getattr(self, str(found.lastgroup))(found) or found.end()
        self.put(len(self.text), len(self.text), "")
        return "".join(self.parts)

    def href(self, written: str, offset: int) -> str:
        href = expanded_href(written)
        if not self.within:
            self.masked.hrefs.setdefault(href, offset)
        return href

    def markdown_href(self, found: re.Match[str], group: str) -> str:
        written = found[group][1:-1] if found[group].startswith("<") else found[group]
        if "\\" in written or ";" in written:
            written = re.sub(r"\\([!-/:-@\[-`{-~])|&#?\w+;", lambda sign: sign[1] or unescape(sign[0]), written)
        return self.href(written, found.start(group))

    def html(self, start: int, end: int) -> str:
        def attribute(found: re.Match[str]) -> str:
            value = found.lastindex or 0
            return f'{found[1]}"{escape(self.href(unescape(found[value]), start + found.start(value)))}"'

        html, macros = MACRO.subn(
            GAP if self.dialect.has_macros else r"\g<0>", _HREF.sub(attribute, self.text[start:end])
        )
        self.masked.has_unseen_ids |= macros > 0
        return html

    def include(self, name: str) -> str:
        self.masked.included.append(name)
        is_allowed = name not in self.within and len(self.masked.included) <= MAX_INCLUDES
        text = read_snippet(name, self.dialect) if is_allowed else None
        self.masked.has_unseen_ids |= text is None
        return GAP if text is None else _Masker(text, self.dialect, self.masked, 0, (*self.within, name)).run()

    def label(self, title: str) -> str:
        return _Masker(f"###### {LABEL}{title}", self.dialect, self.masked, 0, (*self.within, "")).run()

    # Constructs that start a line

    def fence(self, found: re.Match[str]) -> int:
        ticks, deepest = found["ticks"], found.start("ticks") - found.start() + 3
        options, indent = found["fence_options"], found["indent"]
        outside = (
            rf"|\n {{0,{len(indent) // 4 * 4 - 4}}}(?=\S)" if indent.startswith("    ") and indent.isspace() else ""
        )
        closing = re.compile(rf"(\n[ \t>]{{0,{deepest}}}{ticks}{ticks[0]}*[ \t]*$){outside}", re.MULTILINE)
        end = closing.search(self.text, found.end())
        if end and not end[1]:  # its box or list item ends first
            return self.put(*found.span("ticks"), GAP) if self.dialect.is_python_markdown else end.start()
        self.masked.ids += filter(None, [_own_id(options)] if "{" in options else [])
        if (title := re.search(r'title="([^"]*)"', options)) and found["fence"].startswith(ticks):
            self.put(found.start(), found.start(), f"{indent}<figcaption>{escape(title[1])}</figcaption>\n{indent}\n")
        return end.end() if end else len(self.text)

    def box(self, found: re.Match[str]) -> int:
        """An admonition or tab becomes a list item, whose body is indented by four spaces as well."""
        kind, quote, title = found["box_head"].partition('"')
        self.masked.tabs += found["box"].startswith("=")
        label = self.label(title.rstrip()[:-1] if quote else kind.split()[0].capitalize())
        return self.swap(found, f"{found['marker']}+   {label}")

    def block(self, found: re.Match[str]) -> int:
        kind, _, title = (part.strip() for part in (found["block_head"] or "").partition("|"))
        self.masked.tabs += kind == "tab"
        self.masked.has_unseen_ids |= "id:" in found["block"] or kind.endswith("caption")
        if kind in ("", "html", "define") or kind.endswith("caption"):
            return self.swap(found, "")
        return self.swap(found, self.label(title or kind.capitalize()))

    def colons(self, found: re.Match[str]) -> int:
        """A reference that mkdocstrings generates, or elsewhere the edge of a box."""
        self.masked.has_unseen_ids |= self.dialect.is_python_markdown
        if not self.dialect.has_macros:
            self.close(*found.span())
            return found.end()
        return self.swap(found, self.label(""))

    def snippet(self, found: re.Match[str]) -> int:
        text = "\n\n".join(map(self.include, named_in(found["snippet"])))
        return self.put(*found.span(), textwrap.indent(text, found["indent"], lambda line: True))

    def abbreviation(self, found: re.Match[str]) -> int:
        return self.swap(found, "")

    def definition(self, found: re.Match[str]) -> int | None:
        key, href = label_key(found["label"]), self.markdown_href(found, "defined")
        definition = Definition(found["label"], href, None if self.within else range(*found.span()))
        if self.dialect.is_python_markdown:  # the last one wins, and any may interrupt a paragraph
            self.masked.definitions[key] = definition
            return self.swap(found, "")
        self.masked.definitions.setdefault(key, definition)
        return self.put(*found.span("defined"), _bracketed(href)) and found.end()

    def tight_heading(self, found: re.Match[str]) -> int | None:
        return self.swap(found, found[0] + " ") if self.dialect.is_python_markdown else None

    # Constructs within a line

    def escape(self, found: re.Match[str]) -> int | None:
        is_literal = found[0] == "\\<" and self.dialect.is_python_markdown
        return self.put(found.start(), found.start() + 1, "\\\\") if is_literal else None

    def code(self, found: re.Match[str]) -> None:
        if "inlinehilite" in self.dialect.extensions and (lexer := re.match(r"`+((?:#!|:::)[\w#.+-]+ +)", found[0])):
            self.put(found.start() + lexer.start(1), found.start() + lexer.end(1), "")

    def comment(self, found: re.Match[str]) -> int | None:
        if not found[0].endswith("-->"):
            return None
        self.masked.has_unseen_ids |= self.dialect.has_hooks
        return self.swap(found, GAP + "\n" * self.stands_alone(found))

    def tag(self, found: re.Match[str]) -> int:
        name, indent = found["name"].lower(), self.indent_before(found.start())
        holds_markdown = re.search(r"""\smarkdown(?!=["']?0)[\s=>]""", found[0]) is not None
        is_raw = name in ("script", "style", "pre", "textarea") or (self.dialect.is_python_markdown and indent == "")
        if is_raw and name in BLOCK_TAGS and not holds_markdown and found.start() >= self.closed_until:
            # Python-Markdown reads on to the end tag, where CommonMark stops at a blank line.
            end = self.end_of_element(name, found.start())
            self.close(found.start(), end)
            if not re.search("```|~~~", self.text[found.start() : end]):
                html = re.sub(r"\n\s*\n", "\n", self.html(found.start(), end))
                return self.put(found.start(), end, html + "\n" * (indent == ""))
        html = self.html(*found.span())
        if holds_markdown and name in BLOCK_TAGS and indent is not None:
            html += "\n\n" + indent
        elif self.dialect.is_python_markdown and self.stands_alone(found):
            html += "\n" * (name[0] == "/") if name.lstrip("/") in BLOCK_TAGS else GAP  # or CommonMark reads on as HTML
        return self.swap(found, html)

    def end_of_element(self, name: str, start: int) -> int:
        depth = 0
        for tag in re.compile(rf"<(/?){name}(?:\s[^<>]*)?>", re.IGNORECASE).finditer(self.text, start):
            depth += -1 if tag[1] else 1
            if depth <= 0:
                return tag.end()
        return len(self.text)

    def autolink(self, found: re.Match[str]) -> None:
        self.href(found[0][1:-1], found.start() + 1)

    def macro(self, found: re.Match[str]) -> int:
        self.masked.has_unseen_ids |= not found[0].startswith("{*")  # which includes only code
        if not self.dialect.has_macros:
            self.close(*found.span())
            return found.end()
        if found.start() >= self.closed_until and (paired := _PAIRED.match(found[0])):
            name = paired[1] or paired[2]
            closing = re.compile(rf"\{{(?:\{{<\s*(/?)|%-?\s*(end)?){name}\b[^}}]*\}}+").search(self.text, found.end())
            if closing and (closing[1] or closing[2]):
                if name in _NOT_PROSE:
                    return self.put(found.start(), closing.end(), GAP)
                self.close(found.start(), closing.end())  # only the shortcode knows whether this is Markdown
        return self.swap(found, GAP + "\n" * (self.stands_alone(found) and found[0].startswith(("{%", "{{<", "{{%"))))

    def attributes(self, found: re.Match[str]) -> int | None:
        if "attr_list" not in self.dialect.extensions:
            self.close(*found.span())
            return None
        name = _own_id(found[0])
        return self.swap(found, f'<span id="{escape(name)}"></span>' if name else "<span></span>")

    def destination(self, found: re.Match[str]) -> int | None:
        href = self.markdown_href(found, "href")
        needs_brackets = "{" in found["href"] or (" " in href and self.dialect.is_python_markdown)
        return self.put(*found.span("href"), _bracketed(href)) and found.end() if needs_brackets else None

    def spaced_reference(self, found: re.Match[str]) -> int | None:
        return self.swap(found, "]") if self.dialect.is_python_markdown else None

    def url(self, found: re.Match[str]) -> int | None:
        if "magiclink" not in self.dialect.extensions or self.is_link_text(found):
            return self.swap(found, found[0])
        return self.swap(found, f"<{self.href(found[0], found.start())}>")

    def shorthand(self, found: re.Match[str]) -> int | None:
        if self.dialect.repository is None or self.is_link_text(found):
            return None
        folder = (
            f"{self.dialect.repository}/issues" if found[0][0] == "#" else self.dialect.repository.rsplit("/", 2)[0]
        )
        return self.swap(found, f"[{found[0]}]({_bracketed(f'{folder}/{found[0][1:]}')})")

    def emoji(self, found: re.Match[str]) -> int:
        return self.swap(found, GAP if "emoji" in self.dialect.extensions else found[0])

    def keys(self, found: re.Match[str]) -> int:
        keys = "+".join(f"<kbd>{key.strip(chr(34)).title()}</kbd>" for key in found[0][2:-2].split("+"))
        return self.swap(found, GAP + keys + GAP if "keys" in self.dialect.extensions else found[0])

    def marked(self, found: re.Match[str]) -> int | None:
        extension = "mark" if found[0] == "==" else "caret"
        return self.swap(found, "<span></span>") if extension in self.dialect.extensions else None

    def formula(self, found: re.Match[str]) -> int | None:
        if "`" in found[0] or "](" in found[0]:  # two prices, or two shell variables
            return found.start() + 2
        self.close(*found.span())
        return None


def _own_id(attributes: str) -> str | None:
    named = re.findall(r"""[{:\s](?:#|id=["']?)([^\s"'}]+)|"[^"]*"|'[^']*'""", attributes)
    return next(filter(None, named), None)


def _bracketed(href: str) -> str:
    return "<" + re.sub(r"([<>\\])", r"\\\1", href) + ">"
