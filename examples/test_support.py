"""A bot is tested like any other code: `pytest examples/test_support.py`."""

import pytest
import support


@pytest.fixture(autouse=True)
def orders(monkeypatch):
    monkeypatch.setattr(support, "ORDERS", dict(support.ORDERS))


def talk(*texts):
    """The bot's last reply."""
    pending = None
    for text in texts:
        reply, pending = support.respond(text, pending)
    return reply


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("where's my package?", "track_order"),
        ("please cancel order 48213", "cancel_order"),
        ("I'd like to talk to a real person", "contact_agent"),
        ("don't cancel my order", None),
        ("what is the capital of Peru", None),
    ],
)
def test_wordings_that_it_has_not_learnt(text, intent):
    assert support.model.parse(text, only=support.REQUESTS).intent == intent


def test_it_asks_for_the_order_number():
    assert talk("where is my parcel", "it's 51877") == "Order 51877 is on its way."


def test_a_damaged_order_goes_back_for_free():
    assert "free return label" in talk("I want to return order 30592, it is damaged")


@pytest.mark.parametrize(
    "answer", ["no", "don't cancel it", "yes but make it a voucher", "what is the capital of Peru"]
)
def test_nothing_is_cancelled_without_a_yes(answer):
    talk("cancel order 48213", answer)
    assert support.ORDERS["48213"] == "being packed"


@pytest.mark.parametrize("answer", ["yes please", "sure"])
def test_a_yes_cancels_what_was_last_said(answer):
    assert talk("cancel order 48213", "make it a voucher", answer).endswith("a refund to your voucher.")
    assert support.ORDERS["48213"] == "cancelled"
