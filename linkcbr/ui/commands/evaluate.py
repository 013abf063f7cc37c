from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from linkcbr.ui.options import filter_options, format_option, opened, reviewer_option, site_options
from linkcbr.ui.remedies import command_for
from linkcbr.ui.terminal import bold, counted, dim, percent, safe

if TYPE_CHECKING:
    from linkcbr.evaluate.measure import Evaluation

SHOWN_PAGES = 30


@click.command()
@filter_options
@click.option("--pages", "all_pages", is_flag=True, help="List each page's QCR and QCP, however many there are.")
@reviewer_option
@format_option()
@site_options
def command(form: str, all_pages: bool, **options: Any) -> None:
    """Measure how good the proposals are on this site.

    This hides some of the site's own links, and counts how many of them are proposed again.
    """
    from linkcbr.ui.formats import as_json

    with opened(**options) as assistant:
        found = assistant.evaluate()
    click.echo(as_json(found) if form == "json" else "\n".join(_text(found, all_pages, options)))


def _text(found: "Evaluation", all_pages: bool, options: dict[str, Any]) -> Iterator[str]:
    test, replay = found.held_out, found.replay
    if test.links:
        yield bold(f"Held-out test: {counted(test.links, 'link')} hidden on {counted(test.pages, 'page')}")
        yield f"  {'':<36} {'proposed':>8} {'precision':>10} {'recall':>7}"
        for number, method in enumerate(test.methods):
            name = f"{method.name}, first five" if number else method.name
            yield f"  {name:<36} {method.proposed:8,} {percent(method.precision):>10} {percent(method.recall):>7}"
        yield f"  linkcbr's QCR {percent(test.quality.qcr)}, QCP {percent(test.quality.qcp)}"
        yield dim("  A good link that the author never made counts as wrong, so precision is a lower bound.")
    else:
        yield "No page links to another in its prose yet, so there is nothing to hide and find again."
    if replay.pages:
        yield "\n" + bold(f"Replay of the case base alone, learning {counted(len(replay.pages), 'page')} one by one")
        yield f"  {'QCR':>5} {'QCP':>5}"
        listed = replay.pages if all_pages or len(replay.pages) <= SHOWN_PAGES else []
        for name, quality in [*((each.page, each.quality) for each in listed), ("the whole site", replay.site)]:
            yield f"  {percent(quality.qcr):>5} {percent(quality.qcp):>5}  {safe(name)}"
        if not listed:
            yield dim(f"  `{command_for('evaluate', options, '--pages')}` lists each page.")
    if triage := found.triage:
        yield "\n" + bold("Triage, learning from half of the decisions and judging the rest")
        shares = map(percent, (triage.correct, triage.unknown, triage.incorrect))
        yield "  {} correct, {} unknown, {} incorrect".format(*shares)
