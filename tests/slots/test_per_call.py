"""`values`, and `after` as JSON."""

import asyncio
import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import intentrec
from intentrec import Entity, Intent, IntentRec, IntentRecError, builtin
from intentrec.slots.call_lists import MOST_TEXTS

NOW = datetime(2025, 3, 4, 12, tzinfo=ZoneInfo("Europe/Oslo"))
MINE = {"room": ["snug"], "contact": {"Ana Silva": ["mum"]}}


@pytest.fixture(scope="module")
def home():
    room = Entity("room", ["kitchen", "bedroom"], closed=True).slot("room", required=True)
    contact, level = Entity("contact"), Entity.builtin("percentage").slot("level", required=True)
    station = Entity("station", ["Jazz FM", "Radio 4", "Kiss"], closed=True)
    film = Entity("film", ["Jaws", "Frozen", "Rocky"], closed=True)
    model = IntentRec()
    model.add(
        Intent("dim", ["dim the lights", ("dim the", room), ("dim the", room, "to", level)]),
        Intent("call", [("call", contact("Tom")), ("ring", contact("Maria")), "make a phone call"]),
        Intent("radio", [("play", station), ("put on", station)]),
        Intent("film", [("play", film), ("put on", film)]),
    )
    return model


def stored(result):
    return json.loads(json.dumps(result.to_dict()))


def test_values_count_for_one_call_only(home):
    assert home.parse("dim the snug", values=MINE).slots == {"room": "snug"}
    assert home.parse("dim the kitchen", values=MINE).slots == {"room": "kitchen"}
    assert home.parse("please call mum", values=MINE).slots == {"contact": "Ana Silva"}
    assert home.parse("call ana sliva", values=MINE).slots == {"contact": "Ana Silva"}
    assert home.parse("dim the snug").slots == {}
    assert home.parse("dim the snug", values={"room": ["den"]}).slots == {}


def test_a_list_that_is_changed_in_place_is_read_again(home):
    values = {"room": ["den"]}
    assert home.parse("dim the den", values=values).slots == {"room": "den"}
    values["room"][0] = "loft"
    assert home.parse("dim the den", values=values).slots == {}


def test_an_exact_value_beats_a_typo_of_a_declared_one(home):
    assert home.parse("dim the kitchin", values={"room": ["Kitchin"]}).slots == {"room": "Kitchin"}


@pytest.mark.parametrize(("entity", "intent"), [("station", "radio"), ("film", "film")])
def test_values_count_for_the_intent(home, entity, intent):
    result = home.parse("play zorvath nine", values={entity: ["Zorvath Nine"]})
    assert (result.intent, result.slots) == (intent, {entity: "Zorvath Nine"})


def test_every_method_and_a_bundle_take_both(home, tmp_path):
    home.export(tmp_path / "bundle")
    options = {"values": MINE, "after": stored(home.parse("dim the snug", values=MINE))}
    for model in (home, intentrec.load(tmp_path / "bundle")):
        results = [
            model.parse("40%", **options),
            *model.parse_batch(["40%"], **options),
            *model.parse_all("40%", **options),
            asyncio.run(model.aparse("40%", **options)),
            model.explain("40%", **options).result,
        ]
        assert [result.slots for result in results] == [{"room": "snug", "level": 40}] * 5


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["snug"], "dict of lists"),
        ({"rom": ["snug"]}, "closest are 'room'"),
        ({"room": "snug"}, "not one string"),
        ({"room": {"snug": "den"}}, "not one string"),
        ({"room": [["snug"]]}, "must be a string"),
        ({"room": [5]}, "must be a string"),
        ({"room": [" "]}, "empty"),
        ({"percentage": ["half"]}, "built in"),
        ({"room": ["a"] * (MOST_TEXTS + 1)}, "more than 100,000"),
    ],
)
def test_wrong_values_are_refused(home, values, message):
    with pytest.raises(IntentRecError, match=message):
        home.parse("dim the snug", values=values)


def test_every_built_in_value_gets_its_type_back():
    model = IntentRec()
    model.add(*(Intent(kind, [(f"set the {kind} to", Entity.builtin(kind))]) for kind in builtin.KINDS))
    for kind in builtin.KINDS:
        for text in builtin.samples(kind, "en"):
            first = model.parse(f"set the {kind} to {text}", only=kind, now=NOW)
            again = model.parse(f"yes set the {kind} to that", only=kind, now=NOW, after=stored(first))
            assert again.slots == first.slots != {}
            assert type(again.slots[kind]) is type(first.slots[kind])


@pytest.mark.parametrize(
    ("text", "change", "message"),
    [
        ("I want a small pizza", {"slots": {"size": "enormous"}}, "'size'.*not listed"),
        ("I want a small pizza", {"slots": {"size": ["small"]}}, "'size'.*no text"),
        ("I want a small pizza", {"slots": {"topping": "ham"}}, "must be a list"),
        ("I want a small pizza", {"slots": {"colour": "red"}}, "no such slot"),
        ("I want a small pizza", {"intent": "order_soup"}, "no intent"),
        ("I want a small pizza", {"entities": [{"slot": "size"}]}, "missing"),
        ("cancel order 12345", {"slots": {"ticket": "12345; drop"}}, "pattern"),
        ("a table for 4", {"slots": {"guests": "1e999999999"}}, "no number"),
        ("a table for 4", {"slots": {"guests": True}}, "no number"),
        ("remind me tomorrow", {"slots": {"when": "soon"}}, "no datetime"),
        ("remind me tomorrow", {"slots": {"when": "2025-03-04T12:00"}}, "no datetime"),
    ],
)
def test_a_wrong_value_in_after_is_refused(bot, text, change, message):
    with pytest.raises(IntentRecError, match=message):
        bot.parse("hello", after=stored(bot.parse(text)) | change)


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "ham", "when", "2025-03-04"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["when", "topping", "period", "start", "end", "guests"]), inner)
    ),
    max_leaves=4,
)


@settings(max_examples=200)
@given(st.sampled_from(["slots", "slots", "intent", "confidence", "entities", "missing", "negated"]), JSON)
def test_any_json_gives_a_result_or_our_error(bot, key, value):
    try:
        result = bot.parse("no, at 6pm", after=stored(bot.parse("remind me tomorrow")) | {key: value})
    except IntentRecError as error:
        assert "after" in str(error)
    else:
        assert result.text == "no, at 6pm"
