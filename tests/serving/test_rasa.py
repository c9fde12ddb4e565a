import sys
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from intentrec import Entity, Intent, IntentRec, Model
from intentrec.serving import create_app


def parse(client, text):
    return client.post("/model/parse", json={"text": text, "message_id": "1"}).json()


def test_an_answer_has_rasas_shape(client, travel):
    answer, result = parse(client, "fly to NYC"), travel.parse("fly to NYC")
    assert answer == {
        "text": "fly to NYC",
        "intent": {"name": "book_trip", "confidence": result.confidence},
        "entities": [
            {"entity": "city", "role": "destination", "start": 7, "end": 10, "value": "New York"}
            | {"extractor": "intentrec"}
        ],
        "text_tokens": [[0, 3], [4, 6], [7, 10]],
        "intent_ranking": [{"name": name, "confidence": score} for name, score in result.ranking],
    }
    assert parse(client, ["fly to NYC", "hello"]) == answer


def test_none_is_the_fallback_at_the_threshold(client):
    answer = parse(client, "what is the boiling point of mercury")
    assert answer["intent"] == answer["intent_ranking"][0] == {"name": "nlu_fallback", "confidence": 0.5}
    assert len(answer["intent_ranking"]) == 4


def test_a_refused_value_is_no_entity(client):
    assert [entity["value"] for entity in parse(client, "fly to Oslo, not Porto")["entities"]] == ["Oslo"]


@pytest.mark.parametrize(
    ("text", "intent", "values"),
    [
        ("/affirm", {"name": "affirm", "confidence": 1}, []),
        (
            '/inform@0.9{"city": ["Oslo", "Rome"], "n": 2}',
            {"name": "inform", "confidence": 0.9},
            ["Oslo", "Rome", 2],
        ),
        (
            '/x{"a": 1e999, "b": [-1e999, NaN, 1.5]}',
            {"name": "x", "confidence": 1},
            ["1e999", "-1e999", "NaN", 1.5],
        ),
        ("/inform{broken}", {"name": "inform", "confidence": 1}, []),
        ("/faq/hours", {"name": "faq", "confidence": 1, "full_retrieval_intent_name": "faq/hours"}, []),
    ],
)
def test_a_button_skips_the_model(client, text, intent, values):
    answer = parse(client, text)
    assert answer["intent"] == intent
    assert [entity["value"] for entity in answer["entities"]] == values


@pytest.mark.parametrize(
    ("query", "body"), [("", ""), ("", "{}"), ("?emulation_mode=luis", '{"text": "hi"}')]
)
def test_an_error_has_rasas_shape(client, query, body):
    error = client.post(f"/model/parse{query}", content=body).json()
    assert error.keys() == {"version", "status", "message", "reason", "details", "help", "code"}
    assert (error["status"], error["code"]) == ("failure", 400)


def test_a_declined_request_is_the_fallback(client):
    assert parse(client, "please don't cancel my order")["intent"]["name"] == "nlu_fallback"


@pytest.fixture
def imported(serve, hotel):
    return serve(create_app(hotel))


@pytest.mark.parametrize(
    ("text", "entity", "value", "info"),
    [
        ("find me a room for under $90", "amount-of-money", 90, {"unit": "USD"}),
        ("12.50 euros", "amount-of-money", 12.5, {"unit": "EUR"}),
        ("we are 3", "number", 3, {}),
        ("two and a half", "number", 2.5, {}),
        ("hello, 7 of us", "number", 7, {}),
        ("+44 20 7946 0958", "phone-number", "+442079460958", {}),
        ("set the heating to 21.5 degrees celsius", "temperature", 21.5, {"unit": "celsius"}),
        ("2 hours", "duration", 2, {"unit": "hour", "normalized": {"value": 7200, "unit": "second"}}),
        ("120 minutes", "duration", 120, {"unit": "minute"}),
        ("an hour and a half", "duration", 90, {"unit": "minute"}),
        ("3 March 2031", "time", datetime(2031, 3, 3), {"grain": "day"}),
        ("3 March 2031 at 6:30pm", "time", datetime(2031, 3, 3, 18, 30), {"grain": "minute"}),
    ],
)
def test_ducklings_entities_keep_their_names_and_types_whatever_the_intent(
    imported, text, entity, value, info
):
    (found,) = parse(imported, text)["entities"]
    if isinstance(value, datetime):
        value = value.astimezone().isoformat(timespec="milliseconds")
    assert (found["entity"], found["value"], type(found["value"])) == (entity, value, type(value))
    assert "role" not in found
    assert found["additional_info"].items() >= {"type": "value", "value": value, **info}.items()


