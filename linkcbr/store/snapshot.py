"""linkcbr's own objects as bytes, whatever attributes they have, so that what was learnt can go into the cache.

A snapshot is a list of nodes, each of which names its parts by their places in that list, and then the arrays' bytes.
Unlike a pickle, it names no function to call: an object is made empty and given its attributes.
"""

import math
import sys
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cached_property
from typing import Any, Literal

import numpy as np
from msgspec import DecodeError, Struct, msgpack
from msgspec.structs import astuple

_PLAIN = {type(None), bool, int, float, str}
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_ALIGNMENT = 16
_LENGTH_BYTES = 8

Node = tuple[Any, ...]  # its form, and then what that form needs


def pack(root: object, given: Sequence[object]) -> list[bytes | memoryview]:
    """The bytes, in parts. The `given` objects are only referred to, and cached properties are left out.

    Raises `TypeError` at an object that is neither data nor of one of linkcbr's classes.
    """
    packer = _Packer(given)
    packer.place_of(root)
    nodes = msgpack.encode(packer.nodes)
    return [*packer.arrays, nodes, len(nodes).to_bytes(_LENGTH_BYTES)]


def unpack(data: memoryview, given: Sequence[object]) -> Any:
    """The inverse of `pack`, or None if `data` is no snapshot. The arrays share its memory."""
    start = -_LENGTH_BYTES - int.from_bytes(data[-_LENGTH_BYTES:])
    made = list(given)
    try:
        for node in msgpack.decode(data[start:-_LENGTH_BYTES]):
            made.append(_made(node, made, data))
        return made[-1]
    except (DecodeError, ValueError, TypeError, LookupError, AttributeError):
        return None


class _Packer:
    def __init__(self, given: Sequence[object]) -> None:
        self.nodes: list[Node] = []
        self.arrays: list[bytes | memoryview] = []
        self._size = 0
        self._first = len(given)
        # Each object is held, or a later one might get its id.
        self._places = {id(each): (place, each) for place, each in enumerate(given)}

    def place_of(self, value: object) -> int:
        if id(value) not in self._places:
            self.nodes.append(self._node(value))
            self._places[id(value)] = self._first + len(self.nodes) - 1, value
        return self._places[id(value)][0]

    def _all(self, values: Iterable[object]) -> list[int]:
        return list(map(self.place_of, values))

    def _node(self, value: Any) -> Node:
        kind = type(value)
        if kind in _PLAIN:
            return "plain", value
        if kind is dict:
            return "dict", *self._all([list(value), list(value.values())])
        if kind in _COLLECTIONS.values():
            return self._collection(value)
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, np.generic):
            return "scalar", value.dtype.str, value.tobytes()
        if isinstance(value, Enum):
            return "enum", _name_of(kind), value.value
        if isinstance(value, tuple | Struct):
            return "record", _name_of(kind), self._all(value if isinstance(value, tuple) else astuple(value))
        name = _name_of(kind)
        kept = [key for key in vars(value) if not isinstance(getattr(kind, key, None), cached_property)]
        return "object", name, {key: self.place_of(vars(value)[key]) for key in kept}

    def _collection(self, items: Any) -> Node:
        """Plain values and small structs come by the hundred thousand, and are left to msgspec."""
        form, kinds, first = type(items).__name__, set(map(type, items)), next(iter(items), None)
        if kinds <= _PLAIN:
            return "plain items", form, list(items)
        if len(kinds) == 1 and isinstance(first, Struct) and all(isinstance(v, int | str) for v in astuple(first)):
            return "structs", form, _name_of(type(first)), msgpack.encode(items)
        return "items", form, self._all(items)

    def _array(self, array: np.ndarray) -> Node:
        order: Literal["C", "F"] = "F" if np.isfortran(array) else "C"  # a matrix product rounds differently in each
        data, start = array.ravel(order).view(np.uint8).data, self._size
        self.arrays += [data, padding := bytes(-len(data) % _ALIGNMENT)]
        self._size += len(data) + len(padding)
        return "array", array.dtype.str, array.shape, order, start


def _made(node: Any, made: list[Any], data: memoryview) -> Any:
    match node:
        case "plain", value:
            return value
        case "dict", keys, values:
            return dict(zip(made[keys], made[values], strict=True))
        case "plain items", collection, items:
            return _COLLECTIONS[collection](items)
        case "structs", collection, name, encoded:
            return _COLLECTIONS[collection](msgpack.decode(encoded, type=list[_class_named(name)]))  # type: ignore[misc]
        case "items", collection, places:
            return _COLLECTIONS[collection](made[place] for place in places)
        case "array", dtype, shape, order, start:
            return np.frombuffer(data, dtype, math.prod(shape), start).reshape(shape, order=order)
        case "scalar", dtype, encoded:
            return np.frombuffer(encoded, dtype)[0]
        case "enum", name, value:
            return _class_named(name, Enum)(value)
        case "record", name, places:
            return _class_named(name, tuple, Struct)(*(made[place] for place in places))
        case "object", name, places:
            empty = object.__new__(_class_named(name))
            vars(empty).update({key: made[place] for key, place in places.items()})
            return empty
    raise ValueError(node)


def _name_of(kind: type) -> str:
    if not kind.__module__.startswith("linkcbr."):
        raise TypeError(f"a snapshot cannot hold a {kind.__name__}")
    return f"{kind.__module__}:{kind.__name__}"


def _class_named(name: str, *bases: type) -> Any:
    """Only among linkcbr's modules that are loaded already."""
    module, _, own = name.partition(":")
    kind = vars(sys.modules[module])[own]
    if not issubclass(kind, bases or object) or _name_of(kind) != name:
        raise TypeError(name)
    return kind
