"""JavaScript as a tree of tokens, nested by its brackets."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

MAX_DEPTH = 100

_TOKEN = re.compile(
    r"""(?P<space>(?:\s|//.*|\#!.*|/\*[\s\S]*?(?:\*/|\Z))+)
    |(?P<word>[\w$]+)
    |(?P<string>"(?:[^"\\\n]|\\[\s\S])*+"|'(?:[^'\\\n]|\\[\s\S])*+')
    |(?P<sign>\.\.\.|=>|[=!]==?|\|\||\?\?|\?\.|.)""",
    re.VERBOSE,
)
_REGEX = re.compile(r"/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,500}+\]){1,500}+/")
_IN_TEMPLATE = re.compile(r"\\[\s\S]|`|\$\{")
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([\s\S]))")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_BEFORE_A_VALUE = ("return", "await", "new", "typeof", "case", "as", "satisfies", "async", "default")


class Token(NamedTuple):
    kind: str  # "word", "string", "sign", "regex", "template", or the bracket that opens a group
    text: str = ""  # a string's is its value
    inside: Sequence["Token"] = ()  # a group's tokens, or a template's strings and groups
    starts_line: bool = False

    def says(self, *texts: str) -> bool:
        """Whether it is one of these words or signs."""
        return self.text in texts and self.kind != "string"

    @property
    def ends_value(self) -> bool:
        return self.kind != "sign" and not self.says(*_BEFORE_A_VALUE)


Tokens = Sequence[Token]


class BracketError(ValueError):
    def __init__(self, problem: str, text: str, offset: int) -> None:
        super().__init__(problem)
        self.line = text.count("\n", 0, offset) + 1


def tokenize(text: str) -> Tokens:
    """Raises `BracketError`, which is the only fault of syntax that it notices."""
    return _group(text, 0, "", 0)[0]


def split(tokens: Tokens, *signs: str) -> list[Tokens]:
    """The parts between these signs, without empty ones."""
    cuts = [-1, *(at for at, token in enumerate(tokens) if token.says(*signs)), len(tokens)]
    return [tokens[start + 1 : end] for start, end in pairwise(cuts) if start + 1 < end]


def expression_at(tokens: Tokens, start: int) -> Tokens:
    """As far as the end of its statement, which needs no semicolon."""
    for end in range(start, len(tokens)):
        token = tokens[end]
        starts_statement = token.starts_line and token.kind == "word" and end > start and tokens[end - 1].ends_value
        if token.says(";", ",") or starts_statement:
            return tokens[start:end]
    return tokens[start:]


def groups(tokens: Tokens) -> Iterator[Tokens]:
    """These tokens, and those of every group within them."""
    yield tokens
    for token in tokens:
        if token.inside:
            yield from groups(token.inside)


def _group(text: str, start: int, opening: str, depth: int) -> tuple[Tokens, int]:
    if depth > MAX_DEPTH:
        raise BracketError(f"brackets are nested more than {MAX_DEPTH} deep", text, start)
    tokens: list[Token] = []
    at, starts_line = start, False
    while found := _TOKEN.match(text, at):
        kind, written, at = str(found.lastgroup), found[0], found.end()
        inside: Tokens = ()
        if kind == "space":
            starts_line = "\n" in written
            continue
        if kind == "string":
            written = _unescaped(written[1:-1])
        elif written in _CLOSING:
            kind, (inside, at) = written, _group(text, at, written, depth + 1)
        elif written in _CLOSING.values():
            if written != _CLOSING.get(opening):
                raise BracketError(f"this `{written}` closes no bracket of its kind", text, at)
            return tokens, at
        elif written == "`":
            kind, (inside, at) = "template", _template(text, at, depth)
        elif written == "/" and not (tokens and tokens[-1].ends_value) and (regex := _REGEX.match(text, at - 1)):
            kind, at = "regex", regex.end()
        tokens.append(Token(kind, written, inside, starts_line))
        starts_line = False
    if opening:
        raise BracketError(f"this `{opening}` is never closed", text, start)
    return tokens, at


def _template(text: str, start: int, depth: int) -> tuple[Tokens, int]:
    parts, at, done = [], start, start
    while found := _IN_TEMPLATE.search(text, at):
        at = found.end()
        if found[0][0] == "\\":
            continue
        parts.append(Token("string", _unescaped(text[done : found.start()])))
        if found[0] == "`":
            return parts, at
        inside, at = _group(text, at, "{", depth + 1)
        parts.append(Token("(", inside=inside))
        done = at
    raise BracketError("this template string is never closed", text, start)


def _unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        if sign := found[4]:
            return {"n": "\n", "t": "\t", "\n": ""}.get(sign, sign)
        return chr(int(found[1] or found[2] or found[3], 16))

    if "\\" not in text:
        return text
    # Two escapes may be the halves of one character.
    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