def test_a_built_in_in_a_role_has_ducklings_name_and_others_keep_theirs(serve):
    stay, alarm = Entity.builtin("datetime_range").slot("stay"), Entity.builtin("time").slot("alarm")
    phone = Entity("phone", ["Pixel"]).slot("device")
    model = IntentRec()
    model.add(Intent("set", [("book", stay), ("wake me at", alarm, "on my", phone)]))
    model.add(Intent("pay", [("pay", Entity.builtin("money"))]))
    client = serve(create_app(model))
    (found,) = parse(client, "book 3 March 2031 to 7 March 2031")["entities"]
    assert (found["entity"], found["role"], found["additional_info"]["type"]) == ("time", "stay", "interval")
    assert found["value"].keys() == {"from", "to"} and found["value"]["from"].startswith("2031-03-03T00:00")
    alarm, phone = parse(client, "wake me at 6:30am on my Pixel")["entities"]
    assert "T06:30:00.000" in alarm["value"] and datetime.fromisoformat(alarm["value"]) > datetime.now(UTC)
    assert (phone["entity"], phone["role"]) == ("phone", "device")
    assert [(e["entity"], e["value"]) for e in parse(client, "pay $5")["entities"]] == [("money", 5)]


def test_a_slot_that_is_in_no_example_is_no_role(serve):
    money, city = Entity.builtin("money"), Entity("city", ["Oslo"])
    model, rent = IntentRec(), Intent("rent", ["rent a flat in Oslo for $900", "I need a flat"])
    for slot in (money.slot("rent"), money.slot("deposit"), city.slot("here"), city.slot("there")):
        rent.add_slot(slot)
    model.add(rent)
    entities = parse(serve(create_app(model)), "rent a flat in Oslo for $900")["entities"]
    found = [(entity["entity"], entity.get("role"), entity["value"]) for entity in entities]
    assert found == [("city", None, "Oslo"), ("amount-of-money", None, 900)]


def test_a_fallback_has_the_values_that_the_bot_knows(serve, travel):
    answer = parse(serve(create_app(Model(travel.engine(), 1.0))), "NYC, not Porto")
    assert answer["intent"]["name"] == "nlu_fallback"
    assert [(entity["entity"], entity["value"]) for entity in answer["entities"]] == [("city", "New York")]


def test_a_retrieval_intent_selects_its_response(imported):
    answer = parse(imported, "are pets allowed")
    assert (answer["intent"]["name"], answer["intent"]["full_retrieval_intent_name"]) == ("faq", "faq/pets")
    names = [intent["name"] for intent in answer["intent_ranking"]]
    assert sorted(names) == ["book_room", "faq", "greet", "inform", "set_heating"]
    selector = answer["response_selector"]
    assert selector["all_retrieval_intents"] == ["faq"] and selector["default"] == selector["faq"]
    assert selector["faq"]["response"]["utter_action"] == "utter_faq/pets"
    assert [each["intent_response_key"] for each in selector["faq"]["ranking"]] == [
        "faq/pets",
        "faq/breakfast",
    ]


PIECES = [
    '/x{"a":',
    "}",
    "[",
    "]",
    "1e999",
    "9" * 400,
    ".5",
    "@",
    " $",
    " hours",
    " degrees",
    " days ago",
    "-",
]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=5).map("".join))
@example("9" * 400 + ".5")
@example("$" + "9" * 5_000)
@example('/x{"' + "a" * 9_000 + '":[' + "0," * 5_000 + "0]}")
def test_every_answer_is_strict_json(imported, text):
    response = imported.post("/model/parse", json={"text": text})
    assert response.json(parse_constant=pytest.fail)["text"] == text
    assert len(response.content) < 1_000_000


def test_a_button_may_nest_to_any_depth(imported):
    for depth in range(sys.getrecursionlimit() - 40, sys.getrecursionlimit()):
        text = '/x{"a":' + "[" * depth + "]" * depth + "}"
        assert imported.post("/model/parse", json={"text": text}).status_code == 200
