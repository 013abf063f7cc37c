"""What stands behind one proposal, and what the case base knows of one page."""

import numpy as np
from msgspec import Struct

from linkcbr.arrays import Sparse
from linkcbr.cbr.quality import Quality, quality
from linkcbr.infos import cascade
from linkcbr.model import Proposal
from linkcbr.propose.order import Wanted
from linkcbr.propose.proposer import Proposer

SHOWN_SYMPTOMS = 10
MIN_COUNTED = 0.05  # the least probability that counts as a proposal for QCR and QCP


class Symptom(Struct, frozen=True):
    """`value` is its share in the page's case, and `weight` what was learnt from it to the target."""

    name: str
    value: float
    weight: float


class Evidence(Struct, frozen=True):
    case_score: float  # the sum of value times weight, over all of the page's symptoms
    symptoms: list[Symptom]  # those that add most to it
    phrase_precedents: list[str]  # pages that link the phrase to the target
    target_precedents: list[str]  # pages that link to the target at all


class Explanation(Struct, frozen=True):
    proposal: Proposal
    evidence: Evidence
    triage: cascade.Explanation


class Case(Struct, frozen=True):
    page: str
    title: str
    keywords: dict[str, float]
    attributes: dict[str, float]
    links: list[str]
    proposals: dict[str, float]  # what would be proposed if the page had no links
    quality: Quality


def evidence(proposer: Proposer, proposal: Proposal) -> Evidence:
    """The precedents and the case base's weights behind a proposal."""
    index = proposer.index
    page, target = index.graph.number_of(proposal.page), index.graph.number_of(proposal.target)
    terms, values, weights = index.cases.weights(page, _symptoms(proposer, page), target)
    strongest = [at for at in np.argsort(-values * weights, kind="stable")[:SHOWN_SYMPTOMS] if weights[at] > 0]
    proposer.propose({proposal.page}, Wanted(0, target=proposal.target))  # it may have been shown by another process
    sense = proposer.senses.get(proposal.id)
    return Evidence(
        round(float(values @ weights), 4),
        [
            Symptom(
                index.vocabulary.word_for(terms[at]).rstrip(":"),
                round(float(values[at]), 4),
                round(weights[at].item(), 4),
            )
            for at in strongest
        ],
        [] if sense is None else proposer.reasons.precedents(page, target, sense),
        proposer.reasons.precedents(page, target),
    )


def case(proposer: Proposer, name: str) -> Case:
    """The page as the case base holds it."""
    index = proposer.index
    number = index.graph.number_of(name)
    page, symptoms = index.pages[number], _symptoms(proposer, number)
    attributes = index.attributes(page)
    words = map(index.vocabulary.word_for, symptoms.columns.tolist())
    weighted = sorted(zip(words, symptoms.values.tolist(), strict=True), key=lambda pair: (-pair[1], pair[0]))
    links = [index.graph.names[target] for target in index.graph.prose.row(number)[0].tolist()]
    proposals = {p.target: p.probability for p in proposer.propose({name}, Wanted(MIN_COUNTED), as_drafts=True)}
    return Case(
        name,
        page.title,
        {word: round(value, 4) for word, value in weighted if word not in attributes},
        {attribute.rstrip(":"): round(value, 4) for attribute, value in attributes.items()},
        links,
        proposals,
        quality(links, proposals),
    )


def _symptoms(proposer: Proposer, page: int) -> Sparse:
    return proposer.index.symptoms.take(np.array([page]))
