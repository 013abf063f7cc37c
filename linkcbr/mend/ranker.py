"""From questions to likely places. A network scores each candidate, and the answer that no place fits."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from linkcbr.arrays import Array, Features
from linkcbr.mend.features import SHORTLIST, Shortlist, shortlist
from linkcbr.mend.index import PlaceIndex
from linkcbr.mend.model import Answer, Question
from linkcbr.mend.reasons import reasons
from linkcbr.model import Page
from linkcbr.propose.rank.network import Network

WEIGHTS_FILE = Path(__file__).parents[1] / "data" / "mender.npz"
NAME = "place"
CELLS = 400_000  # questions times places that are scored at once, which bounds the memory
UNLIKELY = 0.002

# A match counts for more if no other candidate has as good a one, so each candidate also sees the best of these.
_COMPARED = (
    "words like name", "words like slug", "words in trail", "words like section", "words like link words",
    "words like page", "likest link", "same links", "likest sentence", "sentence like section", "sentence like page",
    "case base", "old slug like slug", "old slug like name", "old fragment like slug", "old end like section",
    "same slug", "same id", "old path's ending", "numbers in name", "top: words like name", "slug has a slip",
    "id has a slip", "old slug in name", "old fragment in name", "pooled words like link words",
)  # fmt: skip
_OF_QUESTION = (
    "words say much", "word count", "has old address", "has old fragment", "old page exists", "site size",
    "old address has numbers", "words have numbers", "words are capitalised", "other dead ids",
    "pages in old folder",
)  # fmt: skip


@cache
def shipped_network() -> Network:
    with np.load(WEIGHTS_FILE) as arrays:
        return Network.from_arrays(arrays, NAME)


def answers(
    index: PlaceIndex, questions: Sequence[Question], pages: Mapping[str, Page], limit: int
) -> Iterator[list[Answer]]:
    """For each question, up to `limit` places. Its probabilities add up to the chance that one of them fits."""
    for asked, found in shortlists(index, questions, pages, max(SHORTLIST, limit)):
        chances = probabilities(shipped_network(), network_inputs(found.features))[:, :-1]
        chances *= 1 - found.features["is own top"] * (1 - found.features["has old address"])  # no author means that
        for row, (question, columns) in enumerate(
            zip(asked, best(chances, index.places.page[found.places], limit), strict=True)
        ):
            yield [
                Answer(
                    index.places.place(found.places[row, column]),
                    float(chances[row, column]),
                    reasons(question, found, row, column),
                )
                for column in columns
            ]


def shortlists(
    index: PlaceIndex, questions: Sequence[Question], pages: Mapping[str, Page], size: int = SHORTLIST
) -> Iterator[tuple[Sequence[Question], Shortlist]]:
    step = min(max(1, CELLS // len(index.places)), 200)
    for start in range(0, len(questions), step):
        asked = questions[start : start + step]
        yield asked, shortlist(index, asked, [pages[question.page] for question in asked], size)


def network_inputs(features: Features) -> Features:
    """With a last column for the answer that no place fits."""
    rows, columns = features["is top"].shape
    inputs = {}
    for name, values in features.items():
        inputs[name] = np.zeros((rows, columns + 1), np.float32)
        inputs[name][:, :-1] = values
        inputs[name][:, -1] = values[:, 0] if name in _OF_QUESTION else 0
    for name in _COMPARED:
        inputs[f"best: {name}"] = np.broadcast_to(features[name].max(axis=1, keepdims=True), (rows, columns + 1))
    return inputs | {"is no place": np.broadcast_to(np.arange(columns + 1) == columns, (rows, columns + 1))}


def probabilities(network: Network, inputs: Features) -> Array:
    stacked = network.inputs(inputs)
    return softmax(network.log_odds(stacked.reshape(len(stacked), -1)).reshape(stacked.shape[1:]))


def softmax(scores: Array) -> Array:
    odds: Array = np.exp(scores - scores.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def best(chances: Array, pages: Array, limit: int) -> list[list[int]]:
    """The columns to offer for each row. A place also stands for its page, until another of that page is listed."""
    rows, is_beside = np.arange(len(chances)), pages[:, :, None] == pages[:, None, :]
    of_page = (is_beside * chances[:, None, :]).sum(axis=2)
    left, chosen = chances.copy(), []
    for _ in range(min(limit, chances.shape[1])):
        column = (left + of_page).argmax(axis=1)
        chosen.append(column)
        of_page[is_beside[rows, column]] = 0
        left[rows, column] = -1
    return [
        [c for c in columns if chances[row, c] > UNLIKELY] for row, columns in enumerate(np.array(chosen).T.tolist())
    ]
