from typing import Any

import click

from linkcbr.ui.options import filter_options, reviewer_option


@click.command()
@filter_options
@reviewer_option
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False, help="Some editors add it to any server.")
def command(**options: Any) -> None:
    """Run the language server for an editor.

    The editor starts this command itself. It proposes links while you type, and completes their addresses.
    """
    from linkcbr.ui.lsp.main import run

    click.get_current_context().exit(run({name: value for name, value in options.items() if value is not None}))
