"""What the commands that record decisions share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from linkcbr.errors import LinkcbrError
from linkcbr.ui.remedies import command_for
from linkcbr.ui.terminal import safe

if TYPE_CHECKING:
    from linkcbr.decisions.feedback import Feedback
    from linkcbr.store.decisions import Decision, Recorded

id_option = click.option(
    "--id", "ids", metavar="ID", multiple=True, help="The id that was listed with a proposal. May be repeated."
)
forget_option = click.option("--forget", is_flag=True, help="Remove this decision instead of recording it.")

_DONE = {"accept": "Accepted", "reject": "Rejected", "override": "Set", "forget": "Forgot"}


def forget_ids(feedback: "Feedback", written: Sequence[str], options: dict[str, Any]) -> "Recorded":
    """All of them, or none."""
    ids = [key.strip().lower() for key in written]
    for key in ids:
        deciders = feedback.deciders(key)
        if not deciders:
            raise LinkcbrError(f"there is no decision on {key}; the recorded decisions are in {feedback.folder}.")
        if feedback.reviewer not in deciders:
            command = command_for("reject", options, "--forget", "--id", key, "--reviewer", deciders[0])
            raise LinkcbrError(f"{deciders[0]} decided on {key}; `{command}` takes that back.")
    return feedback.forget(ids)


def forgotten(recorded: "Recorded", what: str) -> "Recorded":
    """`recorded`, or an error if there was no decision on `what` to forget."""
    if not recorded.entries:
        raise LinkcbrError(
            f"{recorded.reviewer} has no decision on {what}; check the spelling, or name another --reviewer."
        )
    return recorded


def report(recorded: "Recorded", form: str) -> None:
    """Print what was recorded, as text or JSON."""
    from linkcbr.ui.formats import as_json

    if form == "json":
        click.echo(as_json({"recorded": recorded.entries, "file": str(recorded.path)}))
    else:
        click.echo("\n".join(map(_described, recorded.entries)) or "That was recorded already.")
    say_where(recorded)


def say_where(recorded: "Recorded") -> None:
    """After a reviewer's first decision on a site."""
    if recorded.is_first:
        advice = (
            "Commit that folder to share them."
            if recorded.is_shared
            else "They are not kept with the site, because it has no folder that stays unpublished."
        )
        click.echo(safe(f"Your decisions are kept in {recorded.path}. {advice}"), err=True)


def _described(entry: "Decision") -> str:
    if entry.table:
        counts = f" to {entry.accepted} accepted, {entry.rejected} rejected" if entry.do == "override" else ""
        what = f"the {entry.table} row “{entry.feature}”{counts}"
    elif entry.page:
        what = f"{entry.page} → {entry.target}"
    else:
        what = f"all links to {entry.target}" if entry.target else f"all links from the phrase “{entry.phrase}”"
    if entry.do == "forget" and not entry.table:
        what = f"the decision on {what}"
    return safe(f"{_DONE[entry.do]} {what}")
