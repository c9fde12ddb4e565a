"""Several requests in one text, told apart by a model that has only seen single ones."""

import re
from typing import NamedTuple

from intentrec.engine import Engine, unparsed
from intentrec.intents.decision import LONGEST_STRETCH
from intentrec.intents.judge import DECLINES
from intentrec.intents.reading import Reading
from intentrec.lang.clauses import JOINT, NEXT_REQUEST
from intentrec.result import Result
from intentrec.text import blank
from intentrec.turn import Turn

# All of these are log-odds. A split must explain the text better than the whole does, by its joint's cost.
_SURE = 6.0
_COST_NEXT, _COST_AND, _COST_MARK, _COST_PASSED = -1.0, 1.0, 3.0, 4.0
_LEAST = 0.0
_PIECES_IN_A_REQUEST = 4
_MOST_JOINTS = 60


class _Split(NamedTuple):
    score: float
    parts: tuple[Reading, ...]


def parse_requests(engine: Engine, text: str, turn: Turn) -> list[Result]:
    if not engine.accepts(text):
        return [unparsed(text)]
    parts = _best_split(engine, text, turn)
    if len(parts) < 2:
        return engine.slots.items(engine.parse(text, turn))
    # Only the first part can be an answer to the turn before.
    turns = [turn, *[turn._replace(after=None, expect=None)] * (len(parts) - 1)]
    return [
        item
        for part, own in zip(parts, turns, strict=True)
        for item in engine.slots.items(
            engine.result(text, engine.decider.resolve(part, own), own, alone=False)
        )
    ]


def _best_split(engine: Engine, text: str, turn: Turn) -> tuple[Reading, ...]:
    joints = [joint for joint in JOINT.finditer(text) if joint.start() > 0 and joint.end() < len(text)]
    if not joints or engine.reader.declared.has(text):
        return ()
    joints = joints[:_MOST_JOINTS]
    starts, ends = [0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(text)]
    # best[n] holds, for each intent that the last part can have, the best reading of the first n pieces.
    best: list[dict[int, _Split]] = [{-1: _Split(0, ())}]
    for last, end in enumerate(ends):
        # A piece that no intent fits may be passed over.
        best.append(
            {intent: _Split(score - _COST_PASSED, parts) for intent, (score, parts) in best[-1].items()}
        )
        for first in range(max(0, last + 1 - _PIECES_IN_A_REQUEST), last + 1):
            whole = first == 0 and end == len(text)
            if whole or end - starts[first] > LONGEST_STRETCH:
                continue
            part = engine.reader.read(text[starts[first] : end], turn, starts[first])
            if _strength(part) < _LEAST:
                continue
            gain = _strength(part) - (_cost(joints[first - 1][0]) if first else 0)
            for intent, before in best[first].items():
                if intent == part.top and not _repeats(engine, before.parts[-1], part, turn):
                    continue
                if part.top not in best[-1] or before.score + gain > best[-1][part.top].score:
                    best[-1][part.top] = _Split(before.score + gain, (*before.parts, part))
    split = max(best[-1].values(), key=lambda split: split.score)
    if (
        len(split.parts) > 1
        and len(text) <= LONGEST_STRETCH
        and _strength(engine.reader.read(text, turn)) >= split.score
    ):
        return ()
    return split.parts


def _strength(part: Reading) -> float:
    """How surely it asks for an intent or declines one."""
    return min(max(part.logit, float(part.odds[DECLINES].max()) if part.refuses else part.logit), _SURE)


def _cost(joint: str) -> float:
    if NEXT_REQUEST.search(joint):
        return _COST_NEXT
    return _COST_AND if re.search(r"[\w&]", joint) else _COST_MARK


def _repeats(engine: Engine, first: Reading, second: Reading, turn: Turn) -> bool:
    """Whether two parts ask for one intent twice: each is whole, and they fill a slot differently."""
    name = engine.reader.names[first.top]
    values = []
    for part in (first, second):
        matches = engine.slots.entities(part.text, part.features, name, turn)
        if part.logit < _SURE / 2 or len(blank(part.text, [(m.start, m.end) for m in matches]).split()) < 2:
            return False
        values.append({match.slot: match.value for match in matches})
    return any(values[0].get(slot, value) != value for slot, value in values[1].items())
