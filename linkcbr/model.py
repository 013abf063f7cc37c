"""The types that every part of linkcbr shares.

They are frozen msgspec structs rather than dataclasses: a site has hundreds of thousands of them,
and they go into the cache and out as JSON.
"""

from enum import IntEnum, StrEnum

from msgspec import Struct

BLOCK_END = "\x1e"  # follows each block in `Page.text`; `str.split` takes it for white space


class Kind(IntEnum):
    """What a block of text is for."""

    PROSE = 0  # sentences: the only place where a link is proposed
    ITEM = 1  # a few words, or little else but links: a list entry, a table cell
    HEADING = 2
    TERM = 3  # what a definition list defines
    LABEL = 4  # the title of a box, tab, column or figure
    CODE = 5
    TEMPLATE = 6  # repeated across the site, so not this page's own


class Style(IntEnum):
    CODE = 0
    EMPHASIS = 1
    KEY = 2


class Block(Struct, frozen=True, array_like=True, gc=False):
    """A paragraph, heading, cell or the like, as a range of `Page.text`."""

    start: int
    end: int
    kind: Kind
    level: int = 0  # of a heading
    in_table: bool = False
    quoted: bool = False
    is_off: bool = False  # a comment has turned proposals off here


class Span(Struct, frozen=True, array_like=True, gc=False):
    start: int
    end: int
    style: Style
    block: int  # index into `Page.blocks`
    is_first: bool  # in its block


class Link(Struct, frozen=True, array_like=True, gc=False):
    """A link in a page's content. `href` is as written."""

    href: str
    start: int
    end: int
    block: int  # index into `Page.blocks`; -1 if the link has no text


class Anchor(Struct, frozen=True, array_like=True, gc=False):
    """An id in a page's content, with the block that it stands in or before."""

    id: str
    block: int


class Label(Struct, frozen=True, array_like=True, gc=False):
    """A name by which any page of the site can link to a place, without naming the page that has it."""

    form: str  # of the links that use it, as in `hrefs.tagged`
    name: str
    id: str  # empty if only a build tells


class Meta(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a page says about itself. Times are seconds since the epoch."""

    language: str | None = None  # the primary subtag: "en" for en-GB
    description: str = ""
    authors: tuple[str, ...] = ()
    created: float | None = None
    expires: float | None = None
    state: str | None = None  # "draft", "reviewed", "exported" or "published"
    version: str | None = None
    base: str | None = None  # the href of <base>
    canonical: str | None = None
    redirect: str | None = None  # where a redirect stub leads
    generator: str | None = None
    noindex: bool = False
    is_unlisted: bool = False  # its author says that no menu need list it
    is_source: bool = True  # False: the page wants no proposals
    is_target: bool = True  # False: the page wants no links proposed to it


class Page(Struct, frozen=True, gc=False):
    """One page, whatever it was read from. An outline has no `text`, nor anything that points into it."""

    name: str  # guide/index.html or guide/index.md
    address: str  # where it is published, below the site's address and not escaped: guide/index.html or guide/
    title: str = ""
    meta: Meta = Meta()
    hrefs: tuple[str, ...] = ()  # each distinct link, navigation included
    ids: tuple[str, ...] = ()  # each fragment that leads somewhere
    has_unseen_ids: bool = False  # includes or generated parts may add to `ids`
    text: str = ""  # the content, with its white space as written
    blocks: tuple[Block, ...] = ()
    spans: tuple[Span, ...] = ()
    links: tuple[Link, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    navigation: tuple[str, ...] = ()  # those of `hrefs` that stand outside the content, or there as well
    images: tuple[str, ...] = ()  # the href of each
    aliases: tuple[str, ...] = ()  # former addresses, which redirect to it
    includes: tuple[str, ...] = ()  # the files whose text it shows, by their paths from its own file's folder
    inputs: tuple[str, ...] = ()  # likewise, every other file that it was read from, or that was looked for in vain
    is_address_known: bool = True  # False: only the project's code knows it, and `address` is a guess
    labels: tuple[Label, ...] = ()
    has_flat_markup: bool = False  # no link can stand in one of its spans or tables, nor around a span
    damage: str = ""  # the first fault in its markup, in spite of which it was read
    notes: tuple[tuple[str, str], ...] = ()  # keys and values that its generator needs again for the whole site

    def noted(self, key: str) -> list[str]:
        return [value for name, value in self.notes if name == key]

    def words(self, part: Block | Span | Link) -> str:
        """The text of `part` as a browser shows it."""
        return " ".join(self.text[part.start : part.end].split())


class Quote(Struct, frozen=True, gc=False):
    """A phrase among its neighbours in one block, by which it is found again in a source file.

    White space is single spaces, and `before + phrase + after` reads as the page does.
    """

    before: str
    phrase: str
    after: str
    repeat: int = 0  # how often the same three stand earlier on the page


class Position(Struct, frozen=True, gc=False):
    """A place in a source file. Lines and columns count from 1, in characters."""

    path: str  # with forward slashes, from the working folder
    line: int
    column: int


class Verdict(StrEnum):
    SUGGESTED = "suggested"
    UNKNOWN = "unknown"
    NOT_SUGGESTED = "not-suggested"


class Proposal(Struct, frozen=True, gc=False):
    """A link to add. Without a phrase it is a "see also"."""

    id: str
    page: str
    target: str  # a page's name, or the URL of an outside link
    fragment: str | None
    phrase: str | None
    probability: float
    verdict: Verdict = Verdict.UNKNOWN
    reasons: tuple[str, ...] = ()
    source: Position | None = None
    section: str | None = None  # the heading or term that `fragment` leads to
    quote: Quote | None = None
