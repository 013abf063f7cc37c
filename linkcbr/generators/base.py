"""What every generator offers. The defaults are what most of them do."""

import os
import shlex
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec.structs import replace

from linkcbr import hrefs, urls
from linkcbr.config import Settings
from linkcbr.errors import LinkcbrError, PageError
from linkcbr.formats.base import Format
from linkcbr.formats.decoding import decode_text
from linkcbr.formats.markdown import Markdown
from linkcbr.formats.markdown.dialect import Dialect, Included
from linkcbr.formats.markdown.rules.boxes import BOXES
from linkcbr.formats.markdown.rules.commonmark import COMMONMARK
from linkcbr.formats.markdown.rules.extensions import attributes, bare_url, critic_comment, emoji, formula, role
from linkcbr.formats.markdown.rules.templates import macro
from linkcbr.generators.data import Table, glob_matcher, parse_table
from linkcbr.generators.links import Links
from linkcbr.generators.registry import GENERATORS
from linkcbr.model import Page
from linkcbr.names import HTML_SUFFIXES, MDX_SUFFIX, file_at, is_markdown_name, is_page_name, published_address
from linkcbr.site import Site
from linkcbr.sources import Sources, Stamp, checkout_of, ignored_below, shown_path, walk
from linkcbr.store.cache import digest

if TYPE_CHECKING:
    from linkcbr.formats.markdown.page import MarkdownPage

MAX_INCLUDED_BYTES = 2_000_000

Pages = dict[str, Page]

# What is common among generators. A construct that a site lacks costs it a few places for links at most.
USUAL_RULES = (*BOXES, *COMMONMARK, macro, attributes, bare_url, emoji, formula, role, critic_comment)


