"""From a text's embedding to the evidence on each intent, and the judge's verdict on that."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from intentrec.encoder import views
from intentrec.intents import judge
from intentrec.intents.embedder import Vector
from intentrec.intents.products import Products

_SHARPNESS = 2.0
# The meaning's share of the cosine that the ridge sees.
_MEANING_SHARE = 0.3
# An excluded intent is a look-alike while its nearest example is less than this much nearer.
_ALIKE_WITHIN = 0.1
# The ridge gives about zero to an intent that has no example near the text, so it is asked about these only.
_NEAREST_INTENTS = 48
_JUDGE = "judge."
_TEXT = slice(views.ACT_LOGITS.start, views.REFUSES + 1)
# The matrices of each intent's centre in each view, and of its acts.
VIEW_CENTRES = dict(
    zip(("meaning", "subject", "thing", "act"), (*views.VIEWS, views.ACT_LOGITS), strict=True)
)


def kernel(xp: ModuleType, cosines: Any) -> Any:
    return xp.exp(_SHARPNESS * (cosines - 1))


def point(xp: ModuleType, embeddings: Any, width: int) -> Any:
    """Unit vectors whose products are the cosines that the ridge sees. Views start at `width`."""
    if embeddings.shape[-1] == width:
        return embeddings
    vectors, meanings = embeddings[..., :width], embeddings[..., width:][..., views.MEANING]
    return xp.concatenate([vectors * (1 - _MEANING_SHARE) ** 0.5, meanings * _MEANING_SHARE**0.5], -1)


class Likeness(NamedTuple):
    cosines: Vector  # to each landmark
    table: Vector  # (kinds of likeness, intents + 1); the last column is for the None examples
    views: Vector

    @property
    def nearest_is_none(self) -> bool:
        return bool(self.table[judge.NEAREST].argmax() == self.table.shape[1] - 1)


class Scorer:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._coefficients, self._traits = arrays["coefficients"], arrays["traits"]
        self.labels = arrays["labels"]
        # Under `augment`, the last landmarks are dissimilar sentences: their intents and least cosines.
        self._opposed, self._reach = arrays.get("opposed", ()), arrays.get("reach", ())
        self._judge = {name.removeprefix(_JUDGE): arrays[name] for name in arrays if name.startswith(_JUDGE)}
        self.intents, self.width = arrays["intent_centres"].shape
        self.has_views = "meanings" in arrays
        parts = [("landmarks", slice(self.width)), ("intent_centres", slice(self.width))]
        if self.has_views:
            seen = {"meanings": views.MEANING} | {f"{name}_centres": at for name, at in VIEW_CENTRES.items()}
            parts += [(name, slice(self.width + at.start, self.width + at.stop)) for name, at in seen.items()]
        self._products = Products(arrays, parts)

    @cached_property
    def _leads(self) -> Any:
        return judge.leads(np, self._judge, self._traits[: len(self._judge["leads"]), 0])

    def likeness(self, embedding: Vector) -> Likeness:
        cosines, closeness, *seen = self._products(embedding)
        # The column past the None examples takes the landmarks that count as nobody's example.
        table = np.zeros((judge.PLAIN_LIKENESSES + len(seen), self.intents + 2), np.float32)
        table[judge.CLOSENESS, :-2] = closeness
        if seen:
            cosines += _MEANING_SHARE * (seen[0] - cosines)
            np.maximum.at(table[judge.PLAIN_LIKENESSES], self.labels, seen[0])
            table[judge.PLAIN_LIKENESSES + 1 :, :-2] = seen[1:]
        np.maximum.at(table[judge.NEAREST], self.labels, cosines)
        table = table[:, :-1]
        near: slice | NDArray[np.intp] = slice(None)
        if self.intents > 2 * _NEAREST_INTENTS:
            near = table[judge.NEAREST].argpartition(-_NEAREST_INTENTS)[-_NEAREST_INTENTS:]
        # Unlike `@`, `vecdot` never starts BLAS threads.
        table[judge.FIT, near] = np.vecdot(self._coefficients[near], kernel(np, cosines))
        return Likeness(cosines, table, embedding[self.width :])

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
        evidence = self.evidence(likeness)
        evidence = evidence if among is None else evidence[:, among]
        odds: Vector = judge.judge(self._judge, evidence)
        odds[judge.ASKS] += judge.trailing(np, self._leads, evidence)
        return odds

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
