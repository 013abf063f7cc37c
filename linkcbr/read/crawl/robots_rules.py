"""What a robots.txt allows, by RFC 9309.

Protego departs from it on purpose: it takes `link` for `linkcbr`, and an allowed index page for its folder.
"""

import re
from collections import defaultdict
from typing import NamedTuple
from urllib.parse import quote

from linkcbr.read.crawl.fetch import AGENT
from linkcbr.read.crawl.scope import origin_of
from linkcbr.store.lines import LINE_END

_RECORD = re.compile(r"\s*(user[- ]?agent|allow|disallow|crawl-delay|sitemap)\b\s*:?\s*(.*)", re.IGNORECASE)
_PRODUCT_TOKEN = re.compile(r"\*(?!\S)|[\w-]*")  # section 2.2.1; a version may follow
_ESCAPE = re.compile("%([0-9a-fA-F]{2})")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")
_SECONDS = re.compile(r"[0-9]*\.?[0-9]+")


class _Rule(NamedTuple):
    """Rules sort by precedence: the longest wins, and of two equals the one that allows (section 2.2.2)."""

    length: int
    allows: bool
    parts: list[str]  # what stands between the wildcards; the last must end the path

    def matches(self, path: str) -> bool:
        """Without a regular expression, which many wildcards would make take for ever."""
        first, *others = self.parts
        if not others or not path.startswith(first):
            return path == first
        at = len(first)
        for part in others[:-1]:
            if (found := path.find(part, at)) < 0:
                return False
            at = found + len(part)
        return path.endswith(others[-1], at)


class Robots:
    """The rules for linkcbr, or else those for every crawler."""

    def __init__(self, text: str = "", warning: str | None = None) -> None:
        self.warning = warning
        lines = (_RECORD.match(line.partition("#")[0].strip()) for line in LINE_END.split(text))
        records = [(line[1].lower(), line[2]) for line in lines if line]
        self.sitemaps = [value for key, value in records if key == "sitemap" and value]
        own = _own_records([record for record in records if record[0] != "sitemap"])
        delays = [float(value) for key, value in own if key == "crawl-delay" and _SECONDS.fullmatch(value)]
        self.delay = max(delays, default=0.0)
        rules = (_rule(key == "allow", value) for key, value in own if key != "crawl-delay" and value)
        self._rules = sorted(rules, reverse=True)

    def allows(self, url: str) -> bool:
        path = _normalised(url.removeprefix(origin_of(url)).partition("#")[0])
        return path == "/robots.txt" or next((rule.allows for rule in self._rules if rule.matches(path)), True)


def _own_records(records: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """A group is one or more user agents and the records after them. Groups for one agent are combined."""
    by_agent: dict[str, list[tuple[str, str]]] = defaultdict(list)
    agents, has_records = set[str](), False
    for key, value in records:
        if not key.startswith("user"):
            has_records = True
            for agent in agents:
                by_agent[agent].append((key, value))
            continue
        if has_records:
            agents, has_records = set(), False
        if (token := _PRODUCT_TOKEN.match(value.lower())) and token[0] in (AGENT, "*"):
            agents.add(token[0])
            by_agent.setdefault(token[0], [])
    return by_agent.get(AGENT, by_agent["*"])


def _rule(allows: bool, pattern: str) -> _Rule:
    is_anchored = pattern.endswith("$")
    parts = [_normalised(part) for part in pattern.removesuffix("$").split("*")]
    return _Rule(len("*".join(parts)) + is_anchored, allows, parts if is_anchored else [*parts, ""])


def _normalised(path: str) -> str:
    """One spelling for each path (section 2.2.2), in which `*` and `$` are escaped (section 2.2.3)."""

    def plain(escape: re.Match[str]) -> str:
        character = chr(int(escape[1], 16))
        return character if _UNRESERVED.match(character) else escape[0].upper()

    return _ESCAPE.sub(plain, quote(path, safe="%/:?@!&'()+,;=[]", errors="replace"))
