"""Reviewing a bot's logs: what it lacks, and which messages to label."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from intentrec.formats.logs import Entry
from intentrec.parser import Parser
from intentrec.report.review import grouping, picking
from intentrec.report.review.reading import Message, distinct, read, sampled


class Review(NamedTuple):
    to_label: list[Message]  # the most useful first
    groups: list[list[Message]]  # the largest first, each with its most typical message first
    read: list[Message]
    passed_over: int  # different messages that the sample left out

    def to_dict(self) -> dict[str, Any]:
        return {
            "to_label": [{"text": m.text, "suggested": m.suggested} for m in self.to_label],
            "groups": [{"texts": [m.text for m in group], "count": size(group)} for group in self.groups],
        }


def review(model: Parser, logs: Sequence[Entry], count: int, labelled: Iterable[str] = ()) -> Review:
    """Messages that the bot declares, or that are `labelled` already, are left out."""
    entries = distinct(logs, labelled)
    sample = sampled(entries)
    messages, vectors = read(model, sample)
    groups = [[messages[n] for n in group] for group in grouping.groups(messages, vectors)]
    picked = [messages[n] for n in picking.pick(messages, vectors, count)]
    return Review(
        picked,
        sorted(groups, key=lambda group: (-len(group), -size(group))),
        messages,
        len(entries) - len(sample),
    )


def size(messages: Iterable[Message]) -> int:
    """With repeats."""
    return sum(message.repeats for message in messages)
