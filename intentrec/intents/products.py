"""Products of a text's embedding with a bot's matrices, in 8 bits.

In floats, these matrices take longer to read than the rest of the head takes to run, and they push the
encoder's weights out of the processor's cache.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intentrec.encoder.session import open_session
from intentrec.intents.embedder import Vector

STEPS = ".steps"

_ORT = "com.microsoft"
_FLOAT, _INT8 = 1, 3


def rounded(name: str, matrix: Vector) -> dict[str, NDArray[Any]]:
    """The arrays that stand for a matrix: its rows in 8 bits, and the step of each."""
    steps = np.abs(matrix).max(1, keepdims=True) / 127 + 1e-12
    return {name: np.rint(matrix / steps).astype(np.int8), name + STEPS: steps[:, 0]}


class Products:
    def __init__(self, arrays: Mapping[str, NDArray[Any]], parts: Sequence[tuple[str, slice]]) -> None:
        """`parts` names each matrix, and the part of an embedding that its rows stand beside."""
        self._inputs = [(f"{name}.in", part) for name, part in parts]
        self._outputs = [f"{name}.out" for name, _ in parts]
        graph = b"".join(_product(name, arrays[name], arrays[name + STEPS]) for name, _ in parts)
        opsets = _field(8, _field(2, 21)) + _field(8, _field(1, _ORT) + _field(2, 1))
        self._run = open_session(_field(1, 10) + opsets + _field(7, graph), arena=False).run

    def __call__(self, embedding: Vector) -> list[Vector]:
        return list(self._run(self._outputs, {name: embedding[part] for name, part in self._inputs}))


# ONNX Runtime has its fast kernel only for weights that stand in the graph. The onnx package would write
# that graph, but takes as long to import as the whole library does. The numbers are those of onnx.proto.


def _product(name: str, matrix: NDArray[np.int8], steps: Vector) -> bytes:
    """A graph's node, its two weights, its input and its output."""
    inputs = b"".join(_field(1, name + suffix) for suffix in (".in", "", STEPS))
    node = inputs + _field(2, f"{name}.out") + _field(4, "DynamicQuantizeMatMul") + _field(7, _ORT)
    weights = _field(5, _tensor(name, matrix.T, _INT8)) + _field(5, _tensor(name + STEPS, steps, _FLOAT))
    floats = _field(2, _field(1, _field(1, _FLOAT)))
    ends = _field(11, _field(1, f"{name}.in") + floats) + _field(12, _field(1, f"{name}.out") + floats)
    return _field(1, node) + weights + ends


def _tensor(name: str, array: NDArray[Any], kind: int) -> bytes:
    sizes = b"".join(_field(1, size) for size in array.shape)
    return sizes + _field(2, kind) + _field(8, name) + _field(9, array.tobytes())


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
