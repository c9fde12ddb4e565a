"""Reviewing a bot's logs: the intents that it lacks, and the messages whose labels would teach it most."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from intentrec import progress
from intentrec.formats import Entry
from intentrec.intents.embedder import Vector, unit
from intentrec.intents.scoring import point
from intentrec.parallel import map_on_cores
from intentrec.parser import Parser
from intentrec.text import MAX_EXAMPLE_LENGTH, sentence_key, stable_hash
from intentrec.turn import Turn

# They bound the time that a review takes.
_MOST_MESSAGES, _MOST_CHARACTERS = 25_000, 2_000_000
_BATCH = 256
_OFFERED = 5

Counted = tuple[Entry, int]

_MOST_CLUSTERED, _SMALLEST = 6_000, 3
# The mean cosine distance within an intent. It counts as several intents, so a small bot keeps it.
_USUAL_SPREAD, _ITS_VOTES, _ENOUGH_SERVED = 0.5, 5, 10
# In spreads: how much nearer a member must be to its group than to any example. Chosen on HWU64.
_MARGIN = 0.4

_MOST_COMPARED = 6_000
# A message that came once may never come again, so its label counts mostly for what it teaches of others.
_FOR_ITSELF = 0.25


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
    entries = _distinct(logs, labelled)
    sample = _sampled(entries)
    messages, vectors = _read(model, sample)
    groups = [[messages[n] for n in group] for group in _groups(messages, vectors)]
    picked = [messages[n] for n in _pick(messages, vectors, count)]
    return Review(
        picked,
        sorted(groups, key=lambda group: (-len(group), -size(group))),
        messages,
        len(entries) - len(sample),
    )


def size(messages: Iterable[Message]) -> int:
    """With repeats."""
    return sum(message.repeats for message in messages)


def _distinct(logs: Sequence[Entry], labelled: Iterable[str]) -> list[Counted]:
    """Each message in its first spelling, and how often it stands there. Only those that can be examples."""
    found: dict[str, Counted] = {}
    for entry in logs:
        if len(entry.text) <= MAX_EXAMPLE_LENGTH and (key := sentence_key(entry.text, may_be_empty=True)):
            first, count = found.get(key, (entry, 0))
            found[key] = first, count + 1
    for text in labelled:
        found.pop(sentence_key(text), None)
    return list(found.values())


def _sampled(entries: list[Counted]) -> list[Counted]:
    """In a random order in which frequent messages tend to come early, so that any head is a fair sample."""
    order = sorted(entries, key=lambda item: stable_hash(item[0].text) / item[1])[:_MOST_MESSAGES]
    lengths = accumulate(len(entry.text) for entry, _ in order)
    return [item for item, total in zip(order, lengths, strict=True) if total <= _MOST_CHARACTERS]


def _read(model: Parser, entries: list[Counted]) -> tuple[list[Message], Vector]:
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
        embedding = engine.reader.embedder(reading.text, reading.features)
        return message, point(np, embedding, engine.reader.scorer.width)

    batches = [entries[start : start + _BATCH] for start in range(0, len(entries), _BATCH)]
    tracked = progress.track(batches, "Reading the logs", len(batches))
    found = [pair for batch in tracked for pair in map_on_cores(one, batch) if pair]
    return [message for message, _ in found], np.array([vector for _, vector in found], np.float32)


def _groups(messages: Sequence[Message], vectors: Vector) -> Iterator[NDArray[np.intp]]:
    """Unserved messages that ask for one thing, as places in `messages`, the most typical first."""
    unserved = np.flatnonzero([not (message.served or message.refused) for message in messages])
    if not len(unserved):
        return
    spread, labels = _spread(messages, vectors), np.zeros(len(unserved), np.intp)
    if len(unserved) > 1:
        labels = _clusters(vectors[unserved], spread)
    for label in np.unique(labels[labels >= 0]):
        members = unserved[labels == label]
        own, repeats = vectors[members], np.array([messages[n].repeats for n in members])
        # Each is compared with the rest of the group, where its own repeats count too.
        typical = np.vecdot(own, unit(repeats @ own - own))
        # The others are loose wordings of an intent that the bot has, which a label mends.
        kept = typical - [messages[n].familiarity for n in members] > _MARGIN * spread
        if repeats[kept].sum() >= _SMALLEST:
            yield members[kept][(-typical[kept]).argsort(kind="stable")]


def _spread(messages: Sequence[Message], vectors: Vector) -> float:
    """How loose the bot's own intents are in these logs. A bot that draws fine lines gets fine groups."""
    served = defaultdict(list)
    for place, message in enumerate(messages):
        if message.served:
            served[message.likeliest[0]].append(place)
    spreads = [
        1 - (np.square(vectors[own].sum(0)).sum() - n) / (n * (n - 1))
        for own in served.values()
        if (n := len(own)) >= _ENOUGH_SERVED
    ]
    return float(np.median(spreads + [_USUAL_SPREAD] * _ITS_VOTES))


def _clusters(vectors: Vector, spread: float) -> NDArray[np.intp]:
    """Average linkage of the first vectors. Each later one joins a cluster by the same rule, or gets -1."""
    first, rest = vectors[:_MOST_CLUSTERED], vectors[_MOST_CLUSTERED:]
    distances = squareform(1 - first @ first.T, checks=False).clip(0)
    labels = fcluster(linkage(distances, "average"), spread, "distance") - 1
    means = np.array([first[labels == label].mean(0) for label in range(labels.max() + 1)])
    cosines = rest @ means.T
    return np.concatenate([labels, np.where(cosines.max(1) > 1 - spread, cosines.argmax(1), -1)])


def _pick(messages: Sequence[Message], vectors: Vector, count: int) -> list[int]:
    """One by one, the message that brings doubtful messages nearest to an example.

    So a typical message beats a freak, and one like an earlier pick gains nothing.
    """
    if not (messages and count):
        return []
    doubts = np.array([(1 - m.confidence) * (1 + np.log(m.repeats)) for m in messages], np.float32)
    pool = (-doubts).argsort(kind="stable")[:_MOST_COMPARED]
    doubts, vectors = doubts[pool], vectors[pool]
    nearest = np.array([messages[n].familiarity for n in pool], np.float32)
    cosines = vectors @ vectors.T
    once = np.flatnonzero([messages[n].repeats == 1 for n in pool])
    cosines[once, once] = nearest[once] + _FOR_ITSELF * (1 - nearest[once])

    def loss(n: int) -> float:
        return -float((cosines[n] - nearest).clip(0) @ doubts)

    # Gains only shrink, so a message that still leads when weighed again is the best.
    queue, chosen = sorted((loss(n), n) for n in range(len(pool))), list[int]()
    while queue and len(chosen) < count:
        _, n = heapq.heappop(queue)
        if queue and (now := (loss(n), n)) > queue[0]:
            heapq.heappush(queue, now)
        else:
            chosen.append(int(pool[n]))
            np.maximum(nearest, cosines[n], out=nearest)
            nearest[n] = 1
    return chosen
