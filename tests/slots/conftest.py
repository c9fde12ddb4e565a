import pytest

from intentrec import Entity, Intent, IntentRec


def trip():
    city = Entity("city", ["Oslo", "Porto", "Nice", "York", "Zürich", "Copenhagen"])
    city.add("New York", synonyms=["NYC"])
    cabin = Entity("cabin", ["economy", "business"], closed=True).slot("cabin", default="economy")
    origin, destination = city.slot("origin", required=True), city.slot("destination", required=True)
    intent = Intent("book_trip", ["I need a flight", ("book a trip to", destination)])
    intent.add_utterance("fly from", origin, "to", destination)
    intent.add_utterance("I want to travel from", origin, "to", destination)
    intent.add_template("get me (a ticket|two tickets) to {destination} [in {cabin}]", cabin=cabin)
    return intent


def pizza():
    size = Entity("size", {"family": ["jumbo"], "small": [], "large": []}, closed=True)
    topping = Entity("topping", ["ham", "olives", "onions", "mushrooms", "pepperoni"]).slot(
        "topping", many=True
    )
    intent = Intent("order_pizza", ["get me a pizza", "can I have a large pizza please"])
    intent.add_utterances([("I want a", size, "pizza"), ("order a pizza with", topping)])
    intent.add_utterance("a", size, "pizza with", topping, "and", topping)
    return intent


def table():
    guests, time = Entity.builtin("number").slot("guests"), Entity.builtin("time")
    intent = Intent("book_table", ["book a table", "may we sit outside", ("a table for", guests)])
    intent.add_utterance("reserve a table for", guests, "at", time)
    intent.add_template("is a table free {period}", period=Entity.builtin("datetime_range"))
    return intent


def remind():
    when, task = Entity.builtin("datetime").slot("when"), Entity("task").slot("task", required=True)
    return Intent(
        "remind",
        ["set a reminder", ("remind me", when), ("remind me to", task, when), ("set a reminder to", task)],
    )


@pytest.fixture(scope="session")
def bot():
    """About five examples an intent, as most bots have."""
    ticket = Entity("ticket", pattern=r"\d{5}")
    model = IntentRec()
    model.add(
        trip(),
        pizza(),
        table(),
        remind(),
        Intent("greet", ["hello", "hi there", "good morning", "hey", "pleased to meet you"]),
        Intent("cancel_order", ["cancel my order", "call off my order", ("cancel order", ticket)]),
    )
    model.train()
    return model
