"""Changes that should not change an answer, after CheckList (Ribeiro et al., 2020), each with a ceiling."""

import random

import pytest

from intentrec import Entity, Intent

TEXTS = {
    "greet": ["hello again", "good afternoon", "hey, how are you doing"],
    "cancel_order": [
        "cancel the order I made",
        "I need to cancel that order",
        "could you cancel my last order",
    ],
    "book_table": ["reserve a table for tomorrow", "book us a table outside", "is there a table available"],
    "order_pizza": ["I would like a cheese pizza", "bring me a large pizza", "two pizzas with olives"],
    "prices": ["how much does everything cost", "tell me your prices", "what is the price"],
    "card_broken": ["my card will not work", "the card keeps getting declined", "payment with my card fails"],
    "weather": ["what is the weather tomorrow", "will it be raining tonight", "how cold is it outside"],
}


def typo(text, draw):
    place = draw.choice([n for n in range(1, len(text) - 1) if text[n - 1 : n + 2].isalpha()])
    return text[:place] + text[place + 1] + text[place] + text[place + 2 :]


@pytest.mark.parametrize(
    ("change", "ceiling"),
    [
        pytest.param(lambda text, draw: draw.choice([str.upper, str.title])(text), 0, id="case"),
        pytest.param(
            lambda text, draw: text + draw.choice([".", "!", "?", "...", "!!!", " :)"]), 0.02, id="marks"
        ),
        pytest.param(
            lambda text, draw: f"  {text.replace(' ', draw.choice(['  ', chr(160)]))}\n", 0, id="spaces"
        ),
        pytest.param(
            lambda text, draw: draw.choice(["um, {}", "{} please", "ok so {}"]).format(text),
            0.05,
            id="filler",
        ),
        pytest.param(typo, 0.25, id="typo"),
    ],
)
def test_intent_survives(shop, change, ceiling):
    draw = random.Random(0)
    cases = [(change(text, draw), intent) for intent, texts in TEXTS.items() for text in texts * 5]
    failures = [text for text, intent in cases if shop.parse(text).intent != intent]
    assert len(failures) <= ceiling * len(cases), failures


def test_intent_and_roles_survive_swapped_values(declare_shop):
    city = Entity("city", ["Oslo", "Porto", "Rome"])
    origin, destination = city.slot("origin"), city.slot("destination")
    examples = [("fly from", origin, "to", destination), ("book a flight to", destination), "I need a flight"]
    bot = declare_shop(Intent("book_trip", examples))
    unseen = ["Lima", "Cape Town", "Osaka", "Tromsø", "San Diego", "Nairobi", "Porto"]
    pairs = [{"origin": a, "destination": b} for a in unseen for b in unseen if a != b]
    results = bot.parse_batch("I want to fly from {origin} to {destination}".format(**pair) for pair in pairs)
    failures = [
        r.text for r, pair in zip(results, pairs, strict=True) if (r.intent, r.slots) != ("book_trip", pair)
    ]
    assert len(failures) <= 0.05 * len(pairs), failures
