"""Words that the encoder does not know, such as typos: their character n-grams, and mending them."""

import re
import zlib
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intentrec.text import encodable

BUCKETS = 2**13
WIDTH = 128

MENDABLE = re.compile(r"\b[^\W\d_]{4,24}\b")
_WORD = re.compile(r"\w{1,24}")


def grams(text: str) -> NDArray[np.uint16]:
    """The bucket of each 3-, 4- and 5-gram within the text's words."""
    return np.frombuffer(b"".join(map(_word_grams, _WORD.findall(encodable(text).lower()))), np.uint16)


def sketch(buckets: NDArray[np.uint16], weights: NDArray[np.float32]) -> NDArray[Any]:
    """Fold the buckets into a short vector. Their weights have mixed signs, so collisions cancel out."""
    return np.bincount(buckets % WIDTH, weights.take(buckets), WIDTH)


@lru_cache(maxsize=8192)
def _word_grams(word: str) -> bytes:
    padded = f" {word} "
    found = (padded[start : start + size] for size in (3, 4, 5) for start in range(len(padded) - size + 1))
    return np.array([zlib.crc32(gram.encode()) % BUCKETS for gram in found], np.uint16).tobytes()


class Speller:
    def __init__(self, vocabulary: Iterable[str], knows: Callable[[str], bool]) -> None:
        """The vocabulary has its commonest words first, which settles ties."""
        self._knows = knows
        self._words = set(vocabulary)
        self._by_initial: dict[str, list[str]] = {}
        for word in vocabulary:
            self._by_initial.setdefault(word[0], []).append(word)

    def mend(self, text: str) -> str:
        return MENDABLE.sub(lambda found: self._mend(found[0]), text)

    def _mend(self, typed: str) -> str:
        """Only one slip, and never in the first letter: more than that turns "unmute" into "mute"."""
        word = typed.lower()
        if word in self._words or word[0] not in self._by_initial or self._knows(typed):
            return typed
        from rapidfuzz import distance, process

        found = process.extractOne(
            word, self._by_initial[word[0]], scorer=distance.OSA.distance, score_cutoff=1
        )
        return found[0] if found else typed
