"""Where a broken link was probably meant to lead. Where nothing is plainly likeliest, there is no guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cache, cached_property

from msgspec.structs import replace

from linkcbr.audit.findings import spelled
from linkcbr.audit.kinds import Finding
from linkcbr.audit.links import LinkMap
from linkcbr.model import Page
from linkcbr.site import Destination, Reach
from linkcbr.text.languages import fold

MIN_LIKENESS = 0.8
SHORTLIST = 8
COMMON = 300  # three letters that more names than this share do not narrow the search
MAX_COMPARED = 200  # characters; comparing takes quadratic time

_HOST = re.compile(r"www\.[\w.-]+(?:[/?#]|$)|[\w.-]+\.(?:com|org|net|edu|gov|io)(?:[/?#]|$)")
_MAILBOX = re.compile(r"[\w.+-]+@[\w-]+(?:\.[a-z]+)+")


def with_mends(links: LinkMap, findings: list[Finding]) -> list[Finding]:
    """If one link's fragment shows a page to be a mere namesake of the missing one, that holds for the other links."""
    mender, site, mended, doubted = Mender(links), links.site, [], set()
    for finding in findings:
        if finding.href is not None:
            found = site.resolve(site.pages[finding.page], finding.href)
            mend = mender.mend(site.pages[finding.page], finding.href, found)
            finding = replace(finding, target=spelled(found), mend=mend)
            if found.reach is Reach.MISSING and found.fragment and mend is None:
                doubted.add(found.target)
        mended.append(finding)
    return [replace(finding, mend=None) if finding.target in doubted else finding for finding in mended]


class Spellings:
    """Names, to be looked up by a misspelling of a key."""

    def __init__(self, keyed: Iterable[tuple[str, str]]) -> None:
        self._names: dict[str, list[str]] = defaultdict(list)
        for key, name in keyed:
            self._names[_plain(key)].append(name)

    def exact(self, key: str) -> list[str]:
        """But for case and punctuation."""
        return self._names.get(_plain(key), []) if _plain(key) else []

    def near(self, key: str) -> list[str]:
        """Names that differ in a number, such as two releases, are different things however alike they look."""
        key = _plain(key)
        sharing = (self._by_trigram.get(trigram, []) for trigram in _trigrams(key))
        shared = Counter(other for keys in sharing if len(keys) <= COMMON for other in keys)
        shortlist = [other for other, _ in shared.most_common(SHORTLIST) if _numbers(other) == _numbers(key)]
        likeness, best = max(((_likeness(key, other), other) for other in shortlist), default=(0, ""))
        return self._names[best] if likeness >= MIN_LIKENESS else []

    @cached_property
    def _by_trigram(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key in self._names:
            for trigram in _trigrams(key):
                found[trigram].append(key)
        return found


class Mender:
    def __init__(self, links: LinkMap) -> None:
        self._links = links
        self._ids = cache(lambda name: Spellings((key, key) for key in dict.fromkeys(links.site.pages[name].ids)))
        self._first_links = cache(lambda name: {link.href: link for link in reversed(links.site.pages[name].links)})
        self._by_name, self._section = cache(self._find_by_name), cache(self._find_section)

    def mend(self, page: Page, href: str, found: Destination) -> str | None:
        """A page's or a file's name, with any fragment, or else a full URL."""
        if found.reach is Reach.PAGE:
            return self._section(found.target, found.fragment)
        written = href.strip()[:MAX_COMPARED]
        if _HOST.match(written):
            return f"https://{href.strip()}"
        if _MAILBOX.fullmatch(written) and _suffix(written) not in ("html", "md", "png", "jpg", "svg"):
            return f"mailto:{written}"
        name = self._by_name(found.target) or self._by_title(page, href)
        if name is None or name == page.name:
            return None
        if not found.fragment or name not in self._links.pages:
            return name
        ids = self._ids(name)
        if keys := ids.exact(found.fragment) or ids.near(found.fragment):
            return f"{name}#{keys[0]}"
        # A page elsewhere that lacks the section is a namesake.
        return name if _parts(name)[0] == _parts(found.target)[0] else None

    def _find_by_name(self, path: str) -> str | None:
        """A page that moved keeps its last name. A slip of the keys keeps most of that, and the folder."""
        folder, last = _parts(path)
        if _suffix(path) in ("", "html", "htm", "xhtml", "md", "markdown", "php"):
            same, near = self._pages.exact(last), self._pages.near(last)
        else:
            same = self._files.exact(last + _suffix(path))
            near = [name for name in self._files.near(last + _suffix(path)) if _suffix(name) == _suffix(path)]
        names = same[:COMMON] or [name for name in near if _parts(name)[0] == folder]
        ranked = sorted(((_likeness(path, name), name) for name in names), reverse=True)
        return ranked[0][1] if len(ranked) == 1 or (ranked and ranked[0][0] > ranked[1][0]) else None

    def _by_title(self, page: Page, href: str) -> str | None:
        link = self._first_links(page.name).get(href)
        words = page.words(link) if link else ""
        names = [name for name in self._titles.exact(words) if name != page.name]
        return names[0] if len(names) == 1 else None

    def _find_section(self, name: str, fragment: str) -> str | None:
        """The same id spelt otherwise, the one page that it moved to, or a similar id."""
        ids = self._ids(name)
        if same := ids.exact(fragment):
            return f"{name}#{same[0]}"
        if len(homes := self._homes.get(fragment, [])) == 1:
            return f"{homes[0]}#{fragment}"
        return next((f"{name}#{key}" for key in ids.near(fragment)), None)

    @cached_property
    def _pages(self) -> Spellings:
        return Spellings((_parts(name)[1], name) for name in self._links.pages)

    @cached_property
    def _files(self) -> Spellings:
        return Spellings((name.rpartition("/")[2], name) for name in sorted(self._links.site.files))

    @cached_property
    def _titles(self) -> Spellings:
        return Spellings((page.title, name) for name, page in self._links.pages.items())

    @cached_property
    def _homes(self) -> dict[str, list[str]]:
        homes = defaultdict(list)
        for name, page in self._links.pages.items():
            for key in set(page.ids):
                homes[key].append(name)
        return homes


def _parts(path: str) -> tuple[str, str]:
    """`guide` and `setup` for guide/setup.html, guide/setup/ and guide/setup/index.md alike."""
    folder, _, last = path[: len(path) - len(_suffix(path))].rstrip("./").rpartition("/")
    if folder and last.lower() in ("index", "_index", "readme"):
        folder, _, last = folder.rpartition("/")
    return folder, last


def _suffix(path: str) -> str:
    match = re.search(r"\.([a-z][a-z\d]{0,7})$", path.lower())
    return match[1] if match else ""


def _plain(key: str) -> str:
    return re.sub(r"[\W_]+", "", fold(key[:MAX_COMPARED]))


def _numbers(key: str) -> list[str]:
    return re.findall(r"\d+", key)


def _trigrams(key: str) -> Iterable[str]:
    padded = f"  {key} "
    return dict.fromkeys(padded[at : at + 3] for at in range(len(padded) - 2))


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one[-MAX_COMPARED:], other[-MAX_COMPARED:], autojunk=False).ratio()
