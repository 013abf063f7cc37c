"""The options that commands share, and opening the site that they name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import click

from linkcbr.errors import LinkcbrError
from linkcbr.ui.remedies import with_whole_commands
from linkcbr.ui.terminal import ProgressLine, dim, warn

if TYPE_CHECKING:
    from linkcbr.assistant import Assistant

Command = TypeVar("Command", bound=Callable[..., Any])


def _all_of(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


site_options = _all_of(
    click.argument("path", default="."),
    click.option("--base-url", metavar="URL", help="The site's public address, if its pages do not give it."),
    click.option("--source", metavar="DIR", help="For built HTML: the folder of sources that it was built from."),
    click.option("--generator", metavar="NAME", help="The site's generator, such as hugo, if detection gets it wrong."),
    click.option("--content", metavar="SELECTOR", help="The CSS selector for the main content of each page."),
    click.option("--include", metavar="GLOB", multiple=True, help="Read only the pages that match. May be repeated."),
    click.option("--exclude", metavar="GLOB", multiple=True, help="Leave out the pages that match. May be repeated."),
    click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
)
filter_options = _all_of(
    click.option(
        "--top",
        metavar="N",
        type=click.IntRange(min=1),
        help="At most N proposals for each page.  [default: 5, or all for a page without links]",
    ),
    click.option(
        "--min-probability",
        metavar="P",
        type=click.FloatRange(0, 1),
        help="Leave out proposals that are less likely than P.  [default: 0.4]",
    ),
)
reviewer_option = click.option(
    "--reviewer", metavar="NAME", help="Whose decisions to use and record.  [default: your name in git]"
)


def format_option(*more: str) -> Callable[[Command], Command]:
    choices = click.Choice(["text", "json", *more])
    return click.option(
        "--format", "form", type=choices, default="text", help="The form of the output.  [default: text]"
    )


@contextmanager
def opened(path: str, no_cache: bool, reviewer: str | None = None, **settings: Any) -> Iterator["Assistant"]:
    """The assistant for a command's options. Warnings follow when the block ends, so print results after it."""
    from linkcbr.assistant import Assistant

    progress = ProgressLine()
    given = {name: value for name, value in settings.items() if value not in (None, ())}
    try:
        assistant = Assistant(path, cache=not no_cache, reviewer=reviewer, progress=progress, **given)
        yield assistant
    except LinkcbrError as error:
        message = with_whole_commands(error.message, {"path": path, **settings})
        raise LinkcbrError(message, error.path, error.line) from None
    finally:
        progress.clear()
    if summary := assistant.summary:
        click.echo(dim(summary), err=True)
    warn(assistant.warnings)
