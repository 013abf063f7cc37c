from typing import Any

import click

from linkcbr.errors import LinkcbrError
from linkcbr.ui.deciding import forget_ids, forget_option, id_option, report
from linkcbr.ui.options import format_option, opened, reviewer_option, site_options
from linkcbr.ui.remedies import command_for


@click.command()
@id_option
@forget_option
@reviewer_option
@format_option()
@site_options
def command(form: str, ids: tuple[str, ...], forget: bool, **options: Any) -> None:
    """Record that a proposal is good, without writing it.

    linkcbr then learns from it as if the link were on the page. To write the link too, use `linkcbr apply`.
    """
    if not ids:
        raise LinkcbrError(f"say which proposal to accept: `{command_for('accept', options, '--id', 'ID')}`.")
    with opened(**options) as assistant:
        recorded = forget_ids(assistant.feedback, ids, options) if forget else assistant.accept(ids)
    report(recorded, form)
