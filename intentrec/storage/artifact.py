"""A trained model as plain data: named sections, each of JSON and arrays."""

import json
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import numpy as safetensors

from intentrec.storage.sealed import Sealed

# Says whether stored data can be read. Raising it needs a migration from each released format.
FORMAT = 3

_SETTINGS, _WEIGHTS = "model.json", "weights.safetensors"


class Section(NamedTuple):
    meta: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


Artifact = dict[str, Section]


def to_files(artifact: Artifact) -> dict[str, bytes]:
    # safetensors writes an array's memory as it lies, so a transposed one must be copied first.
    arrays = {
        f"{name}/{key}": np.asarray(array, order="C")
        for name, section in artifact.items()
        for key, array in section.arrays.items()
    }
    meta = {name: section.meta for name, section in artifact.items()}
    return {_SETTINGS: json.dumps(meta, separators=(",", ":")).encode(), _WEIGHTS: safetensors.save(arrays)}


def from_files(files: dict[str, bytes]) -> Artifact:
    artifact = {name: Section(meta, {}) for name, meta in json.loads(files[_SETTINGS]).items()}
    for path, array in safetensors.load(files[_WEIGHTS]).items():
        name, _, key = path.partition("/")
        artifact[name].arrays[key] = array
    return artifact


def read_files(sealed: Sealed) -> dict[str, bytes]:
    return {name: sealed.path(name).read_bytes() for name in (_SETTINGS, _WEIGHTS)}
