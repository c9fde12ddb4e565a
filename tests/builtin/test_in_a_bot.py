from datetime import UTC, date, datetime

import pytest

from intentrec import Entity, Intent, IntentRec, Money, Temperature, builtin


@pytest.fixture(scope="module")
def home():
    heat, amount = Entity.builtin("temperature").slot("heat"), Entity.builtin("money").slot("amount")
    room = Entity("room", ["kitchen", "bedroom", "office"], closed=True)
    model = IntentRec(threshold=0.2)
    model.add(
        Intent(
            "heat", [("set the temperature to", heat), ("heat the", room, "to", heat), "turn up the heating"]
        ),
        Intent(
            "top_up", [("top up my meter with", amount), ("add", amount, "to the meter"), "top up my meter"]
        ),
    )
    return model


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("set the temperature to 22", {"heat": Temperature(22, None)}),
        ("please set the thermostat to 72", {"heat": Temperature(72, None)}),
        ("could you add 50 to the meter", {"amount": Money(50, None)}),
        ("turn up the heating on floor 3", {}),
        ("top up my 2 meters", {}),
        ("top up meter 2 with $30", {"amount": Money(30, "USD")}),
    ],
)
def test_a_bare_number_fills_a_slot_where_its_context_says_so(home, text, slots):
    result = home.parse(text)
    assert result.intent and result.slots == slots


@pytest.fixture(scope="module")
def praxis():
    when = Entity.builtin("datetime").slot("when")
    model = IntentRec(language="de", threshold=0.2)
    model.add(
        Intent(
            "termin",
            [
                "ich brauche einen Termin",
                ("ich brauche", when, "einen Termin"),
                ("Termin", when),
                ("kann ich", when, "vorbeikommen"),
            ],
        ),
        Intent("rezept", ["ich brauche ein Rezept", "mein Rezept ist abgelaufen"]),
    )
    return model


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("Guten Morgen, ich brauche einen Termin", {}),
        ("Guten Morgen, ich hätte gern morgen einen Termin", {"when": "2025-03-05"}),
        ("ich hätte gern einen Termin am Freitag um halb drei", {"when": "2025-03-07T14:30:00-07:00"}),
    ],
)
def test_a_german_bot_reads_dates(praxis, now, text, slots):
    result = praxis.parse(text, now=now)
    assert (result.intent, result.to_dict()["slots"]) == ("termin", slots)


def test_the_lower_end_of_a_price_range_is_no_count():
    money, beds = Entity.builtin("money"), Entity.builtin("number").slot("beds")
    low, high = money.slot("low"), money.slot("high")
    model = IntentRec(threshold=0.2)
    model.add(
        Intent(
            "find", [("flats with", beds, "beds"), ("flats between", low, "and", high), ("flats under", high)]
        )
    )
    slots = model.parse("any flats between 700 and 950 dollars").slots
    assert slots == {"low": Money(700, "USD"), "high": Money(950, "USD")}


NOW = datetime(2025, 3, 4, 9, tzinfo=UTC)


@pytest.fixture(scope="module")
def garage():
    day, time = Entity.builtin("date"), Entity.builtin("time").slot("time")
    date, deadline = day.slot("date", required=True), day.slot("deadline")
    model = IntentRec()
    model.add(
        Intent(
            "book", [("book a service on", date), ("bring the car in", date, "at", time), "I need a service"]
        ),
        Intent("quote", [("I need a quote by", deadline), ("send me an estimate, due", deadline)]),
        Intent("hours", [("are you open on", day.slot("day", default=NOW.date())), "what are your hours"]),
    )
    return model


@pytest.mark.parametrize(
    ("phrase", "slots"),
    [
        ("no later than March 10", {}),
        ("after Friday", {}),
        ("not before the 12th", {}),
        ("on Friday at the latest", {}),
        ("on Monday or later", {}),
        ("any day but March 10", {}),
        ("on Friday after 5pm", {"date": date(2025, 3, 7)}),
        ("before noon on Friday", {"date": date(2025, 3, 7)}),
        ("after Wednesday, say Friday", {"date": date(2025, 3, 7)}),
        ("by Friday", {"date": date(2025, 3, 7)}),
        ("starting Monday", {"date": date(2025, 3, 10)}),
    ],
)
def test_a_limit_is_no_exact_day(garage, phrase, slots):
    asked = garage.parse("I need a service")
    for result in (
        garage.parse(f"book a service {phrase}", now=NOW),
        garage.parse(phrase, expect="date", after=asked, now=NOW),
    ):
        assert (result.intent, result.slots, "date" in result.missing) == ("book", slots, not slots)


def test_a_correction_to_a_limit_takes_the_day_back(garage):
    booked = garage.parse("book a service on Monday", now=NOW)
    result = garage.parse("no, after Friday", after=booked, now=NOW)
    assert (result.intent, result.slots, result.missing) == ("book", {}, ["date"])


def test_a_slot_whose_examples_are_bounds_takes_a_limit(garage):
    result = garage.parse("I need a quote no later than March 10", now=NOW)
    assert result.slots == {"deadline": date(2025, 3, 10)}


def test_a_limit_keeps_a_slot_from_its_default(garage):
    result = garage.parse("are you open after March 10", now=NOW)
    assert (result.intent, result.slots, result.missing) == ("hours", {}, ["day"])


@pytest.mark.parametrize(
    ("language", "named", "limit"),
    [
        ("de", "ab Freitag", "frühestens Freitag"),
        ("es", "a partir del viernes", "no antes del viernes"),
        ("fr", "jusqu'à vendredi", "pas plus tard que vendredi"),
    ],
)
def test_other_languages_tell_limits_too(language, named, limit):
    found = [builtin.find("date", text, language=language, now=NOW)[0].bound for text in (named, limit)]
    assert found == [builtin.Bound.NAMED, builtin.Bound.LIMIT]
