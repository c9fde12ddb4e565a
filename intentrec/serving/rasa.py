"""Rasa's `POST /model/parse`, for clients that were written against it."""

import json
import math
import re
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, Field

from intentrec.result import EntityMatch, Result
from intentrec.serving.refusal import Refusal
from intentrec.text import MAX_TEXT_LENGTH
from intentrec.values import Range, to_json

FALLBACK = "nlu_fallback"

_RANKED = 10
_PAYLOAD = re.compile(
    r"\s*/(?P<intent>[^{@\s][^{@]*)(?:@(?P<confidence>\d*\.?\d+))?(?P<entities>\{.+\})?", re.DOTALL
)


class RasaQuery(BaseModel):
    """Other keys, such as `message_id`, are ignored. Of a list, the first text is read."""

    text: str | Annotated[list[str], Field(min_length=1)]


class RasaIntent(BaseModel):
    name: str
    confidence: float


class RasaParsed(BaseModel):
    """Where the bot should not act, the intent is `nlu_fallback`."""

    text: str
    intent: RasaIntent
    entities: list[dict[str, Any]]
    text_tokens: list[tuple[int, int]]
    intent_ranking: list[RasaIntent]


def answer(result: Result, threshold: float) -> dict[str, Any]:
    ranking = result.ranking[:_RANKED]
    top = (result.intent, result.confidence) if result.intent else (FALLBACK, threshold)
    if not result.intent:
        ranking = [top, *ranking]
    # A Rasa client knows no negation, and would take "no onions" as an order for onions.
    entities = [_entity(match) for match in result.entities if not (match.negated or result.negated)]
    return _answer(result.text, top, ranking, entities)


def failure(refusal: Refusal) -> dict[str, Any]:
    reason = "NotAuthenticated" if refusal.status == 401 else refusal.status.phrase.replace(" ", "")
    return {
        "version": "3.6",
        "status": "failure",
        "message": str(refusal),
        "reason": reason,
        "details": {},
        "help": None,
        "code": refusal.status.value,
    }


def button(text: str) -> dict[str, Any] | None:
    """`/intent@0.9{"entity": "value"}`. Any name counts, since a button's intent often has no examples."""
    if len(text) > MAX_TEXT_LENGTH or not (payload := _PAYLOAD.match(text)):
        return None
    values = {}
    with suppress(ValueError, RecursionError):
        values = json.loads(payload["entities"] or "{}", parse_float=_number, parse_constant=str)
    start, end = payload.span("entities")
    entities = [
        {"entity": name, "value": each, "start": start, "end": end, "extractor": "RegexMessageHandler"}
        for name, value in values.items()
        for each in (value if isinstance(value, list) else [value])
    ]
    top = payload["intent"].strip(), min(1.0, float(payload["confidence"] or 1))
    return _answer(text, top, [top], entities)


def _number(digits: str) -> float | str:
    """JSON has no infinity, so a number that is too large stays as it was written."""
    return number if math.isfinite(number := float(digits)) else digits


def _answer(
    text: str, top: tuple[str, float], ranking: list[tuple[str, float]], entities: list[dict[str, Any]]
) -> dict[str, Any]:
    intent, *ranked = ({"name": name, "confidence": score} for name, score in [top, *ranking])
    intent["name"], slash, _ = top[0].partition("/")
    if slash:
        intent["full_retrieval_intent_name"] = top[0]
    tokens = [word.span() for word in re.finditer(r"\w+(?:['’]\w+)*", text[:MAX_TEXT_LENGTH])]
    return {
        "text": text,
        "intent": intent,
        "entities": entities,
        "text_tokens": tokens,
        "intent_ranking": ranked,
    }


def _entity(match: EntityMatch) -> dict[str, Any]:
    value = to_json(match.value)
    if isinstance(match.value, Range):
        value = {"from": value["start"], "to": value["end"]}
    role = {} if match.slot == match.entity else {"role": match.slot}
    place = {"start": match.start, "end": match.end}
    return {"entity": match.entity, **role, **place, "value": value, "extractor": "intentrec"}
