"""Which Markdown a page is written in."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum
from pathlib import Path


class Slugs(Enum):
    """How a heading becomes an id."""

    GITHUB = "github"  # also Hugo's and Jekyll's way
    ASCII = "ascii"  # Python-Markdown's default
    UNICODE = "unicode"
    PYMDOWN = "pymdown"
    PYMDOWN_CASED = "pymdown-cased"
    UNKNOWN = "unknown"  # a function of the project's own


@dataclass(frozen=True)
class Dialect:
    """The defaults suit a plain folder. `extensions` are named without their package: "keys" for `pymdownx.keys`."""

    is_python_markdown: bool = False
    extensions: tuple[str, ...] = ("attr_list", "def_list", "emoji", "magiclink")
    slugs: Slugs = Slugs.GITHUB
    separator: str = "-"
    project: Path | None = None  # nothing outside it is ever included
    snippet_folders: tuple[Path, ...] = ()
    appended: tuple[str, ...] = ()  # snippets that end every page
    has_autorefs: bool = False  # `[text][pkg.name]` is a link without a definition
    has_macros: bool = True  # `{{ }}` and the like are replaced, not shown
    repository: str | None = None  # the URL to which `#123` refers
    has_named_tabs: bool = False
    has_hooks: bool = False

    def slug(self, heading: str) -> str:
        if self.slugs in (Slugs.ASCII, Slugs.UNKNOWN):
            heading = unicodedata.normalize("NFKD", heading).encode("ascii", "ignore").decode()
        if self.slugs is Slugs.GITHUB:  # keeps the vowel signs of Indic scripts, which `\w` does not
            kept = re.sub(r"[^\w -]", lambda sign: sign[0] * unicodedata.category(sign[0]).startswith("M"), heading)
            return unicodedata.normalize("NFC", kept).replace("\ufe0f", "").lower().replace(" ", "-")
        kept = re.sub(r"[^\w\s-]", "", unicodedata.normalize("NFC", heading)).strip()
        if self.slugs in (Slugs.PYMDOWN, Slugs.PYMDOWN_CASED):
            return (kept.lower() if self.slugs is Slugs.PYMDOWN else kept).replace(" ", self.separator)
        return self.separator.join(re.split(rf"[{re.escape(self.separator)}\s]+", kept.lower()))

    def unused_id(self, slug: str, used: dict[str, int]) -> str:
        """`slug`, numbered if it is taken. `used` holds each id with the last number that was added to it."""
        name = slug
        while name in used or (not name and self.is_python_markdown):
            used[slug] = used.get(slug, 0) + 1
            name = f"{slug}{'_' if self.is_python_markdown else '-'}{used[slug]}"
        used[name] = 0
        return name
