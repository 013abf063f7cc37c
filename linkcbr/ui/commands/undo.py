from typing import Any

import click

from linkcbr.ui.options import format_option, opened, reviewer_option, site_options
from linkcbr.ui.terminal import counted, safe, warn

NOTHING = "Nothing to undo on this site. For another, give the path that `apply` had."


@click.command()
@site_options
@reviewer_option
@format_option()
def command(form: str, **options: Any) -> None:
    """Take back the last apply, and the acceptances that it recorded.

    A file that was edited since is left as it is.
    """
    from linkcbr.ui.formats import as_json

    with opened(**options) as assistant:
        undone = assistant.undo()
    restored, refused = (undone.restored, undone.refused) if undone else ([], [])
    if form == "json":
        click.echo(as_json({"restored": restored, "refused": refused}))
    else:
        if restored:
            click.echo("\n".join([*map(safe, restored), f"Restored {counted(len(restored), 'file')}."]))
        elif not refused:
            click.echo("The files are already as they were before the last apply." if undone else NOTHING)
        warn(f"did not restore {kept.path}: {kept.why}" for kept in refused)
    if refused:
        click.get_current_context().exit(1)
