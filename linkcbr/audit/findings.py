"""The findings beyond broken links and orphans, and those two in the same form."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace

from linkcbr.audit.broken import Check, needs_links
from linkcbr.audit.kinds import Fault, Finding, printable
from linkcbr.audit.links import LinkMap
from linkcbr.edit.positions import Positions
from linkcbr.hrefs import as_written
from linkcbr.mend.model import Mend
from linkcbr.model import Page, Position
from linkcbr.site import Destination, Reach, Site
from linkcbr.text.quotes import quote_at


def findings_of(checked: Check) -> list[Finding]:
    return [
        *(Finding(Fault.BROKEN, link.page, link.href, link.why, link.source) for link in checked.broken),
        *(Finding(Fault.ORPHAN, name, None, "nothing links here") for name in checked.orphans),
    ]


def with_mends(site: Site, findings: Iterable[Finding], mends: Iterable[Mend]) -> Iterator[Finding]:
    """Each broken link with where it leads, and with its first choice if that is more likely than not."""
    likely = {(m.source or m.page, m.href): m.choices[0] for m in mends if m.choices and m.choices[0].probability > 0.5}
    for finding in findings:
        if finding.href is not None:
            choice = likely.get((finding.source or finding.page, finding.href))
            target = spelled(site.resolve(site.pages[finding.page], finding.href)) if finding.href else None
            mend = choice and spelled(Destination(Reach.PAGE, choice.target, choice.fragment or ""))
            finding = replace(finding, target=target, mend=mend)
        yield finding


def find(
    links: LinkMap, kinds: Collection[Fault], positions: Positions, now: float, page: str | None = None
) -> list[Finding]:
    """The findings of `kinds` on `page` or on all pages, gravest first. Broken links and orphans are `check`'s."""
    found = [*_ill_aimed_links(links, now), *_ill_linked_pages(links, kinds)]
    if Fault.VAGUE in kinds or Fault.AMBIGUOUS in kinds:
        from linkcbr.audit.wording import ambiguous_links, vague_links

        found += [*vague_links(links), *ambiguous_links(links)]
    wanted = [finding for finding in found if finding.kind in kinds and page in (None, finding.page)]
    return gravest_first(_located(links.site, wanted, positions))


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    order = {kind: number for number, kind in enumerate(Fault)}
    return sorted(findings, key=lambda finding: order[finding.kind])


def spelled(found: Destination) -> str:
    return printable(f"{found.target}#{found.fragment}" if found.fragment else found.target)


def _ill_aimed_links(links: LinkMap, now: float) -> Iterator[Finding]:
    states = {name: state for name, page in links.pages.items() if (state := _unfit(page, now))}
    for name, destinations in links.destinations.items():
        for href, found in destinations.items():
            if found.via is not None and found.reach in (Reach.PAGE, Reach.FILE, Reach.OUTSIDE):
                why = f"redirects to {spelled(found)}"
                yield Finding(Fault.REDIRECT, name, href, why, target=printable(found.via), mend=spelled(found))
            # Readers of a draft or of an expired page are not misled by links to more of the same.
            if found.target in states and found.reach is Reach.PAGE and name not in states:
                yield Finding(states[found.target][0], name, href, states[found.target][1], target=found.target)


def _unfit(page: Page, now: float) -> tuple[Fault, str] | None:
    if page.meta.state == "draft":
        return Fault.DRAFT, "leads to a draft"
    if page.meta.expires is not None and page.meta.expires <= now:
        return Fault.EXPIRED, "leads to a page that has expired"
    return None


def _ill_linked_pages(links: LinkMap, kinds: Collection[Fault]) -> Iterator[Finding]:
    """A page has only the gravest of orphan, unreachable and navigation-only."""
    linked = {
        found.target
        for name, destinations in links.destinations.items()
        for found in destinations.values()
        if found.reach is Reach.PAGE and found.target != name
    }
    for name, page in links.pages.items():
        if not needs_links(links.site, page):
            continue
        has_readers = bool(page.text) and not page.meta.noindex
        if name not in linked and not links.site.is_menu_known:
            yield Finding(Fault.UNLINKED, name, None, "no text links here, though a menu may")
        elif name in linked and links.site.is_menu_known and links.depths and name not in links.depths:
            yield Finding(Fault.UNREACHABLE, name, None, "no chain of links leads here from the home page")
        elif name in linked and has_readers and Fault.NAVIGATION_ONLY in kinds and name not in links.linked_from_prose:
            yield Finding(Fault.NAVIGATION_ONLY, name, None, "only menus and lists link here")
        if has_readers and Fault.DEAD_END in kinds and not links.targets[name] and not _leads_deeper(links, name):
            yield Finding(Fault.DEAD_END, name, None, "its content links to no other page")


def _leads_deeper(links: LinkMap, name: str) -> bool:
    """A chapter's table of contents is read as navigation, yet it is a way on. A single such link is "next"."""
    below = links.depths[name] + 1 if name in links.depths else -1
    deeper = {found.target for found in links.destinations[name].values() if links.depths.get(found.target) == below}
    return len(deeper) > 1


def _located(site: Site, findings: list[Finding], positions: Positions) -> list[Finding]:
    by_page = defaultdict(list)
    for finding in findings:
        if finding.href is not None:
            by_page[finding.page].append(finding)
    places: dict[Finding, Position | None] = {}
    for name, found in by_page.items():
        page = site.pages[name]
        occurrences = positions.occurrences(page, [finding.href or "" for finding in found])
        for finding, written in zip(found, occurrences, strict=True):
            places[finding] = _place(page, finding, [each.position for each in written], positions)
    return [
        replace(finding, href=finding.href and as_written(finding.href), source=places.get(finding))
        for finding in findings
    ]


def _place(page: Page, finding: Finding, written: list[Position], positions: Positions) -> Position | None:
    """Where the href is first `written`, unless several links share it and the words of one are at fault."""
    first, quote = next(iter(written), None), finding.quote
    same = [link for link in page.links if link.href == finding.href] if quote else []
    if quote is None:
        return first
    if len(same) == len(written):
        return written[[quote_at(page.text, link.start, link.end) for link in same].index(quote)]
    return positions.of_quotes(page, [quote])[0] or first
