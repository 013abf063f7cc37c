"""The options that commands share, and opening the site that they name."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import click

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
    click.option("--base-url", metavar="URL", help="Where the site is published, if its pages do not say."),
    click.option("--source", metavar="DIR", help="The Markdown that the HTML was built from."),
    click.option("--generator", metavar="NAME", help="What the sources are written for, if linkcbr mistakes it."),
    click.option("--content", metavar="SELECTOR", help="CSS selector of each page's own content."),
    click.option("--include", metavar="GLOB", multiple=True, help="Read only these pages."),
    click.option("--exclude", metavar="GLOB", multiple=True, help="Leave these pages out."),
    click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
)
filter_options = _all_of(
    click.option(
        "--top", metavar="N", type=click.IntRange(min=1), help="At most N for each page.  [default: 5 if it has links]"
    ),
    click.option("--min-probability", metavar="P", type=click.FloatRange(0, 1), help="From 0 to 1.  [default: 0.4]"),
)
reviewer_option = click.option("--reviewer", metavar="NAME", help="Whose decisions.  [default: your name in git]")


def format_option(*more: str) -> Callable[[Command], Command]:
    return click.option("--format", "form", type=click.Choice(["text", "json", *more]), default="text")


def command_for(name: str, options: Mapping[str, Any], *more: str) -> str:
    """The command `name` for the site that a command's `site_options` name, as it is typed."""
    words = ["linkcbr", name, *([] if options["path"] == "." else [options["path"]])]
    for option in ("base_url", "source", "generator", "content", "include", "exclude"):
        for value in options[option] if isinstance(options[option], tuple) else filter(None, [options[option]]):
            words += f"--{option.replace('_', '-')}", value
    return shlex.join([*words, *more])


@contextmanager
def opened(path: str, no_cache: bool, reviewer: str | None = None, **settings: Any) -> Iterator["Assistant"]:
    """The assistant for a command's options. Warnings follow when the block ends, so print results after it."""
    from linkcbr.assistant import Assistant

    progress = ProgressLine()
    given = {name: value for name, value in settings.items() if value not in (None, ())}
    try:
        assistant = Assistant(path, cache=not no_cache, reviewer=reviewer, progress=progress, **given)
        yield assistant
    finally:
        progress.clear()
    if summary := assistant.summary:
        click.echo(dim(summary), err=True)
    warn(assistant.warnings)
