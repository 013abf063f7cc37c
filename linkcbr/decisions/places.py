"""Where a site's decisions are kept: with the project if there is one, and never among published files."""

import re
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from linkcbr import urls
from linkcbr.generators.folders import FoldersOf, projects_owning
from linkcbr.sources import checkout_of
from linkcbr.store.cache import digest
from linkcbr.store.places import DOT_FOLDER, Place, data_home

_BOOKMARK = Path(".git", "linkcbr-decisions")


def find_place(
    origin: Path | str, settings_file: Path | None, source: str | None = None, owned_by: FoldersOf | None = None
) -> Place:
    """`origin` is the folder that the site's pages are named from, or its URL; `source` is what it was built from."""
    if source is not None:
        own, built = (find_place(each, settings_file, None, owned_by) for each in (Path(source), origin))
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
    owners = projects_owning(site, [site, *site.parents][:3] if top == site else above, owned_by)
    shared = [project / DOT_FOLDER / inside for project, inside in owners]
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


def _is_published(root: Path, site: Path) -> bool:
    """Whether `root` is a folder of HTML that would be uploaded as it is."""
    if root == site:
        return any(root.glob("*.htm*")) or any(root.glob("*/index.htm*"))
    return (root / "index.html").exists() and not (root / "package.json").exists()


def _private_folder(label: str, identity: str) -> Path:
    return data_home() / f"{re.sub(r'[^A-Za-z0-9.]+', '-', label).strip('.-')[:40] or 'site'}-{digest(identity)[:12]}"
