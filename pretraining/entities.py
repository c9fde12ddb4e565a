"""The entities that an author would declare for a bot whose values are only marked."""

from collections import defaultdict
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from intentrec import builtin
from pretraining.corpus import Bot

# Narrow kinds come first, since a wider one reads their values too.
_KINDS = ("number", "money", "percentage", "temperature", "duration", "time", "date", "datetime")
_SAMPLED, _MOSTLY = 20, 0.65
_ANY_DAY = datetime(2024, 5, 15, 12, tzinfo=UTC)


class Guess(NamedTuple):
    name: str  # the same for the roles of one entity
    built_in: bool
    values: list[str]  # of this slot


def guess_entities(bot: Bot) -> dict[str, Guess]:
    """By slot. Slots share an entity if they have a value in common, or the last word of their names."""
    values: dict[str, list[str]] = defaultdict(list)
    for message in (message for meaning in bot.meanings for message in meaning.messages):
        for span in message.spans:
            values[span.slot].append(message.text[span.start : span.end])
    guesses: dict[str, Guess] = {}
    for slot, texts in values.items():
        kind = _kind(texts[:_SAMPLED])
        alike = (
            other.name
            for name, other in guesses.items()
            if not other.built_in and (_stem(name) == _stem(slot) or _share_values(texts, other.values))
        )
        guesses[slot] = Guess(kind or next(alike, slot), bool(kind), texts)
    return guesses


@cache
def found(kind: str, text: str, expected: bool = False, proposals: bool = False) -> list[tuple[int, int]]:
    matches = builtin.find(kind, text, language="en", now=_ANY_DAY, expected=expected, proposals=proposals)
    return [(match.start, match.end) for match in matches]


def _kind(texts: list[str]) -> str | None:
    def read(kind: str, expected: bool) -> float:
        return sum(found(kind, text, expected) == [(0, len(text))] for text in texts) / len(texts)

    kind = max(_KINDS, key=lambda kind: (read(kind, True) * (read(kind, False) > 0), read(kind, False)))
    return kind if read(kind, True) >= _MOSTLY else None


def _stem(slot: str) -> str:
    """A public corpus writes a role as `type:role`."""
    return slot.partition(":")[0].rpartition("_")[2]


def _share_values(first: list[str], second: list[str]) -> bool:
    ours, theirs = ({text.lower() for text in texts} for texts in (first, second))
    return 10 * len(ours & theirs) >= min(len(ours), len(theirs))
