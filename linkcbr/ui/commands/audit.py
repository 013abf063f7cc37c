from pathlib import Path
from typing import Any

import click

from linkcbr.ui.options import filter_options, opened, reviewer_option, site_options
from linkcbr.ui.remedies import command_for
from linkcbr.ui.terminal import counted, safe


@click.command()
@filter_options
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Where to write it: a file outside the site, or - for standard output.  [default: a temporary file]",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["html", "json"]),
    help="The form of the report.  [default: html, unless FILE is .json]",
)
@click.option("--open", "opens", is_flag=True, help="Open the report in a browser.")
@reviewer_option
@site_options
def command(output: str | None, form: str | None, opens: bool, **options: Any) -> None:
    """Write a report on the whole site, as one HTML file."""
    import tempfile
    import webbrowser

    from linkcbr.ui.formats import as_json
    from linkcbr.ui.report.destination import check_destination
    from linkcbr.ui.report.writable import why_unwritable

    path = None if output in (None, "-") else Path(str(output))
    is_json = form == "json" or (form is None and path is not None and path.suffix.lower() == ".json")
    with opened(**options) as assistant:
        if path:
            check_destination(path, assistant.location, assistant.settings.source)
        audit = assistant.audit()
        is_writable = not is_json and why_unwritable(assistant, audit) is None
    if is_json:
        text = as_json(audit)
    else:
        from linkcbr.ui.report.render import render

        apply_command = _apply_command(options, assistant.location.origin) if is_writable else None
        text = render(audit, apply_command=apply_command)
    if output == "-" or (output is None and is_json):
        click.echo(text)
        return
    # The working folder is often the site itself, or what a generator publishes.
    path = path or Path(tempfile.mkdtemp(prefix="linkcbr-"), "report.html")
    path.write_bytes(f"{text}\n".encode(errors="replace"))
    totals = (audit.page_count, "page"), (len(audit.proposals), "proposal"), (len(audit.findings), "finding")
    partial = " The crawl is partial." if audit.partial else ""
    click.echo(safe(f"{', '.join(counted(*total) for total in totals)}.{partial} The report is in {path}"))
    if opens:
        webbrowser.open(path.absolute().as_uri())


def _apply_command(options: dict[str, Any], origin: Path | str) -> str:
    """A report is passed round, so this names no password, and no folder above the one in which `audit` ran."""
    path = _shortened(options["path"]) if isinstance(origin, Path) else origin
    return command_for("apply", options | {"path": path, "source": options["source"] and _shortened(options["source"])})


def _shortened(given: str) -> str:
    path = Path(given)
    if not path.is_absolute():
        return given
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name
