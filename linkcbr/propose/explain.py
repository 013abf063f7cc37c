"""What stands behind one proposal, and what the case base knows of one page."""

from collections.abc import Callable

import numpy as np

from linkcbr.arrays import Array
from linkcbr.cbr.quality import quality
from linkcbr.model import Proposal
from linkcbr.propose.candidates.groups import IN_PLAIN_WORDS
from linkcbr.propose.explanation import Case, Evidence, Influence, Symptom
from linkcbr.propose.index.context import keywords_at
from linkcbr.propose.order import Wanted
from linkcbr.propose.present.placement import choose, quote_of
from linkcbr.propose.proposer import Proposer
from linkcbr.propose.rank.influences import influences
from linkcbr.propose.site_index import SiteIndex

SHOWN_SYMPTOMS = 10
MIN_COUNTED = 0.05  # the least probability that counts as a proposal for QCR and QCP
MIN_CHANGE = 0.01


def evidence(proposer: Proposer, proposal: Proposal) -> Evidence:
    """What raised and lowered a proposal, its precedents, and the weights of the two case bases."""
    index = proposer.index
    page, target = index.graph.number_of(proposal.page), index.graph.number_of(proposal.target)
    terms, values, weights = index.cases.weights(page, index.symptoms.take(np.array([page])), target)
    changes, phrase_precedents, link_symptoms = _of_choice(proposer, proposal, page, target)
    return Evidence(
        round(float(values @ weights), 4),
        _strongest(terms, values, weights, _speller(index, page)),
        phrase_precedents,
        proposer.reasons.precedents(page, target),
        changes,
        link_symptoms,
    )


def _of_choice(
    proposer: Proposer, proposal: Proposal, page: int, target: int
) -> tuple[list[Influence], list[str], list[Symptom]]:
    """The influences, the phrase's precedents and its symptoms; nothing if the page no longer gets this proposal."""
    index, (indexed, row) = proposer.index, proposer.index.batch_of(page)
    corpus, candidates = indexed.batch.corpus, index.candidates(indexed, np.array([row]))
    choice = next((c for c in choose(candidates, proposer.ranker.score(candidates), 0) if c.target == target), None)
    if choice is None or (quote_of(corpus, choice).phrase if choice.words else None) != proposal.phrase:
        return [], [], []
    found = sorted(influences(proposer.ranker, candidates, choice.pair, choice.phrase).items(), key=lambda i: -i[1])
    changes = [
        Influence(group.value, IN_PLAIN_WORDS[group], round(by, 2)) for group, by in found if abs(by) >= MIN_CHANGE
    ]
    if choice.phrase is None:
        return changes, [], []
    mention = candidates.mention[[choice.phrase]]
    keywords = np.hstack(keywords_at(corpus, indexed.mentions.first[mention], indexed.mentions.last[mention]))
    terms, counts = np.unique(keywords[keywords != 0], return_counts=True)
    _, weights = index.link_cases.weights(np.full(len(terms), page), np.full(len(terms), target), terms)
    precedents = proposer.reasons.precedents(page, target, int(candidates.sense[choice.phrase]))
    return changes, precedents, _strongest(terms, counts, weights, _speller(index, page))


def _strongest(terms: Array, values: Array, weights: Array, spell: Callable[[int], str]) -> list[Symptom]:
    order = [at for at in np.argsort(-values * weights, kind="stable")[:SHOWN_SYMPTOMS] if weights[at] > 0]
    return [
        Symptom(spell(int(terms[at])).rstrip(":"), round(float(values[at]), 4), round(float(weights[at]), 4))
        for at in order
    ]


def _speller(index: SiteIndex, page: int) -> Callable[[int], str]:
    """From a term to the word that this page has for it."""
    spelt = index.vocabulary.spelt_among(index.forms_on(page))
    return lambda term: spelt.get(term) or index.vocabulary.word_for(term)


def case(proposer: Proposer, name: str) -> Case:
    """The page as the case base holds it."""
    index = proposer.index
    number = index.graph.number_of(name)
    page, symptoms = index.pages[number], index.symptoms.take(np.array([number]))
    attributes = index.attributes(page)
    words = map(_speller(index, number), symptoms.columns.tolist())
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