class Generator:
    """One project, as its configuration stood when it was opened. None of the project's code is ever run.

    It is opened anew when a file that it has read through `read_text` or `read_table` changes.
    """

    name: ClassVar[str]
    configurations: ClassVar[tuple[str, ...]] = ()  # from the row of the same name in `registry`
    slowness: ClassVar[int] = 1  # how many times as long as HTML or Markdown its pages take to parse
    links: ClassVar[type[Links[Any]]] = Links

    base_url: str | None = None  # a URL, or a path from the host's root
    output: Path | None = None  # where the configuration says that the site is built to
    usual_output: Path | None = None  # where it is built to by default, if no configuration that is read says
    publisher: str | None = None  # a generator that publishes these pages in ways that linkcbr does not know
    dialect = Dialect(USUAL_RULES)
    mdx: Dialect | None = None  # that of `.mdx` files, if they are pages

    def __init__(self, folder: Path, sources: Sources) -> None:
        self.folder, self.sources = folder, sources
        self.root = folder  # the folder that pages are named from
        self.mounts: dict[str, Path] = {}  # further folders of pages, by what their names start with: "blog/"
        self.inputs: dict[Path, Stamp | None] = {}  # the files that it has read or looked for
        self._texts: list[str] = []
        self._ignore_files: dict[Path, Callable[[str], bool]] = {}
        self._included = lru_cache(maxsize=32)(self._read_inside)  # many pages include the same few files
        self.configure()
        self.version = digest(self.name, *self._texts)  # of all that `parse` may depend on

    def __init_subclass__(cls) -> None:
        row = next((kind for kind in GENERATORS if kind.name == getattr(cls, "name", None)), None)
        cls.configurations = row.configurations if row else ()

    @classmethod
    def configuration_in(cls, folder: Path) -> Path | None:
        """The file that shows `folder` to be a project of this generator."""
        return next((folder / name for name in cls.configurations if (folder / name).exists()), None)

    def configure(self) -> None:
        """Read the configuration, and set `root`, `mounts`, `output`, `base_url` and `dialect`."""

    def advice(self, command: str = "suggest") -> str:
        """What to do where the sources alone do not tell enough for that command."""
        built = self.output or self.usual_output
        words = ["linkcbr", command, shown_path(built) if built else "DIR", "--source", shown_path(self.root)]
        return f"build the site{'' if built else ' into a folder DIR'}, and run `{shlex.join(words)}`"

    # Which files are pages

    def list_files(self, warnings: list[str]) -> list[str]:
        """The names of all files in the folders of pages."""
        if self.configurations and not self.root.is_dir():
            problem = f"the folder of pages, {shown_path(self.root)}, does not exist; correct the configuration."
            raise LinkcbrError(problem, self.configuration_in(self.folder))
        ignored = self._ignored
        listed = self.sources.names(self.root, warnings, lambda folder: folder in ignored or self.skips(folder))
        own = [name for name in listed if name not in ignored or not is_page_name(name)]
        mounted = (
            start + name
            for start, folder in self.mounts.items()
            if self.sources.stamp(folder)
            for name in self.sources.names(folder, warnings)
        )
        return list(dict.fromkeys([*own, *mounted]))

    @cached_property
    def _ignored(self) -> frozenset[str]:
        """Where pages lie among all the project's files. In a folder of their own, even ignored ones are published."""
        return frozenset(ignored_below(self.root) if self.root == self.folder else ())

    def path_of(self, name: str) -> str:
        """The file of this name. As text, since pathlib would take longer than reading it."""
        for start, folder in self.mounts.items():
            if name.startswith(start) and self.sources.stamp(path := f"{folder}/{name.removeprefix(start)}"):
                return path
        return f"{self.root}/{name}"

    def name_of(self, path: Path) -> str | None:
        """The name of a file, if it lies in a folder of pages."""
        for start, folder in (*self.mounts.items(), ("", self.root)):
            if path.is_relative_to(folder):
                return start + path.relative_to(folder).as_posix()
        return None

    def skips(self, folder: str) -> bool:
        """Whether a folder below `root`, named with a last slash, holds nothing of the site."""
        return False

    def format_of(self, name: str) -> Format | None:
        if self.mdx and name.endswith(MDX_SUFFIX):
            return Markdown(self.mdx)
        return Markdown(self.dialect) if is_markdown_name(name) else None

    def is_built(self, name: str) -> bool:
        """Whether a file below `root` gets into the site, as a page or as it is."""
        return True

    def pages_among(self, names: list[str]) -> list[str]:
        """Of the files that are built."""
        return [name for name in names if self.format_of(name)]

    # One page, from its own bytes. This may run in another process, and its result is cached.

    def parse(self, name: str, data: bytes, outline: bool) -> Page:
        """Raises `PageError` if it cannot be read. Any other file that it looks at must be in the page's `inputs`."""
        found, path = self.format_of(name), Path(self.path_of(name))
        assert found is not None
        if isinstance(found, Markdown):
            return self.read_markdown(found.parse(name, data, path), outline)
        return replace(found.read(name, data, path, outline), address=self.address_of(name))

    def read_markdown(self, source: "MarkdownPage", outline: bool) -> Page:
        """Here front matter gets its say in the address, the title and the rest."""
        return source.read(self.address_of(source.name), source.front.text("title"), outline)

    def address_of(self, name: str) -> str:
        """As far as the name tells."""
        return published_address(name, as_folder=True)

    # The whole site, from all its pages

    def builds(self, page: Page) -> bool:
        """False for a draft or the like that the build leaves out, so that a link to it is broken."""
        return True

    def complete(self, pages: Pages) -> Pages:
        """The pages with whatever one page decides for another."""
        return pages

    def menu(self, pages: Pages) -> list[str] | None:
        """The hrefs that the theme shows, as from the home page; see `menu_entries`.

        None if they are not known. If only some are, `hrefs.UNKNOWN` stands for the others.
        """
        return None

    def generated(self, pages: Pages) -> Iterable[str]:
        """The paths of the files that the build adds, such as listings, feeds and static files."""
        return ()

    def redirects(self, pages: Pages) -> dict[str, str]:
        """See `Site`."""
        return {file_at(old): urls.escape(page.name) for page in pages.values() for old in page.aliases}

    def assemble(
        self, pages: Pages, files: Sequence[str], unbuilt: Sequence[str], settings: Settings, warnings: Sequence[str]
    ) -> Site:
        """`files` are the other files that are built, with the pages that were left out or could not be read."""
        pages = self.complete(pages)
        menu, redirects = self.menu(pages), self.redirects(pages)
        if menu and pages:
            home = min(pages.values(), key=lambda page: (page.address not in ("", "index.html"), page.name))
            home = pages.get(urls.unescape(redirects.get("index.html", "")).removeprefix("./"), home)
            pages = pages | {home.name: replace(home, hrefs=tuple(dict.fromkeys([*home.hrefs, *menu])))}
        left_out = [file_at(self.address_of(name)) for name in files if self.format_of(name)]
        return Site(
            pages,
            files=[*files, *left_out, *self.generated(pages)],
            unbuilt=unbuilt,
            base_url=settings.base_url or self.base_url,
            redirects=redirects,
            warnings=[*warnings, *(_damaged(page) for page in pages.values() if page.damage)],
            resolver=lambda site: self.links(site, self),
            is_menu_known=menu is not None and hrefs.UNKNOWN not in menu,
            has_all_files=True,
            settings=settings,
        )

    # Reading the project's other files

    @cached_property
    def checkout(self) -> Path:
        """Nothing outside this folder is included in a page."""
        return checkout_of(self.folder.resolve()) or self.folder.resolve()

    def exists(self, path: Path) -> bool:
        stamp = self.inputs[path] = self.sources.stamp(path)
        return stamp is not None

    def is_made_before_build(self, name: str) -> bool:
        """Whether a file that is missing is one that git ignores by name, as it does what a script writes."""
        if not self.format_of(name) or name.lower().endswith(HTML_SUFFIXES) or "\0" in name:
            return False
        path = Path(os.path.normpath(self.path_of(name)))
        folders = (folder for folder in path.parents if folder.resolve().is_relative_to(self.checkout))
        return any(self._ignored_in(folder)(path.relative_to(folder).as_posix()) for folder in folders)

    def _ignored_in(self, folder: Path) -> Callable[[str], bool]:
        if folder not in self._ignore_files:
            self._ignore_files[folder] = lambda name: False
            with suppress(LinkcbrError):
                if text := self.read_text(folder / ".gitignore"):
                    self._ignore_files[folder] = glob_matcher(text.splitlines(), ".gitignore", None)
        return self._ignore_files[folder]

    def read_text(self, path: Path) -> str:
        """Of a file that configures the site. Empty if there is none."""
        if not self.exists(path):
            return ""
        try:
            self._texts.append(text := decode_text(self.sources.read(path)))
        except OSError as error:
            raise LinkcbrError(f"cannot read this configuration ({error.strerror}); restore it.", path) from None
        except PageError as error:
            raise LinkcbrError(f"cannot read this configuration, as {error.message}; restore it.", path) from None
        return text

    def read_table(self, path: Path) -> Table:
        """A configuration in YAML, TOML or JSON. Empty if there is none."""
        return parse_table(self.read_text(path), path)

    def read_included(self, *paths: Path) -> Included:
        """The first of `paths` that is a file inside the checkout."""
        for count, path in enumerate(paths, 1):
            stamp = self.sources.stamp(path)
            if stamp and stamp[0] <= MAX_INCLUDED_BYTES and (text := self._included(path, stamp)) is not None:
                return Included(paths[:count], text)
        return Included(paths)

    def _read_inside(self, path: Path, stamp: Stamp) -> str | None:
        """The stamp only tells the versions of the file apart in `_included`."""
        with suppress(OSError, ValueError, RuntimeError, PageError):
            if path.is_file() and path.resolve().is_relative_to(self.checkout):
                return decode_text(self.sources.read(path))
        return None

    def files_in(self, folder: Path) -> list[str]:
        """The names below a folder whose files are published as they are."""
        return [name for name, _ in walk(folder, [])] if self.exists(folder) else []


def _damaged(page: Page) -> str:
    return f"{page.name} has damaged markup ({page.damage}), so a part of it may have been misread."


def menu_entries(names: Iterable[str]) -> list[str]:
    """The hrefs of a menu that lists these pages."""
    return [hrefs.tagged(hrefs.PAGE, urls.escape(name)) for name in names]
