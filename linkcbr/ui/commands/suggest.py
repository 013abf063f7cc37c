from typing import TYPE_CHECKING, Any

import click

from linkcbr.ui.options import filter_options, format_option, opened, reviewer_option, site_options
from linkcbr.ui.terminal import counted, dim, percent

if TYPE_CHECKING:
    from linkcbr.assistant import Assistant

COLUMNS = ("id", "page", "target", "fragment", "phrase", "probability", "verdict", "reasons", "path", "line", "column")


@click.command()
@site_options
@filter_options
@click.option("--changed-since", metavar="GIT_REF", help="Only for pages that changed since this commit.")
@reviewer_option
@format_option("github", "csv")
def command(form: str, changed_since: str | None, **options: Any) -> None:
    """List the links to add.

    For one page, also list the pages that could link to it.
    """
    from linkcbr.ui.formats import annotation, as_csv, as_json, place_cells
    from linkcbr.ui.listing import listing, one_line

    with opened(**options) as assistant:
        proposals = (
            assistant.suggest() if changed_since is None else assistant.propose(_changed(assistant, changed_since))
        )
    if form == "json":
        click.echo(as_json({"proposals": proposals}))
    elif form == "csv":
        rows = (
            (
                p.id,
                p.page,
                p.target,
                p.fragment,
                p.phrase,
                p.probability,
                p.verdict,
                "; ".join(p.reasons),
                *place_cells(p.source),
            )
            for p in proposals
        )
        click.echo(as_csv(COLUMNS, rows))
    elif form == "github":
        for proposal in proposals:
            message = one_line(proposal) if proposal.source else f"{proposal.page}: {one_line(proposal)}"
            click.echo(annotation("notice", "Missing link", message, proposal.source))
    elif proposals:
        click.echo("\n".join(listing(proposals, assistant.page)))
        click.echo(
            dim(f"{counted(len(proposals), 'proposal')}. Give an id to `apply`, `reject` or `explain` with --id.")
        )
    else:
        least = assistant.settings.min_probability
        hint = f" No link is {percent(least)} likely; --min-probability lowers the bar." if least else ""
        click.echo(f"Nothing to add.{hint}")


def _changed(assistant: "Assistant", ref: str) -> list[str]:
    from linkcbr.ui.changes import changed_files

    changed = changed_files(assistant.location.folder, ref)
    names = [assistant.page] if assistant.page else assistant.site.pages
    return [name for name in names if (path := assistant.source_of(name)) and path.resolve() in changed]
