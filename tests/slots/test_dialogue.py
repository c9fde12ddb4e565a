"""`expect` and `after`."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from intentrec import Entity, Intent, IntentRec

NOW = datetime(2025, 3, 4, 12, tzinfo=ZoneInfo("Europe/Oslo"))


def talk(bot, *texts, **options):
    result = None
    for text in texts:
        result = bot.parse(text, after=result, **options)
    return result


@pytest.mark.parametrize(
    ("text", "expect", "slots"),
    [
        ("Porto", "origin", {"origin": "Porto"}),
        ("Porto", ["destination", "origin"], {"destination": "Porto"}),
        ("porto, please", ["guests", "origin"], {"origin": "Porto"}),
        ("Lisbon", "origin", {"origin": "Lisbon"}),
        ("it's San Luis Obispo.", "origin", {"origin": "San Luis Obispo"}),
        ("4", "guests", {"guests": 4}),
        ("12345", ["ticket", "guests"], {"ticket": "12345"}),
        ("12345", ["guests", "ticket"], {"guests": 12345}),
        ("there will be six of us", "guests", {"guests": 6}),
        ("walk the neighbour's dog", "task", {"task": "walk the neighbour's dog"}),
        ("enormous", "size", {}),
        ("I have no idea", "origin", {}),
        ("who won the match yesterday", "origin", {}),
        ("hello", "origin", {}),
    ],
)
def test_an_answer_fills_the_expected_slot(bot, text, expect, slots):
    result = bot.parse(text, expect=expect)
    assert {match.slot: match.value for match in result.entities} == slots
    assert slots.items() <= result.slots.items()


def test_an_expected_slot_is_filled_whatever_the_intent(bot):
    result = bot.parse("a large pizza for order 12345", expect="ticket")
    assert (result.intent, result.slots) == ("order_pizza", {"size": "large", "ticket": "12345"})


def test_roles_that_the_text_names_outrank_the_expected_one(bot):
    slots = bot.parse("to Oslo from Porto", expect="origin", after=bot.parse("I need a flight")).slots
    assert (slots["origin"], slots["destination"]) == ("Porto", "Oslo")


def test_a_number_goes_to_what_it_counts():
    number = Entity.builtin("number")
    hotel = Intent("hotel")
    hotel.add_template("book {rooms} rooms for {guests} people", rooms=number, guests=number)
    model = IntentRec(threshold=0)
    model.add(hotel)
    assert model.parse("3 people", expect="rooms").slots == {"guests": 3}
    assert model.parse("4 guests, and I will pay for one room").slots == {"guests": 4, "rooms": 1}


def test_a_form_is_filled_by_bare_answers(bot):
    answers = {"origin": "Porto", "destination": "Addis Ababa"}
    result = bot.parse("I need a flight")
    for _ in answers:
        result = bot.parse(answers[result.missing[0]], after=result)
    assert (result.intent, result.slots, result.missing) == ("book_trip", {**answers, "cabin": "economy"}, [])
    assert result.ranking[0] == ("book_trip", result.confidence)


@pytest.mark.parametrize(
    ("correction", "changed"),
    [
        ("no, make it Oslo", {"origin": "Oslo"}),
        ("no Oslo", {"origin": "Oslo"}),
        ("sorry, I meant Lisbon", {"origin": "Lisbon"}),
        ("change it to Oslo", {"origin": "Oslo"}),
        ("change the destination to Oslo", {"destination": "Oslo"}),
        ("no to Oslo", {"destination": "Oslo"}),
        ("actually to Oslo", {"destination": "Oslo"}),
        ("not York, Oslo", {"destination": "Oslo"}),
        ("in business please", {"cabin": "business"}),
    ],
)
def test_a_correction_changes_one_slot_and_keeps_the_rest(bot, correction, changed):
    result = talk(bot, "book a trip to York", "Porto", correction)
    slots = {"origin": "Porto", "destination": "York", "cabin": "economy"} | changed
    assert (result.intent, result.slots, result.missing) == ("book_trip", slots, [])


@pytest.mark.parametrize(
    ("text", "toppings"),
    [
        ("add mushrooms too", ["ham", "olives", "mushrooms"]),
        ("no olives", ["ham"]),
        ("and don't forget the onions", ["ham", "olives", "onions"]),
        ("remove the ham", ["olives"]),
        ("onions instead of ham", ["olives", "onions"]),
        ("no, make it pepperoni", ["pepperoni"]),
    ],
)
def test_a_list_is_amended(bot, text, toppings):
    result = talk(bot, "a small pizza with ham and olives", text)
    assert (result.intent, result.slots) == ("order_pizza", {"size": "small", "topping": toppings})


def test_a_slot_in_doubt_stays_missing_until_it_is_answered(bot):
    result = talk(bot, "a small or large pizza", "with ham")
    assert result.missing == ["size"]
    assert bot.parse("the large one", after=result).slots == {"size": "large", "topping": ["ham"]}


@pytest.mark.parametrize(
    ("earlier", "text", "intent", "slots"),
    [
        ("book a trip to Oslo", "order a pizza with ham", "order_pizza", {"topping": ["ham"]}),
        ("set a reminder", "cancel my order", "cancel_order", {}),
        ("a small pizza with ham", "order a pizza with olives", "order_pizza", {"topping": ["olives"]}),
        ("book a trip to Oslo", "what is the population of Porto", None, {}),
        ("book a trip to Oslo", "I don't know", None, {}),
    ],
)
def test_a_text_that_answers_nothing_stands_alone(bot, earlier, text, intent, slots):
    result = talk(bot, earlier, text)
    assert (result.intent, result.slots) == (intent, slots)


@pytest.mark.parametrize(
    ("text", "task"),
    [
        ("I have to water the ferns", "water the ferns"),
        ("the bins go out", "the bins go out"),
        ("set a reminder for tomorrow", None),
    ],
)
def test_a_slot_for_prose_takes_a_sentence_that_is_no_request(bot, text, task):
    result = talk(bot, "set a reminder", text)
    assert result.intent == "remind"
    assert result.slots.get("task") in (task, task and text)


def test_only_can_rule_out_the_earlier_intent(bot):
    result = bot.parse("Porto", after=bot.parse("book a trip to Oslo"), only="greet")
    assert result.intent is None


@pytest.mark.parametrize(
    ("answer", "slots"),
    [
        ("9 Birch Way, Salem OR 97301", {"order": "51234", "address": "9 Birch Way, Salem OR 97301"}),
        ("no, it is order 77777", {"order": "77777"}),
    ],
)
def test_an_answer_overwrites_no_other_slot_but_a_correction_does(answer, slots):
    order = Entity("order", pattern=r"\d{5}").slot("order", required=True)
    address = Entity("address").slot("address", required=True)
    model = IntentRec()
    model.add(
        Intent("redirect", [("redirect order", order), ("send order", order, "to", address("3 Elm Road"))])
    )
    assert talk(model, "redirect order 51234", answer).slots == slots


def test_prose_keeps_the_dates_in_it_from_a_filled_slot(bot):
    result = talk(bot, "remind me tomorrow", "iron my shirt for Friday", now=NOW)
    assert result.slots == {"when": date(2025, 3, 5), "task": "iron my shirt for Friday"}


@pytest.mark.parametrize(
    ("correction", "day", "hour"),
    [
        ("no, at 6pm", 7, 18),
        ("actually Saturday", 8, 17),
        ("no, tomorrow at 9am", 5, 9),
        ("no, in 2 hours", 4, 14),
    ],
)
def test_correcting_one_half_of_a_moment_keeps_the_other(bot, correction, day, hour):
    result = talk(bot, "remind me Friday at 5pm", correction, now=NOW)
    assert result.slots == {"when": NOW.replace(day=day, hour=hour)}


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("yes, cancel my order", {"ticket": "12345"}),
        ("cancel it please", {"ticket": "12345"}),
        ("yes, cancel order 54321", {"ticket": "54321"}),
        ("cancel my order", {}),
    ],
)
def test_agreeing_or_pointing_back_continues_the_request(bot, text, slots):
    result = talk(bot, "cancel order 12345", text)
    assert (result.intent, result.slots) == ("cancel_order", slots)
