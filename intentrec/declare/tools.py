"""Tools as language models take them: a name, a description and a JSON Schema. Read as slots, and written."""

import re
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict, replace
from datetime import timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from intentrec.declare.checks import check_text
from intentrec.declare.entity import Entity, Slot
from intentrec.declare.spec import EntitySpec, IntentSpec, SlotSpec, unanchored
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.text import MAX_EXAMPLE_LENGTH, spoken
from intentrec.values import Money, Temperature, to_json

Json = dict[str, Any]


def _record(**fields: Json) -> Json:
    return {"type": "object", "properties": fields, "required": list(fields)}


_MOMENT = {"type": ["string", "null"], "format": "date-time"}
# Where two kinds have one schema, it is read as the first.
_BUILTINS: dict[str, Json] = {
    "number": {"type": "number"},
    "percentage": {"type": "number"},
    "ordinal": {"type": "integer"},
    "date": {"type": "string", "format": "date"},
    "time": {"type": "string", "format": "time"},
    "datetime": {"type": "string", "format": "date-time"},
    "duration": {"type": "string", "format": "duration"},
    "email": {"type": "string", "format": "email"},
    "phone": {"type": "string", "format": "phone"},
    "url": {"type": "string", "format": "uri"},
    "datetime_range": _record(start=_MOMENT, end=_MOMENT),
    "money": _record(amount={"type": "number"}, currency={"type": ["string", "null"]}),
    "temperature": _record(value={"type": "number"}, unit={"enum": ["C", "F", "K", None]}),
}
# OpenAI, Anthropic and MCP, in that order.
_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema")
_OTHER_SCHEMAS = ("outputSchema", "output_schema", "response", "additionalProperties", "$defs", "definitions")
_COMBINED = ("anyOf", "oneOf", "allOf")
_MOST_CHOICES = 1_000
_DEEPEST = 20


class Tool(NamedTuple):
    name: str
    description: str | None
    slots: list[Slot]


def choices(name: str, values: Mapping[str, Iterable[str]]) -> Entity:
    """A closed entity of a program's constants, each with its other names. Users say them as words."""
    entity = Entity(name, closed=True)
    for value, names in values.items():
        said = {spoken(other) for other in (value, *names) if other.isidentifier()}
        if value.strip():  # nobody can say the empty choice
            entity.add(value, said - {value.lower()})
    return entity


def read(tool: object) -> Tool:
    if hasattr(tool, "model_dump"):  # the objects of the OpenAI and MCP libraries
        tool = tool.model_dump(by_alias=True, exclude_none=True)
    if isinstance(tool, Mapping) and isinstance(tool.get("function"), Mapping):
        tool = tool["function"]
    if not isinstance(tool, Mapping) or "name" not in tool:
        raise IntentRecError(
            f"{tool!r:.100} is not a tool. Pass one dict with 'name', 'description' and a JSON Schema under "
            "'parameters', 'input_schema' or 'inputSchema'."
        )
    name = check_text(tool["name"], "A tool's name")
    key = next((key for key in _SCHEMA_KEYS if tool.get(key) is not None), _SCHEMA_KEYS[0])
    schema = _Parameters(name, key, tool.get(key) or {})
    if key not in tool:
        schema.refuse_strays(tool, "", "'parameters'")
    return Tool(name, description(tool.get("description"), name), schema.slots())


def description(text: object, owner: str) -> str | None:
    """A docstring or a tool's description. Those are written for other readers too, so a long one is cut."""
    if not isinstance(text, str):
        return None
    if len(text := text.strip()) > MAX_EXAMPLE_LENGTH:
        message = (
            f"Only the first {MAX_EXAMPLE_LENGTH:,} characters of the description of {owner!r} are kept."
        )
        warnings.warn(message, IntentRecWarning, stacklevel=4)
    return text[:MAX_EXAMPLE_LENGTH] or None


