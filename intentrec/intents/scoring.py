"""From a text's embedding to the evidence on each intent, and the judge's verdict on that."""

from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from intentrec.encoder import views
from intentrec.intents import judge
from intentrec.intents.embedder import Vector

_SHARPNESS = 2.0
# The meaning's share of the cosine that the ridge sees.
MEANING_SHARE = 0.3
# An excluded intent is a look-alike while its nearest example is less than this much nearer.
_ALIKE_WITHIN = 0.1
# Among many intents, the head tells them apart more finely than the judge does, so an intent loses the
# log-odds by which it trails in fit and closeness. Among few, the head would go by topic.
_HEAD_WEIGHTS = np.array([24, 18], np.float32)
_MANY_INTENTS = 30
_COMMANDS = [views.ACTS.index("do"), views.ACTS.index("decline")]
_JUDGE = "judge."
_PARTS = (*views.VIEWS, views.ACT_LOGITS)
_TEXT = slice(views.ACT_LOGITS.start, views.REFUSES + 1)


def kernel(xp: ModuleType, cosines: Any) -> Any:
    return xp.exp(_SHARPNESS * (cosines - 1))


class Likeness(NamedTuple):
    cosines: Vector  # to each landmark
    table: Vector  # (kinds of likeness, intents + 1); the last column is for the None examples
    views: Vector

    @property
    def nearest_is_none(self) -> bool:
        return bool(self.table[judge.NEAREST].argmax() == self.table.shape[1] - 1)


class Scorer:
    """`vecdot` stands for large matrix products here because it never starts BLAS threads."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._landmarks, self._centres = arrays["landmarks"], arrays["intent_centres"]
        self._coefficients, self._traits = arrays["coefficients"], arrays["traits"]
        self.labels = arrays["labels"]
        self._meanings = arrays.get("meanings")
        # Under `augment`, the last landmarks are dissimilar sentences: their intents and least cosines.
        self._opposed, self._reach = arrays.get("opposed", ()), arrays.get("reach", ())
        self._view_centres = [arrays["view_centres"][:, part].copy() for part in _PARTS if self.has_views]
        self._judge = {name.removeprefix(_JUDGE): arrays[name] for name in arrays if name.startswith(_JUDGE)}
        self.intents, self._width = self._centres.shape
        self._head_weights = _HEAD_WEIGHTS * min(1, self.intents / _MANY_INTENTS) ** 2

    @property
    def has_views(self) -> bool:
        return self._meanings is not None

    def point(self, embedding: Vector) -> Vector:
        """A unit vector. The product of two is a cosine like those of a `Likeness`."""
        if not self.has_views:
            return embedding
        vector, meaning = embedding[: self._width], embedding[self._width :][views.MEANING]
        return np.concatenate([vector * (1 - MEANING_SHARE) ** 0.5, meaning * MEANING_SHARE**0.5])

    def likeness(self, embedding: Vector) -> Likeness:
        vector, seen = embedding[: self._width], embedding[self._width :]
        # The column past the None examples takes the landmarks that count as nobody's example.
        table = np.zeros((judge.PLAIN_LIKENESSES + 5 * self.has_views, self.intents + 2), np.float32)
        cosines = np.vecdot(self._landmarks, vector)
        np.vecdot(self._centres, vector, out=table[judge.CLOSENESS, :-2])
        if self._meanings is not None:
            meanings = np.vecdot(self._meanings, seen[views.MEANING])
            cosines += MEANING_SHARE * (meanings - cosines)
            np.maximum.at(table[judge.PLAIN_LIKENESSES], self.labels, meanings)
            for row, centres, part in zip(table[-len(_PARTS) :], self._view_centres, _PARTS, strict=True):
                np.vecdot(centres, seen[part], out=row[:-2])
        np.maximum.at(table[judge.NEAREST], self.labels, cosines)
        np.vecdot(self._coefficients, kernel(np, cosines), out=table[judge.FIT, :-1])
        return Likeness(cosines, table[:, :-1], seen)

    def evidence(self, likeness: Likeness) -> Vector:
        """As `judge` lays it out."""
        table, text = likeness.table, likeness.views[_TEXT, None]
        kinds, own = len(table), table[:, :-1]
        best = np.maximum(np.sort(table)[:, -2:], 0)
        evidence = np.empty((2 * kinds + len(self._traits) + len(text), self.intents), np.float32)
        evidence[:kinds] = own
        evidence[kinds : 2 * kinds] = np.where(own == best[:, 1:], best[:, :1], best[:, 1:])
        evidence[2 * kinds : 2 * kinds + len(self._traits)] = self._traits
        evidence[len(evidence) - len(text) :] = text
        return evidence

    def odds(self, likeness: Likeness, among: list[int] | None = None) -> Vector:
        """The judge's verdict on each intent, or on those `among` these."""
        odds: Vector = judge.judge(self._judge, self.evidence(likeness))
        heads = likeness.table[: judge.CLOSENESS + 1, :-1]
        if among is not None:
            odds, heads = odds[:, among], heads[:, among]
        if self.has_views:
            heads = self._head_weights @ heads
            odds[judge.ASKS] += heads - heads.max()
        return odds

    def share_of_commands(self, intent: int) -> float:
        """The share of its examples that ask for something to be done or stopped, as far as is known."""
        return float(self._view_centres[-1][intent, _COMMANDS].sum()) if self.has_views else 1.0

    def opposed(self, likeness: Likeness) -> int | None:
        """The intent that has a dissimilar sentence as the text's nearest landmark, and within its reach."""
        if not len(self._opposed):
            return None
        place = int(likeness.cosines.argmax()) - len(likeness.cosines)
        reached = -place <= len(self._opposed) and likeness.cosines[place] > self._reach[place]
        return int(self._opposed[place]) if reached else None

    def among(self, likeness: Likeness, allowed: list[int], twins: Sequence[Sequence[int]]) -> Likeness:
        """The likeness had the bot lacked the excluded intents that look like the nearest allowed one.

        An excluded intent that fits the text clearly better is still a rival. `twins` gives, for each
        intent, those that share a declared sentence with it.
        """
        table = likeness.table.copy()
        fits, nearest = table[judge.FIT], table[judge.NEAREST]
        intent = allowed[int(nearest[allowed].argmax())]
        alike = (1 - (nearest - nearest[intent]) / _ALIKE_WITHIN).clip(0, 1)
        alike[list(twins[intent])] = 1
        alike[[*allowed, -1]] = 0
        # An intent much farther off than this one took nothing from it.
        fits[intent] += (alike * fits.clip(0))[nearest > nearest[intent] - 2 * _ALIKE_WITHIN].sum()
        table *= 1 - alike
        return likeness._replace(table=table)
