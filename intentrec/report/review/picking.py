"""The messages whose labels would teach the bot most."""

import heapq
from collections.abc import Sequence

import numpy as np

from intentrec.intents.embedder import Vector
from intentrec.report.review.reading import Message

_MOST_COMPARED = 6_000
# A message that came once may never come again, so its label counts mostly for what it teaches of others.
_FOR_ITSELF = 0.25


def pick(messages: Sequence[Message], vectors: Vector, count: int) -> list[int]:
    """One by one, the message that brings doubtful messages nearest to an example.

    So a typical message beats a freak, and one like an earlier pick gains nothing.
    """
    if not (messages and count):
        return []
    doubts = np.array([(1 - m.confidence) * (1 + np.log(m.repeats)) for m in messages], np.float32)
    pool = (-doubts).argsort(kind="stable")[:_MOST_COMPARED]
    doubts, vectors = doubts[pool], vectors[pool]
    nearest = np.array([messages[n].familiarity for n in pool], np.float32)
    cosines = vectors @ vectors.T
    once = np.flatnonzero([messages[n].repeats == 1 for n in pool])
    cosines[once, once] = nearest[once] + _FOR_ITSELF * (1 - nearest[once])

    def loss(n: int) -> float:
        return -float((cosines[n] - nearest).clip(0) @ doubts)

    # Gains only shrink, so a message that still leads when weighed again is the best.
    queue, chosen = sorted((loss(n), n) for n in range(len(pool))), list[int]()
    while queue and len(chosen) < count:
        _, n = heapq.heappop(queue)
        if queue and (now := (loss(n), n)) > queue[0]:
            heapq.heappush(queue, now)
        else:
            chosen.append(int(pool[n]))
            np.maximum(nearest, cosines[n], out=nearest)
            nearest[n] = 1
    return chosen
