from functools import partial
from typing import Any

import click

from linkcbr.ui.options import filter_options, opened, reviewer_option, site_options


@click.command()
@filter_options
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=0,
    help="The port to listen on.  [default: any free one]",
)
@click.option("--open/--no-open", "opens", default=None, help="Open a browser.  [default: when run in a terminal]")
@reviewer_option
@site_options
def command(port: int, opens: bool | None, **options: Any) -> None:
    """Accept and reject proposals in a browser.

    The page is served to this machine only, and updates as files change. Press Ctrl-C to stop.
    """
    import os
    import sys
    import threading
    import webbrowser

    from linkcbr.ui.review.desk import Desk
    from linkcbr.ui.review.live_report import LiveReport
    from linkcbr.ui.review.server import ReviewServer, review_app

    with opened(**options) as assistant:
        desk = Desk(assistant)
        report = LiveReport(assistant, desk)
        report.page()
    server = ReviewServer(partial(review_app, desk, report), port)
    click.echo(server.url)
    click.echo("Review the site at that address. Ctrl-C ends it.", err=True)
    # Without a desktop, `webbrowser` would take over the terminal with a text browser.
    has_desktop = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if opens or (opens is None and sys.stdout.isatty() and has_desktop):
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    server.run()
