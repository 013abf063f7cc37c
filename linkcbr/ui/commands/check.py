from collections.abc import Collection, Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from linkcbr.errors import LinkcbrError
from linkcbr.ui.options import format_option, opened, site_options
from linkcbr.ui.remedies import command_for
from linkcbr.ui.terminal import bold, counted, dim, place, safe

if TYPE_CHECKING:
    from linkcbr.assistant import Assistant
    from linkcbr.audit.baseline import Known
    from linkcbr.audit.broken import Check
    from linkcbr.audit.kinds import Fault, Finding

FOUND = 1
USUAL_BASELINE = "linkcbr-baseline.jsonl"


class _Result(NamedTuple):
    checked: "Check"
    findings: "list[Finding]"  # but for those in the baseline
    failing: "set[Fault]"
    is_crawl: bool
    mend_command: str
    update_command: str
    known: int = 0
    mended: int = 0  # in the baseline, and no longer found


@click.command()
@click.option(
    "--fail-on",
    metavar="KIND",
    multiple=True,
    help="Also fail on these kinds of finding, or on `all`: draft, expired, orphan, unlinked, unreachable, redirect, "
    "vague, ambiguous, navigation-only, dead-end.",
)
@click.option(
    "--baseline", type=click.Path(path_type=Path), metavar="FILE", help="Ignore the known findings that FILE lists."
)
@click.option("--update-baseline", is_flag=True, help="Record the current failures in the baseline.")
@format_option("github", "markdown", "csv")
@site_options
def command(form: str, fail_on: tuple[str, ...], baseline: Path | None, update_baseline: bool, **options: Any) -> None:
    """List broken links, and pages that nothing links to.

    The exit status is 1 if a link is broken, or if there is a finding of a kind that --fail-on names. Links to other
    sites are not checked.
    """
    from linkcbr.audit.findings import findings_of, gravest_first
    from linkcbr.audit.kinds import LACK_INBOUND, Fault, kinds_named

    kinds = [word for kind in fail_on for word in ("--fail-on", kind)]
    update = command_for("check", options, *kinds, "--baseline", str(baseline or USUAL_BASELINE), "--update-baseline")
    if update_baseline and baseline is None:
        raise LinkcbrError(f"--update-baseline needs a file; run `{update}`.")
    if baseline is not None and not update_baseline and not baseline.exists():
        raise LinkcbrError(f"there is no such baseline; `{update}` makes it.", baseline)
    failing = kinds_named(fail_on) | {Fault.BROKEN}
    with opened(**options) as assistant:
        further = failing - {Fault.BROKEN, Fault.ORPHAN}
        more = assistant.findings(further) if further else []  # first, as it may read more of each page
        checked = assistant.check()
    if checked.partial:
        failing -= LACK_INBOUND
    findings, is_crawl = gravest_first([*findings_of(checked), *more]), isinstance(assistant.location.origin, str)
    result = _Result(checked, findings, failing, is_crawl, command_for("mend", options), update)
    if baseline is not None:
        result = _against(baseline, result, assistant, update_baseline)
    forms = {"text": _text, "json": _json, "csv": _csv, "github": _annotations, "markdown": _markdown}
    for line in forms[form](result):
        click.echo(line)
    if any(finding.kind in failing for finding in result.findings):
        click.get_current_context().exit(FOUND)


def _against(baseline: Path, result: _Result, assistant: "Assistant", update: bool) -> _Result:
    """A run speaks only for the kinds and pages that it looked at. The baseline's other lines stay."""
    from linkcbr.audit.baseline import key_of, read_baseline, with_todays_keys, write_baseline
    from linkcbr.urls import composed

    page = assistant.page
    is_whole = not (
        page or assistant.location.part or result.checked.partial or (result.is_crawl and result.checked.unchecked)
    )
    seen: Collection[str] = {composed(name) for name in ([page] if page else [p.page for p in result.checked.pages])}
    known: set[Known] = set() if update and not baseline.exists() else read_baseline(baseline)
    known = with_todays_keys(known, result.findings, assistant.location.former_names)
    found = {key_of(finding) for finding in result.findings if finding.kind in result.failing}
    mended = {key for key in known - found if key[0] in result.failing and (is_whole or key[1] in seen)}
    if update:
        known, mended = (known - mended) | found, set()
        write_baseline(baseline, known)
        click.echo(safe(f"{baseline} now holds {counted(len(known), 'finding')}."), err=True)
    new = [finding for finding in result.findings if key_of(finding) not in known]
    return result._replace(findings=new, known=len(result.findings) - len(new), mended=len(mended))


