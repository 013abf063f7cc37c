import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from linkcbr.errors import LinkcbrError
from linkcbr.ui.deciding import id_option, say_where
from linkcbr.ui.options import filter_options, format_option, opened, reviewer_option, site_options
from linkcbr.ui.remedies import command_for, with_whole_commands
from linkcbr.ui.terminal import counted, safe, warn

if TYPE_CHECKING:
    from linkcbr.edit.plan import Plan

SHOWN_IDS = 3


@click.command()
@id_option
@click.option(
    "--all", "everything", is_flag=True, help="Write every proposal that can be written. Records no decision."
)
@filter_options
@click.option("--diff", is_flag=True, help="Print a patch for `git apply`, and write nothing.")
@reviewer_option
@format_option()
@site_options
def command(form: str, ids: tuple[str, ...], everything: bool, diff: bool, **options: Any) -> None:
    """Write proposed links into the source files.

    A proposal that you name with --id is also recorded as accepted. `linkcbr undo` takes both back.
    """
    from linkcbr.ui.formats import as_json

    if bool(ids) == everything:
        one, every = command_for("apply", options, "--id", "ID"), command_for("apply", options, "--all")
        raise LinkcbrError(f"say which links to write: run either `{one}` or `{every}`.")
    with opened(**options) as assistant:
        plan = assistant.apply_all(dry_run=diff) if everything else assistant.apply(ids, dry_run=diff)
    patch = plan.diff(assistant.location.folder) if diff else None
    if form == "json":
        result: dict[str, object] = {"applied": plan.ids, "refused": plan.refused}
        result |= {"skipped": plan.skipped} if plan.skipped else {}
        click.echo(as_json(result if patch is None else result | {"diff": patch.decode(errors="replace")}))
    else:
        if patch is None:
            report_written(plan, options)
        else:
            print_patch(patch)
        which = ["--all"] if everything else [word for refusal in plan.refused for word in ("--id", refusal.id)]
        report_refusals(plan, options, retry=["apply", *which, *["--diff"] * diff])
    if plan.unrecorded:
        warn([f"wrote {counted(len(plan.ids), 'link')}, but could not record the acceptance: {plan.unrecorded}"])
    if assistant.recorded:
        say_where(assistant.recorded)
    if plan.refused or plan.unrecorded:
        click.get_current_context().exit(1)


def print_patch(patch: bytes) -> None:
    """Exact for a file or a pipe; a terminal gets no control characters."""
    if sys.stdout.isatty():
        lines = patch.decode(errors="replace").splitlines()
        click.echo("\n".join(safe(line.expandtabs()) for line in lines))
    else:
        click.echo(patch, nl=False)


def report_written(plan: "Plan", options: dict[str, Any]) -> None:
    from linkcbr.sources import shown_path

    for change in plan.changes:
        click.echo(f"{safe(shown_path(change.path))}: {counted(len(change.ids), 'link')}")
    if plan.changes:
        written = f"{counted(len(plan.ids), 'link')} in {counted(len(plan.changes), 'file')}"
        click.echo(f"Wrote {written}. `{safe(command_for('undo', options))}` takes that back.")
    elif not plan.refused:
        click.echo("Nothing to write.")


def report_refusals(plan: "Plan", options: dict[str, Any], retry: Sequence[str]) -> None:
    for why, count in Counter(skipped.why for skipped in plan.skipped).items():
        click.echo(safe(f"Skipped {counted(count, 'proposal')}: {with_whole_commands(why, options)}"), err=True)
    by_reason = defaultdict(list)
    for refusal in plan.refused:
        by_reason[with_whole_commands(refusal.why, options, retry)].append(refusal.id)
    warn(
        f"did not write {', '.join(ids) if len(ids) <= SHOWN_IDS else counted(len(ids), 'link')}: {why}"
        for why, ids in by_reason.items()
    )
