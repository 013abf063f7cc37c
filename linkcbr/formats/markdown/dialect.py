"""Which Markdown a page is written in: a list of rules, and how headings get their ids."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from linkcbr.formats.markdown import slugs

if TYPE_CHECKING:
    from linkcbr.formats.markdown.masking import Masker

Handler = Callable[["Masker", re.Match[str]], int | None]  # returns where the search goes on; None: after the match
LinkForm = Callable[[str, str, bool], tuple[str, str]]  # (target, words, in a table) to what surrounds the words


class Rule(NamedTuple):
    """One construct. The names of its patterns' groups must differ from all others in its dialect."""

    name: str
    patterns: tuple[str, ...]
    handle: Handler
    starts_line: bool = False


def rule(*patterns: str) -> Callable[[Handler], Rule]:
    """Makes a rule of its handler, for a construct that may stand anywhere in a line.

    Each pattern must start with one plain character, so a look behind comes after that. Only then can `re` skip
    from one such character to the next, which halves the time of the search.
    """
    return lambda handle: Rule(handle.__name__, patterns, handle)


def line_rule(pattern: str) -> Callable[[Handler], Rule]:
    """Likewise, for a construct that starts a line.

    In its match, the group `indent` is what leads the line, and the group of the handler's name is the construct.
    The match as a whole may start at the line break before.
    """
    return lambda handle: Rule(handle.__name__, (pattern,), handle, starts_line=True)


class Included(NamedTuple):
    paths: tuple[Path, ...] = ()  # where it was looked for; it was found at the last
    text: str | None = None  # None if it is missing, or may not be read


def _includes_nothing(name: str, origin: Path) -> Included:
    return Included()


@dataclass(frozen=True)
class Dialect:
    """Where two rules match at one place, the earlier one wins."""

    rules: tuple[Rule, ...]
    slug: Callable[[str], str | None] = slugs.github  # None for a heading whose id only the build knows
    are_ids_known: bool = True  # False: `slug` is a guess
    has_ids_in_html: bool = False  # a heading that is written in HTML gets an id too
    is_githubs: bool = False  # ids keep an emoji's name, and the space beside an image, a comment or an anchor
    first_repeat: int = 1  # the number that an id gets when it is used for the second time
    is_python_markdown: bool = False  # which departs from CommonMark in the basics
    has_definition_lists: bool = True
    has_term_ids: bool = False  # the terms of a definition list get ids as headings do
    has_typography: bool = False  # `--` and `---` become dashes before a heading gets its id
    rewrites_by_line: bool = False  # a link to a Markdown file gets its address only if it stands on one line
    has_macros: bool = True  # `{{ }}` and the like are replaced, not shown
    has_autorefs: bool = False  # `[text][pkg.name]` is a link without a definition
    has_named_tabs: bool = False
    has_hooks: bool = False  # which may turn a comment into anything
    read_include: Callable[[str, Path], Included] = _includes_nothing  # by its name and the file that names it
    link_forms: Mapping[str, LinkForm] = field(default_factory=dict)  # by their tags in `hrefs`
    mixes_link_forms: bool = False  # an ordinary link may stand in where one of those cannot hold the words
    appended: tuple[str, ...] = ()  # what is included at the end of every page

    @cached_property
    def line_constructs(self) -> re.Pattern[str]:
        """Matches at the start of a line, if any rule for that does."""
        rules = "|".join(f"(?P<{each.name}>{each.patterns[0]})" for each in self.rules if each.starts_line)
        return re.compile(rf"(?P<indent>[ \t>]*+)(?:{rules})", re.MULTILINE)

    @cached_property
    def constructs(self) -> re.Pattern[str]:
        """Finds the next place where any rule matches, but for the start of the line that the search starts in."""
        in_line = (f"(?:{pattern})(?P<{name}>)" for name, pattern, each in self._patterns if not each.starts_line)
        return re.compile("|".join([rf"\n{self.line_constructs.pattern}", *in_line]), re.MULTILINE)

    @cached_property
    def handlers(self) -> dict[str | None, Handler]:
        """By the last group of a match."""
        return {name: each.handle for name, _, each in self._patterns}

    @property
    def _patterns(self) -> list[tuple[str, str, Rule]]:
        """Each with a name of its own, and its rule."""
        return [
            (f"{each.name}{n or ''}", pattern, each) for each in self.rules for n, pattern in enumerate(each.patterns)
        ]

    def unused_id(self, slug: str, used: dict[str, int]) -> str:
        """`slug`, numbered if it is taken. `used` holds each id with the last number that was added to it."""
        name = slug
        while name in used or (not name and self.is_python_markdown):
            used[slug] = used.get(slug, 0) + 1
            name = f"{slug}{'_' if self.is_python_markdown else '-'}{used[slug] + self.first_repeat - 1}"
        used[name] = 0
        return name
