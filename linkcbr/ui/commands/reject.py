from typing import Any

import click

from linkcbr.errors import LinkcbrError
from linkcbr.ui.deciding import forget_ids, forget_option, forgotten, id_option, report
from linkcbr.ui.options import format_option, opened, reviewer_option, site_options


@click.command()
@site_options
@id_option
@click.option("--phrase", metavar="TEXT", help="Never link these words, on any page.")
@click.option("--target", metavar="PAGE", help="Never link to this page or URL, from any page.")
@forget_option
@reviewer_option
@format_option()
def command(
    form: str, ids: tuple[str, ...], phrase: str | None, target: str | None, forget: bool, **options: Any
) -> None:
    """Never show a proposal again, and learn from that."""
    if bool(ids) + (phrase is not None) + (target is not None) != 1:
        raise LinkcbrError("say what to reject with one of --id, --phrase and --target.")
    with opened(**options) as assistant:
        feedback = assistant.feedback
        if phrase is not None:
            recorded = forgotten(feedback.forget_phrase(phrase), phrase) if forget else feedback.reject_phrase(phrase)
        elif target is not None and forget:
            recorded = forgotten(feedback.forget_target(assistant.site, target), target)
        elif target is not None:
            recorded = feedback.reject_target(assistant.site, target)
        else:
            recorded = forget_ids(feedback, ids) if forget else assistant.reject(ids)
    report(recorded, form)
