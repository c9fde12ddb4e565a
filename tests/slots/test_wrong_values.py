"""Words that look like a value, or like none, but are not."""

import re
from datetime import UTC, date, datetime

import pytest

from intentrec import Entity, Intent, IntentRec

NOW = datetime(2026, 1, 14, 10, tzinfo=UTC)
NUMBER = Entity.builtin("number")
SLOTS = {
    "guests": NUMBER,
    "count": NUMBER,
    "nights": NUMBER,
    "length": NUMBER,
    "cake": Entity("cake", ["scone", "muffin", "tart"]),
    "size": Entity("size", ["small", "medium", "large"], closed=True).slot("size", default="medium"),
    "day": Entity.builtin("date").slot("day", required=True),
    "amount": Entity.builtin("money").slot("amount", required=True),
    "message": Entity("message")("many happy returns"),
}
EXAMPLES = {
    "table": ["book a table for {guests}", "a table for {guests} people", "I'd like a table"],
    "snooze": ["snooze for {length}", "snooze it"],
    "stay": ["a room for {nights} nights", "I need a room"],
    "buy": ["I want a {size} {cake}", "order {count} {cake}", "a {size} box of {cake} please"],
    "collect": ["I'll collect on {day}", "collect {count} boxes on {day}", "I want to collect"],
    "tip": ["tip the waiter {amount}", "add a tip of {amount}"],
    "ice": ["write {message} on the cake", "the icing should say {message}"],
}


@pytest.fixture(scope="module")
def cafe():
    model = IntentRec(threshold=0)
    for name, examples in EXAMPLES.items():
        model.add(intent := Intent(name))
        for example in examples:
            intent.add_template(example, **{slot: SLOTS[slot] for slot in re.findall(r"\{(\w+)}", example)})
    return model


@pytest.mark.parametrize(
    ("intent", "text", "slots"),
    [
        ("table", "a table for 2 hours", {}),
        ("table", "a table for 4 for 1 hour", {"guests": 4}),
        ("table", "a table for 3 with 2 highchairs", {"guests": 3}),
        ("table", "a table for six adults", {"guests": 6}),
        ("snooze", "snooze for 10 minutes", {"length": 10}),
        ("stay", "a room for 2 dogs", {}),
        ("stay", "a room for 3 days", {"nights": 3}),
        ("buy", "order a small tart in 20 minutes", {"cake": "tart", "size": "small"}),
        ("buy", "order 6 eclairs", {"cake": "eclairs", "count": 6, "size": "medium"}),
    ],
)
def test_a_number_fills_only_a_slot_for_what_it_counts(cafe, intent, text, slots):
    assert cafe.parse(text, only=intent).slots == slots


@pytest.mark.parametrize("text", ["I want a gigantic muffin", "a tiny box of scones please"])
def test_a_default_does_not_stand_in_for_an_unlisted_value(cafe, text):
    result = cafe.parse(text, only="buy")
    assert "size" not in result.slots and result.missing == ["size"]


@pytest.mark.parametrize("text", ["I want a muffin", "a box of scones for my mum please"])
def test_a_default_stands_where_no_value_is_stated(cafe, text):
    assert cafe.parse(text, only="buy").slots["size"] == "medium"


@pytest.mark.parametrize("expect", [None, "amount"])
def test_a_share_is_no_amount_of_money(cafe, expect):
    assert cafe.parse("tip the waiter half", only="tip", expect=expect).slots == {}


@pytest.mark.parametrize(
    ("first", "text", "day"),
    [
        ("I'll collect on 12 August", "3", date(2026, 8, 12)),
        ("I'll collect on 12 August", "no, the 3rd", date(2026, 8, 3)),
        ("I'll collect on 12 August", "no, tomorrow", date(2026, 1, 15)),
        ("I want to collect", "3", date(2026, 2, 3)),
    ],
)
def test_a_bare_number_is_a_day_only_where_one_is_asked_for_or_corrected(cafe, first, text, day):
    after = cafe.parse(first, now=NOW)
    assert cafe.parse(text, after=after, only="collect", now=NOW).slots["day"] == day


def test_a_message_leaves_out_the_closing_words_of_its_sentence(cafe):
    result = cafe.parse("write see you on Friday at 5, love Al & Jo on the cake", only="ice")
    assert result.slots == {"message": "see you on Friday at 5, love Al & Jo"}
