"""What `explain` answers."""

from msgspec import Struct

from linkcbr.cbr.quality import Quality
from linkcbr.infos import cascade
from linkcbr.model import Proposal


class Influence(Struct, frozen=True):
    """`change` is how far this group of evidence moves the probability, against that of a usual candidate."""

    group: str
    about: str
    change: float


class Symptom(Struct, frozen=True):
    """`value` is its share in the case, and `weight` what was learnt from it to the target."""

    name: str
    value: float
    weight: float


class Evidence(Struct, frozen=True):
    case_score: float  # the sum of value times weight, over all of the page's symptoms
    symptoms: list[Symptom]  # those that add most to it
    phrase_precedents: list[str]  # pages that link the phrase to the target
    target_precedents: list[str]  # pages that link to the target at all
    influences: list[Influence]  # from the one that raises it most to the one that lowers it most
    link_symptoms: list[Symptom]  # the keywords at the phrase that other links to the target have too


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
