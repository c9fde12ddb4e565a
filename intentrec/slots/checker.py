"""The checker: a pretrained network that reads a text again, with its values marked.

It says which slot each value is for, if any, and whether the user turns it down. It is not trained for a bot.
It compares each value with what it made of the bot's examples.
"""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from intentrec.encoder.session import Session, open_session
from intentrec.slots.decoder import Filler
from intentrec.slots.schema import Schema
from intentrec.slots.tagger import INSIDE, Inputs, Scores

WIDTH = 96
OUTPUTS = ["odds", "states", "own_gist"]
GRAPH, GISTS, TYPICAL, NAMES = "checker.graph", "checker.gists", "checker.typical", "checker.names"
# Log odds for each value and slot: that it is this slot's rather than none's, and that it is refused there.
FITS, REFUSED = range(2)
_CUE = 3.0  # what a cue adds to the log odds of a refusal; on held-out bots, 2 to 4 do best

Floats = NDArray[np.float32]
Place = tuple[int, int]  # first word, stop
Cued = Callable[[list[Filler]], list[bool]]  # whether a cue such as "without" governs each


class Shown(NamedTuple):
    """What the examples show of an intent."""

    gist: Floats  # the mean of their gists
    typical: Floats  # for each slot, the mean state of its values
    names: Floats  # for each slot, the gist of its name


class Reading(NamedTuple):
    odds: Floats  # (values, slots, 2)
    states: Floats  # (values, WIDTH)
    gist: Floats  # of the text


class Check:
    """One text, for one intent. It is read again only for a value with new edges."""

    def __init__(self, session: Session, text: Inputs, shown: Shown, cued: Cued) -> None:
        self._arguments, self._cued = (session, text, shown), cued
        self._odds: dict[Place, list[list[float]]] = {}  # by slot, with the fits as log probabilities

    def wanted(self, spans: list[Filler]) -> list[Filler]:
        """Those that the user does not turn down."""
        odds = [own[REFUSED][span.slot] for span, own in zip(spans, self._read(spans), strict=True)]
        if any(-_CUE < own <= 0 for own in odds):
            odds = [own + _CUE * cued for own, cued in zip(odds, self._cued(spans), strict=True)]
        return [span for span, own in zip(spans, odds, strict=True) if own <= 0]

    def agrees(self, spans: list[Filler]) -> bool:
        """Whether each is likelier for its slot than not."""
        fits = zip(spans, self._read(spans), strict=True)
        return all(math.exp(odds[FITS][span.slot]) > 0.5 for span, odds in fits)

    def weighed(
        self, scores: Scores, fixed: list[Filler], spans: list[Filler]
    ) -> tuple[Scores, list[Filler]]:
        """The scores and the `fixed` spans, plus the fits of `spans`.

        A span's words share its fits, so that no part of a value escapes the doubt.
        """
        by_word = np.zeros(scores.shape[:2], np.float32)
        for (first, stop, *_), odds in zip(spans, self._read(spans), strict=True):
            by_word[first:stop] = np.divide(odds[FITS], stop - first)
        scores = scores.copy()
        scores[..., INSIDE] += by_word
        paid = (float(by_word[first:stop, slot].sum()) for first, stop, slot, _ in fixed)
        return scores, [s._replace(score=s.score + own) for s, own in zip(fixed, paid, strict=True)]

    def _read(self, spans: list[Filler]) -> list[list[list[float]]]:
        places = [span[:2] for span in spans]
        if not self._odds.keys() >= {*places}:
            odds = read(*self._arguments, places).odds
            odds[..., FITS] -= np.logaddexp.reduce(odds[..., FITS], axis=1, keepdims=True, initial=0)
            self._odds = dict(zip(places, odds.transpose(0, 2, 1).tolist(), strict=True))
        return [self._odds[place] for place in places]


class Checker:
    def __init__(self, schema: Schema, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._session = session(arrays[GRAPH].tobytes())
        gists, *by_slot = (arrays[name].astype(np.float32) for name in (GISTS, TYPICAL, NAMES))
        # The slots of all intents are stored end to end.
        stops = np.cumsum([len(roles) for roles in schema.roles.values()])[:-1]
        shown = map(Shown, gists, *(np.split(array, stops) for array in by_slot))
        self._shown = dict(zip(schema.roles, shown, strict=True))

    def of(self, intent: str, text: Inputs, cued: Cued) -> Check:
        return Check(self._session, text, self._shown[intent], cued)


def read(session: Session, text: Inputs, shown: Shown, places: list[Place]) -> Reading:
    inputs = text._asdict() | shown._asdict() | {"places": np.array(places, np.int64)}
    return Reading(*session.run(OUTPUTS, inputs))


@lru_cache(maxsize=4)
def session(graph: bytes) -> Session:
    """The bots of one preset share it."""
    return open_session(graph)
