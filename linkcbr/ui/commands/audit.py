import shlex
from pathlib import Path
from typing import Any

import click

from linkcbr.ui.options import filter_options, opened, reviewer_option, site_options
from linkcbr.ui.terminal import counted, safe


@click.command()
@site_options
@filter_options
@click.option(
    "-o", "--output", metavar="FILE", help="Outside the site, or - for standard output.  [default: a temporary file]"
)
@click.option("--format", "form", type=click.Choice(["html", "json"]), help="[default: html, unless FILE is .json]")
@click.option("--open", "opens", is_flag=True, help="Open the report in a browser.")
@reviewer_option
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

        text = render(audit, apply_command=_apply_command(options) if is_writable else None)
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


def _apply_command(options: dict[str, Any]) -> str:
    """For the folder in which `audit` ran. A report is passed round, so it names none of the folders above a path."""

    def short(path: str) -> str:
        if not Path(path).is_absolute():
            return path
        return (
            Path(path).relative_to(Path.cwd()).as_posix() if Path(path).is_relative_to(Path.cwd()) else Path(path).name
        )

    words = ["linkcbr", "apply", short(options["path"])]
    words += ["--source", short(options["source"])] if options["source"] else []
    for name in ("base_url", "generator", "content"):
        words += [f"--{name.replace('_', '-')}", options[name]] if options[name] else []
    return shlex.join(words)
