"""What the bot makes of each different message in its logs."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from intentrec import progress
from intentrec.formats.logs import Entry
from intentrec.intents.embedder import Vector
from intentrec.parallel import map_on_cores
from intentrec.parser import Parser
from intentrec.text import MAX_EXAMPLE_LENGTH, sentence_key, stable_hash
from intentrec.turn import Turn

# They bound the time that a review takes.
_MOST_MESSAGES, _MOST_CHARACTERS = 25_000, 2_000_000
_BATCH = 256
_OFFERED = 5

Counted = tuple[Entry, int]


class Message(NamedTuple):
    text: str
    logged: str | None  # the intent that the logs give it
    repeats: int
    served: bool
    refused: bool  # it declines or only mentions an intent that the bot has
    confidence: float
    likeliest: list[str]
    familiarity: float  # the cosine to the nearest example

    @property
    def suggested(self) -> str | None:
        """The best intent, however doubtful, unless the message does not ask for it."""
        return None if self.refused else self.likeliest[0]


def distinct(logs: Sequence[Entry], labelled: Iterable[str]) -> list[Counted]:
    """Each message in its first spelling, and how often it stands there. Only those that can be examples."""
    found: dict[str, Counted] = {}
    for entry in logs:
        if len(entry.text) <= MAX_EXAMPLE_LENGTH and (key := sentence_key(entry.text, may_be_empty=True)):
            first, count = found.get(key, (entry, 0))
            found[key] = first, count + 1
    for text in labelled:
        found.pop(sentence_key(text), None)
    return list(found.values())


def sampled(entries: list[Counted]) -> list[Counted]:
    """In a random order in which frequent messages tend to come early, so that any head is a fair sample."""
    order = sorted(entries, key=lambda item: stable_hash(item[0].text) / item[1])[:_MOST_MESSAGES]
    lengths = accumulate(len(entry.text) for entry, _ in order)
    return [item for item, total in zip(order, lengths, strict=True) if total <= _MOST_CHARACTERS]


def read(model: Parser, entries: list[Counted]) -> tuple[list[Message], Vector]:
    """The messages that the bot does not declare, and a unit vector for each. Slots are not read."""
    engine = model.engine()
    turn = Turn(model.threshold, model.thresholds, None, None, None, None)

    def one(item: Counted) -> tuple[Message, Vector] | None:
        (text, logged), repeats = item
        outcome = engine.decider.find(text, turn)
        if (reading := outcome.reading).declared:
            return None
        intent, confidence, ranking, _, reason = engine.decider.decide(outcome, turn)
        likeliest, nearest = [name for name, _ in ranking[:_OFFERED]], float(reading.likeness.cosines.max())
        refused = reason in ("declined", "mentioned")
        message = Message(text, logged, repeats, intent is not None, refused, confidence, likeliest, nearest)
        return message, engine.reader.scorer.point(engine.reader.embedder(reading.text, reading.features))

    batches = [entries[start : start + _BATCH] for start in range(0, len(entries), _BATCH)]
    tracked = progress.track(batches, "Reading the logs", len(batches))
    found = [pair for batch in tracked for pair in map_on_cores(one, batch) if pair]
    return [message for message, _ in found], np.array([vector for _, vector in found], np.float32)
