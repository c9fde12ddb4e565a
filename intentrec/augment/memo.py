"""What augmentation has worked out before, kept in the feature store."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intentrec.encoder import catalog
from intentrec.encoder.cached import CachedEncoder
from intentrec.encoder.network import Features
from intentrec.parallel import map_on_cores
from intentrec.storage.features import FeatureStore

# Raise it, with building.RECIPE, whenever a word or a sentence would give other variants.
VERSION = 2

_BATCH = 512

Vectors = NDArray[np.float32]


class Memo:
    """Lasts for one training. Call `flush` at the end. `encoded` counts the texts that were not known."""

    def __init__(self, source: catalog.Source) -> None:
        # As published: an adapter is worse at glosses, and each new one would move every filter's cosines.
        self._encoder = catalog.load((source._replace(tuned_as=None),))[0]
        self._cached = CachedEncoder(self._encoder)
        self.knows = self._encoder.knows
        self.encoded = 0
        self._store = FeatureStore()
        self._known: dict[bytes, bytes] = {}
        self._unsaved: dict[bytes, bytes] = {}

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text.

        Glosses and rejected sentences are many and are never trained on, so their token features, a
        hundred times larger, are not kept.
        """
        found = self._recall("vector", texts, lambda new: [*map(_packed, self._encode(new))])
        rows: Vectors = np.array([np.frombuffer(data, np.float16) for data in found], np.float32)
        return rows

    def features(self, texts: Sequence[str]) -> list[Features]:
        """Token features, afresh. Each text's vector is kept on the way."""
        found = self._encode(texts)
        self._keep({self._key("vector", text): _packed(one) for text, one in zip(texts, found, strict=True)})
        return found

    def values(self, kind: str, names: Sequence[str], work_out: Callable[[str], Any]) -> list[Any]:
        """The result of `work_out` for each name, as it reads back from JSON."""
        found = self._recall(kind, names, lambda new: [json.dumps(work_out(name)).encode() for name in new])
        return [json.loads(data) for data in found]

    def flush(self) -> None:
        self._store.put(self._unsaved)
        self._unsaved = {}

    def _encode(self, texts: Sequence[str]) -> list[Features]:
        self.encoded += len(texts)
        return map_on_cores(self._encoder.encode, texts)

    def _key(self, kind: str, name: str) -> bytes:
        return self._cached.key(name, f"augment {VERSION} {kind}")

    def _keep(self, entries: dict[bytes, bytes]) -> None:
        self._known |= entries
        self._unsaved |= entries
        if len(self._unsaved) >= _BATCH:
            self.flush()

    def _recall(
        self, kind: str, names: Sequence[str], work_out: Callable[[list[str]], list[bytes]]
    ) -> list[bytes]:
        keys = {name: self._key(kind, name) for name in names}
        absent = [name for name, key in keys.items() if key not in self._known]
        for start in range(0, len(absent), _BATCH):
            batch = absent[start : start + _BATCH]
            self._known |= self._store.get([keys[name] for name in batch])
            new = [name for name in batch if keys[name] not in self._known]
            self._keep({keys[name]: data for name, data in zip(new, work_out(new), strict=True)})
        return [self._known[keys[name]] for name in names]


def unit_mean(rows: NDArray[np.float16]) -> Vectors:
    total: Vectors = rows.sum(axis=0, dtype=np.float32)
    return total / max(float(np.linalg.norm(total)), 1e-9)


def _packed(features: Features) -> bytes:
    return unit_mean(features.layers[:, -1]).astype(np.float16).tobytes()
