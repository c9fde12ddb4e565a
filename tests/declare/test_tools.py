import json
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import intentrec
from intentrec import Entity, Intent, IntentRec, IntentRecError, Money, builtin

PARAMETERS = {
    "type": "object",
    "properties": {
        "cabin": {"type": "string", "enum": ["economy", "first_class"], "default": "economy"},
        "city": {"type": "string", "description": "Where to go"},
        "day": {"type": "string", "format": "date"},
        "meals": {"type": "array", "items": {"type": "string", "enum": ["fish", "vegan"]}},
        "seats": {"type": "integer", "minimum": 1},
    },
    "required": ["city", "seats"],
}
HEAD = {"name": "book_flight", "description": "Books a flight."}
TOOL = HEAD | {"parameters": PARAMETERS}


def bot(*intents):
    model = IntentRec()
    model.add(*intents)
    return model


def with_property(schema, **more):
    return {"name": "t", "parameters": {"properties": {"p": schema}, "required": ["p"], **more}}


@pytest.mark.parametrize(
    "tool",
    [
        {"type": "function", "function": TOOL},
        {"type": "function", **TOOL},
        HEAD | {"input_schema": PARAMETERS},
        HEAD | {"inputSchema": PARAMETERS},
    ],
)
def test_each_dialect_comes_back_as_it_was_given(tool):
    assert bot(Intent.from_tool(tool)).tools() == [TOOL]


def test_a_tool_is_parsed_with_its_slots():
    model = bot(Intent.from_tool(TOOL, ["I need a flight", "(jet|hop) to {city}"]))
    assert model.parse("hop to Lima").slots["city"] == "Lima"
    found = model.parse("book a flight to Rome, 2 seats in first class with vegan meals")
    assert found.slots == {"cabin": "first_class", "city": "Rome", "meals": ["vegan"], "seats": 2}
    assert model.parse("I need a flight").missing == ["city", "seats"]


def test_references_and_nulls_are_read_as_pydantic_and_strict_mode_write_them():
    class Arguments(pydantic.BaseModel):
        size: StrEnum("Size", ["small", "large"]) = pydantic.Field(description="How big")
        count: int | None

    (tool,) = bot(Intent.from_tool({"name": "t", "parameters": Arguments.model_json_schema()})).tools()
    size, count = map(tool["parameters"]["properties"].get, ["size", "count"])
    assert (size["enum"], size["description"], count["type"]) == (["small", "large"], "How big", "integer")
    assert tool["parameters"]["required"] == ["size"]
    (strict,) = bot(Intent.from_tool(with_property({"type": ["string", "null"]}))).tools()
    assert strict["parameters"]["required"] == []


@pytest.mark.parametrize(
    ("tool", "part"),
    [
        (with_property({"type": "object", "properties": {"x": {"type": "string"}}}), "properties.p has"),
        (with_property({"type": "array", "items": {"type": "array"}}), "properties.p.items has"),
        (with_property({"type": "array"}), "properties.p.items is missing"),
        (with_property({"type": "boolean"}), "properties.p has the type 'boolean'"),
        (with_property({"anyOf": [{"type": "string"}, {"type": "integer"}]}), "properties.p.anyOf"),
        (with_property({"$ref": "#/properties/p"}), "properties.p refers to itself"),
        (with_property({"$ref": "other.json"}), "not in the schema"),
        (with_property({"type": "string", "pattern": "("}), "properties.p: The pattern"),
        (with_property({"type": "string"}, required=["q"]), "parameters.required"),
        ({"name": "t", "parameters": {"type": "array"}}, "parameters is not an object"),
        ([TOOL], "is not a tool"),
        ({"name": "t", "parameters": {"city": {"type": "string"}}}, "under 'parameters.properties'"),
        ({"name": "t", "schema": with_property({"type": "string"})["parameters"]}, "under 'parameters'"),
    ],
)
def test_a_schema_that_is_not_flat_names_the_part(tool, part):
    with pytest.raises(IntentRecError, match=part):
        Intent.from_tool(tool)


KEYWORDS = "type enum const items anyOf allOf $ref default pattern format examples properties required"
WORDS = st.sampled_from(["string", "array", "integer", "null", "date", "#", "#/properties/p", "", 1, None])
SCHEMAS = st.recursive(
    WORDS, lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYWORDS.split()), inner)
)


@given(SCHEMAS)
def test_any_schema_is_read_or_clearly_refused(schema):
    for tool in (with_property(schema), {"name": "t", "parameters": schema}):
        with suppress(IntentRecError):
            assert json.loads(json.dumps(bot(Intent.from_tool(tool)).tools()))[0]["name"] == "t"


def test_written_schemas_are_valid_and_can_be_read_again():
    model = bot(Intent("all", [tuple(map(Entity.builtin, builtin.KINDS))]))

    @model.on()
    def typed(
        code: Annotated[str, Entity("code", pattern=r"A\d|B")],
        flagged: Annotated[str, Entity("flagged", pattern=r"(?i)x\d")],
        stars: Literal[1, 2] = 2,
        fee: Money = Money(Decimal("1.5"), "EUR"),  # noqa: B008
        wait: timedelta = timedelta(minutes=1),
        days: list[date] = (date(2030, 1, 2),),
    ): ...

    for tool in json.loads(json.dumps(model.tools())):
        Draft202012Validator.check_schema(tool["parameters"])
        assert (
            bot(Intent.from_tool(tool)).tools()[0]["parameters"]["required"] == tool["parameters"]["required"]
        )
    properties, check = tool["parameters"]["properties"], Draft202012Validator(tool["parameters"]).is_valid
    arguments = {name: part["default"] for name, part in properties.items() if "default" in part}
    assert len(arguments) == 4
    assert check(arguments | {"code": "A1", "flagged": "X1"})
    assert not check(arguments | {"code": "A12", "flagged": "X1"})


def test_a_bundle_of_format_1_gives_its_slots():
    tools = intentrec.load(Path(__file__).parents[1] / "released" / "format-1").tools()
    assert "greet" in [tool["name"] for tool in tools]
    assert any(
        tool["parameters"]["properties"].get("budget", {}).get("default")
        == {"amount": 99.5, "currency": "EUR"}
        for tool in tools
    )


def test_what_no_user_could_say_does_not_stop_a_tool():
    properties = {
        "sort": {"type": "string", "enum": ["", "newest"]},
        "query": {"type": "string", "examples": ["", None, "cats"]},
    }
    with pytest.warns(intentrec.IntentRecWarning, match="first 2,000 characters.*'find'"):
        intent = Intent.from_tool(
            {"name": "find", "description": "Finds it. " * 500, "parameters": {"properties": properties}}
        )
    assert [list(slot.entity.values) for slot in intent.slots.values()] == [["newest"], ["cats"]]
    assert intent.description.startswith("Finds it.")
