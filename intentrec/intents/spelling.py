"""Character n-grams, for words that the encoder does not know: typos and a business's own terms."""

import re
import zlib
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intentrec.text import encodable

BUCKETS = 2**13
WIDTH = 128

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
