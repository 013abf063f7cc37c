from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from linkcbr.ui.options import format_option, opened, site_options
from linkcbr.ui.terminal import bold, counted, dim, place, safe

if TYPE_CHECKING:
    from linkcbr.audit.broken import Check

FOUND = 1


@click.command()
@site_options
@format_option("github", "csv")
def command(form: str, **options: Any) -> None:
    """List broken links and orphans.

    Exits with 1 if a link is broken.
    """
    from linkcbr.ui.formats import annotation, as_csv, as_json, place_cells

    with opened(**options) as assistant:
        found = assistant.check()
    if form == "json":
        click.echo(as_json(found))
    elif form == "csv":
        rows = [("broken", link.page, link.href, link.why, *place_cells(link.source)) for link in found.broken]
        rows += [("orphan", name, None, "nothing links here", *place_cells(None)) for name in found.orphans]
        click.echo(as_csv(("kind", "page", "href", "why", "path", "line", "column"), rows))
    elif form == "github":
        for link in found.broken:
            click.echo(annotation("error", "Broken link", f"{link.page}: {link.href}: {link.why}", link.source))
        for name in found.orphans:
            click.echo(annotation("warning", "Orphan", f"nothing links to {name}", None))
    else:
        click.echo("\n".join(_text(found)))
    if found.broken:
        click.get_current_context().exit(FOUND)


def _text(found: "Check") -> Iterator[str]:
    if found.partial:
        yield safe(f"The crawl is partial: {found.partial}")
    if found.broken:
        yield bold("Broken links")
        yield from (f"  {place(link.source, link.page)}  {safe(link.href)}  {dim(link.why)}" for link in found.broken)
    for heading, names in (("Orphans: nothing links to these", found.orphans), ("Not checked", found.unchecked)):
        if names:
            yield bold(heading)
            yield from (f"  {safe(name)}" for name in names)
    totals = (counted(len(found.pages), "page"), counted(len(found.broken), "broken link"))
    yield f"{', '.join(totals)}, {counted(len(found.orphans), 'orphan')}."
