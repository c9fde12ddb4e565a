"""Examples that borrow another intent's topic, since an encoder heeds topics more than verbs.

With "book a flight" in one intent and "change my booking" in another, "change my flight booking" would book
a flight. Adding such sentences to the second intent teaches the head which word decides.
"""

import re
from collections.abc import Iterator, Sequence

from intentrec.training.rows import Row, by_label, sample

_LOOKED_AT, _PER_INTENT = 30, 8
# For each verb that starts something: the nouns for what it started, and another way to ask for one.
_STARTS = {
    "order": ("order|purchase", "place an order for"),
    "buy": ("order|purchase", "place an order for"),
    "book": ("booking|reservation", "make a booking for"),
    "reserve": ("booking|reservation", "make a reservation for"),
}


def blended_rows(rows: Sequence[Row], names: Sequence[str]) -> list[Row]:
    """`names` are the intents' names as words, such as "book flight"."""
    groups = {label: sample(group, _LOOKED_AT) for label, group in by_label(rows).items()}
    blends: list[Row] = []
    for starter, name in enumerate(names):
        named = re.fullmatch(rf"({'|'.join(_STARTS)}) (?:an? )?(\w+)", name)
        # "order status" has the same shape, but nobody asks for one.
        if not (
            named and any(re.search(rf"(?i)\ban? (\w+ ){{0,3}}{named[2]}", r.text) for r in groups[starter])
        ):
            continue
        verb, topic = named.groups()
        nouns, other_way = _STARTS[verb]
        # Where cancel_flight exists, "cancel my flight booking" is not for cancel_booking.
        taken = {other.split()[0] for other in names if topic in other}
        others = [
            row for label, other in enumerate(names) if other.split()[0] not in taken for row in groups[label]
        ]
        if found := [blend for row in others for blend in _with_topic(row, nouns, topic)]:
            # Without the other side of the contrast, the blends would claim every text with both words.
            starts = f"I would like to {verb} a {topic}", f"can I {other_way} a {topic}"
            blends += [*found, *(Row(text, starter, -1) for text in starts)]
    return [row for group in by_label(blends).values() for row in sample(group, _PER_INTENT)]


def _with_topic(row: Row, nouns: str, topic: str) -> Iterator[Row]:
    if owned := re.search(rf"(?i)\b(?:my|our|the) ({nouns})\b", row.text):
        for thing in (topic, f"{topic} {owned[1]}"):
            yield Row(row.text[: owned.start(1)] + thing + row.text[owned.end(1) :], row.label, -1)
