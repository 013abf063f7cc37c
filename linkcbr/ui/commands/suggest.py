from typing import TYPE_CHECKING, Any

import click

from linkcbr.ui.options import filter_options, format_option, opened, reviewer_option, site_options
from linkcbr.ui.terminal import counted, dim

if TYPE_CHECKING:
    from linkcbr.assistant import Assistant
    from linkcbr.model import Proposal

LESS_LIKELY = 0.1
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
    from linkcbr.ui.formats import annotation, as_csv, as_json
    from linkcbr.ui.listing import listing, one_line

    with opened(**options) as assistant:
        changed = None if changed_since is None else _changed(assistant, changed_since)
        proposals = assistant.suggest() if changed is None else assistant.propose(changed)
    if form == "json":
        click.echo(as_json({"proposals": proposals}))
    elif form == "csv":
        click.echo(as_csv(COLUMNS, map(_row, proposals)))
    elif form == "github":
        for proposal in proposals:
            message = one_line(proposal) if proposal.source else f"{proposal.page}: {one_line(proposal)}"
            click.echo(annotation("notice", "Missing link", message, proposal.source))
    else:
        summary = _summary(assistant, len(proposals), has_source=bool(options["source"]))
        click.echo("\n".join([*listing(proposals, assistant.page), summary]))


def _summary(assistant: "Assistant", count: int, has_source: bool) -> str:
    least = assistant.settings.min_probability
    more = f" --min-probability {LESS_LIKELY} shows less likely ones." if least > LESS_LIKELY else ""
    if not count:
        return f"Nothing to add.{more}"
    same = "path and --source" if has_source else "path"
    advice = f"Run `apply`, `reject` or `explain` on the same {same} with --id ID."
    return dim(f"{counted(count, 'proposal')}. {advice}{more if assistant.page else ''}")


def _row(p: "Proposal") -> tuple[object, ...]:
    from linkcbr.ui.formats import place_cells

    link = (p.id, p.page, p.target, p.fragment, p.phrase)
    return *link, p.probability, p.verdict, "; ".join(p.reasons), *place_cells(p.source)


def _changed(assistant: "Assistant", ref: str) -> list[str]:
    from linkcbr.ui.changes import changed_files

    changed = changed_files(assistant.location.folder, ref)
    names = [assistant.page] if assistant.page else assistant.site.pages
    return [name for name in names if (path := assistant.source_of(name)) and path.resolve() in changed]
