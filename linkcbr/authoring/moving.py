"""The edits that keep links working when files are renamed or moved."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from linkcbr import hrefs, urls
from linkcbr.authoring.ranges import Edits
from linkcbr.authoring.session import Session
from linkcbr.edit.positions import Occurrence, Positions
from linkcbr.edits import TextEdit
from linkcbr.errors import EditError, PageError
from linkcbr.formats.file import SourceFile
from linkcbr.generators.spelling import Speller, Votes
from linkcbr.model import Page
from linkcbr.site import Destination, Reach, Site
from linkcbr.sources import beside, walk


class _Link(NamedTuple):
    """A written link that the moves may break, as things stand before them."""

    page: Page
    written: Occurrence
    leads: Destination
    spelling: Votes


def edits_for_moves(session: Session, given: dict[str, str]) -> Edits:
    """`given` has the new path of each file or folder. The edits are for the files as they are before that."""
    assistant, generator = session.assistant, session.assistant.positions.generator
    moves = dict(_files(session, given))
    names = {
        old: new for path, to in moves.items() if (old := generator.name_of(path)) and (new := generator.name_of(to))
    }
    if not names:
        return {}
    assistant.update(relearn=False)
    links = list(_links_at_stake(assistant.site, assistant.positions, names))
    try:
        with assistant.sources.moved(moves, lambda path: generator.format_of(path.name) is not None):
            assistant.update(relearn=False)
            after = _After(assistant.site, assistant.positions, names, moves)
            changed = [(link.written, href) for link in links if (href := after.href(link))]
    finally:
        assistant.update(relearn=False)
    by_file: dict[Path, tuple[SourceFile, list[TextEdit]]] = {}
    for (file, link), href in changed:
        _, edits = by_file.setdefault(file.path, (file, []))
        with suppress(EditError, PageError):
            if all(edit.start != link.address.start for edit in edits):  # several pages may include the file
                is_in_menu = hrefs.split_tag(href)[0] == hrefs.PAGE and link not in file.source.links
                edits += (
                    [TextEdit(*link.address, hrefs.as_written(href))]
                    if is_in_menu
                    else file.source.change_link(link, href)
                )
    return {
        path: found for file, edits in by_file.values() if edits for path, found in session.edits(file, edits).items()
    }


def _files(session: Session, given: dict[str, str]) -> Iterator[tuple[Path, Path]]:
    for old, new in given.items():
        source, goal = session.own_path(old), session.own_path(new)
        if source.is_dir():
            yield from ((source / name, goal / name) for name, _ in walk(source, []))
        elif source.exists():
            yield source, goal


def _links_at_stake(site: Site, positions: Positions, names: dict[str, str]) -> Iterator[_Link]:
    """Those on the pages that move, images included, and those that lead to what moves."""
    speller = Speller(site, positions.generator, positions.source_name)
    downloads = {Path(name).name for name in names if name not in site.pages}
    for page in site.pages.values():
        wanted = {href for href in page.hrefs if site.resolve_directly(page, href).target in names}
        if page.name in names or downloads:
            with suppress(EditError, PageError):
                file = positions.open(page)
                if page.name in names or any(name in file.text or urls.escape(name) in file.text for name in downloads):
                    wanted.update(link.href for link in file.source.links)
        for href, found in zip(wanted, positions.occurrences(page, list(wanted)) if wanted else (), strict=True):
            link = site.resolve_directly(page, href), speller.votes(page, [re.sub(r"\?[^#]*", "", href)])
            yield from (_Link(page, each, *link) for each in found)


class _After:
    """The site once the files have moved."""

    def __init__(self, site: Site, positions: Positions, names: dict[str, str], moves: dict[Path, Path]) -> None:
        self._site, self._names, self._moves = site, names, moves
        self._speller = Speller(site, positions.generator, positions.source_name)

    def href(self, link: _Link) -> str | None:
        """None if the link can stay, or if no address is known to work."""
        site, (file, (old, _)) = self._site, link.written
        page = site.pages.get(self._names.get(link.page.name, link.page.name))
        target = self._names.get(link.leads.target, link.leads.target)
        if page is None:
            return None
        if link.leads.reach is not Reach.PAGE:
            return self._to_file(link, target)
        now = site.resolve_directly(page, old)
        if target not in site.pages or (now.reach, now.target) == (Reach.PAGE, target):
            return None
        form = hrefs.split_tag(old)[0]
        if form == hrefs.PAGE:
            has_suffix = hrefs.as_written(old).endswith(Path(link.leads.target).suffix)
            return hrefs.tagged(form, target if has_suffix else target.rpartition(".")[0])
        with suppress(EditError):
            fragment = link.leads.fragment or None
            new = self._speller.href(page, site.pages[target], fragment, [link.spelling], file.format.escape, form)
            query = re.search(r"\?[^#]*", old.partition("#")[0]) if form in ("", hrefs.HTML) else None
            path, sign, section = new.partition("#")
            return path + query[0] + sign + section if query else new
        return None

    def _to_file(self, link: _Link, target: str) -> str | None:
        """For a download or an image, which a link names by its path."""
        file, (old, _) = link.written
        form, written = hrefs.split_tag(old)
        path = written.partition("#")[0].partition("?")[0]
        goal, moved = beside(file.path, urls.unescape(path)), self._moves.get(file.path, file.path)
        if (
            path.startswith("/")
            and target != link.leads.target
            and path.endswith(was := file.format.escape(link.leads.target))
        ):
            new = path.removesuffix(was) + file.format.escape(target)
        elif path and not path.startswith("/") and goal.is_file():
            goal = self._moves.get(goal, goal)
            if beside(moved, urls.unescape(path)) == goal:
                return None
            new = file.format.escape(Path(os.path.relpath(goal, moved.parent)).as_posix())
            new = "./" + new if path.startswith("./") and not new.startswith("../") else new
        else:
            return None
        new += written.removeprefix(path)
        return hrefs.tagged(form, new) if form else new
