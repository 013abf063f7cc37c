"""Settings: their defaults, and reading them from `linkcbr.toml` or `[tool.linkcbr]`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from linkcbr.errors import LinkcbrError

Share = Annotated[float, Meta(ge=0, le=1)]
Weight = Annotated[float, Meta(ge=0, le=1e6)]
Count = Annotated[int, Meta(ge=1, le=2**63 - 1)]  # what numpy and the cache can hold

SETTINGS_FILE = "linkcbr.toml"

_TEMPLATE_PAGE_KEYS = ("{name}", "{path}", "{address}")
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{1,8})*", re.IGNORECASE | re.ASCII)


class TagWeights(Struct, frozen=True, rename="kebab"):
    """Haffner et al., Table 1."""

    title: Weight = 50
    description: Weight = 10
    h1: Weight = 5
    h2: Weight = 4
    h3: Weight = 3
    h4: Weight = 2
    body: Weight = 1
    link: Weight = 0


class CaseSettings(Struct, frozen=True, rename="kebab"):
    weights: TagWeights = TagWeights()
    min_keywords: Count = 5
    max_keywords: Count = 100
    words_per_threshold: Count = 500  # a keyword must weigh more than the page's words over this, and than 1
    stop_words: tuple[str, ...] = ()
    drop_acronyms: bool = False
    author_order: Literal["auto", "ranked", "equal"] = "auto"


class TriageSettings(Struct, frozen=True, rename="kebab"):
    """Mock and Vemuri's constants: K1 to K4, A, and the mismatch allowed in the hierarchy."""

    author: Share = 0.15
    subject: Share = 0.35
    text: Share = 0.25
    collaborative: Share = 0.25
    margin: Share = 0.15
    mismatch: Share = 0.15
    rule: Literal["balanced", "printed"] = "balanced"
    patterns: tuple[str, ...] = ()


class CrawlSettings(Struct, frozen=True, rename="kebab"):
    max_pages: Count = 10_000
    max_megabytes: Count = 1_000
    concurrency: Annotated[int, Meta(ge=1, le=16)] = 4
    timeout: Annotated[float, Meta(gt=0, le=600)] = 20
    retries: Annotated[int, Meta(ge=0, le=10)] = 2


class Settings(Struct, frozen=True, rename="kebab"):
    base_url: str | None = None
    source: str | None = None  # the folder of Markdown that the HTML was built from
    generator: str | None = None  # that the sources are written for, where linkcbr takes them for another's
    link_template: str | None = None  # the href of a new link, such as "/docs/{path}/"
    ignore_links: tuple[str, ...] = ()  # patterns of hrefs that are never reported as broken
    content: str | None = None  # CSS selector of a page's own content
    language: str | None = None  # of pages that declare none
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    top: Count | None = None  # None: five for a page that has links, and no limit for one that has none
    min_probability: Share = 0.4
    outside_links: bool = True
    cases: CaseSettings = CaseSettings()
    triage: TriageSettings = TriageSettings()
    crawl: CrawlSettings = CrawlSettings()

    def __post_init__(self) -> None:
        """A language is kept as pages' own are: `en` for `EN` and `en_GB`."""
        template = self.link_template
        if template and (sum(map(template.count, _TEMPLATE_PAGE_KEYS)) != 1 or template.count("{fragment}") > 1):
            keys = ", ".join(_TEMPLATE_PAGE_KEYS)
            raise LinkcbrError(f"correct the setting `link-template`: it must hold one of {keys}.")
        if self.language:
            if not (tag := _LANGUAGE_TAG.fullmatch(self.language.strip())):
                raise LinkcbrError('correct the setting `language`: give a code such as "en" or "ru", not a name.')
            msgspec.structs.force_setattr(self, "language", tag[1].lower())


def load_settings(start: Path) -> tuple[Settings, Path | None]:
    """The settings that hold in the folder `start`, and their file. The search ends at a git checkout's top."""
    for folder in (start, *start.parents):
        for path in (folder / SETTINGS_FILE, folder / "pyproject.toml"):
            if path.is_file() and (table := _read_table(path)) is not None:
                settings = parse_settings(table, path)
                if settings.source is not None:
                    settings = msgspec.structs.replace(settings, source=str(folder / settings.source))
                return settings, path
        if (folder / ".git").exists():
            break
    return Settings(), None


def with_overrides(settings: Settings, overrides: dict[str, Any]) -> Settings:
    """`exclude` adds to what the settings exclude. Any other key replaces theirs."""
    table = {key: str(value) if isinstance(value, Path) else value for key, value in overrides.items()}
    checked = parse_settings(table)
    changes = {key: getattr(checked, key) for key in overrides} | {"exclude": settings.exclude + checked.exclude}
    return msgspec.structs.replace(settings, **changes)


def parse_settings(table: dict[str, Any], path: Path | None = None) -> Settings:
    try:
        return msgspec.convert(_known_keys(table, Settings, "", path), Settings)
    except LinkcbrError as error:
        raise LinkcbrError(error.message, path) from None
    except msgspec.ValidationError as error:
        problem, _, key = str(error).partition(" - at `$.")
        raise LinkcbrError(f"correct the setting `{key}: {problem[0].lower()}{problem[1:]}.", path) from None


def _read_table(path: Path) -> dict[str, Any] | None:
    import tomllib

    from w3lib.encoding import html_to_unicode

    try:
        text = html_to_unicode(None, path.read_bytes())[1]
        if path.name != SETTINGS_FILE and "linkcbr" not in text:
            return None
        table = tomllib.loads(text)
    except OSError as error:
        raise LinkcbrError(f"cannot read the settings ({error.strerror}); check the permissions.", path) from None
    except tomllib.TOMLDecodeError as error:
        raise LinkcbrError(f"not valid TOML; correct it: {error}.", path) from None
    tools = table.get("tool")
    section = tools.get("linkcbr") if isinstance(tools, dict) else None
    if isinstance(section, dict):
        return section
    return table if path.name == SETTINGS_FILE else None


def _known_keys(table: dict[str, Any], kind: type[Struct], prefix: str, path: Path | None) -> dict[str, Any]:
    """`table` with dashes for underscores, or an error that names the key nearest to an unknown one."""
    fields = {field.encode_name: field.default for field in msgspec.structs.fields(kind)}
    known = {}
    for written, value in table.items():
        key = written.replace("_", "-")
        if key not in fields:
            from difflib import get_close_matches

            nearest = get_close_matches(key, fields, n=1, cutoff=0)[0]
            raise LinkcbrError(f"unknown setting `{prefix}{written}`; did you mean `{prefix}{nearest}`?", path)
        if any(isinstance(text, str) and "\0" in text for text in (value if isinstance(value, list) else [value])):
            raise LinkcbrError(f"correct the setting `{prefix}{written}`: it holds a NUL character.", path)
        if isinstance(fields[key], Struct) and isinstance(value, dict):
            value = _known_keys(value, type(fields[key]), f"{prefix}{key}.", path)
        known[key] = [value] if isinstance(fields[key], tuple) and isinstance(value, str) else value
    return known
