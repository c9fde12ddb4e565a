"""`slots` and `missing`: defaults, lists, conflicts, negated values and built-ins."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from intentrec import Entity, Intent, IntentRec

DENVER = ZoneInfo("America/Denver")
NOW = datetime(2025, 3, 4, 19, 30, tzinfo=DENVER)


def test_defaults_fill_and_required_slots_are_missing(bot):
    result = bot.parse("book a trip to Oslo")
    assert (result.slots, result.missing) == ({"destination": "Oslo", "cabin": "economy"}, ["origin"])
    assert bot.parse("get me a ticket to Oslo in business").slots["cabin"] == "business"


def test_many_keeps_order_and_repeats(bot):
    result = bot.parse("a pizza with onions, ham, capers and ham")
    assert result.slots == {"topping": ["onions", "ham", "capers", "ham"]}


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("a small or large pizza", "size"),
        ("fly from York to Oslo or Porto", "destination"),
        ("a ticket from York to Oslo in economy or business", "cabin"),
        ("a ticket from York to Oslo but not in economy", "cabin"),
    ],
)
def test_a_slot_in_doubt_is_asked_for(bot, text, slot):
    result = bot.parse(text)
    assert slot not in result.slots
    assert result.missing == [slot]


def test_one_value_said_twice_is_no_conflict(bot):
    assert bot.parse("a family pizza, the jumbo one").slots == {"size": "family"}


@pytest.mark.parametrize(
    ("text", "wanted", "refused"),
    [
        ("a pizza with olives but no onions", ["olives"], ["onions"]),
        ("a pizza without ham or onions", [], ["ham", "onions"]),
        (
            "a pizza with no ham, olives or onions but with mushrooms",
            ["mushrooms"],
            ["ham", "olives", "onions"],
        ),
        ("a pizza with olives instead of ham", ["olives"], ["ham"]),
        ("a pizza with ham, hold the onions", ["ham"], ["onions"]),
        ("no, a pizza with onions", ["onions"], []),
    ],
)
def test_negated_values_are_reported_and_left_out(bot, text, wanted, refused):
    result = bot.parse(text)
    assert (result.intent, result.negated) == ("order_pizza", None)
    assert result.slots.get("topping", []) == wanted
    assert [match.value for match in result.entities if match.negated] == refused


def test_no_before_a_number_negates_nothing(bot):
    assert bot.parse("cancel order no 12345").slots == {"ticket": "12345"}


def test_a_slot_that_is_declared_as_a_refusal_keeps_its_value():
    allergen = Entity("allergen", ["nuts", "gluten", "dairy"])
    model = IntentRec()
    model.add(Intent("filter", [("dishes without", allergen), ("something with no", allergen)]))
    assert model.parse("show me dishes without nuts").slots == {"allergen": "nuts"}


def test_slots_belong_to_a_declined_intent_which_asks_for_nothing(bot):
    result = bot.parse("don't book a trip to Oslo")
    assert (result.negated, result.slots["destination"], result.missing) == ("book_trip", "Oslo", [])


@pytest.mark.parametrize(
    ("phrase", "value"),
    [
        ("tomorrow", date(2025, 3, 5)),
        ("on Monday at 9am", datetime(2025, 3, 10, 9, tzinfo=DENVER)),
        ("in half an hour", NOW + timedelta(minutes=30)),
        ("tmrw 5pm", datetime(2025, 3, 5, 17, tzinfo=DENVER)),
        ("in 900000 years", None),
        ("february 30", None),
    ],
)
def test_built_ins_are_resolved_against_now(bot, phrase, value):
    assert bot.parse(f"remind me {phrase}", now=NOW).slots.get("when") == value


def test_a_built_in_ends_an_open_value(bot):
    for text in ("remind me to call grandma tomorrow", "remind me tomorrow to call grandma"):
        assert bot.parse(text, now=NOW).slots == {"task": "call grandma", "when": date(2025, 3, 5)}


def test_built_ins_of_several_kinds_share_out_the_numbers(bot):
    slots = bot.parse("a table for two at 8", now=NOW).slots
    assert slots in ({"guests": 2, "time": time(8)}, {"guests": 2, "time": time(20)})
    slots = bot.parse("any table free between 3pm and 5pm", now=NOW).slots
    assert (list(slots), slots["period"].start.hour, slots["period"].end.hour) == (["period"], 15, 17)
    assert bot.parse("may we sit in the sun", now=NOW).entities == []


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("a large pizza and a small pizza", [{"size": "large"}, {"size": "small"}]),
        (
            "I want a small pizza with ham and olives and a large one with onions",
            [{"size": "small", "topping": ["ham", "olives"]}, {"size": "large", "topping": ["onions"]}],
        ),
        ("a small pizza with ham and olives", [{"size": "small", "topping": ["ham", "olives"]}]),
        ("a small or a large pizza", [{}]),
    ],
)
def test_parse_all_gives_a_result_for_each_item(bot, text, orders):
    assert [result.slots for result in bot.parse_all(text, only="order_pizza")] == orders
