"""For each example, the other intent whose examples it is most like."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intentrec.encoder.cached import CachedEncoder
from intentrec.encoder.network import Encoder
from intentrec.formats import Row

# Each example is compared with at most this many of an intent, so the work grows in step with the bot.
_COMPARED = 100
_CHUNK = 512


class Rival(NamedTuple):
    row: Row
    nearest: Row  # the closest example of the other intent
    similarity: float
    margin: float  # how much more like that intent it is than like the rest of its own


def unit_vectors(rows: Sequence[Row], encoder: Encoder) -> NDArray[np.float32]:
    features = CachedEncoder(encoder).stream([row.text for row in rows])
    vectors = np.array([found.layers[:, -1].mean(axis=0, dtype=np.float32) for found in features])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def rivals(rows: Sequence[Row], encoder: Encoder) -> Iterator[Rival]:
    """Likeness to an intent is the mean cosine to its two closest examples. It takes three to judge."""
    members: dict[str | None, list[int]] = {}
    for index, row in enumerate(rows):
        members.setdefault(row.intent, []).append(index)
    if len(members) < 2:
        return
    vectors = unit_vectors(rows, encoder)
    compared = [np.array(own[:: 1 + (len(own) - 1) // _COMPARED]) for own in members.values()]
    position = {intent: k for k, intent in enumerate(members)}
    for start in range(0, len(rows), _CHUNK):
        chunk = np.arange(start, min(start + _CHUNK, len(rows)))
        likeness = np.stack([_likeness(vectors, chunk, others) for others in compared], axis=1)
        for index, scores in enumerate(likeness, start):
            row = rows[index]
            if len(members[row.intent]) >= 3:
                own, scores[position[row.intent]] = scores[position[row.intent]], -np.inf
                others = compared[scores.argmax()]
                cosines = vectors[others] @ vectors[index]
                yield Rival(
                    row, rows[others[cosines.argmax()]], float(cosines.max()), float(scores.max() - own)
                )


def _likeness(
    vectors: NDArray[np.float32], chunk: NDArray[np.intp], others: NDArray[np.intp]
) -> NDArray[np.float32]:
    cosines = np.where(chunk[:, None] == others, -1, vectors[chunk] @ vectors[others].T)
    closest: NDArray[np.float32] = np.sort(cosines, axis=1)[:, -2:].mean(axis=1)
    return closest
