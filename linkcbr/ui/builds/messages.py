"""What a build and the child process that analyses it say to each other."""

from typing import Any

from msgspec import Struct

from linkcbr.model import Proposal


class RenderedPage(Struct, frozen=True):
    """A page as the generator has rendered it, before the theme is put around it."""

    name: str  # its source's path below the folder of pages
    address: str  # below the site's, and not escaped
    source: str | None  # None: a plugin made it
    html: str | None  # None: the build skipped it as unchanged
    title: str = ""
    front_matter: str = "{}"  # as JSON
    language: str | None = None
    is_draft: bool = False


class Build(Struct, frozen=True, tag=True):
    """A site whose pages are all rendered. The answer is an `Analysis`."""

    folder: str  # of the pages' sources
    project: str  # the PATH by which the command finds the same site
    pages: list[RenderedPage]
    files: list[str] = []  # what else is published
    redirects: dict[str, str] = {}  # as in `Site`
    site_url: str | None = None  # where it is published
    preview_url: str | None = None  # what a development server has put in its place
    overrides: dict[str, Any] = {}  # keywords of `Assistant`
    related: int = 0  # how many related pages each page needs
    panel_port: int | None = None  # on which this machine serves pages with a panel, from which decisions are taken


class Prepare(Struct, frozen=True, tag=True):
    """A build has begun. There is no answer."""

    folder: str


class LookAgain(Struct, frozen=True, tag=True):
    """The answer is a new `Analysis` of the last build if the settings or the decisions have changed, or else None."""


class Listed(Struct, frozen=True):
    address: str
    title: str
    path: str | None  # of its source, from the working folder
    version: str  # changes with its content
    why_left_out: str | None  # of the pages that get proposals


class Analysis(Struct, frozen=True):
    project: str
    pages: dict[str, Listed]
    proposals: list[Proposal]
    related: dict[str, list[Proposal]]
    warnings: list[str]
    review_url: str | None  # where a panel sends its decisions
