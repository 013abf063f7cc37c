"""Where a site's decisions are kept: with the project if there is one, and never among published files."""

import os
import re
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from linkcbr import urls
from linkcbr.store.cache import digest

DOT_FOLDER = ".linkcbr"

# Each generator's configuration files, and the folders beside them that it usually reads or writes.
_GENERATORS = {
    ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "zensical.toml"): ("docs", "site", "public"),
    ("hugo.toml", "hugo.yaml", "hugo.json", "config.toml", "config/_default"): ("content", "public"),
    ("_config.yml", "_quarto.yml"): ("_site", "_build/html", "public", "."),
    ("conf.py", "source/conf.py"): ("_build/html", "_build/dirhtml", "build/html", "build/dirhtml"),
    ("docusaurus.config.js", "docusaurus.config.ts"): ("docs", "build"),
    ("astro.config.mjs", "astro.config.ts"): ("src/content/docs", "dist"),
    (".eleventy.js", "eleventy.config.js", "eleventy.config.mjs"): ("_site",),
    ("book.toml",): ("src", "book/html", "book"),
    ("pelicanconf.py",): ("content", "output"),
}
_NAMED_FOLDER = re.compile(
    r"""^[ \t]*(?:docs_dir|site_dir|publishDir|contentDir|destination|build-dir)[ \t]*[:=][ \t]*["']?([^"'#\r\n]+)""",
    re.MULTILINE,
)
_SIGNS_OF_A_BUILD = ("sitemap.xml.gz", ".buildinfo")  # of MkDocs and Sphinx, which take any output folder
_BOOKMARK = Path(".git", "linkcbr-decisions")


class Place(Struct, frozen=True):
    """Decisions are written to `folder`. They are also read from `earlier`, where they would have gone before the
    project gained its settings file or its repository.
    """

    folder: Path
    earlier: tuple[Path, ...] = ()
    is_shared: bool = False  # in the project, and so fit to commit
    bookmark: Path | None = None  # a file that names a private folder, by which a moved checkout finds it again

    def create(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if self.bookmark is not None and not self.bookmark.exists():
            with suppress(OSError):  # a read-only repository
                self.bookmark.write_text(self.folder.name, encoding="utf-8")


def find_place(origin: Path | str, settings_file: Path | None, source: str | None = None) -> Place:
    """`origin` is the folder that the site's pages are named from, or its URL; `source` is what it was built from."""
    if source is not None:
        own, built = find_place(Path(source), settings_file), find_place(origin, settings_file)
        best = own if own.is_shared else built
        folders = dict.fromkeys([best.folder, own.folder, *own.earlier, built.folder, *built.earlier])
        return replace(best, earlier=tuple(folders)[1:])
    if isinstance(origin, str) and urls.is_url(origin):
        address = urls.without_scheme(urls.site_address(origin))
        return Place(_private_folder(address.partition("/")[0], address))
    site = Path(origin).resolve()
    above = [site, *site.parents]
    top = checkout_of(site)
    if top is not None:
        above = above[: above.index(top) + 1]
    settings_folder = settings_file.parent.resolve() if settings_file else None

    # A build folder may be a checkout of its own, of the branch that is published.
    shared = beside_generator(site, [site, *site.parents][:3] if top == site else above)
    for root in above:
        # Whoever made the dot folder inside a published site has chosen that place.
        is_chosen = (root / DOT_FOLDER).is_dir() and (root == site or root in (settings_folder, top))
        if is_chosen or (root in (settings_folder, top) and not _is_published(root, site)):
            shared.append(root / DOT_FOLDER / site.relative_to(root))

    private = _private_folder(site.name, str(site))
    bookmark = top / f"{_BOOKMARK}-{digest(site.relative_to(top).as_posix())[:8]}" if top else None
    if bookmark is not None:
        with suppress(OSError, ValueError):
            private = private.with_name(bookmark.read_text(encoding="utf-8").strip())
    if not shared:
        return Place(private, bookmark=bookmark)
    first, *others = dict.fromkeys([*shared, private])
    return Place(first, tuple(others), is_shared=True)


def checkout_of(folder: Path) -> Path | None:
    """The top of the git checkout that is or holds `folder`."""
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)


def beside_generator(site: Path, roots: list[Path]) -> list[Path]:
    """The folders for `site` if a generator in one of `roots` reads or writes it: the same for source and output."""
    generators = [
        (root, (*_folders_named_in(root / name), *usual))
        for root in roots
        for names, usual in _GENERATORS.items()
        for name in names
        if os.path.lexists(root / name)
    ]
    # The outermost first: whatever lies inside a generator's folders may be wiped or published.
    found = [
        root / DOT_FOLDER / site.relative_to(folder)
        for root, owned in reversed(generators)
        for folder in ((root / own).resolve() for own in owned)
        if site == folder or (folder != root and site.is_relative_to(folder))
    ]
    if not found and any((site / sign).exists() for sign in _SIGNS_OF_A_BUILD):
        return [root / DOT_FOLDER for root, _ in generators if root != site][:1]
    return found


def _folders_named_in(config: Path) -> list[str]:
    from w3lib.encoding import html_to_unicode

    try:
        return [name.strip() for name in _NAMED_FOLDER.findall(html_to_unicode(None, config.read_bytes())[1])]
    except OSError:
        return []


def _is_published(root: Path, site: Path) -> bool:
    """Whether `root` is a folder of HTML that would be uploaded as it is."""
    if root == site:
        return any(root.glob("*.htm*")) or any(root.glob("*/index.htm*"))
    return (root / "index.html").exists() and not (root / "package.json").exists()


def data_home() -> Path:
    """The user's own folder for what must outlive the cache."""
    if chosen := os.environ.get("LINKCBR_DATA_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("linkcbr")


def _private_folder(label: str, identity: str) -> Path:
    return data_home() / f"{re.sub(r'[^A-Za-z0-9.]+', '-', label).strip('.-')[:40] or 'site'}-{digest(identity)[:12]}"
