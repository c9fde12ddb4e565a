"""The one decoder: learned spans and candidates compete, and the best set that does not overlap wins."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intentrec.slots.tagger import END, INSIDE, START, Scores

LONGEST = 48  # words in a value that only the tagger found
BARRED = -1e4
_CLOSERS = {"(": ")", "[": "]", '"': '"', "“": "”", "«": "»"}
_SIGNS = frozenset([*_CLOSERS, *_CLOSERS.values()])


class Filler(NamedTuple):
    """A run of words that fills a slot."""

    first: int
    stop: int
    slot: int
    score: float


def score(scores: Scores, first: int, stop: int, slot: int) -> float:
    column = scores[first:stop, slot].tolist()
    total: float = column[0][START] + sum(word[INSIDE] for word in column) + column[-1][END]
    return total


def best_part(scores: Scores, first: int, stop: int, slot: int) -> float:
    """The highest score of any span within these words."""
    best = unfinished = BARRED
    for start, inside, end in scores[first:stop, slot].tolist():
        unfinished = max(unfinished, start) + inside
        best = max(best, unfinished + end)
    return best


def learned(scores: Scores) -> list[Filler]:
    """Each span that beats leaving its words out, with its best slot."""
    start, inside, end = np.ascontiguousarray(scores.T)
    totals = inside.cumsum(axis=1)
    opening, closing = (start + inside - totals)[:, :, None], (end + totals)[:, None]
    spans: list[Filler] = []
    # Blocks keep the table linear in the length of the text.
    for base in range(0, len(scores), LONGEST):
        table = opening[:, base : base + LONGEST] + closing[:, :, base : base + 2 * LONGEST]
        best = table.max(axis=0)
        firsts, lasts = found = ((best > 0) & _band()[: len(best), : best.shape[1]]).nonzero()
        slots = table[:, firsts, lasts].argmax(axis=0)
        spans += map(
            Filler,
            (firsts + base).tolist(),
            (lasts + base + 1).tolist(),
            slots.tolist(),
            best[found].tolist(),
        )
    return spans


@cache
def _band() -> NDArray[np.bool_]:
    """Which pairs of a first and a last word make a span."""
    lengths = np.arange(2 * LONGEST) - np.arange(LONGEST)[:, None]
    return (lengths >= 0) & (lengths < LONGEST)


def settle(spans: Iterable[Filler], count: int) -> list[Filler]:
    """The spans with the highest sum of scores that do not overlap, in text order."""
    ending: dict[int, list[Filler]] = {}
    for span in spans:
        ending.setdefault(span.stop, []).append(span)
    totals = [0.0] * (count + 1)
    winners: dict[int, Filler] = {}
    for stop in range(1, count + 1):
        totals[stop] = totals[stop - 1]
        for span in ending.get(stop, ()):
            if totals[span.first] + span.score > totals[stop]:
                totals[stop], winners[stop] = totals[span.first] + span.score, span
    chosen = []
    while count:
        if winner := winners.get(count):
            chosen.append(winner)
        count = winner.first if winner else count - 1
    return chosen[::-1]


def encloses(typed: list[str]) -> bool:
    """Whether these words stand in one pair of brackets."""
    return typed[0] in "([" and _CLOSERS[typed[0]] == typed[-1]


def balance(typed: list[str], first: int, stop: int, limit: int) -> tuple[int, int]:
    """Take in a closing bracket or quote before the word `limit`, and drop those only at the edges."""
    if _SIGNS.isdisjoint(typed[first:stop]):
        return first, stop
    for opener, closer in _CLOSERS.items():
        inner = typed[first:stop]
        if opener in inner or closer in inner:
            unclosed = (
                inner.count(opener) % 2 if opener == closer else inner.count(opener) > inner.count(closer)
            )
            if unclosed and stop < limit and typed[stop] == closer:
                stop += 1
            signs = [at for at in range(first, stop) if typed[at] in (opener, closer)]
            if {first, stop - 1}.issuperset(signs) and stop - first > len(signs):
                first, stop = first + (first in signs), stop - (stop - 1 in signs)
    return first, stop
