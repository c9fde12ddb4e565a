"""From a whole message to the stretch that the answer rests on, and the answer."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from intentrec.intents.judge import ASKS, DECLINES, MENTIONS
from intentrec.intents.reading import CERTAIN, Reader, Reading
from intentrec.lang.clauses import JOINT, SENTENCE_END
from intentrec.result import Decision, Reason
from intentrec.text import Offsets
from intentrec.turn import Turn

# An adapter has seen requests amid this many characters. A longer text is read a sentence at a time.
LONGEST_STRETCH = 300
# Naming what was declined or mentioned takes less than an answer. A higher bar loses held-out refusals.
_NAMED = 0.25
# Each further part is one more chance of a false answer.
_PER_LOG_PART = 0.7
_MOST_CLAUSES, _MOST_PARTS = 6, 500
_WINDOW = re.compile(r"\S.{0,70}(?=\s|$)|\S{1,70}", re.DOTALL)


class Outcome(NamedTuple):
    reading: Reading  # what the answer rests on
    context: Offsets  # where its values may stand
    declined: int | None = None  # an intent that is turned down, there or elsewhere


class Decider:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._names = np.array(reader.names, object)

    def find(self, text: str, turn: Turn) -> Outcome:
        if len(text) <= LONGEST_STRETCH or self._reader.declared.has(text):
            return self.resolve(self._reader.read(text, turn), turn)
        return self._search(text, 0, turn) or self.resolve(self._reader.read("", turn), turn)

    def resolve(self, whole: Reading, turn: Turn) -> Outcome:
        """Most texts are settled by their first reading. The others are read again, in parts."""
        outcome = Outcome(whole, whole.span)
        if whole.declared or (whole.logit > 0 and not whole.refuses and not _aside(whole, turn)):
            return outcome
        outcome = outcome._replace(declined=self._declined(whole))
        if whole.refuses and (apart := self._apart(whole, turn)):
            return apart
        if _spoken_of(whole) or outcome.declined is not None or (whole.logit > 0 and not _aside(whole, turn)):
            return outcome
        cuts = _cuts(whole, turn)
        found = self._search(whole.text, whole.start, turn, cuts) if cuts else None
        if found and found.reading.logit > 0:
            return found._replace(context=outcome.context)
        return outcome

    def decide(self, outcome: Outcome, turn: Turn) -> Decision:
        reading, declined = outcome.reading, outcome.declined
        refused = declined is not None and declined == self._declined(reading)
        if refused:
            scores = reading.chances()[[ASKS, DECLINES]].sum(0, dtype=np.float64).clip(max=1)
            order = np.lexsort((-reading.logits, -scores))
        else:
            scores = 1 / (1 + np.exp(-reading.logits.clip(-CERTAIN, CERTAIN), dtype=np.float64))
            order = (-reading.logits).argsort(kind="stable")
        order = order if turn.only is None else order[: len(turn.only)]
        ranking = list(zip(self._names[order].tolist(), scores[order].tolist(), strict=True))
        name, confidence = ranking[0] if ranking else ("", 0.0)
        negated = None if declined is None else self._reader.names[declined]
        if name and not refused and confidence >= turn.thresholds.get(name, turn.threshold):
            return Decision(name, confidence, ranking, negated, None)
        reason: Reason = "declined" if negated else "mentioned" if _spoken_of(reading) else "unsure"
        return Decision(None, confidence, ranking, negated, reason)

    def _apart(self, whole: Reading, turn: Turn) -> Outcome | None:
        """What one clause asks for, where another turns something down."""
        spans = _spans(whole.text, JOINT)
        if not 1 < len(spans) <= _MOST_CLAUSES:
            return None
        clauses = [self._read(whole.text, whole.start, span, turn) for span in spans]
        refusals = self._refusals(clauses)
        if not refusals:
            return None
        place, declined = refusals[0]
        sides = [(spans[0][0], spans[place - 1][1])] if place else []
        sides += [(spans[place + 1][0], spans[-1][1])] if place + 1 < len(spans) else []
        known = dict(zip(spans, clauses, strict=True))
        rests = [known.get(side) or self._read(whole.text, whole.start, side, turn) for side in sides]
        rest = max(rests, key=lambda reading: (not _aside(reading, turn), reading.logit))
        if rest.logit > 0 and rest.top != declined and not _aside(rest, turn):
            return Outcome(rest, rest.span, declined)
        if whole.logit > 0 and whole.top != declined:
            return Outcome(whole, whole.span, declined)
        if whole.logit < 0 and self._declined(whole) is None:
            return Outcome(clauses[place], whole.span, declined)
        return None

    def _search(
        self, text: str, start: int, turn: Turn, cuts: re.Pattern[str] = SENTENCE_END
    ) -> Outcome | None:
        """The part that most surely asks for something, unless a later one takes that back."""
        spans = [window for span in _spans(text, cuts) for window in _windows(text, *span)]
        # Neighbours are read together where there are so many parts that they can only be scraps.
        step = math.ceil(len(spans) / _MOST_PARTS) or 1
        spans = [(spans[at][0], spans[at : at + step][-1][1]) for at in range(0, len(spans), step)]
        parts = [self._read(text, start, span, turn) for span in spans]
        if not parts:
            return None
        doubt = _PER_LOG_PART * math.log(len(parts))
        place = max(range(len(parts)), key=lambda at: (not _aside(parts[at], turn), parts[at].logit))
        best, following = parts[place], spans[min(place + 1, len(spans) - 1)]
        context = start + spans[max(place - 1, 0)][0], start + following[1]
        refusals = self._refusals(parts)
        for at, label in reversed(refusals):
            if best.logit < doubt or _aside(best, turn) or (at > place and label == best.top):
                return Outcome(parts[at], parts[at].span, label)
        if best.refuses and (apart := self._apart(best, turn)):
            return apart
        # "On second thoughts, don't" names nothing by itself.
        if place + 1 < len(parts) and parts[place + 1].refuses:
            both = self._read(text, start, (spans[place][0], following[1]), turn)
            if self._declined(both) == best.top:
                return Outcome(both, context, best.top)
        declined = next((label for _, label in refusals if label != best.top), None)
        return Outcome(best._replace(logits=best.logits - doubt, declared=False), context, declined)

    def _refusals(self, parts: list[Reading]) -> list[tuple[int, int]]:
        """The place of each part that declines an intent, and that intent."""
        return [(at, label) for at, part in enumerate(parts) if (label := self._declined(part)) is not None]

    def _declined(self, reading: Reading) -> int | None:
        chances = reading.chances()
        label = int(chances[DECLINES].argmax())
        if chances[DECLINES, label] <= _NAMED:
            return None
        return (
            label if chances[DECLINES, label] > max(chances[ASKS].max(), chances[MENTIONS, label]) else None
        )

    def _read(self, text: str, start: int, span: Offsets, turn: Turn) -> Reading:
        return self._reader.read(text[span[0] : span[1]], turn, start + span[0])


def _cuts(whole: Reading, turn: Turn) -> re.Pattern[str] | None:
    """Where an unsure text may hold a request of its own. A clause before a mere comma is rarely one."""
    text = whole.text.strip()
    joints = JOINT.findall(text)
    if joints and (turn.only or whole.social):
        return JOINT
    if SENTENCE_END.search(text):
        return SENTENCE_END
    return JOINT if re.search(r"\w", "".join(joints)) else None


def _spoken_of(reading: Reading) -> bool:
    asks, _, mentions = reading.chances()[:, reading.top]
    return bool(mentions > max(_NAMED, asks))


def _aside(part: Reading, turn: Turn) -> bool:
    """A greeting or thanks beside other matter is not what a message is for, unless the bot waits for one."""
    return part.social and turn.only is None


def _spans(text: str, cuts: re.Pattern[str]) -> list[Offsets]:
    edges = [0, *(edge for cut in cuts.finditer(text) for edge in cut.span()), len(text)]
    return [
        (start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if text[start:end].strip()
    ]


def _windows(text: str, start: int, end: int) -> Iterator[Offsets]:
    """A sentence that runs on is read in windows that overlap by half."""
    pieces = (
        [piece.span() for piece in _WINDOW.finditer(text, start, end)]
        if end - start > LONGEST_STRETCH
        else []
    )
    if len(pieces) < 2:
        yield start, end
    yield from ((first[0], second[1]) for first, second in pairwise(pieces))
