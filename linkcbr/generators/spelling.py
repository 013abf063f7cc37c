"""Spelling a new link the way that its file, or else its site, already does."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator

from linkcbr import hrefs, urls
from linkcbr.errors import EditError
from linkcbr.generators.base import Generator
from linkcbr.generators.links import Ending, Spelling, Start
from linkcbr.generators.macros import Wrapper, unwrap
from linkcbr.model import Page
from linkcbr.site import Reach, Site

MAX_VOTERS = 40  # of a page's targets: an index has thousands, and a sample of them tells as much

Votes = Counter[Spelling]


class Speller:
    """`generator` is that of the sources, and `name_of` gives the name that a page's source has there, if it has one.

    `site` may be what was built from them.
    """

    def __init__(self, site: Site, generator: Generator, name_of: Callable[[Page], str | None]) -> None:
        self._site, self._generator, self._name_of = site, generator, name_of
        self._links = generator.links(site, generator)
        self._links.source_name = name_of
        self._hold_fragments: set[Wrapper] = set()  # those that the site writes around the fragment too

    def votes(self, page: Page, written: Collection[str]) -> Votes:
        """How many of the page's working links each spelling explains. `written` are the hrefs in its source."""
        wrappers: dict[str, set[Wrapper]] = defaultdict(set)
        for link in filter(None, map(unwrap, written)):
            wrappers[urls.unescape(link.target.partition("#")[0])].add(link.wrapper)
            self._hold_fragments.update([link.wrapper] * link.is_fragment_inside)
        found = {self._site.resolve_directly(page, link.href) for link in page.links}
        targets = {place.target for place in found if place.reach is Reach.PAGE and place.target != page.name}
        targets = set(sorted(targets)[:: len(targets) // MAX_VOTERS + 1])
        places = {(place.target, place.fragment) for place in found if place.target in targets}
        by_reference = Counter(
            spelling
            for target, fragment in sorted(places)
            for spelling, href in self._links.references(page, self._site.pages[target], fragment or None).items()
            if href in written
        )
        return by_reference + Counter(
            spelling._replace(wrapper=wrapper)
            for target in sorted(targets)
            for spelling, path in self._paths(page, self._site.pages[target]).items()
            for wrapper in sorted(wrappers.get(path, ()))
        )

    def href(
        self,
        page: Page,
        target: Page,
        fragment: str | None,
        votes: list[Votes],
        escape: Callable[[str], str],
        form: str | None = None,
    ) -> str:
        """A link that is known to work. The first of `votes` that tells two spellings apart decides between them.

        With `form`, a tag of `hrefs` or "" for an ordinary link, it must be of that form.
        """
        if self._links.template and form in (None, ""):
            return self._links.template.href(target, fragment, escape)
        for place in dict.fromkeys([fragment, None]):
            if references := self._links.references(page, target, place, form):
                return references[max(references, key=lambda each: [counted[each] for counted in votes])]
        paths = self._paths(page, target)
        for spelling in _of_form(self._spellings(list(paths), votes), form, paths):
            if (path := paths.get(spelling._replace(wrapper=Wrapper()))) is None:
                continue
            origin = self._site.base_url if spelling.start is Start.FULL else ""
            spelt = escape if _form_of(spelling) in ("", hrefs.HTML) else str  # other forms hold names, not URLs
            path = origin + spelt(path.removeprefix(urls.unescape(origin)))
            section = fragment and self._links.fragment(target, fragment, spelling)
            href = self._wrapped(spelling.wrapper, path, "#" + spelt(section) if section else "")
            if self._works(page, target, spelling, href):
                return href
        if self._site.resolver is None:
            raise EditError(f"no address leads from this page to {target.name}; check --base-url.")
        raise EditError(f"only a build can tell the address of {target.name}; {self._generator.advice()}.")

    def _spellings(self, possible: list[Spelling], votes: list[Votes]) -> Iterator[Spelling]:
        """Those that the site uses, and then those that are safe without an example."""
        safe = self._links.safe if self._site.resolver else self._links.safe_when_built
        order = {spelling: number for number, spelling in enumerate(dict.fromkeys([*safe, *possible]))}
        yield from sorted(
            dict.fromkeys(spelling for counted in votes for spelling in counted),
            key=lambda each: ([-counted[each] for counted in votes], order.get(each._replace(wrapper=Wrapper()), 0)),
        )
        yield from safe

    def _wrapped(self, wrapper: Wrapper, path: str, fragment: str) -> str:
        if wrapper in self._hold_fragments:
            return wrapper.before + path + fragment + wrapper.after
        return wrapper.before + path + wrapper.after + fragment

    def _works(self, page: Page, target: Page, spelling: Spelling, href: str) -> bool:
        is_by_file = spelling.ending in (Ending.SOURCE, Ending.STEM)
        is_relative = spelling.start in (Start.RELATIVE, Start.DOTTED)
        if self._site.resolver is None:
            # A built site cannot follow what its generator would have rewritten.
            if _form_of(spelling) == hrefs.HTML:
                href = hrefs.as_written(href)
            elif spelling.wrapper != Wrapper() or (spelling.ending is Ending.SOURCE and is_relative):
                return spelling.start is not Start.LAST and (spelling.start is not Start.TOP or is_by_file)
        elif not is_by_file and not (target.is_address_known and (page.is_address_known or not is_relative)):
            return False
        found = self._site.resolve_directly(page, href)
        return found.reach is Reach.PAGE and found.target == target.name

    def _paths(self, page: Page, target: Page) -> dict[Spelling, str]:
        return self._links.paths(page, target, self._name_of(page), self._name_of(target))


def _form_of(spelling: Spelling) -> str:
    return hrefs.split_tag(spelling.wrapper.before)[0]


def _of_form(preferred: Iterable[Spelling], form: str | None, possible: Iterable[Spelling]) -> Iterator[Spelling]:
    """Those of `preferred` that have this form, and then every possible path in it."""
    yield from (spelling for spelling in preferred if form in (None, _form_of(spelling)))
    if form is not None:
        tag = Wrapper(hrefs.tagged(form, "") if form else "")
        yield from (spelling._replace(wrapper=tag) for spelling in possible)
