"""What a Markdown page says about itself, in YAML, TOML or `Key: value` lines."""

import re
from typing import Any

from linkcbr.formats.markdown.dialect import Dialect
from linkcbr.formats.values import parse_authors, parse_language, parse_state, parse_time
from linkcbr.model import Meta

_FENCED = re.compile(r"\s*?(---|\+\+\+)(?:js|json|node|toml|ya?ml)?[ \t]*\n((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_IN_SCRIPT = re.compile(
    r"""(?:^|[{,])[ \t]*(?:const |let |var )?(\w+) ?[:=] *(?:(["'])(.*?)\2|(true|false))?""", re.MULTILINE
)
_BARE = re.compile(r"(?: {0,3}[\w-]+:(?!//).*(?:\n|\Z)(?: {4}.*\S.*\n)*+)++", re.ASCII)
_PAIR = re.compile(r"^ {0,3}([\w-]+)[ \t]*[:=][ \t]*(.*)", re.MULTILINE)
_NO = ("false", "no", "off")


def body_start(text: str, dialect: Dialect) -> int:
    found = _find(text, dialect)
    return found.end() if found else 0


def _find(text: str, dialect: Dialect) -> re.Match[str] | None:
    return _FENCED.match(text) or (_BARE.match(text) if dialect.is_python_markdown else None)


def read_front_matter(text: str, dialect: Dialect) -> "FrontMatter":
    found = _find(text, dialect)
    return FrontMatter(_load(found) if found else {})


class FrontMatter:
    def __init__(self, values: dict[Any, Any]) -> None:
        self.values = {str(key).lower(): value for key, value in values.items()}
        if isinstance(params := self.values.get("params"), dict):  # Hugo's place for a theme's keys
            self.values = params | self.values

    def texts(self, *keys: str) -> list[str]:
        """The first of `keys` that has a value, as a list."""
        for key in keys:
            if (value := self.values.get(key)) not in (None, ""):
                items = value if isinstance(value, list) else [value]
                named = (item.get("name", item.get("created")) if isinstance(item, dict) else item for item in items)
                return [" ".join(str(item).split()) for item in named if not isinstance(item, list | dict | None)]
        return []

    def text(self, *keys: str) -> str | None:
        return texts[0] if (texts := self.texts(*keys)) else None

    def meta(self) -> Meta:
        is_draft = (self.text("draft") or "").lower() in ("true", "yes") or self._is_no("published")
        robots = " ".join(self.texts("robots")).lower()
        return Meta(
            language=parse_language(self.text("lang", "language", "locale")),
            description=self.text("description", "summary") or "",
            authors=parse_authors(self.texts("authors", "author", "by")),
            created=parse_time(self.text("date", "created", "publishdate")),
            expires=parse_time(self.text("expires", "expiry", "expirydate", "expiry_date", "expiry-date")),
            state="draft" if is_draft else parse_state(self.text("status", "state")),
            version=self.text("version"),
            redirect=self.text("redirect", "redirect_to"),
            noindex="noindex" in robots or (self.text("noindex") or "").lower() == "true",
            is_source=self._takes_part_as("source"),
            is_target=self._takes_part_as("target"),
        )

    def _is_no(self, key: str) -> bool:
        return (self.text(key) or "").lower() in _NO

    def _takes_part_as(self, role: str) -> bool:
        if isinstance(roles := self.values.get("linkcbr"), dict):
            return str(roles.get(role)).lower() not in _NO
        return not self._is_no("linkcbr") and f"no-{role}" not in " ".join(self.texts("linkcbr")).lower()


def _load(found: re.Match[str]) -> dict[Any, Any]:
    if found.re is _FENCED:
        fence = found[0].split(maxsplit=1)[0]  # Eleventy's may name a language
        if fence in ("---js", "---node"):  # a table stands for what is no literal
            pairs = _IN_SCRIPT.findall(found[2])
            return {
                key: text if quote else word == "true" if word else {} for key, quote, text, word in reversed(pairs)
            }
        try:
            if fence in ("+++", "---toml"):
                import tomllib

                return tomllib.loads(found[2])
            from linkcbr.formats.safe_yaml import load_yaml

            values = load_yaml(found[2])
            return values if isinstance(values, dict) else {}
        except (ValueError, RecursionError):
            pass  # a stray colon in the title must not hide `draft: true`
    return {key: value.strip().strip("\"'") for key, value in _PAIR.findall(found[0])}
