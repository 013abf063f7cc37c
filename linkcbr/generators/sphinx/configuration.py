"""What conf.py says in plain literals. It is parsed, and never run."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any


class Configuration:
    def __init__(self, text: str) -> None:
        import ast

        self._values: dict[str, Any] = {}
        self._strings: dict[str, list[str]] = defaultdict(list)
        self._computed: set[str] = set()
        self._amended: set[str] = set()
        self.code = text
        self.is_whole = re.search(r"(?m)^\s*(?:from \S+ import \*|exec\s*\(|globals\(\)\.update)", text) is None
        try:
            with warnings.catch_warnings(action="ignore"):  # about its own escapes
                tree = ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            self.is_whole = False
            return
        for node in ast.walk(tree):
            match node:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                    is_plain = node in tree.body
                case ast.AugAssign(ast.Name(name), ast.Add(), value):
                    is_plain = False
                case ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "insert" | "update"), [*_, value]):
                    is_plain = False
                case _:
                    continue
            literal: Any = ...
            with suppress(ValueError, TypeError, RecursionError):
                literal = ast.literal_eval(value)
            if not is_plain:
                self._amended.add(name)
            if literal is ...:
                self._computed.add(name)
            elif is_plain:
                self._values[name] = literal
            if (is_plain and literal is not ...) or isinstance(value, ast.Constant):
                parts: Iterable[Any] = ast.walk(value)
            else:
                parts = (
                    part for each in ast.walk(value) if isinstance(each, ast.List | ast.Tuple) for part in each.elts
                )
            self._strings[name] += [part.value for part in parts if isinstance(getattr(part, "value", None), str)]

    def value(self, name: str, default: Any = None) -> Any:
        """Of the last plain assignment."""
        return self._values.get(name, default)

    def text(self, name: str, default: str = "") -> str:
        return value if isinstance(value := self.value(name), str) else default

    def texts(self, name: str) -> list[str]:
        """Every string that is put into a list, under whatever condition."""
        return self._strings.get(name, [])

    def is_known(self, name: str) -> bool:
        """Whether `texts` holds all of it."""
        return self.is_whole and name not in self._computed

    def is_fixed(self, name: str) -> bool:
        """Whether `value` is all that there is to it."""
        return self.is_known(name) and name not in self._amended

    def has(self, name: str) -> bool:
        return name in self._strings or not self.is_whole


def matcher(patterns: Iterable[str]) -> Callable[[str], object]:
    """The test of a path against Sphinx's globs, in which only `**` passes a slash."""

    expressions = []
    for pattern in patterns:
        with suppress(re.error):
            expressions.append(re.compile(re.sub(r"\*+|\[[^\[\]]+\]|.", _translated, pattern)))
    return lambda path: any(expression.fullmatch(path) for expression in expressions)


def _translated(sign: re.Match[str]) -> str:
    if sign[0][0] == "*":
        return "[^/]*" if sign[0] == "*" else ".*"
    if len(sign[0]) > 1:
        members = re.escape(sign[0][1:-1].removeprefix("!")).replace(r"\-", "-")
        return f"[^/{members}]" if sign[0][1] == "!" else f"[{members}]"
    return "[^/]" if sign[0] == "?" else re.escape(sign[0])
