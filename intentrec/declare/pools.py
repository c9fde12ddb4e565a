"""Choosing values for gaps, and samples, so that a choice survives most edits and its text stays cached."""

import heapq
import weakref
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from typing import TypeVar

import numpy as np

from intentrec import builtin
from intentrec.declare import pattern_samples
from intentrec.declare.spec import EntitySpec, Gap, IntentSpec, SlotSpec
from intentrec.lang.en import stand_ins
from intentrec.text import stable_hash

K = TypeVar("K")
V = TypeVar("V")

_MOST = 1024


def sample(items: Iterable[V], size: int) -> list[V]:
    """A choice that depends on each item alone, or on its text where it has one."""
    items = list(items)
    if len(items) <= size:
        return items
    return sorted(items, key=lambda item: zlib.crc32(ascii(getattr(item, "text", item)).encode()))[:size]


class Pool:
    """Rendezvous hashing: a new member takes its fair share of the seeds, and the others keep theirs."""

    def __init__(self, texts: Iterable[str]) -> None:
        ranked = ((zlib.crc32(text.encode(errors="surrogatepass")), text) for text in texts)
        self.texts = list(dict.fromkeys(text for _, text in heapq.nsmallest(_MOST, ranked)))
        self._hashes = np.array([stable_hash(text) for text in self.texts], np.uint64)

    def __len__(self) -> int:
        return len(self.texts)

    def pick(self, seed: int) -> str:
        mixed = (self._hashes ^ np.uint64(seed)) * np.uint64(0x9E3779B97F4A7C15)
        return self.texts[int(((mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)).argmax())]


def _once_per_object(compute: Callable[[K], V]) -> Callable[[K], V]:
    """A cache by identity, since hashing a spec would read all of it."""
    results: dict[int, V] = {}

    @wraps(compute)
    def cached(owner: K) -> V:
        if id(owner) not in results:
            results[id(owner)] = compute(owner)
            weakref.finalize(owner, results.pop, id(owner), None)
        return results[id(owner)]

    return cached


@_once_per_object
def listed(entity: EntitySpec) -> Pool:
    return Pool(text for value, synonyms in entity.values for text in (value, *synonyms))


@_once_per_object
def given_counts(intent: IntentSpec) -> dict[str, Counter[str]]:
    """For each slot: in how many declarations it has each text."""
    counts: dict[str, Counter[str]] = {slot.name: Counter() for slot in intent.slots}
    for group in intent.groups:
        for gap in {part for sentence in group for part in sentence if isinstance(part, Gap) and part.text}:
            counts[gap.slot][gap.text] += 1
    return counts


@_once_per_object
def given(intent: IntentSpec) -> dict[str, Pool]:
    """For each slot: the texts that the intent's examples give its entity."""
    texts: dict[str, set[str]] = {}
    for slot in intent.slots:
        texts.setdefault(slot.entity.digest, set()).update(given_counts(intent)[slot.name])
    pools = {digest: Pool(found) for digest, found in texts.items()}
    return {slot.name: pools[slot.entity.digest] for slot in intent.slots}


@lru_cache(maxsize=256)
def of(texts: tuple[str, ...]) -> Pool:
    return Pool(texts)


@lru_cache
def family(name: str) -> Pool:
    return of(stand_ins.values(name))


def for_slot(slot: SlotSpec, intent: IntentSpec, language: str) -> Pool:
    """The values that are most surely the slot's own."""
    entity = slot.entity
    if entity.builtin:
        return of(builtin.samples(entity.builtin, language))
    if entity.pattern:
        return given(intent)[slot.name] or of(pattern_samples.samples(entity.pattern) or (entity.name,))
    return listed(entity) or given(intent)[slot.name] or family(stand_ins.named(*slot.names) or "title")
