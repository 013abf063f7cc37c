from typing import Any

import click

from linkcbr.ui.options import format_option, opened, reviewer_option, site_options
from linkcbr.ui.terminal import counted, safe, warn


@click.command()
@reviewer_option
@format_option()
@site_options
def command(form: str, **options: Any) -> None:
    """Take back the last apply or mend.

    Edits that you have made since are kept. The decisions that it recorded are taken back too.
    """
    from linkcbr.edit.undo import Undone
    from linkcbr.ui.formats import as_json

    with opened(**options) as assistant:
        undone = assistant.undo()
    if form == "json":
        click.echo(as_json(undone or Undone()))
    elif undone is None:
        click.echo("Nothing to undo on this site. If you wrote links on another site, run `linkcbr undo PATH`.")
    else:
        total = [f"Restored {counted(len(undone.restored), 'file')}."] if undone.restored else []
        if lines := [*undone.lines(), *total]:
            click.echo("\n".join(map(safe, lines)))
        warn(f"did not restore {kept.path}: {kept.why}" for kept in undone.refused)
    if undone and undone.refused:
        click.get_current_context().exit(1)
