"""The negation model: how far a text is a negated form of an intent, from the same encoder pass."""

import re
from collections.abc import Collection

import numpy as np

from intentrec.encoder.network import Features
from intentrec.english import cues
from intentrec.runtime.artifact import Section
from intentrec.runtime.head.attention import unit
from intentrec.runtime.head.embedder import Vector

_FLAG = 0.5


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def describe(text: str, features: Features, opposites: Collection[str]) -> Vector:
    """The inner layers, which keep polarity where the last one drops it, and which cues the text has."""
    means = unit(features.layers[:, 1:3].mean(axis=0, dtype=np.float32))
    flags = [cues.declines(text), cues.negatives(text), not words(text).isdisjoint(opposites), True]
    return np.concatenate([means.ravel(), [_FLAG * bool(flag) for flag in flags]], dtype=np.float32)


class Polarity:
    def __init__(self, section: Section) -> None:
        self._weights = section.arrays["weights"]
        # For each intent: the words that only its negated copies have, and how it uses negatives itself.
        self.opposites = [frozenset(found) for found in section.meta["opposites"]]
        self.negative_share: list[float] = section.meta["negative_share"]
        self.declines_by_nature: list[bool] = section.meta["declines"]

    def score(self, text: str, features: Features, intent: int) -> float:
        """About 1 for a negated form, and 0 for a plain one."""
        return float(self._weights[intent] @ describe(text, features, self.opposites[intent]))
