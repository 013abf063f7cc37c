from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from linkcbr.ui.options import format_option, opened, site_options
from linkcbr.ui.remedies import command_for
from linkcbr.ui.terminal import bold, counted, dim, percent, place, safe

if TYPE_CHECKING:
    from linkcbr.mend.model import Mend

LEFT = 1
LIKELY = 0.5


@click.command()
@click.option("--write", is_flag=True, help="Write the sure mends, and list the rest.")
@click.option("--diff", is_flag=True, help="Print the sure mends as a patch for `git apply`, and write nothing.")
@format_option()
@site_options
def command(form: str, write: bool, diff: bool, **options: Any) -> None:
    """Find where broken and empty links should lead.

    An empty link is [words]() in Markdown, or <a>words</a> in HTML. Each link is listed with up to three
    choices, and `linkcbr apply --id ID` writes any of them. A mend is sure if its first choice is very likely.
    """
    from linkcbr.ui.commands.apply import print_patch, report_refusals, report_written
    from linkcbr.ui.formats import as_json

    with opened(**options) as assistant:
        mends = assistant.mends()
        plan = assistant.mend_all(dry_run=diff) if write or diff else None
    written = set(plan.ids if plan else ())
    left = [mend for mend in mends if not (mend.sure and mend.choices[0].id in written)]
    patch = plan.diff(assistant.location.folder) if plan and diff else None
    if form == "json":
        result: dict[str, object] = {"mends": mends} | ({"applied": plan.ids, "refused": plan.refused} if plan else {})
        click.echo(as_json(result if patch is None else result | {"diff": patch.decode(errors="replace")}))
    elif patch is not None:
        print_patch(patch)
    else:
        click.echo("".join(f"{line}\n" for mend in left for line in entry(mend)), nl=False)
        if plan and plan.changes:
            report_written(plan, options)
        click.echo(_summary(left, options, has_written=plan is not None))
    if plan and form == "text":
        report_refusals(plan, options, retry=["mend", "--diff" if diff else "--write"])
    if plan and plan.refused:
        click.get_current_context().exit(LEFT)


def entry(mend: "Mend") -> Iterator[str]:
    words = click.style(f"[{safe(mend.text)}]", bold=True) if mend.text else ""
    yield "  ".join(filter(None, (place(mend.source, mend.page), words, safe(mend.href), dim(mend.why))))
    if not mend.choices:
        yield "  No place on this site fits."
    elif mend.href and sum(choice.probability for choice in mend.choices) < LIKELY:
        yield "  Probably no place on this site fits. The nearest:"
    for choice in mend.choices:
        mark = click.style("sure", fg="green") if mend.sure and choice is mend.choices[0] else " " * 4
        href = click.style(safe(choice.href), fg="cyan")
        yield f"  {bold(choice.id)} {percent(choice.probability):>4} {mark} {href}   {dim(choice.reasons[0])}"
    yield ""


def _summary(mends: "list[Mend]", options: dict[str, Any], has_written: bool) -> str:
    if not mends:
        return "No link is left to mend." if has_written else "There are no broken or empty links."
    parts = [f"{counted(len(mends), 'link')} {'left ' * has_written}to mend."]
    if not has_written and (sure := sum(mend.sure for mend in mends)):
        parts.append(f"`{command_for('mend', options, '--write')}` writes the {counted(sure, 'sure one')}.")
    if any(mend.choices and mend.source for mend in mends):
        parts.append(f"`{command_for('apply', options, '--id', 'ID')}` writes any choice.")
    return dim(" ".join(parts))
