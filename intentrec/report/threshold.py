"""The threshold that suits a bot's test results."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from intentrec.formats import Row
from intentrec.report.metrics import Prediction

_CANDIDATES = [step / 20 for step in range(1, 20)]
_ENOUGH_NONE = 5
_HIGH = [*_CANDIDATES, 0.98, 0.99]
_LEAST_GAIN = 2


class Suggestion(NamedTuple):
    threshold: float
    reason: str


class Raised(NamedTuple):
    threshold: float
    stopped: int  # wrong answers
    lost: int  # right ones


def raised(rows: Sequence[Row], predictions: Sequence[Prediction], current: float) -> dict[str, Raised]:
    """For each intent that would gain by its own, the threshold with the most right less wrong actions."""
    fired = defaultdict(list)
    for row, prediction in zip(rows, predictions, strict=True):
        if answer := prediction.answer(current):
            fired[answer].append((prediction.confidence or 0, row.intent == answer))

    def at(threshold: float, answers: list[tuple[float, bool]]) -> Raised:
        withheld = [right for confidence, right in answers if confidence < threshold]
        return Raised(threshold, withheld.count(False), withheld.count(True))

    best = {
        name: max((at(threshold, answers) for threshold in _HIGH), key=lambda r: r.stopped - r.lost)
        for name, answers in sorted(fired.items())
    }
    return {name: found for name, found in best.items() if found.stopped - found.lost >= _LEAST_GAIN}


def suggest(rows: Sequence[Row], predictions: Sequence[Prediction], current: float) -> Suggestion:
    """The most right actions less wrong ones. A change must gain more than chance would."""

    def actions(threshold: float) -> tuple[int, int]:
        answers = [(row.intent, p.answer(threshold)) for row, p in zip(rows, predictions, strict=True)]
        acted = [label == answer for label, answer in answers if answer is not None]
        return sum(acted), len(acted) - sum(acted)

    right, wrong = actions(current)

    def gain(threshold: float) -> tuple[float, float]:
        now_right, now_wrong = actions(threshold)
        more_right, more_wrong = now_right - right, now_wrong - wrong
        chance = 1.5 * math.sqrt(abs(more_right + more_wrong))
        return more_right - more_wrong - chance, -abs(threshold - current)

    # Without out-of-scope sentences, a lower threshold shows all its gain and none of its cost.
    blind = sum(row.intent is None for row in rows) < _ENOUGH_NONE
    best = max([current, *(t for t in _CANDIDATES if t > current or not blind)], key=gain)
    if best != current:
        now_right, now_wrong = actions(best)
        return Suggestion(
            best,
            f"Set threshold={best:g} in place of {current:g}: the bot then acts rightly on {now_right:,} "
            f"of these sentences and wrongly on {now_wrong:,}, against {right:,} and {wrong:,} now.",
        )
    if blind and (withheld := actions(0)[0] - right):
        return Suggestion(
            current,
            f"Keep threshold={current:g} for now. It withholds the right answer from {withheld:,} of these "
            f"sentences, but judging a lower one takes at least {_ENOUGH_NONE} that the bot must not act on "
            "(add_none, or rows with no intent).",
        )
    return Suggestion(current, f"Keep threshold={current:g}: no other is clearly better on these sentences.")
