from typing import Any

import click

from linkcbr.errors import LinkcbrError
from linkcbr.ui.deciding import forget_ids, forget_option, id_option, report
from linkcbr.ui.options import format_option, opened, reviewer_option, site_options


@click.command()
@site_options
@id_option
@forget_option
@reviewer_option
@format_option()
def command(form: str, ids: tuple[str, ...], forget: bool, **options: Any) -> None:
    """Say that a proposal is good, without writing it.

    linkcbr learns from it as from a link on the page. `apply` writes a link and accepts it.
    """
    if not ids:
        raise LinkcbrError("nothing to accept; give a proposal's --id.")
    with opened(**options) as assistant:
        recorded = forget_ids(assistant.feedback, ids) if forget else assistant.accept(ids)
    report(recorded, form)
