import pytest

from intentrec import Entity, Intent, IntentRec, Money, Temperature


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
