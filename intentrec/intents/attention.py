"""Shallow attention over frozen token features. Training runs these same functions on torch tensors."""

from types import ModuleType
from typing import Any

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
