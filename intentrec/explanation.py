"""Why a text got its answer."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from intentrec.engine import Engine, unparsed
from intentrec.intents.judge import ASKS, DECLINES, MENTIONS
from intentrec.intents.reading import Reading
from intentrec.result import Decision, Result
from intentrec.text import MAX_TEXT_LENGTH, UNSPACED, blank
from intentrec.turn import Turn

_NEAREST = 5
_WORDS_TRIED, _LEAST_LOSS = 16, 0.05
_SAME_WORD = re.compile(rf"(?:[^\W{UNSPACED}]|['’]){{2}}")


class Neighbour(NamedTuple):
    text: str
    intent: str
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
    mattered: list[str]

    def to_dict(self) -> dict[str, Any]:
        """The explanation as plain JSON."""
        return {
            "result": self.result.to_dict(),
            "reason": self.reason,
            "threshold": self.threshold,
            "runner_up": self.runner_up and list(self.runner_up),
            "nearest": [neighbour._asdict() for neighbour in self.nearest],
            "attention": [word._asdict() for word in self.attention],
            "mattered": list(self.mattered),
        }

    def __str__(self) -> str:
        lines = [self.reason]
        if self.runner_up:
            lines.append(f"Runner-up: {self.runner_up[0]} ({self.runner_up[1]:.2f})")
        if self.mattered:
            lines.append("Words that mattered: " + ", ".join(map(repr, self.mattered)))
        if self.nearest:
            lines.append("Nearest examples:")
            lines += [f"  {near.similarity:.2f}  {near.text!r} ({near.intent})" for near in self.nearest]
        return "\n".join(lines)


def explain(engine: Engine, text: str, turn: Turn) -> Explanation:
    if not engine.accepts(text):
        reason = f"None: the text is longer than {MAX_TEXT_LENGTH:,} characters."
        return Explanation(unparsed(text), reason, turn.threshold, None, [], [], [])
    outcome = engine.decider.find(text, turn)
    result, reading = engine.result(text, outcome, turn), outcome.reading
    runner_up = result.ranking[1] if len(result.ranking) > 1 else None
    threshold = (
        turn.thresholds.get(result.ranking[0][0], turn.threshold) if result.ranking else turn.threshold
    )
    words = _attention(reading, engine.reader.embedder.attention(reading.features).tolist())
    mattered = _mattered(engine, reading, words, result, turn)
    attention = [
        word._replace(start=word.start + reading.start, end=word.end + reading.start) for word in words
    ]
    reason = _reason(result, engine.decider.decide(outcome, turn), reading, threshold)
    return Explanation(result, reason, threshold, runner_up, _nearest(engine, reading), attention, mattered)


def _reason(result: Result, alone: Decision, reading: Reading, threshold: float) -> str:
    """`alone` is the decision without the turn before."""
    if not result.ranking:
        return "None: `only` allows no intent."
    best, score = result.ranking[0]
    if result.intent and (result.intent, score) != (alone.intent, alone.confidence):
        return f"{result.intent}: the text continues the request of the turn before."
    if result.reason == "declined":
        return f"None: the text is about {result.negated}, but declines it."
    if result.reason == "mentioned":
        return f"None: the text is about {best}, but does not ask for it."
    if result.intent is None and reading.declared:
        return "None: the text is declared as a None example, or under several intents."
    if result.intent is None:
        below = f"None: the best intent, {best}, scores {score:.2f}, below the threshold of {threshold:g}."
        return below + " It is most like a None example." * reading.likeness.nearest_is_none
    part = f"the part {reading.text.strip()!r}" if reading.text != result.text else "the text"
    instead = f" It declines {result.negated}." if result.negated else ""
    if reading.declared:
        return f"{result.intent}: {part} is one of its declared sentences.{instead}"
    return f"{result.intent}: {part} scores {score:.2f}, against a threshold of {threshold:g}.{instead}"


def _nearest(engine: Engine, reading: Reading) -> list[Neighbour]:
    texts, names = engine.artifact["intents"].meta["texts"], engine.reader.names
    cosines, labels = reading.likeness.cosines[: len(texts)], engine.reader.scorer.labels
    nearest: dict[tuple[str, str], float] = {}
    for index in (index for index in (-cosines).argsort(kind="stable") if texts[index]):
        nearest.setdefault((texts[index], names[labels[index]]), min(float(cosines[index]), 1.0))
        if len(nearest) == _NEAREST:
            break
    return [Neighbour(*example, similarity) for example, similarity in nearest.items()]


def _mattered(
    engine: Engine, reading: Reading, words: list[Attended], result: Result, turn: Turn
) -> list[str]:
    """The words without which the outcome is clearly less likely, the weightiest first."""
    if not result.ranking or result.reason == "unsure":
        return []
    outcome = {"declined": DECLINES, "mentioned": MENTIONS}.get(result.reason or "", ASKS)
    place = outcome, engine.reader.intents[result.intent or result.negated or result.ranking[0][0]]
    tried = sorted((word for word in words if word.text[0].isalnum()), key=lambda word: -word.weight)
    losses = {}
    for word in tried[:_WORDS_TRIED]:
        without = engine.reader.read(blank(reading.text, [(word.start, word.end)]), turn)
        losses[word.text] = reading.chances()[place] - without.chances()[place]
    least = max(_LEAST_LOSS, max(losses.values(), default=0) / 3)
    return sorted((word for word in losses if losses[word] > least), key=lambda word: -losses[word])[
        :_NEAREST
    ]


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
