"""The negation model: how far a text is a negated form of an intent, from the same encoder pass."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from intentrec.encoder.network import Features
from intentrec.english import cues
from intentrec.intents.attention import unit
from intentrec.intents.embedder import Vector
from intentrec.storage.artifact import Section

_FLAG = 0.5


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def describe(text: str, features: Features, opposites: Collection[str]) -> Vector:
    """The inner layers, which keep polarity where the last one drops it, and which cues the text has."""
    means = unit(features.layers[:, 1:3].mean(axis=0, dtype=np.float32))
    flags = [cues.declines(text), cues.negatives(text), not words(text).isdisjoint(opposites), True]
    return np.concatenate([means.ravel(), [_FLAG * bool(flag) for flag in flags]], dtype=np.float32)


class Habits(NamedTuple):
    """How an intent's own examples are worded."""

    opposites: list[str]  # words that only its negated copies have
    denied: list[str]  # words that it only uses after a negative: "working" in "isn't working"
    negative: bool  # many examples hold a negative
    troubled: bool  # many report that something is wrong, with or without one
    declines: bool  # some example is a refusal
    requests: bool  # nearly all examples ask for something, and report nothing


class Polarity:
    def __init__(self, section: Section) -> None:
        self._weights = section.arrays["weights"]
        self.habits = [Habits(*stored) for stored in section.meta["habits"]]

    def score(self, text: str, features: Features, intent: int) -> float:
        """About 1 for a negated form, and 0 for a plain one."""
        return float(self._weights[intent] @ describe(text, features, self.habits[intent].opposites))
