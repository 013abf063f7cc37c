"""What the plugin and its child process say to each other."""

from typing import Any

from msgspec import Struct

from linkcbr.model import Proposal


class Rendered(Struct, frozen=True):
    """A page as MkDocs has rendered it, before the theme is put around it."""

    name: str
    address: str
    source: str | None  # None: a plugin made it
    html: str | None  # None: `--dirty` skipped it
    title: str = ""
    front_matter: str = "{}"  # as JSON
    language: str | None = None
    is_draft: bool = False


class Prepare(Struct, frozen=True, tag=True):
    """A build has begun. There is no answer."""

    docs: str


class Build(Struct, frozen=True, tag=True):
    """All pages are rendered. The answer is an `Analysis`."""

    docs: str
    configuration: str | None
    site_url: str | None
    is_served: bool
    pages: list[Rendered]
    files: list[str]
    redirects: dict[str, str]  # as in `Site`
    overrides: dict[str, Any]  # keywords of `Assistant`
    related: int


class Listed(Struct, frozen=True):
    address: str
    title: str
    path: str | None  # of its source, from the working folder
    version: str  # changes with its content


class Analysis(Struct, frozen=True):
    pages: dict[str, Listed]
    proposals: list[Proposal]
    related: dict[str, list[Proposal]]
    inputs: list[str]  # the settings and decisions, where there are any
    warnings: list[str]