class _Parameters:
    def __init__(self, tool: str, key: str, root: Any) -> None:
        self._tool, self._key, self._root = tool, key, root

    def slots(self) -> list[Slot]:
        root, _ = self._plain(self._root, self._key)
        properties, required = root.get("properties", {}), root.get("required", [])
        if root.get("type", "object") != "object" or not isinstance(properties, Mapping):
            raise self._wrong(self._key, "is not an object with properties")
        if not isinstance(required, list) or not all(
            isinstance(n, str) and n in properties for n in required
        ):
            raise self._wrong(f"{self._key}.required", "is not a list of its properties")
        if root.get("patternProperties") or (
            isinstance(root.get("additionalProperties"), Mapping) and not properties
        ):
            raise self._wrong(self._key, "has properties with no fixed names")
        if "properties" not in root:
            self.refuse_strays(root, f"{self._key}.", f"'{self._key}.properties'")
        return [self._slot(name, part, name in required) for name, part in properties.items()]

    def refuse_strays(self, holder: Mapping[str, Any], place: str, home: str) -> None:
        """A schema under the wrong key would give an intent with no slots."""
        for key, part in holder.items():
            if key not in _OTHER_SCHEMAS and isinstance(part, Mapping) and {"type", "properties"} & {*part}:
                raise IntentRecError(
                    f"In tool {self._tool!r}, {place}{key} is a schema in a place that is not read. "
                    f"Put it under {home}."
                )

    def _slot(self, name: str, part: object, required: bool) -> Slot:
        place = f"{self._key}.properties.{name}"
        whole, nullable = self._plain(part, place)
        many, one = whole.get("type") == "array", whole
        if many:
            one, _ = self._plain(whole.get("items"), place := f"{place}.items")
        # OpenAI's strict mode requires every property, and lets an optional one be null.
        required = required and not nullable and whole.get("default") is None
        try:
            if entity := _entity(name, one):
                # The default of a date or the like is text, which no parse would give. The tool applies it.
                default = whole.get("default") if entity.kind in (None, "number") else None
                told = description(whole.get("description"), name)
                slot = entity.slot(name, required=required, default=default, many=many, description=told)
                return replace(slot, schema=one)
        except IntentRecError as error:
            raise IntentRecError(f"In tool {self._tool!r}, {place}: {error}") from None
        raise self._wrong(place, f"has the type {one['type']!r}" if "type" in one else "has no type")

    def _plain(self, part: object, place: str, depth: int = 0) -> tuple[Json, bool]:
        """The schema with its reference followed and null taken out, and whether it allowed null."""
        if not isinstance(part, Mapping):
            raise self._wrong(place, "is missing or is not a schema")
        if depth > _DEEPEST:
            raise self._wrong(place, "refers to itself")
        own, nullable = dict(part), part.get("nullable") is True
        for key, null in (("type", "null"), ("enum", None)):
            if isinstance(listed := own.get(key), list):
                nullable, own[key] = nullable or null in listed, [item for item in listed if item != null]
        if isinstance(own.get("type"), list) and len(own["type"]) == 1:
            (own["type"],) = own["type"]
        if "$ref" in own:
            inner = self._referred(own.pop("$ref"), place)
        elif key := next((key for key in _COMBINED if key in own), ""):
            given = own.pop(key)
            options = (
                [option for option in given if option != {"type": "null"}] if isinstance(given, list) else []
            )
            if len(options) > 1 and all(
                isinstance(option, Mapping) and "const" in option for option in options
            ):
                inner = {"enum": [option["const"] for option in options]}
            elif len(options) == 1:
                (inner,) = options
            else:
                raise self._wrong(f"{place}.{key}", "combines several schemas")
            nullable = nullable or len(options) < len(given)
        else:
            return own, nullable
        found, allows_null = self._plain(inner, place, depth + 1)
        return found | own, nullable or allows_null

    def _referred(self, reference: object, place: str) -> Any:
        from jsonpointer import JsonPointerException, resolve_pointer

        if isinstance(reference, str) and reference.startswith("#"):
            with suppress(JsonPointerException):
                return resolve_pointer(self._root, reference[1:])
        raise self._wrong(place, f"refers to {reference!r:.100}, which is not in the schema")

    def _wrong(self, place: str, fault: str) -> IntentRecError:
        return IntentRecError(
            f"In tool {self._tool!r}, {place} {fault}, so it cannot be read as slots. A slot is a string, "
            "a number, an enum, or an array of one of these. Write it so, or take it out of the schema."
        )


def _entity(name: str, schema: Json) -> Entity | None:
    kind, listed = schema.get("type"), [schema["const"]] if "const" in schema else schema.get("enum")
    if listed is not None:
        usable = isinstance(listed, list) and listed and all(type(v) in (str, int, float) for v in listed)
        return choices(name, {str(value): () for value in listed}) if usable else None
    if kind in ("integer", "number"):
        return Entity.builtin("number")
    for builtin, known in _BUILTINS.items():
        if all(schema.get(key) == known.get(key) for key in ("type", "format", "properties")):
            return Entity.builtin(builtin)
    if kind != "string":
        return None
    if "pattern" in schema:
        return Entity(name, pattern=schema["pattern"])
    examples = schema["examples"] if isinstance(schema.get("examples"), list) else ()
    return Entity(name, [text for text in examples if isinstance(text, str) and text.strip()])


def write(intent: IntentSpec) -> Json:
    parameters = {
        "type": "object",
        "properties": {slot.name: _property(slot) for slot in intent.slots},
        "required": [slot.name for slot in intent.slots if slot.required and slot.default is None],
    }
    return {"name": intent.name, "description": intent.description or "", "parameters": parameters}


def _property(slot: SlotSpec) -> Json:
    one = deepcopy(slot.schema or _values(slot.entity))
    whole = {"type": "array", "items": one} if slot.many else one
    if slot.description:
        whole["description"] = slot.description
    if slot.default is not None:
        listed = {str(value): value for value in one.get("enum", ())}
        whole["default"] = _default(slot.default, listed)
    return whole


def _values(entity: EntitySpec) -> Json:
    if entity.builtin:
        return _BUILTINS[entity.builtin]
    if entity.pattern:
        # A schema's pattern may match any part of a value.
        body = unanchored(entity.pattern)
        whole = f"^(?:{body})$" if "|" in body else f"^{body}$"
        # JSON Schema has neither inline flags nor the extensions of the regex package.
        with suppress(re.error):
            return {"type": "string", "pattern": re.compile(whole).pattern}
    elif entity.closed and len(entity.values) <= _MOST_CHOICES:
        return {"type": "string", "enum": [value for value, _ in entity.values]}
    return {"type": "string"}


def _default(value: Any, listed: Json) -> Any:
    """As its schema has it, where `to_json` differs."""
    match value:
        case Decimal():
            return float(value)
        case timedelta():
            return f"PT{round(value.total_seconds())}S"
        case list():
            return [_default(item, listed) for item in value]
        case Money() | Temperature():
            return {key: _default(item, {}) for key, item in asdict(value).items()}
    return listed.get(str(value), to_json(value))
