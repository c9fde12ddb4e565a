import pytest

from intentrec import Intent, IntentRec


@pytest.mark.parametrize(
    ("text", "declined"),
    [
        ("please don't cancel my order", "cancel_order"),
        ("DONT CANCEL THE ORDER", "cancel_order"),
        ("no, I’d rather not cancel my order", "cancel_order"),
        ("whatever you do don't cancel my order", "cancel_order"),
        ("don't cancel my order, I still want the order", "cancel_order"),
        ("I'm not cancelling my order", "cancel_order"),
        ("there's no need to book a table", "book_table"),
        ("never mind the table reservation", "book_table"),
        ("I don't want a pizza", "order_pizza"),
        ("I don't need to know the prices", "prices"),
        ("my card is not broken", "card_broken"),
        ("my card works fine now", "card_broken"),
    ],
)
def test_declined_intent_does_not_fire(shop, text, declined):
    result = shop.parse(text)
    assert (result.intent, result.negated) == (None, declined)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("I can't come, cancel my order", "cancel_order"),
        ("no, cancel my order", "cancel_order"),
        ("I don't want it anymore, cancel my order", "cancel_order"),
        ("I don't know how to cancel my order", "cancel_order"),
        ("why not book a table", "book_table"),
        ("can't you book a table", "book_table"),
        ("don't forget to book a table", "book_table"),
        ("if it's not too much trouble book a table", "book_table"),
        ("a pizza with olives but no onions", "order_pizza"),
        ("my card isn't working", "card_broken"),
        ("the card does not function", "card_broken"),
        ("my card stopped working", "card_broken"),
    ],
)
def test_negative_word_alone_declines_nothing(shop, text, intent):
    result = shop.parse(text)
    assert (result.intent, result.negated) == (intent, None)


@pytest.mark.parametrize(
    "text", ["don't book a table, just show me prices", "show me prices but do not reserve a table"]
)
def test_what_is_asked_for_instead_wins(shop, text):
    result = shop.parse(text)
    assert (result.text, result.intent, result.negated) == (text, "prices", "book_table")


def test_intents_that_are_refusals_keep_working(declare_shop):
    unsubscribe = Intent("unsubscribe", ["unsubscribe me", "I don't want your emails", "stop the newsletter"])
    bot = declare_shop(unsubscribe, Intent("deny", ["no", "nope", "no thanks", "not really", "don't do it"]))
    texts = ["I don't want any more emails", "no", "definitely not", "don't do it", "don't unsubscribe me"]
    assert [r.intent for r in bot.parse_batch(texts)] == ["unsubscribe", "deny", "deny", "deny", None]


def test_refusal_among_the_examples_does_not_let_a_declined_action_through():
    bot = IntentRec()
    bot.add(
        Intent("cancel", ["I don't want my order", "cancel it", "cancel the order"]), Intent("greet", ["hi"])
    )
    for text in ("I don't want to cancel my order", "I do not want my order cancelled"):
        assert (bot.parse(text).intent, bot.parse(text).negated) == (None, "cancel")
    assert bot.parse("I don't want the order anymore").intent == "cancel"


def test_declining_one_intent_does_not_fire_its_opposite():
    bot = IntentRec()
    bot.add(
        *(Intent(f"lights_{s}", [f"turn {s} the lights", f"lights {s}", f"lamp {s}"]) for s in ("on", "off"))
    )
    for state in ("on", "off"):
        result = bot.parse(f"don't turn {state} the lights")
        assert (result.intent, result.negated) == (None, f"lights_{state}")


def test_negation_can_be_turned_off(declare_shop):
    result = declare_shop(negation=False).parse("please don't cancel my order")
    assert (result.intent, result.negated) == ("cancel_order", None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cancel my order and book a table", ["cancel_order", "book_table"]),
        ("Book a table. Also, will it rain? Then cancel my order", ["book_table", "weather", "cancel_order"]),
        ("don't cancel my order and show me prices", [None, "prices"]),
        ("a pizza with ham and olives", ["order_pizza"]),
        ("book a table for me and my wife", ["book_table"]),
        ("", [None]),
    ],
)
def test_parse_all_finds_each_request_in_order(shop, text, expected):
    assert [result.intent for result in shop.parse_all(text)] == expected
