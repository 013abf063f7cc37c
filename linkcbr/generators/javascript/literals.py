"""The values that a script spells out. Names are followed to their literals, also into the project's other files."""

import os
import posixpath
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from linkcbr.errors import LinkcbrError
from linkcbr.generators.data import Table, parse_data, table_of, texts_of
from linkcbr.generators.javascript.computed import Computed
from linkcbr.generators.javascript.tokens import BracketError, Token, Tokens, expression_at, groups, split, tokenize

MAX_MODULES = 100  # that one configuration imports
MAX_VALUES = 200_000  # in one script, where a name counts each time that it is used
MAX_STRING = 10_000
SUFFIXES = (".js", ".ts", ".mjs", ".mts", ".cjs", ".cts")

_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None, "__dirname": "."}


class Script:
    """`read` gives the text of a file, or nothing if there is none."""

    def __init__(self, path: Path, read: Callable[[Path], str], modules: dict[Path, "Script"] | None = None) -> None:
        self.path, self.text, self._read = path, read(path), read
        self._modules = {} if modules is None else modules
        self._modules[path] = self
        self._expressions: dict[str, tuple[Tokens, int]] = {}  # where each starts, by the name that is bound to it
        self._imports: dict[str, tuple[str, str]] = {}  # the module, and the name there
        self._assigned: set[str] = set()  # the variables that get another value later
        self._following: set[str] = set()
        self._values = 0
        try:
            self._tokens = tokenize("export default " * (path.suffix == ".json") + self.text)
        except BracketError as error:
            raise LinkcbrError(f"not a valid configuration; correct it: {error}.", path, error.line) from None
        for tokens in groups(self._tokens):
            self._note_names(tokens)

    def exported(self) -> Table:
        """The default export as an object: also from inside `defineConfig(...)`, or as a function returns it."""
        return _object_in(self.named("default"))

    def named(self, name: str) -> Any:
        """The value of a variable. "default" is the default export."""
        if name in self._following:
            return Computed(name)
        self._following.add(name)
        try:
            if name in self._imports:
                return self._imported(*self._imports[name])
            if name not in self._expressions or name in self._assigned:
                return Computed(name)
            value = self._value(expression_at(*self._expressions[name]))
            if isinstance(value, list) and any(
                f"{name}.{verb}(" in self.text for verb in ("push", "unshift", "splice")
            ):
                return [*value, Computed()]
            return value
        except RecursionError:
            return Computed(name)
        finally:
            self._following.remove(name)

    def calls(self, method: str) -> Iterator[list[Any]]:
        """The arguments of each call whose name ends in `method`, wherever it stands."""
        for tokens in groups(self._tokens) if method in self.text else ():
            for at, arguments in enumerate(tokens):
                name = tokens[max(0, at - 2 * method.count(".") - 1) : at]
                if arguments.kind == "(" and "".join(token.text for token in name) == method:
                    yield self._array(arguments.inside)

    def words(self) -> str:
        """Its names and strings, and those of the project's files that it imports. Comments are left out."""
        for module, name in list(self._imports.values()):
            self._imported(module, name)
        for module in texts_of([argument for call in self.calls("require") for argument in call]):
            self._imported(module, "default")
        tokens = (token for script in self._modules.values() for group in groups(script._tokens) for token in group)
        return " ".join(token.text for token in tokens)

    def _note_names(self, tokens: Tokens) -> None:
        """The outermost and first binding of a name counts."""
        for at, token in enumerate(tokens[:-2]):
            if token.kind != "word":
                continue
            after, bind = tokens[at + 1], self._expressions.setdefault
            if token.says("const", "let", "var") and after.kind == "word":
                equals = next((end for end in range(at, min(at + 40, len(tokens))) if tokens[end].says("=", ";")), at)
                if tokens[equals].says("=") and tokens[at + 2].says("=", ":"):
                    bind(after.text, (tokens, equals + 1))
            elif token.says("const", "let", "var") and after.kind == "{" and tokens[at + 2].says("="):
                whole = Token("(", inside=expression_at(tokens, at + 3))
                for names in split(after.inside, ","):
                    bind(names[-1].text, ([whole, Token("sign", "."), names[0]], 0))
            elif token.says("function") and after.kind == "word":
                bind(after.text, (tokens, at))
            elif (token.says("export") and after.says("default")) or (token.says("exports") and after.says("=")):
                bind("default", (tokens, at + 2))
            elif token.says("exports") and after.says(".") and tokens[at + 3 : at + 4] == [Token("sign", "=")]:
                bind(tokens[at + 2].text, (tokens, at + 4))
            elif after.says("=") or (after.says("+") and tokens[at + 2].says("=")):
                if token.starts_line or at == 0 or tokens[at - 1].says(";", "else") or tokens[at - 1].kind == "(":
                    self._assigned.add(token.text)
            elif token.says("import", "export") and tokens is self._tokens:
                self._note_import(tokens[at + 1 : at + 8])

    def _note_import(self, tokens: Tokens) -> None:
        end = next((at for at, token in enumerate(tokens) if token.kind == "string" or token.says("=", ";")), 0)
        if not end or not tokens[end - 1].says("from"):
            return
        for clause in split(tokens[: end - 1], ","):
            if clause[-1].kind == "word":
                self._imports[clause[-1].text] = tokens[end].text, "default"
            for names in split(clause[-1].inside, ","):
                self._imports[names[-1].text] = tokens[end].text, names[0].text

    def _imported(self, module: str, name: str) -> Any:
        if not module.startswith("."):
            return Computed(module if name == "default" else f"{module}.{name}")
        path = os.path.normpath(self.path.parent / module)
        stems = (path.removesuffix(".js"), f"{path}/index")
        for file in map(Path, [path, *(stem + suffix for stem in stems for suffix in (*SUFFIXES, ".json"))]):
            if file.suffix in (*SUFFIXES, ".json") and len(self._modules) < MAX_MODULES and file.is_file():
                with suppress(LinkcbrError, ValueError):
                    if file.suffix == ".json" and name == "default":
                        return parse_data(self._read(file), ".json")
                    script = self._modules.get(file) or Script(file, self._read, self._modules)
                    return script.named(name)
        return Computed(module)

    def _value(self, tokens: Tokens) -> Any:
        self._values += 1
        if not tokens or self._values > MAX_VALUES:
            return Computed()
        if len(tokens) == 1:
            return self._atom(tokens[0])
        if tokens[0].says("await", "async", "new"):
            return self._value(tokens[1:])
        if tokens[0].says("function") or any(token.says("=>") for token in tokens):
            return Computed(result=self._returned(tokens))
        if any(token.says("?") for token in tokens):
            return Computed()
        if len(parts := split(tokens, "as", "satisfies")) > 1:
            return self._value(parts[0])
        if len(parts := split(tokens, "||", "??")) > 1:  # as it is built where the environment sets nothing
            first = self._value(parts[0])
            is_unset = not first or (isinstance(first, Computed) and ".env." in first.name)
            return self._value(parts[-1]) if is_unset else first
        if len(parts := split(tokens, "+")) > 1:
            return _joined(list(map(self._value, parts)))
        return self._chain(tokens)

    def _atom(self, token: Token) -> Any:
        match token.kind:
            case "string":
                return token.text
            case "word" if token.text.isdecimal():
                return int(token.text[:18])
            case "word":
                return _CONSTANTS[token.text] if token.text in _CONSTANTS else self.named(token.text)
            case "template":
                return _joined(list(map(self._atom, token.inside)))
            case "(":
                return self._value(token.inside)
            case "[":
                return self._array(token.inside)
            case "{":
                return self._object(token.inside)
        return Computed()

    def _chain(self, tokens: Tokens) -> Any:
        """A value with the members and calls that follow it."""
        value, member = self._atom(tokens[0]), tokens[0].text
        if tokens[1].says("<") and tokens[-2].says(">"):  # TypeScript's `define<Theme>(...)`
            tokens = [tokens[0], tokens[-1]]
        for before, token in pairwise(tokens):
            if token.kind == "(":
                value = self._called(value, member, self._array(token.inside))
            elif token.kind == "word" and before.says(".", "?."):
                member = token.text
                if isinstance(value, Computed):
                    value = (
                        "." if f"{value.name}.{member}" == "import.meta.dirname" else Computed(f"{value.name}.{member}")
                    )
                else:
                    value = table_of(value).get(member, Computed())
            elif not token.says(".", "?.", "!"):
                return Computed()
        return value

    def _called(self, function: Any, name: str, arguments: list[Any]) -> Any:
        are_texts = bool(arguments) and all(isinstance(each, str) for each in arguments)
        if are_texts and name == "require":
            return self._imported(arguments[0], "default")
        if name.startswith("define") and len(arguments) == 1 and isinstance(arguments[0], dict | list):
            return arguments[0]  # `defineConfig` and its like are there for their types
        if not isinstance(function, Computed):
            return Computed(name, tuple(arguments))
        if are_texts and name in ("resolve", "join") and function.name:  # of `path` or `require`
            return posixpath.join(*arguments)
        if function.result is not None and not arguments:
            return function.result
        return Computed(function.name or name, tuple(arguments))

    def _returned(self, function: Tokens) -> Any:
        """None unless it ends in its only `return`."""
        if function[-1].kind != "{":
            arrow = next((at for at, token in enumerate(function) if token.says("=>")), len(function))
            return self._value(function[arrow + 1 :])
        body = function[-1].inside
        returns = [at for at, token in enumerate(body) if token.says("return")]
        return self._value(expression_at(body, returns[0] + 1)) if len(returns) == 1 else None

    def _array(self, tokens: Tokens) -> list[Any]:
        items: list[Any] = []
        for item in split(tokens, ","):
            if item[0].says("..."):
                items += spread if isinstance(spread := self._value(item[1:]), list) else [Computed()]
            else:
                items.append(self._value(item))
        return items

    def _object(self, tokens: Tokens) -> Table:
        table: Table = {}
        for first, *rest in split(tokens, ","):
            if first.says("..."):
                table |= spread if isinstance(spread := self._value(rest), dict) else {"...": Computed()}
            elif not rest:
                table[first.text] = self._atom(first)
            elif not rest[0].says(":"):  # a method
                table[rest[0].text if first.says("async") else first.text] = Computed()
            else:
                key = self._value(first.inside) if first.kind == "[" else first.text
                table |= {key: self._value(rest[1:])} if isinstance(key, str) else {"...": Computed()}
        return table


def _object_in(value: Any) -> Table:
    if isinstance(value, Computed):
        return next(filter(None, map(_object_in, (value.result, *value.arguments))), {})
    return table_of(value)


def _joined(parts: list[Any]) -> Any:
    is_text = all(isinstance(part, str) for part in parts) and sum(map(len, parts)) <= MAX_STRING
    return "".join(parts) if is_text else Computed()
