"""Rasa's `POST /model/parse`, for Rasa itself and for clients that were written against it."""

import json
import math
import re
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any
from weakref import WeakKeyDictionary

from pydantic import BaseModel, Field

from intentrec.result import EntityMatch, Result
from intentrec.serving import duckling
from intentrec.serving.messages import Refusal, encode
from intentrec.slots import SlotFiller
from intentrec.slots.schema import Schema
from intentrec.text import MAX_TEXT_LENGTH
from intentrec.values import to_json

FALLBACK = "nlu_fallback"

_RANKED = 10
# A name is repeated for each of its values, so a long one would make a huge answer of a small text.
_LONGEST_NAME = 200
_TOKEN = re.compile(r"\w+(?:['’]\w+)*")
_PAYLOAD = re.compile(
    r"\s*/(?P<intent>[^{@\s][^{@]*)(?:@(?P<confidence>\d*\.?\d+))?(?P<entities>\{.+\})?", re.DOTALL
)


class RasaQuery(BaseModel):
    """Besides `token`, other keys, such as `message_id`, are ignored. Of a list, the first text is read."""

    text: str | Annotated[list[str], Field(min_length=1)] = Field(description="a string")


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
    return _answer(result.text, top, ranking, _entities(result, slots))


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
    ranked: dict[str, float] = {}
    for name, score in ranking:
        ranked.setdefault(name.partition("/")[0], score)
        if len(ranked) == _RANKED + (top[0] == FALLBACK):
            break
    intent = {"name": top[0].partition("/")[0], "confidence": top[1]}
    if "/" in top[0]:
        intent["full_retrieval_intent_name"] = top[0]
    content = {
        "text": text,
        "intent": intent,
        "entities": entities,
        "text_tokens": [word.span() for word in _TOKEN.finditer(text, 0, MAX_TEXT_LENGTH)],
        "intent_ranking": [{"name": name, "confidence": score} for name, score in ranked.items()],
    }
    return encode(content | _selector(ranking))


def _selector(ranking: list[tuple[str, float]]) -> dict[str, Any]:
    """Rasa's core looks a response up under its retrieval intent, and other clients under `default`."""
    choices: dict[str, dict[str, Any]] = {}
    for name, score in ranking:
        if "/" in name:
            ranked = {"intent_response_key": name, "confidence": score}
            best = {"response": ranked | {"utter_action": f"utter_{name}", "responses": []}, "ranking": []}
            if len(own := choices.setdefault(name.partition("/")[0], best)["ranking"]) < _RANKED:
                own.append(ranked)
    if not choices:
        return {}
    default = next(iter(choices.values()))
    return {"response_selector": {"all_retrieval_intents": sorted(choices), "default": default, **choices}}


def _entities(result: Result, slots: SlotFiller) -> list[dict[str, Any]]:
    """The values as Rasa's extractors would give them, which is what its slot mappings match.

    Rasa finds entities whatever the intent, and its forms rely on that for answers such as "Oslo".
    """
    if not slots.names or result.reason in ("declined", "too_long"):
        return []
    names = _names.get(slots) or _names.setdefault(slots, _Names(slots.schema))
    matches = [names.rename(match) for match in result.entities]
    for match in slots.anywhere(result.text) if names.everywhere or not result.intent else ():
        match = names.rename(match)
        rivals = [own for own in matches if own.start < match.end and match.start < own.end]
        if match.entity in names.everywhere:
            # Duckling's entity has no role, and stands beside one that has. It hides the numbers in it.
            parts = [
                own for own in rivals if own.entity in names.everywhere and len(own.text) < len(match.text)
            ]
            matches = [own for own in matches if own not in parts]
            rivals = [own for own in rivals if own.negated or (own.slot == match.slot and own not in parts)]
        if not rivals and (match.entity in names.everywhere or not result.intent):
            matches.append(match)
    # A Rasa client knows no negation, and would take "no onions" as an order for onions.
    return [names.entity(match) for match in sorted(matches, key=lambda m: m.start) if not match.negated]


class _Names:
    """Rasa learns a role from examples. A slot that is in none, as a form's may be, is the plain entity."""

    def __init__(self, schema: Schema) -> None:
        roles = [(schema.kinds[role.kind], role) for own in schema.roles.values() for role in own]
        self._language = schema.language
        self._shown = {(kind.name, role.name) for kind, role in roles if role.shown}
        # A built-in whose slot keeps its name was not declared with Duckling in mind.
        kept = {kind.name for kind, role in roles if role.name == kind.name}
        self._built_in = {
            kind.name: kind.name if kind.name in kept else duckling.dimension(kind.name)
            for kind in schema.kinds
            if kind.builtin
        }
        self.everywhere = {
            kind.name
            for kind, role in roles
            if kind.builtin and (role.name == duckling.dimension(kind.name) or not role.shown)
        }

    def rename(self, match: EntityMatch) -> EntityMatch:
        """With its role as its slot or, if it has none, with Rasa's name for its entity."""
        shown = (match.entity, match.slot) in self._shown
        return match if shown else replace(match, slot=self._built_in.get(match.entity, match.entity))

    def entity(self, match: EntityMatch) -> dict[str, Any]:
        name, fields = match.entity, {"value": to_json(match.value)}
        if match.entity in self._built_in:
            name, fields = self._built_in[match.entity], duckling.fields(match, self._language)
        role = {} if match.slot == name else {"role": match.slot}
        place = {"start": match.start, "end": match.end}
        return {"entity": name, **role, **place, **fields, "extractor": "intentrec"}


_names: WeakKeyDictionary[SlotFiller, _Names] = WeakKeyDictionary()
