"""What parsing gives back."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from intentrec.values import to_json

Reason = Literal["declined", "mentioned", "too_long", "unsure"]


class Decision(NamedTuple):
    """The part of a result that does not depend on slots."""

    intent: str | None
    confidence: float
    ranking: list[tuple[str, float]]
    negated: str | None
    reason: Reason | None

    def result(
        self, text: str, slots: dict[str, Any], entities: list["EntityMatch"], missing: list[str]
    ) -> "Result":
        intent, confidence, ranking, negated, reason = self
        return Result(text, intent, confidence, ranking, negated, slots, entities, missing, reason)


@dataclass(frozen=True)
class EntityMatch:
    """One value found in a text. `text` is always `result.text[start:end]`."""

    slot: str
    entity: str
    value: Any
    text: str
    start: int
    end: int
    negated: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "value": to_json(self.value)}


@dataclass(frozen=True)
class Result:
    """The reading of one text. Act on `intent`: it is None when the bot should not act."""

    text: str
    intent: str | None
    confidence: float
    ranking: list[tuple[str, float]]
    negated: str | None
    slots: dict[str, Any]
    entities: list[EntityMatch]
    missing: list[str]
    reason: Reason | None = None  # why there is no intent

    def to_dict(self) -> dict[str, Any]:
        """The result as plain JSON."""
        return {
            "text": self.text,
            "intent": self.intent,
            "confidence": self.confidence,
            "ranking": [list(pair) for pair in self.ranking],
            "negated": self.negated,
            "reason": self.reason,
            "slots": {name: to_json(value) for name, value in self.slots.items()},
            "entities": [entity.to_dict() for entity in self.entities],
            "missing": list(self.missing),
        }
