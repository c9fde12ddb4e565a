"""What parsing gives back, as objects and as JSON."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from intentrec.errors import IntentRecError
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


_NAME, _NUMBER = (str, type(None)), (int, float)
_RESULT = {
    "text": str,
    "intent": _NAME,
    "confidence": _NUMBER,
    "ranking": list,
    "negated": _NAME,
    "slots": Mapping,
    "entities": list,
    "missing": list,
}
_MATCH = {"slot": str, "entity": str, "value": object, "text": str, "start": int, "end": int, "negated": bool}


def restore(data: object, intents: Collection[str], read_value: Callable[..., Any]) -> Result:
    """An earlier turn's result, from its JSON. `read_value` is as `SlotFiller.from_json`."""
    if not isinstance(data, Mapping):
        hint = " Decode the JSON first." if isinstance(data, str | bytes) else ""
        raise IntentRecError(
            f"after must be the Result of the turn before, or its to_dict(), not {type(data).__name__}.{hint}"
        )
    fields = _fields(data, _RESULT, "after")
    intent = fields["intent"] or fields["negated"]
    if intent is not None and intent not in intents:
        raise _wrong("after.intent", f"{intent!r:.100} is no intent of this model")
    if not 0 <= fields["confidence"] <= 1:
        raise _wrong("after.confidence", "it must be from 0 to 1")
    if not all(isinstance(name, str) for name in fields["missing"]):
        raise _wrong("after.missing", "it must hold the names of slots")

    def value(slot: str, stored: object, whole: bool) -> Any:
        try:
            return read_value(intent, slot, stored, whole=whole)
        except ValueError as error:
            raise _wrong(f"The value of {slot!r:.100} in after", str(error)) from None

    slots = {slot: value(slot, stored, True) for slot, stored in fields["slots"].items()}
    matches = [_fields(match, _MATCH, "after.entities") for match in fields["entities"]]
    entities = [EntityMatch(**m | {"value": value(m["slot"], m["value"], False)}) for m in matches]
    # A later turn reads nothing from the ranking.
    fields.update(ranking=[], slots=slots, entities=entities)
    return Result(**fields)


def _fields(data: object, types: Mapping[str, Any], place: str) -> dict[str, Any]:
    for name, kind in types.items():
        if not isinstance(data, Mapping) or name not in data:
            raise _wrong(f"{place}.{name}", "it is missing")
        if not isinstance(data[name], kind):
            raise _wrong(f"{place}.{name}", f"it cannot be a {type(data[name]).__name__}")
    return {name: data[name] for name in types}  # type: ignore[index]


def _wrong(place: str, cause: str) -> IntentRecError:
    return IntentRecError(f"{place} is wrong: {cause}. Pass the earlier result's to_dict() unchanged.")
