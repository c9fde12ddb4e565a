"""Values that the user turns down: "no onions", "without ham or olives"."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import filterfalse
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intentrec.lang.en import slots as english
from intentrec.slots.words import Words

IN_DECLINED_REQUEST = (english.REFUSAL,)
IN_REQUEST = (*IN_DECLINED_REQUEST, english.DISLIKE)
IN_FOLLOW_UP = (*IN_REQUEST, english.REMOVAL)

_REACH, _BESIDE = 9, 3  # words that a cue governs, and that the learned test reads on each side
_SURE = 1.5  # log odds; on held-out bots, 94% of the values above it are refused

Place = tuple[int, int, int]  # first word, stop, slot


def negated(
    words: Words,
    spans: Iterable[Place],
    cues: Sequence[re.Pattern[str]] = IN_REQUEST,
    heard: Collection[Place] = (),
) -> list[bool]:
    """For each span, in text order: whether a cue governs it, or it is `heard` as refused."""
    flags: list[bool] = []
    last_stop, last_slot = 0, -1
    for first, stop, slot in spans:
        before = words.phrase(max(last_stop, first - _REACH), first)
        if flags and flags[-1] and english.LIST_JOINT.fullmatch(before):
            # "No ham, olives please" starts afresh, where "no ham, olives or onions" goes on.
            goes_on = before != ", " or words.folded[stop : stop + 1] in english.LIST_GOES_ON
            flags.append(slot == last_slot and goes_on)
        else:
            cued = (first, stop, slot) in heard or any(cue.search(before) for cue in cues)
            cued = cued and not english.NO_REFUSAL.search(before)
            # As in "order no 12345".
            cued = cued and not (before.endswith(f"{english.NO} ") and words.folded[first].isdigit())
            flags.append(cued or words.folded[stop : stop + 2] == english.FREE_OF)
        last_stop, last_slot = stop, slot
    return flags


class Heard(NamedTuple):
    """Refusals that no cue shows, such as "leave the foam out": a linear test, pretrained with the tagger."""

    by_word: NDArray[np.float32]  # as `shares` lays it out
    bias: float

    def odds(self, places: list[Place]) -> list[float]:
        weighed = (shares(len(self.by_word), first, stop) for first, stop, _ in places)
        return [float(np.vdot(own, self.by_word)) + self.bias for own in weighed]

    def among(self, places: list[Place], asked_for: Callable[[Place], bool]) -> list[Place]:
        heard = [place for place, odds in zip(places, self.odds(places), strict=True) if odds > _SURE]
        # Values that have none beside them may be what the request is about.
        return heard if len(heard) < len(places) else [*filterfalse(asked_for, heard)]


def shares(count: int, first: int, stop: int) -> NDArray[np.float32]:
    """(words, 3): how much each word counts for the value itself, what is before it, and what is after."""
    found = np.zeros((count, 3), np.float32)
    found[first:stop, 0] = 1 / (stop - first)
    found[max(0, first - _BESIDE) : first, 1] = found[stop : stop + _BESIDE, 2] = 0.5
    return found
