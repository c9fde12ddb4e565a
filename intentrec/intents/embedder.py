"""From a text's features to the one unit vector that intents are scored on."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intentrec.encoder.network import Features
from intentrec.intents import spelling
from intentrec.intents.attention import LAYERS, attend, pool, unit

Vector = NDArray[np.float32]


def tokens_of(features: Features) -> Vector:
    """(layers, tokens, width), as attention takes them."""
    return features.layers[:, LAYERS].swapaxes(0, 1).astype(np.float32, order="C")


class Embedder:
    """Joins the attended layers, any further networks' vectors, and the spelling."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._queries, self._centres = arrays["queries"], arrays["centres"]
        self._gram_weights = arrays["gram_weights"]
        self._scales, self._spelling_scale = arrays["scales"][:-1, None], float(arrays["scales"][-1])
        self.width = self._centres.size + spelling.WIDTH

    def __call__(self, text: str, features: Features) -> Vector:
        tokens = tokens_of(features)
        parts = pool(tokens, attend(np, tokens, self._queries))
        if len(features.extra):
            parts = np.concatenate([parts, features.extra])
        sketch = spelling.sketch(spelling.grams(text), self._gram_weights)
        sketch = sketch * (self._spelling_scale / (float(sketch @ sketch) ** 0.5 + 1e-6))
        return np.concatenate(
            [(unit(parts - self._centres) * self._scales).ravel(), sketch], dtype=np.float32
        )

    def attention(self, features: Features) -> Vector:
        """Each token's share of the attention, over all heads."""
        weights = attend(np, tokens_of(features), self._queries)
        shares: Vector = (weights / weights.sum(-1, keepdims=True)).mean(axis=(0, 1))
        return shares
