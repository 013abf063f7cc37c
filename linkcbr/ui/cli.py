"""The `linkcbr` command."""

import io
import os
import sys
from importlib import import_module

import click

from linkcbr import __version__
from linkcbr.errors import LinkcbrError
from linkcbr.ui.process import skip_teardown, tune_process
from linkcbr.ui.terminal import safe

COMMANDS = (
    "suggest", "apply", "undo", "accept", "reject", "explain", "profile", "check", "mend", "audit", "review",
    "watch", "lsp", "evaluate",
)  # fmt: skip
COULD_NOT_RUN, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


class _Commands(click.Group):
    """Each command is the `command` of a module in `commands/`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"linkcbr.ui.commands.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> None:
        """Click would end a closed pipe and Ctrl-C with status 1, which means a finding here."""
        try:
            super().invoke(ctx)
        except LinkcbrError as error:
            click.echo(f"linkcbr: {safe(str(error))}", err=True)
            ctx.exit(COULD_NOT_RUN)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
            ctx.exit(PIPE_CLOSED)
        except OSError as error:
            click.echo(f"linkcbr: {safe(str(error))}", err=True)
            ctx.exit(COULD_NOT_RUN)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="linkcbr")
def cli() -> None:
    """Find the links that a site is missing, and write them.

    Most commands take a PATH: a project's folder, a folder of HTML, one page, or a URL. The default is the current
    folder. Start with `linkcbr suggest`.
    """


def main() -> None:
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        cli(prog_name="linkcbr", windows_expand_args=False)  # a glob in an option is linkcbr's to match
    except SystemExit as end:
        skip_teardown(int(end.code or 0))
        raise
