from typing import TYPE_CHECKING, Any

import click

from linkcbr.ui.options import filter_options, format_option, opened, reviewer_option, site_options
from linkcbr.ui.remedies import command_for
from linkcbr.ui.terminal import counted, dim

if TYPE_CHECKING:
    from linkcbr.assistant import Assistant
    from linkcbr.model import Proposal

NOBODY = "No other page has a good place for a link here."
COLUMNS = ("id", "page", "target", "fragment", "phrase", "probability", "verdict", "reasons", "path", "line", "column")


@click.command()
@filter_options
@click.option("--changed-since", metavar="GIT_REF", help="Only the lines and pages that are new since this commit.")
@reviewer_option
@format_option("github", "markdown", "csv")
@site_options
def command(form: str, changed_since: str | None, **options: Any) -> None:
    """List the links to add.

    If PATH is one page, also list the pages that could link to it.
    """
    from linkcbr.ui.formats import annotation, as_csv, as_json
    from linkcbr.ui.listing import grouped, listing, one_line

    with opened(**options) as assistant:
        own, to_new_pages = _found(assistant, changed_since)
    proposals = [*own, *to_new_pages]
    groups = grouped(own, assistant.page) | {"Pages that could link to a new page": to_new_pages}
    if form == "json":
        click.echo(as_json({"proposals": proposals}))
    elif form == "csv":
        click.echo(as_csv(COLUMNS, map(_row, proposals)))
    elif form == "github":
        for proposal in proposals:
            message = one_line(proposal) if proposal.source else f"{proposal.page}: {one_line(proposal)}"
            if proposal.phrase:
                message += f". Write it with `{command_for('apply', options, '--id', proposal.id)}`."
            click.echo(annotation("notice", "Missing link", message, proposal.source))
    elif form == "markdown":
        from linkcbr.ui.summary import proposal_table

        tables = [line for heading, listed in groups.items() for line in proposal_table(heading, listed)]
        click.echo("\n".join([*tables, _advice(options) if proposals else "No links to add.", ""]))
    else:
        summary = dim(f"{counted(len(proposals), 'proposal')}. {_advice(options)}") if proposals else "Nothing to add."
        is_unwanted = assistant.page and not changed_since and all(p.target != assistant.page for p in proposals)
        click.echo("\n".join([*listing(groups), summary, *([NOBODY] if is_unwanted else [])]))


def _advice(options: dict[str, Any]) -> str:
    apply, reject = (command_for(name, options, "--id", "ID") for name in ("apply", "reject"))
    return f"Write one with `{apply}`, or turn it down with `{reject}`."


def _row(p: "Proposal") -> tuple[object, ...]:
    from linkcbr.ui.formats import place_cells

    link = (p.id, p.page, p.target, p.fragment, p.phrase)
    return *link, p.probability, p.verdict, "; ".join(p.reasons), *place_cells(p.source)


def _found(assistant: "Assistant", ref: str | None) -> "tuple[list[Proposal], list[Proposal]]":
    if ref is None:
        return assistant.suggest(), []
    from linkcbr.authoring.new_text import proposals_since

    return proposals_since(assistant, ref)
