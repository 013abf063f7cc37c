from typing import Any

import click

from linkcbr.errors import LinkcbrError
from linkcbr.ui.deciding import forget_ids, forget_option, forgotten, id_option, report
from linkcbr.ui.options import format_option, opened, reviewer_option, site_options
from linkcbr.ui.remedies import command_for


@click.command()
@id_option
@click.option("--phrase", metavar="TEXT", help="Never propose a link on these words, on any page.")
@click.option("--target", metavar="PAGE", help="Never propose a link to this page or URL.")
@forget_option
@reviewer_option
@format_option()
@site_options
def command(
    form: str, ids: tuple[str, ...], phrase: str | None, target: str | None, forget: bool, **options: Any
) -> None:
    """Turn down a proposal, so that it is not shown again.

    Give one of --id, --phrase and --target. Rejections also teach linkcbr which other proposals to list last.
    """
    if bool(ids) + (phrase is not None) + (target is not None) != 1:
        example = command_for("reject", options, "--id", "ID")
        raise LinkcbrError(f"say what to reject with one of --id, --phrase and --target, as in `{example}`.")
    with opened(**options) as assistant:
        feedback = assistant.feedback
        if phrase is not None:
            recorded = forgotten(feedback.forget_phrase(phrase), phrase) if forget else feedback.reject_phrase(phrase)
        elif target is not None and forget:
            recorded = forgotten(feedback.forget_target(assistant.site, target), target)
        elif target is not None:
            recorded = feedback.reject_target(assistant.site, target)
        else:
            recorded = forget_ids(feedback, ids, options) if forget else assistant.reject(ids)
    report(recorded, form)
