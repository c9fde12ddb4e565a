"""Rasa's `POST /model/parse`, for Rasa itself and for clients that were written against it."""

import json
import math
import re
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, Field

from intentrec.result import Result
from intentrec.serving import rasa_entities
from intentrec.serving.messages import encode
from intentrec.serving.refusal import Refusal
from intentrec.slots import SlotFiller
from intentrec.text import MAX_TEXT_LENGTH

FALLBACK = "nlu_fallback"

_RANKED = 10
# A name is repeated for each of its values, so a long one would make a huge answer of a small text.
_LONGEST_NAME = 200
_PAYLOAD = re.compile(
    r"\s*/(?P<intent>[^{@\s][^{@]*)(?:@(?P<confidence>\d*\.?\d+))?(?P<entities>\{.+\})?", re.DOTALL
)


class RasaQuery(BaseModel):
    """Besides `token`, other keys, such as `message_id`, are ignored. Of a list, the first text is read."""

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
    response_selector: dict[str, Any] | None = Field(None, description="For intents such as faq/hours.")


def answer(result: Result, threshold: float, slots: SlotFiller) -> bytes:
    top = (result.intent, result.confidence) if result.intent else (FALLBACK, threshold)
    ranking = result.ranking if result.intent else [top, *result.ranking]
    return _answer(result.text, top, ranking, rasa_entities.find(result, slots))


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


def button(text: str) -> bytes | None:
    """`/intent@0.9{"entity": "value"}`. Any name counts, since a button's intent often has no examples."""
    if len(text) > MAX_TEXT_LENGTH or not (payload := _PAYLOAD.match(text)):
        return None
    top = payload["intent"].strip(), min(1.0, float(payload["confidence"] or 1))
    start, end = payload.span("entities")
    # As in Rasa, values that cannot be read leave the intent standing.
    with suppress(ValueError, RecursionError):
        values = json.loads(payload["entities"] or "{}", parse_float=_number, parse_constant=str)
        entities = [
            {"entity": name, "value": each, "start": start, "end": end, "extractor": "RegexMessageHandler"}
            for name, value in values.items()
            for each in (value if isinstance(value, list) else [value])
            if len(name) <= _LONGEST_NAME
        ]
        return _answer(text, top, [top], entities)
    return _answer(text, top, [top], [])


def _number(digits: str) -> float | str:
    """JSON has no infinity, so a number that is too large stays as it was written."""
    return number if math.isfinite(number := float(digits)) else digits


def _answer(
    text: str, top: tuple[str, float], ranking: list[tuple[str, float]], entities: list[dict[str, Any]]
) -> bytes:
    # To Rasa, faq/hours is the intent faq, and a choice among its responses.
    families: dict[str, list[tuple[str, float]]] = {}
    for name, score in ranking:
        families.setdefault(name.partition("/")[0], []).append((name, score))
    ranked = [{"name": name, "confidence": members[0][1]} for name, members in families.items()]
    intent = {"name": top[0].partition("/")[0], "confidence": top[1]}
    if "/" in top[0]:
        intent["full_retrieval_intent_name"] = top[0]
    content = {
        "text": text,
        "intent": intent,
        "entities": entities,
        "text_tokens": [word.span() for word in re.finditer(r"\w+(?:['’]\w+)*", text[:MAX_TEXT_LENGTH])],
        "intent_ranking": ranked[: _RANKED + (top[0] == FALLBACK)],
    }
    return encode(content | _selector(families))


def _selector(families: dict[str, list[tuple[str, float]]]) -> dict[str, Any]:
    """Rasa's core looks a response up under its retrieval intent, and other clients under `default`."""
    choices = {}
    for family, members in families.items():
        ranking = [
            {"intent_response_key": name, "confidence": score} for name, score in members if "/" in name
        ]
        if ranking:
            best = ranking[0] | {
                "utter_action": f"utter_{ranking[0]['intent_response_key']}",
                "responses": [],
            }
            choices[family] = {"response": best, "ranking": ranking[:_RANKED]}
    if not choices:
        return {}
    default = next(iter(choices.values()))
    return {"response_selector": {"all_retrieval_intents": sorted(choices), "default": default, **choices}}