def _json(result: _Result) -> Iterator[str]:
    from msgspec.structs import asdict

    from linkcbr.ui.formats import as_json

    new = {(finding.kind.value, finding.page, finding.href) for finding in result.findings}
    changes = {
        "broken": [link for link in result.checked.broken if ("broken", link.page, link.href) in new],
        "orphans": [name for name in result.checked.orphans if ("orphan", name, None) in new],
        "findings": [finding for finding in result.findings if finding.kind not in ("broken", "orphan")],
        "known": result.known,
        "mended": result.mended,
    }
    yield as_json(asdict(result.checked) | changes)


def _csv(result: _Result) -> Iterator[str]:
    from linkcbr.ui.formats import as_csv, place_cells

    rows = ((each.kind, each.page, each.href, each.why, *place_cells(each.source)) for each in result.findings)
    yield as_csv(("kind", "page", "href", "why", "path", "line", "column"), rows)


def _annotations(result: _Result) -> Iterator[str]:
    from linkcbr.audit.kinds import TITLES
    from linkcbr.ui.formats import annotation

    for finding in result.findings:
        title = {"broken": "Broken link", "orphan": "Orphan"}.get(finding.kind, TITLES[finding.kind])
        message = ": ".join(filter(None, (finding.page, finding.href, finding.why)))
        if finding.kind == "broken":
            message += f". `{result.mend_command}` finds where it should lead."
        yield annotation("error" if finding.kind in result.failing else "warning", title, message, finding.source)


def _markdown(result: _Result) -> Iterator[str]:
    from linkcbr.audit.kinds import TITLES
    from linkcbr.ui.summary import plain, table, where

    for kind, group in groupby(result.findings, lambda finding: finding.kind):
        rows = [(where(each.source, each.page), plain(each.href or ""), plain(each.why)) for each in group]
        yield from table(TITLES[kind], ("Where", "Link", "Problem"), rows)
    yield f"{counted(len(result.checked.pages), 'page')} checked, {counted(len(result.findings), 'finding')}.\n"


def _text(result: _Result) -> Iterator[str]:
    from linkcbr.audit.kinds import TITLES

    checked, lines = result.checked, []
    if checked.partial:
        lines.append(safe(f"The crawl is partial: {checked.partial}"))
    for kind, group in groupby(result.findings, lambda finding: finding.kind):
        findings = list(group)
        lines.append(bold(TITLES[kind] if findings[0].href is not None else f"{TITLES[kind]}: {findings[0].why}"))
        for each in findings:
            link = "" if each.href is None else f"{'  ' * bool(each.href)}{safe(each.href)}  {dim(each.why)}"
            lines.append(f"  {place(each.source, each.page)}{link}")
    if checked.unchecked and result.is_crawl:
        lines += [bold("Not checked"), *(f"  {safe(name)}" for name in checked.unchecked)]
    broken, orphans = (sum(finding.kind == kind for finding in result.findings) for kind in ("broken", "orphan"))
    totals = [counted(len(checked.pages), "page"), counted(broken, "broken link"), counted(orphans, "orphan")]
    if others := len(result.findings) - broken - orphans:
        totals.append(counted(others, "other finding"))
    lines.append(", ".join(totals) + (f", besides {result.known:,} in the baseline." if result.known else "."))
    if checked.unchecked and not result.is_crawl:
        hrefs = f"{len(checked.unchecked):,} {'address' if len(checked.unchecked) == 1 else 'addresses'}"
        lines.append(dim(f"Not checked: {hrefs} for which a build is needed, such as {checked.unchecked[0]}"))
    if broken:
        lines.append(dim(f"`{result.mend_command}` finds where broken links should lead."))
    if result.mended:
        gone = f"The baseline lists {counted(result.mended, 'finding')} that you have mended"
        lines.append(safe(f"{gone}; `{result.update_command}` updates it."))
    yield "\n".join(lines)
