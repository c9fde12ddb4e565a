"""Why a text got its answer."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from intentrec.engine import Engine, unparsed
from intentrec.intents.decision import Reading
from intentrec.intents.declining import Outcome
from intentrec.result import Result
from intentrec.text import MAX_TEXT_LENGTH, UNSPACED
from intentrec.turn import Turn

_NEAREST = 5
_SAME_WORD = re.compile(rf"(?:[^\W{UNSPACED}]|['’]){{2}}")


class Neighbour(NamedTuple):
    text: str
    intent: str | None
    similarity: float


class Attended(NamedTuple):
    text: str
    start: int
    end: int
    weight: float


@dataclass(frozen=True)
class Explanation:
    result: Result
    reason: str
    threshold: float
    runner_up: tuple[str, float] | None
    nearest: list[Neighbour]
    attention: list[Attended]  # each word in text order, with its share of the attention

    def to_dict(self) -> dict[str, Any]:
        """The explanation as plain JSON."""
        return {
            "result": self.result.to_dict(),
            "reason": self.reason,
            "threshold": self.threshold,
            "runner_up": self.runner_up and list(self.runner_up),
            "nearest": [neighbour._asdict() for neighbour in self.nearest],
            "attention": [word._asdict() for word in self.attention],
        }

    def __str__(self) -> str:
        lines = [self.reason]
        if self.runner_up:
            lines.append(f"Runner-up: {self.runner_up[0]} ({self.runner_up[1]:.2f})")
        if words := sorted(self.attention, key=lambda word: -word.weight)[:_NEAREST]:
            lines.append("Attended to: " + ", ".join(f"{word.text!r} {word.weight:.0%}" for word in words))
        if self.nearest:
            lines.append("Nearest examples:")
            lines += [f"  {near.similarity:.2f}  {near.text!r} ({near.intent})" for near in self.nearest]
        return "\n".join(lines)


def explain(engine: Engine, text: str, turn: Turn) -> Explanation:
    if not engine.accepts(text):
        reason = f"None: the text is longer than {MAX_TEXT_LENGTH:,} characters."
        return Explanation(unparsed(text), reason, turn.threshold, None, [], [])
    outcome = engine.resolve(engine.decider.read(text, turn), turn)
    result, reading = engine.result(text, outcome, turn), outcome.reading
    runner_up = result.ranking[1] if len(result.ranking) > 1 else None
    attention = _attention(reading, engine.decider.embedder.attention(reading.features).tolist())
    reason = _reason(result, outcome, turn.threshold)
    return Explanation(result, reason, turn.threshold, runner_up, _nearest(engine, reading), attention)


def _reason(result: Result, outcome: Outcome, threshold: float) -> str:
    if not result.ranking:
        return "None: `only` allows no intent."
    best, score = result.ranking[0]
    if result.intent is None and result.negated:
        return f"None: the text is about {result.negated}, but declines it."
    if result.intent is None and outcome.reading.declared:
        return "None: the text is declared as a None example, or under several intents."
    if result.intent is None:
        return f"None: the best intent, {best}, scores {score:.2f}, below the threshold of {threshold:g}."
    if outcome.reading.declared:
        return f"{result.intent}: the text is one of its declared sentences."
    instead = f" It declines {result.negated}." if result.negated else ""
    return (
        f"{result.intent}: it scores {result.confidence:.2f}, against a threshold of {threshold:g}.{instead}"
    )


def _nearest(engine: Engine, reading: Reading) -> list[Neighbour]:
    texts, names = engine.artifact["intents"].meta["texts"], [*engine.decider.names, None]
    cosines, labels = reading.evidence.cosines[: len(texts)], engine.decider.scorer.labels
    order = islice((index for index in (-cosines).argsort(kind="stable") if texts[index]), _NEAREST)
    return [Neighbour(texts[index], names[labels[index]], min(float(cosines[index]), 1.0)) for index in order]


def _attention(reading: Reading, shares: list[float]) -> list[Attended]:
    """Pieces of one word are joined, and what fell on the encoder's own markers is left out."""
    words: list[Attended] = []
    for (start, end), share in zip(reading.features.offsets.tolist(), shares, strict=True):
        piece = reading.text[start:end]
        if not piece.strip():
            continue
        start += len(piece) - len(piece.lstrip())
        if words and start <= words[-1].end and _SAME_WORD.fullmatch(reading.text, start - 1, start + 1):
            earlier = words.pop()
            start, share = earlier.start, share + earlier.weight
        words.append(Attended(reading.text[start:end], start, end, share))
    total = sum(word.weight for word in words)
    return [word._replace(weight=word.weight / total) for word in words]
