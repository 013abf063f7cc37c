"""The edits that keep links working when files are renamed or moved."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from linkcbr import hrefs, urls
from linkcbr.assistant import Assistant
from linkcbr.authoring.ranges import Edits
from linkcbr.authoring.session import Session
from linkcbr.edit.positions import Occurrence
from linkcbr.edits import TextEdit, edited
from linkcbr.errors import EditError, PageError
from linkcbr.generators.spelling import Speller
from linkcbr.model import Link, Page
from linkcbr.names import folder_of
from linkcbr.site import Destination, Reach
from linkcbr.sources import beside, walk

_QUERY = re.compile(r"\?[^#]*")


class _Link(NamedTuple):
    """A written link that the moves may break, as things stand before them."""

    page: Page
    written: Occurrence
    leads: Destination

    @property
    def is_in_menu(self) -> bool:
        return hrefs.split_tag(self.written.link.href)[0] == hrefs.PAGE


def edits_for_moves(session: Session, given: dict[str, str]) -> Edits:
    """`given` has the new path of each file or folder. The edits are for the files as they are before that."""
    assistant, generator = session.assistant, session.assistant.positions.generator
    paths = dict(_files(session, given))
    if not any(map(generator.name_of, paths)):
        return {}
    assistant.update(relearn=False)
    moves = _Moves(assistant, paths)
    # Several pages may include one file.
    links = {(link.written.file.path, link.written.link.address): link for link in moves.links_at_stake()}.values()
    files = {link.written.file.path: link.written.file for link in links}
    edits: dict[Path, list[TextEdit]] = defaultdict(list)
    for link in links:
        if link.is_in_menu and link.leads.target in moves.names:
            edits[link.written.file.path].append(moves.menu_edit(link))
    try:
        with assistant.sources.moved(paths, lambda path: generator.format_of(path.name) is not None):
            for path, of_menu in edits.items():  # first, as a menu may decide which files are pages
                assistant.sources.set_buffer(paths.get(path, path), edited(files[path].text, of_menu))
            assistant.update(relearn=False)
            changed = [(link.written, href) for link in links if not link.is_in_menu and (href := moves.href(link))]
    finally:
        assistant.update(relearn=False)
    for (file, written), href in changed:
        with suppress(EditError, PageError):
            edits[file.path] += file.source.change_link(written, href)
    return {
        name: found for path, own in edits.items() if own for name, found in session.edits(files[path], own).items()
    }


def _files(session: Session, given: dict[str, str]) -> Iterator[tuple[Path, Path]]:
    for old, new in given.items():
        source, goal = session.own_path(old), session.own_path(new)
        if source.is_dir():
            yield from ((source / name, goal / name) for name, _ in walk(source, []))
        elif source.exists():
            yield source, goal


class _Moves:
    """It is made before the files move. `href` asks the assistant about the site after they have."""

    def __init__(self, assistant: Assistant, paths: dict[Path, Path]) -> None:
        self._assistant, self._paths = assistant, paths
        self._site, self._positions, self._speller = assistant.site, assistant.positions, _speller_of(assistant)
        name_of = self._positions.generator.name_of
        self.names = {old: new for path, to in paths.items() if (old := name_of(path)) and (new := name_of(to))}
        self._after: Speller | None = None

    def links_at_stake(self) -> Iterator[_Link]:
        """Those on the pages that move, images included, and those that lead to what moves."""
        site, names = self._site, self.names
        downloads = {spell(Path(name).name) for name in names if name not in site.pages for spell in (str, urls.escape)}
        for page in site.pages.values():
            wanted = {href for href in page.hrefs if site.resolve_directly(page, href).target in names}
            if page.name in names or downloads:
                with suppress(EditError, PageError):
                    file = self._positions.open(page)
                    if page.name in names or any(name in file.text for name in downloads):
                        wanted.update(link.href for link in file.source.links)
            for found in self._positions.occurrences(page, list(wanted)) if wanted else ():
                yield from (_Link(page, each, site.resolve_directly(page, each.link.href)) for each in found)

    def menu_edit(self, link: _Link) -> TextEdit:
        """A menu names a page by its file. One that is itself written in Markdown needs that name escaped."""
        file, (_, address) = link.written
        name = self.names[link.leads.target]
        if not file.text[: address.end].endswith(Path(link.leads.target).suffix):
            name = name.rpartition(".")[0]
        return TextEdit(*address, file.format.escape(name) if file.text.endswith("](", 0, address.start) else name)

    def href(self, link: _Link) -> str | None:
        """None if the link can stay, or if no address is known to work."""
        site, (file, (old, _)) = self._assistant.site, link.written
        page = site.pages.get(self.names.get(link.page.name, link.page.name))
        target = self.names.get(link.leads.target, link.leads.target)
        if page is None:
            return None
        if link.leads.reach is not Reach.PAGE:
            return self._to_no_page(link, page, target)
        now = site.resolve_directly(page, old)
        if target not in site.pages or (now.reach, now.target) == (Reach.PAGE, target):
            return None
        form = hrefs.split_tag(old)[0]
        query = _QUERY.search(old.partition("#")[0]) if form in ("", hrefs.HTML) else None
        plain = old.replace(query[0], "", 1) if query else old
        spelling = self._speller.votes(replace(link.page, links=(Link(plain, 0, 0, -1),)), [plain])
        self._after = self._after or _speller_of(self._assistant)
        with suppress(EditError):
            new = self._after.href(
                page, site.pages[target], link.leads.fragment or None, [spelling], file.format.escape, form
            )
            path, sign, section = new.partition("#")
            return path + query[0] + sign + section if query else new
        return None

    def _to_no_page(self, link: _Link, page: Page, target: str) -> str | None:
        """For a download, an image or a neighbouring site, which a link names by its path. `page` is as it will be."""
        file, (old, _) = link.written
        form, written = hrefs.split_tag(old)
        path, escape = written.partition("#")[0].partition("?")[0], file.format.escape
        if not path or re.search(r"[:{]|^//", path):
            return None
        goal = beside(file.path, urls.unescape(path))
        if path.startswith("/"):
            was = escape(link.leads.target)
            new = path.removesuffix(was) + escape(target) if was and path.endswith(was) else path
        elif os.path.exists(goal):  # noqa: PTH110 - pathlib raises on a name that is too long
            folder = self._paths.get(file.path, file.path).parent
            new = escape(Path(os.path.relpath(self._paths.get(goal, goal), folder)).as_posix())
        elif path.startswith("../") and link.leads.reach is not Reach.MISSING:
            top = "/top" * (path.count("../") + 1) + "/"  # from which no `..` can climb out
            new = posixpath.relpath(top + folder_of(link.page.address) + path, top + folder_of(page.address))
        else:
            return None
        if posixpath.normpath(urls.unescape(new)) == posixpath.normpath(urls.unescape(path)):
            return None
        new = "./" * (path.startswith("./") and not new.startswith("../")) + new + "/" * path.endswith("/")
        new += written.removeprefix(path)
        return hrefs.tagged(form, new) if form else new


def _speller_of(assistant: Assistant) -> Speller:
    return Speller(assistant.site, assistant.positions.generator, assistant.positions.source_name)
