"""The values that are swapped into a slot's examples, so that the tagger learns its context."""

import random
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intentrec.declare.spec import EntitySpec, IntentSpec
from intentrec.encoder.cached import CachedEncoder
from intentrec.training import pools, stand_ins
from intentrec.training.pools import Pool

_COMPARED = 8  # values of an entity, and of a family, that say what it is like
_ALIKE = 0.35
_NAME_WEIGHT = 0.2


class Supply(NamedTuple):
    own: list[Pool]
    family: str | None  # of the stand-ins
    novelty: float  # the share of stand-ins
    countable: bool = False

    def draw(self, rng: random.Random) -> str:
        novel, share, seed = rng.random() < self.novelty, rng.random(), rng.getrandbits(64)
        if novel and self.family:
            return pools.family(self.family).pick(seed)
        return self.own[int(share * len(self.own))].pick(seed)

    @property
    def free(self) -> bool:
        return self.family is not None and stand_ins.FAMILIES[self.family].free

    @property
    def prose(self) -> bool:
        return self.family == "text"


Supplies = dict[str, dict[str, Supply]]  # by intent and slot


def supplies(intents: list[IntentSpec], language: str, encoder: CachedEncoder) -> Supplies:
    given = given_texts(intents)
    pooled = {digest: Pool(texts) for digest, texts in given.items()}
    found: Supplies = {intent.name: {} for intent in intents}
    for intent in intents:
        for slot in intent.slots:
            entity = slot.entity
            own = [pools.for_slot(slot, intent, language)] if entity.values or not is_open(entity) else []
            own = [*own, *filter(None, [pooled[entity.digest]])] or [pools.for_slot(slot, intent, language)]
            found[intent.name][slot.name] = Supply(own, None, 0)
    wanted = [
        (found[intent.name], slot)
        for intent in intents
        for slot in intent.slots
        if not (slot.entity.pattern or slot.entity.builtin)
    ]
    samples = [slots[slot.name].own[0].texts[:_COMPARED] for slots, slot in wanted]
    for (slots, slot), sample, likeness in zip(wanted, samples, _likeness(samples, encoder), strict=True):
        named = stand_ins.named(*slot.names)
        scores = likeness + np.array([_NAME_WEIGHT * (family == named) for family in stand_ins.FAMILIES])
        family, novelty = (
            list(stand_ins.FAMILIES)[scores.argmax()],
            _novelty(slot.entity, given[slot.entity.digest]),
        )
        countable = not stand_ins.FAMILIES[named or family].proper
        if scores.max() < _ALIKE:
            family, novelty = named or ("title" if sample[0].istitle() else "thing"), novelty / 2
        own = slots[slot.name].own
        slots[slot.name] = Supply(own, family if is_open(slot.entity) else None, novelty, countable)
    return found


def given_texts(intents: list[IntentSpec]) -> dict[str, Counter[str]]:
    """For each entity's digest: how many examples give it each text."""
    given: dict[str, Counter[str]] = {}
    for intent in intents:
        for slot in intent.slots:
            given.setdefault(slot.entity.digest, Counter()).update(pools.given_counts(intent)[slot.name])
    return given


def is_open(entity: EntitySpec) -> bool:
    return not (entity.closed or entity.pattern or entity.builtin)


def _novelty(entity: EntitySpec, given: Counter[str]) -> float:
    """Stand-ins help where values are few, unless the examples keep repeating those few."""
    unrepeated = (1 + list(given.values()).count(1)) / (1 + given.total())
    known = len(pools.listed(entity)) + len(given)
    return unrepeated * (0.7 if known < 16 else 0.3 if known < 128 else 0.1)


def _likeness(samples: list[list[str]], encoder: CachedEncoder) -> NDArray[np.float32]:
    """(samples, families): the cosine of their mean meanings."""
    if not samples:
        return np.zeros((0, len(stand_ins.FAMILIES)), np.float32)
    groups = [*(stand_ins.values(family)[:_COMPARED] for family in stand_ins.FAMILIES), *samples]
    texts = sorted({text for group in groups for text in group})
    vectors = {
        text: _unit(features.layers[:, -1].mean(axis=0, dtype=np.float32))
        for text, features in zip(texts, encoder.stream(texts), strict=True)
    }
    means = np.array([np.mean([vectors[text] for text in group], axis=0) for group in groups])
    count = len(stand_ins.FAMILIES)
    means = _unit(means - means[:count].mean(axis=0))
    likeness: NDArray[np.float32] = np.vecdot(means[count:, None], means[:count])
    return likeness


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    unit: NDArray[np.float32] = vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + 1e-9)
    return unit
