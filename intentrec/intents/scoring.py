"""From a sentence vector to a calibrated score for each intent."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any, NamedTuple, cast

import numpy as np

from intentrec.intents.embedder import Vector
from intentrec.storage.artifact import Section

_SHARPNESS = 2.0
_FIT, _CLOSENESS, _RIVAL = 5.0, 12.5, 11.0
# An excluded intent is a look-alike while its nearest example is less than this much nearer.
_ALIKE_WITHIN = 0.1


def kernel(xp: ModuleType, cosines: Any) -> Any:
    return xp.exp(_SHARPNESS * (cosines - 1))


def logits(fits: Vector, closeness: Vector, offset: float = 0.0) -> Vector:
    """Each intent is scored on its own evidence, less that of its strongest rival."""
    rivals = fits.copy()
    best = int(fits.argmax())
    rivals[best] = 0
    first, second = max(float(fits[best]), 0), float(rivals.max())
    scores = cast(Vector, _FIT * fits[:-1] + _CLOSENESS * closeness + (offset - _RIVAL * first))
    if best < len(scores):
        scores[best] += _RIVAL * (first - second)
    return scores


class Evidence(NamedTuple):
    cosines: Vector  # to each landmark
    fits: Vector  # one-against-rest ridge scores: each intent, then the declared None examples
    closeness: Vector  # to the centre of each intent


class Scorer:
    """`vecdot` stands for matrix products here because it never starts BLAS threads."""

    def __init__(self, section: Section) -> None:
        arrays = section.arrays
        self._landmarks, self._centres = arrays["landmarks"], arrays["intent_centres"]
        self._coefficients = arrays["coefficients"]
        self.labels = arrays["labels"]
        self._offset: float = section.meta["offset"]

    def evidence(self, vector: Vector) -> Evidence:
        cosines = np.vecdot(self._landmarks, vector)
        fits = np.vecdot(self._coefficients, kernel(np, cosines))
        return Evidence(cosines, fits, np.vecdot(self._centres, vector))

    def logits(self, evidence: Evidence) -> Vector:
        return logits(evidence.fits, evidence.closeness, self._offset)

    def among(self, evidence: Evidence, allowed: list[int], twins: Sequence[Sequence[int]]) -> Vector:
        """The logits of the allowed intents, with what excluded look-alikes took from them given back.

        An excluded intent that fits the text clearly better still counts against them. `twins` gives, for
        each intent, those that share a declared sentence with it.
        """
        nearest = np.full(len(evidence.fits) + 1, -1, np.float32)
        np.maximum.at(nearest, self.labels, evidence.cosines)
        scores = self.logits(evidence)[allowed]
        for position in np.argsort(-nearest[allowed], kind="stable")[:3]:
            intent = allowed[position]
            alike = (1 - (nearest[:-1] - nearest[intent]) / _ALIKE_WITHIN).clip(0, 1)
            alike[list(twins[intent])] = 1
            # An intent much farther off than this one is no look-alike either.
            alike[nearest[:-1] < nearest[intent] - 2 * _ALIKE_WITHIN] = 0
            alike[[*allowed, -1]] = 0
            taken = alike * evidence.fits.clip(0)
            fits = evidence.fits - taken
            fits[intent] += taken.sum()
            scores[position] = self.logits(evidence._replace(fits=fits))[intent]
        return scores
