"""What `watch` prints, for a person or for a program."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from linkcbr.sources import shown_path
from linkcbr.ui.formats import as_json
from linkcbr.ui.listing import entry, link_of
from linkcbr.ui.terminal import bold, counted, dim, percent, place, safe
from linkcbr.ui.watch.messages import Fit, PageEvent

SHOWN_PAGES = 10  # of those that change together
SHOWN_BROKEN = 10  # for one page


class JsonOutput:
    def ready(self, fit: Fit) -> None:
        click.echo(as_json({"event": "ready"}, indent=0))

    def pages(self, events: list[PageEvent]) -> None:
        for event in events:
            click.echo(as_json(event, indent=0))


class TextOutput:
    def __init__(self, command: Callable[[str], str], clock: Callable[[], float] = time.time) -> None:
        """`command` gives the whole command of a name, for the site that is watched."""
        self._command, self._clock = command, clock

    def ready(self, fit: Fit) -> None:
        watched = shown_path(Path(fit.folders[0], fit.page or ""))
        standing = len(fit.proposals.get(fit.page, [])) if fit.page else sum(map(len, fit.proposals.values()))
        totals = f"{counted(len(fit.proposals), 'page')} learnt, {counted(standing, 'proposal')} so far"
        click.echo(safe(f"Watching {watched}: {totals}. Ctrl-C ends it."))

    def pages(self, events: list[PageEvent]) -> None:
        changed = [event for event in events if event.cause != "relearnt"]
        news = [event for event in events if event.new or event.resolved or event.broken]
        is_many = len(changed) > SHOWN_PAGES
        shown = news if is_many else [event for event in events if event in changed or event in news]
        now = dim(time.strftime("%H:%M:%S", time.localtime(self._clock())))
        lines = [f"{now}  {counted(len(changed), 'page')} changed."] if is_many else []
        for event in sorted(shown, key=lambda event: not event.broken)[:SHOWN_PAGES]:
            lines += [f"{now}  {bold(event.page)}  {_summary(event)}", *_details(event, self._command("check"))]
        if rest := shown[SHOWN_PAGES:]:
            commands = f"`{self._command('suggest')}` and `{self._command('check')}`"
            lines.append(dim(f"And {counted(len(rest), 'more page')}; {commands} list everything."))
        if lines:
            click.echo("\n".join(lines))


def _summary(event: PageEvent) -> str:
    counts = {
        "new": len(event.new),
        "resolved": 0 if event.cause == "removed" else len(event.resolved),
        "broken": len(event.broken),
        "still open": len(event.proposals) - len(event.new),
    }
    found = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    if event.cause == "removed":
        return f"removed; {found}" if found else "removed"
    cause = {"saved": "", "added": "added; ", "relearnt": "after learning again: "}[event.cause]
    return cause + (found or "nothing to add")


def _details(event: PageEvent, check: str) -> Iterator[str]:
    yield from (entry(proposal) for proposal in event.proposals if proposal.id in event.new)
    for proposal in event.resolved if event.cause != "removed" else ():
        phrase = f"“{proposal.phrase}”" if proposal.phrase else "see also"
        yield f"  {click.style('resolved', fg='green')}  {dim(f'{phrase} → {link_of(proposal)}')}"
    for link in event.broken[:SHOWN_BROKEN]:
        where = place(link.source, link.page)
        yield f"  {click.style('broken', fg='red')}  {where}  {safe(link.href)}  {dim(link.why)}"
        for best in (mend.choices[0] for mend in event.mends if (mend.page, mend.source) == (link.page, link.source)):
            yield f"    {bold(best.id)} {percent(best.probability):>4}  → {click.style(safe(best.href), fg='cyan')}"
    if rest := event.broken[SHOWN_BROKEN:]:
        yield dim(f"  and {len(rest):,} more; `{check}` lists them.")
