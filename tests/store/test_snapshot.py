"""What a snapshot keeps of linkcbr's objects, and what it refuses."""

from pathlib import Path

import numpy as np
import pytest

from linkcbr.arrays import Sparse
from linkcbr.model import Block, Kind, Page
from linkcbr.propose.order import Wanted
from linkcbr.store.snapshot import pack, unpack


def restored(value, given=()):
    return unpack(memoryview(bytearray().join(pack(value, given))), given)


@pytest.mark.parametrize(
    "value",
    [
        {(1, 2): {"a"}, "b": [None, 1.5, (True,)]},
        [Kind.CODE, Wanted(0.5, uncapped=frozenset("a")), np.float32(0.1)],
        Page("a.md", "a/", blocks=(Block(0, 1, Kind.HEADING),)),
        [np.zeros((0, 3)), np.arange(6)[::2], np.arange(6, dtype=np.int8).reshape(2, 3).T, np.array(["ab", "c"])],
    ],
)
def test_values_keep_their_types(value):
    assert repr(restored(value)) == repr(value)


def test_what_was_one_object_stays_one():
    page, matrix = Page("a.md", "a/"), Sparse.marking(np.array([0]), np.array([1]), (2, 2))
    first, second, given = restored([matrix, matrix, page], [page])
    assert first is second and given is page and first.transposed.dense().tolist() == [[0, 0], [1, 0]]


def test_only_linkcbrs_classes_are_packed_and_made():
    with pytest.raises(TypeError):
        pack(Path(), ())
    data = bytearray().join(pack(Wanted(0.5), ())).replace(b"order:Wanted", b"order:_HISTO")
    assert unpack(memoryview(data), ()) is None
