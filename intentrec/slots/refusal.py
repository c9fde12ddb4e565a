"""Refusals that no cue shows, such as "leave the foam out": a linear test, pretrained with the tagger."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intentrec.encoder.network import Features
from intentrec.slots import tagger
from intentrec.slots.negation import Place
from intentrec.slots.schema import Role
from intentrec.slots.words import Words

_SURE = 1.0  # in log odds
_BESIDE = 3  # words


def shares(count: int, first: int, stop: int) -> NDArray[np.float32]:
    """(words, 3): how much each word counts for the value itself, what is before it, and what is after."""
    found = np.zeros((count, 3), np.float32)
    found[first:stop, 0] = 1 / (stop - first)
    found[max(0, first - _BESIDE) : first, 1] = found[stop : stop + _BESIDE, 2] = 0.5
    return found


class Refusals:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._layers, self._intents = arrays["refusal.layers"], arrays["refusal.intents"]
        self._weight = arrays["refusal.weight"].astype(np.float32)
        self._offset, self._bias = arrays["refusal.offset"], float(arrays["refusal.bias"][0])

    def among(
        self, places: list[Place], row: int, roles: list[Role], words: Words, features: Features
    ) -> list[Place]:
        """`row` is the intent's."""
        if not (places and self._intents[row]):
            return []
        heard = [
            place
            for place, odds in zip(places, self.odds(places, words, features), strict=True)
            if odds > _SURE
        ]
        # Values that have none beside them are what the request is about, unless they are of a list.
        return heard if len(heard) < len(places) else [place for place in heard if roles[place[2]].many]

    def odds(self, places: list[Place], words: Words, features: Features) -> list[float]:
        by_token = features.layers[:, self._layers].reshape(len(features.layers), -1) @ self._weight
        touching = tagger.overlaps(words, features)
        by_word = touching @ by_token / touching.sum(1, keepdims=True).clip(1) + self._offset
        return [float((shares(len(words), *place[:2]) * by_word).sum()) + self._bias for place in places]
