from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from linkcbr.errors import LinkcbrError
from linkcbr.ui.options import format_option, opened, reviewer_option, site_options
from linkcbr.ui.remedies import command_for
from linkcbr.ui.terminal import bold, percent, safe

if TYPE_CHECKING:
    from linkcbr.infos import cascade
    from linkcbr.propose.explanation import Case, Explanation, Influence, Symptom

SHOWN = 10
SHOWN_INFLUENCES = 4


@click.command()
@click.option("--id", "proposal_id", metavar="ID", help="The proposal to explain.")
@reviewer_option
@format_option()
@site_options
def command(form: str, proposal_id: str | None, **options: Any) -> None:
    """Show the evidence behind a proposal.

    Without --id, PATH must be one page. This then shows the page's keywords, and which of its links linkcbr would
    propose if they were missing.
    """
    from linkcbr.ui.formats import as_json

    found: Explanation | Case
    with opened(**options) as assistant:
        if proposal_id is not None:
            found = assistant.explain(proposal_id)
            lines = _proposal(found)
        elif assistant.page is not None:
            found = assistant.case(assistant.page)
            lines = _case(found)
        else:
            example = command_for("explain", options, "--id", "ID")
            raise LinkcbrError(f"say what to explain: name one page, or run `{example}`.")
    click.echo(as_json(found) if form == "json" else "\n".join(lines))


def _proposal(found: "Explanation") -> Iterator[str]:
    from linkcbr.ui.listing import entry

    evidence = found.evidence
    yield entry(found.proposal)
    yield from _influences("What raised it", [each for each in evidence.influences if each.change > 0])
    yield from _influences("What lowered it", [each for each in reversed(evidence.influences) if each.change < 0])
    yield "\n" + bold("Reasons")
    yield from (f"  {safe(reason)}" for reason in found.proposal.reasons)
    yield from _some("Pages that link this phrase there", evidence.phrase_precedents)
    yield from _some("Pages that link there", evidence.target_precedents)
    if evidence.link_symptoms:
        yield "\n" + bold("Links as cases: words here that also stand at other links there")
        yield from _symptoms(evidence.link_symptoms, "here")
    yield "\n" + bold(f"Pages as cases: score {evidence.case_score:.2f}")
    yield from _symptoms(evidence.symptoms, "on page")
    yield from _triage(found.triage)


def _influences(heading: str, influences: "list[Influence]") -> Iterator[str]:
    if influences:
        yield "\n" + bold(heading)
        yield from (f"  {each.change * 100:+3.0f} points  {each.about}" for each in influences[:SHOWN_INFLUENCES])


def _symptoms(symptoms: "list[Symptom]", where: str) -> Iterator[str]:
    if symptoms:
        yield f"  {'symptom':<28} {where:>8} {'learnt weight':>14}"
        yield from (f"  {safe(s.name):<28} {s.value:8.2f} {s.weight:14.2f}" for s in symptoms)


def _triage(triage: "cascade.Explanation") -> Iterator[str]:
    yield "\n" + bold(
        f"Triage: {triage.verdict}" + (f", decided by {triage.stage} ({triage.score:+.2f})" if triage.stage else "")
    )
    for trigger in triage.triggers:
        yield safe(f"  pattern {trigger.pattern} matched {', '.join(trigger.words)} in “{trigger.sentence}”")
    for vote in triage.votes:
        if vote.rows:
            rows = ", ".join(f"{row.feature} +{row.accepted} -{row.rejected}" for row in vote.rows[:SHOWN])
            yield safe(f"  {vote.table} table, weight {vote.weight:.2f}, leans {vote.lean:+.2f}: {rows}")
    for case in triage.cases[:3]:
        decision = "accepted" if case.accepted else "rejected"
        yield safe(f"  case {case.key}, {decision}, matches {case.match:.2f} on {', '.join(case.concepts[:5])}")
    if triage.lacks_rejected_neighbours:
        yield "  This counts against the target, but too few targets like it were rejected to decide."
    if not (triage.triggers or triage.cases or any(vote.rows for vote in triage.votes)):
        yield "  No decision or pattern applies to this target."


def _case(case: "Case") -> Iterator[str]:
    yield bold(f"{case.page}: {case.title}")
    yield "\n" + bold("Keywords")
    yield click.wrap_text(safe(", ".join(f"{w} {value:.2f}" for w, value in case.keywords.items())), 100, "  ", "  ")
    yield "\n" + bold("Attributes")
    yield from (f"  {safe(name)} {value:.2f}" for name, value in case.attributes.items())
    yield "\n" + bold("If it had no links")
    for target, probability in list(case.proposals.items())[: 2 * SHOWN]:
        yield f"  {percent(probability):>4}  {safe(target)}{'  (linked)' if target in case.links else ''}"
    yield from (
        f"  {'':>4}  {safe(target)}  (linked, not found)" for target in case.links if target not in case.proposals
    )
    yield f"\nQCR {percent(case.quality.qcr)}, QCP {percent(case.quality.qcp)}, against its {len(case.links)} links."


def _some(heading: str, names: list[str]) -> Iterator[str]:
    if names:
        yield "\n" + bold(f"{heading}")
        yield from (f"  {safe(name)}" for name in names[:SHOWN])
        if names[SHOWN:]:
            yield f"  and {len(names) - SHOWN} more"
