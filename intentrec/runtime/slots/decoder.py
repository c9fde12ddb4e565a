"""The one decoder: learned spans and candidates compete, and the best set that does not overlap wins."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from intentrec.runtime.slots.tagger import END, INSIDE, START, Scores

LONGEST = 48  # words in a value that only the tagger found
BARRED = -1e4


class Span(NamedTuple):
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


def learned(scores: Scores) -> list[Span]:
    """Each span that beats leaving its words out, with its best slot."""
    count = len(scores)
    totals = scores[:, :, INSIDE].cumsum(axis=0)
    opening, closing = scores[:, :, START] + scores[:, :, INSIDE] - totals, scores[:, :, END] + totals
    spans = []
    # Blocks keep the table linear in the length of the text.
    for base in range(0, count, LONGEST):
        table = opening[base : base + LONGEST, None] + closing[None, base : base + 2 * LONGEST]
        slots, best = table.argmax(axis=2), table.max(axis=2)
        firsts, lasts = np.nonzero(best > 0)
        for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
            if 0 <= last - first < LONGEST:
                spans.append(
                    Span(base + first, base + last + 1, slots.item(first, last), best.item(first, last))
                )
    return spans


def settle(spans: Iterable[Span], count: int) -> list[Span]:
    """The spans with the highest sum of scores that do not overlap, in text order."""
    ending: dict[int, list[Span]] = {}
    for span in spans:
        ending.setdefault(span.stop, []).append(span)
    totals = [0.0] * (count + 1)
    winners: dict[int, Span] = {}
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
