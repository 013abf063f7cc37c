"""Whole commands for messages, so that what a message advises can be pasted and run."""

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

# The layers below do not know how the site was named, so their messages give just the command's name.
_BARE_COMMAND = re.compile(r"`(?:linkcbr )?(suggest|mend|apply)( --id ID)?`")
_NEEDS_SOURCE = " with --source DIR."


def command_for(name: str, options: Mapping[str, Any], *more: str) -> str:
    """The command `name` for the site that a command's `site_options` name, as it is typed, but with no password."""
    from linkcbr.urls import is_url

    if is_url(path := options["path"]):
        from linkcbr.read.crawl.scope import parse_start

        path = parse_start(path)[0]
    words = ["linkcbr", name, *([] if path == "." else [path])]
    for option in ("base_url", "source", "generator", "content", "include", "exclude"):
        for value in options[option] if isinstance(options[option], tuple) else filter(None, [options[option]]):
            words += f"--{option.replace('_', '-')}", value
    return shlex.join([*words, *more])


def with_whole_commands(message: str, options: Mapping[str, Any], retry: Sequence[str] = ("suggest",)) -> str:
    """`retry` is the command's name and own options that would try again what has just failed."""

    def whole(bare: re.Match[str]) -> str:
        name, *more = retry if bare[0] == "`apply`" else [bare[1], *(bare[2] or "").split()]
        return f"`{command_for(name, options, *more)}`"

    message = _BARE_COMMAND.sub(whole, message)
    if message.endswith(_NEEDS_SOURCE):
        command = command_for(retry[0], {**options, "source": "DIR"}, *retry[1:])
        return f"{message.removesuffix(_NEEDS_SOURCE)} folder, as in `{command}`."
    return message
