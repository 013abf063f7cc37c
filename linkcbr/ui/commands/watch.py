import signal
import sys
from pathlib import Path
from typing import Any

import click

from linkcbr.errors import LinkcbrError
from linkcbr.ui.options import filter_options, format_option, reviewer_option, site_options
from linkcbr.ui.remedies import command_for

IDLE_SECONDS = 1.0  # before the site is learnt again


@click.command()
@filter_options
@reviewer_option
@format_option()
@site_options
def command(path: str, form: str, no_cache: bool, **options: Any) -> None:
    """Report on each page as you save it.

    Lists the page's new proposals, those that the save resolved, and the links that it broke. Press Ctrl-C to stop.
    """
    from linkcbr.ui.watch.messages import Learn
    from linkcbr.ui.watch.output import JsonOutput, TextOutput
    from linkcbr.ui.watch.reporter import Reporter
    from linkcbr.ui.watch.watcher import Watcher
    from linkcbr.urls import is_url

    if is_url(path):
        raise LinkcbrError("a URL cannot be watched; name the folder of the site's files.", path)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that its child processes are stopped too
    given = {name: value for name, value in options.items() if value not in (None, ())}
    site = Learn(str(Path.cwd()), path, given | {"cache": not no_cache})
    text = TextOutput(lambda name: command_for(name, {"path": path, **options}))
    reporter = Reporter(JsonOutput() if form == "json" else text)
    Watcher("linkcbr.ui.watch.scorer", lambda: site, reporter, IDLE_SECONDS).run()
