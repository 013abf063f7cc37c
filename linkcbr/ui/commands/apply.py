import shlex
import sys
from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any

import click

from linkcbr.errors import LinkcbrError
from linkcbr.ui.deciding import id_option, say_where
from linkcbr.ui.options import filter_options, format_option, opened, reviewer_option, site_options
from linkcbr.ui.terminal import counted, safe, warn

if TYPE_CHECKING:
    from linkcbr.edit.plan import Plan

SHOWN_IDS = 3


@click.command()
@site_options
@id_option
@click.option("--all", "everything", is_flag=True, help="Every proposal that has a place. Records no decision.")
@filter_options
@click.option("--diff", is_flag=True, help="Print a patch for `git apply`, and write nothing.")
@reviewer_option
@format_option()
def command(form: str, ids: tuple[str, ...], everything: bool, diff: bool, **options: Any) -> None:
    """Write links into the source.

    Those named with --id are also recorded as accepted. `undo` takes it all back.
    """
    from linkcbr.ui.formats import as_json

    if bool(ids) == everything:
        raise LinkcbrError("say which links to write: give either --id ID, or --all.")
    with opened(**options) as assistant:
        plan = assistant.apply_all(dry_run=diff) if everything else assistant.apply(ids, dry_run=diff)
    patch = plan.diff(assistant.location.folder) if diff else None
    if form == "json":
        result: dict[str, object] = {"applied": plan.ids, "refused": plan.refused}
        result |= {"skipped": plan.skipped} if plan.skipped else {}
        click.echo(as_json(result if patch is None else result | {"diff": patch.decode(errors="replace")}))
    else:
        if patch is None:
            report_written(plan, undo=undo_command(options["path"], options["source"]))
        else:
            print_patch(patch)
        report_refusals(plan)
    if plan.unrecorded:
        warn([f"wrote {counted(len(plan.ids), 'link')}, but did not record that as accepted: {plan.unrecorded}"])
    if assistant.recorded:
        say_where(assistant.recorded)
    if plan.refused or plan.unrecorded:
        click.get_current_context().exit(1)


def undo_command(path: str, source: str | None) -> str:
    """Each site has its own journal, so `undo` must be given the same site."""
    return shlex.join(["linkcbr", "undo", *([] if path == "." else [path]), *(["--source", source] if source else [])])


def print_patch(patch: bytes) -> None:
    """Exact for a file or a pipe; a terminal gets no control characters."""
    if sys.stdout.isatty():
        lines = patch.decode(errors="replace").splitlines()
        click.echo("\n".join(safe(line.expandtabs()) for line in lines))
    else:
        click.echo(patch, nl=False)


def report_written(plan: "Plan", undo: str) -> None:
    from linkcbr.sources import shown_path

    for change in plan.changes:
        click.echo(f"{safe(shown_path(change.path))}: {counted(len(change.ids), 'link')}")
    if plan.changes:
        written = f"{counted(len(plan.ids), 'link')} in {counted(len(plan.changes), 'file')}"
        click.echo(f"Wrote {written}. `{safe(undo)}` takes that back.")
    elif not plan.refused:
        click.echo("Nothing to write.")


def report_refusals(plan: "Plan") -> None:
    for why, count in Counter(skipped.why for skipped in plan.skipped).items():
        click.echo(f"Skipped {counted(count, 'proposal')}: {why}", err=True)
    by_reason = defaultdict(list)
    for refusal in plan.refused:
        by_reason[refusal.why].append(refusal.id)
    warn(
        f"did not write {', '.join(ids) if len(ids) <= SHOWN_IDS else counted(len(ids), 'link')}: {why}"
        for why, ids in by_reason.items()
    )
