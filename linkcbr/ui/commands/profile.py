from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from linkcbr.errors import LinkcbrError
from linkcbr.ui.deciding import forgotten, report
from linkcbr.ui.options import format_option, opened, reviewer_option, site_options
from linkcbr.ui.terminal import bold, counted, dim, safe

if TYPE_CHECKING:
    from linkcbr.decisions.triage import Profile


@click.command()
@click.option(
    "--rows", metavar="N", type=click.IntRange(min=1), default=12, help="Show N rows of each table.  [default: 12]"
)
@click.option(
    "--set",
    "row",
    type=(str, str, int, int),
    metavar="TABLE FEATURE ACCEPTED REJECTED",
    help="Override a row's counts.",
)
@click.option("--forget", type=(str, str), metavar="TABLE FEATURE", help="Remove the override of a row.")
@reviewer_option
@format_option()
@site_options
def command(
    form: str, rows: int, row: tuple[str, str, int, int] | None, forget: tuple[str, str] | None, **options: Any
) -> None:
    """Show or correct what linkcbr has learnt from decisions."""
    from linkcbr.ui.formats import as_json

    if row and forget:
        raise LinkcbrError("give either --set or --forget.")
    recorded = None
    with opened(**options) as assistant:
        feedback, site = assistant.feedback, assistant.site
        if row:
            recorded = feedback.override(site, *row)
        elif forget:
            recorded = forgotten(feedback.forget_override(site, *forget), "that row")
        else:
            profile = feedback.profile(site)
    if recorded:
        report(recorded, form)
    else:
        click.echo(as_json(profile) if form == "json" else "\n".join(_lines(profile, rows)))


def _lines(profile: "Profile", most: int) -> Iterator[str]:
    if profile.decisions:
        sources = ", ".join(f"{counted(count, 'decision')} by {name}" for name, count in profile.decisions.items())
        yield safe(f"The profile for {profile.reviewer}, from {sources}.")
        yield dim(f"Kept in {profile.folder}. Rule: {profile.rule}; margin: {profile.margin}.")
    else:
        yield "There are no decisions yet. The tables fill as you accept and reject proposals."
    for table in profile.tables:
        if table.rows:
            shown = table.rows[: max(most, sum(row.overridden for row in table.rows))]
            yield "\n" + bold(f"{table.name} (weight {table.weight:.2f})")
            yield dim("  accepted  rejected")
            for row in shown:
                yield safe(f"  {row.accepted:8}  {row.rejected:8}  {row.feature}{'  (set by hand)' * row.overridden}")
            if left := len(table.rows) - len(shown):
                yield dim(f"  and {counted(left, 'more row')}")
    if profile.patterns:
        yield "\n" + bold("patterns")
        yield from (f"  {safe(pattern)}" for pattern in profile.patterns)
