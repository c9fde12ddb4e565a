"""From a text's features to its embedding: the unit vector that shallow attention pools, then any views.

Training runs `attend`, `pool` and `unit` on torch tensors.
"""

import math
from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intentrec.encoder import views
from intentrec.encoder.network import Features
from intentrec.intents import spelling

Vector = NDArray[np.float32]

HEADS = 8
# Of the four cached layers, the middle one keeps the wording and the last one the meaning.
LAYERS = slice(1, None, 2)

_LARGEST_LOGIT = 30


def attend(xp: ModuleType, tokens: Any, queries: Any) -> Any:
    """The weight (..., layers, heads, tokens) of each token, before normalising. Zero queries give a mean."""
    return xp.exp((queries @ tokens.mT).clip(-_LARGEST_LOGIT, _LARGEST_LOGIT))


def pool(tokens: Any, weights: Any) -> Any:
    """Each head averages its own share of the channels: (..., tokens, width) to (..., width)."""
    means = (weights / weights.sum(-1)[..., None]) @ tokens
    shares = means.reshape(*means.shape[:-1], HEADS, -1).diagonal(0, -3, -2)
    return shares.mT.reshape(*means.shape[:-2], -1)


def unit(vectors: Any) -> Any:
    return vectors * ((vectors * vectors).sum(-1)[..., None] + 1e-12) ** -0.5


def tokens_of(features: Features) -> Vector:
    """(layers, tokens, width), as attention takes them."""
    return features.layers[:, LAYERS].swapaxes(0, 1).astype(np.float32, order="C")


def _settled(raw: NDArray[np.float16]) -> Vector:
    """Each view as a unit vector, and the acts and the refusal as probabilities."""
    seen = raw.astype(np.float32)
    if len(seen):
        for view in views.VIEWS:
            part = seen[view]
            part /= math.sqrt(part.dot(part)) + 1e-9
        acts = seen[views.ACT_LOGITS]
        np.exp(acts, out=acts)
        acts /= acts.sum()
        seen[views.REFUSES] = 1 / (1 + math.exp(-seen[views.REFUSES]))
    return seen


class Embedder:
    """Joins the attended layers, any further networks' vectors, and the spelling."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._queries, self._centres = arrays["queries"], arrays["centres"]
        self._gram_weights = arrays["gram_weights"]
        self._scales, self._spelling_scale = arrays["scales"][:-1, None], float(arrays["scales"][-1])

    def __call__(self, text: str, features: Features) -> Vector:
        tokens = tokens_of(features)
        parts = pool(tokens, attend(np, tokens, self._queries))
        if len(features.extra):
            parts = np.concatenate([parts, features.extra])
        sketch = spelling.sketch(spelling.grams(text), self._gram_weights)
        sketch = sketch * (self._spelling_scale / (float(sketch @ sketch) ** 0.5 + 1e-6))
        pooled = (unit(parts - self._centres) * self._scales).ravel()
        return np.concatenate([pooled, sketch, _settled(features.views)], dtype=np.float32)

    def attention(self, features: Features) -> Vector:
        """Each token's share of the attention, over all heads."""
        weights = attend(np, tokens_of(features), self._queries)
        shares: Vector = (weights / weights.sum(-1, keepdims=True)).mean(axis=(0, 1))
        return shares
