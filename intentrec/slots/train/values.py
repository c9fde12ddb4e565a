"""The values that are swapped into a slot's examples, and sentences for a slot that has no example."""

import random
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intentrec.declare import pools
from intentrec.declare.pools import Pool
from intentrec.declare.sentence import join
from intentrec.declare.spec import EntitySpec, Gap, Group, IntentSpec, SlotSpec
from intentrec.encoder.cached import CachedEncoder
from intentrec.lang.clauses import SENTENCE_END
from intentrec.lang.en import stand_ins
from intentrec.text import spoken

_COMPARED = 8  # values of an entity, and of a family, that say what it is like
_ALIKE = 0.35
_NAME_WEIGHT = 0.2


class ValueSource(NamedTuple):
    """Where the values of one slot are drawn from."""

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


Sources = dict[str, dict[str, ValueSource]]  # by intent and slot
Given = dict[str, Counter[str]]  # by an open entity's digest: how many examples give it each text


def sources(intents: list[IntentSpec], given: Given, language: str, encoder: CachedEncoder) -> Sources:
    pooled = {digest: Pool(texts) for digest, texts in given.items()}
    found: Sources = {intent.name: {} for intent in intents}
    for intent in intents:
        for slot in intent.slots:
            shown = pooled[slot.entity.digest] if is_open(slot.entity) else pools.given(intent)[slot.name]
            alone = shown and is_open(slot.entity) and not slot.entity.values
            own = [shown] if alone else [pools.for_slot(slot, intent, language), *filter(None, [shown])]
            found[intent.name][slot.name] = ValueSource(own, None, 0)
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
        family = list(stand_ins.FAMILIES)[scores.argmax()]
        novelty = _novelty(slot.entity, given[slot.entity.digest]) if is_open(slot.entity) else 0
        countable = not stand_ins.FAMILIES[named or family].proper
        if scores.max() < _ALIKE:
            family, novelty = named or ("title" if sample[0].istitle() else "thing"), novelty / 2
        own = slots[slot.name].own
        slots[slot.name] = ValueSource(own, family if is_open(slot.entity) else None, novelty, countable)
    return found


def given_texts(intents: list[IntentSpec]) -> Given:
    given: Given = {}
    for intent in intents:
        for slot in (slot for slot in intent.slots if is_open(slot.entity)):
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


def with_implied(intent: IntentSpec, sources: dict[str, ValueSource], english: bool) -> IntentSpec:
    """With sentences that its name and description imply, for the slots that its examples do not show.

    Without them the tagger sees such a slot only as a bare answer, and takes a whole request for its value.
    """
    if not (unshown := intent.implied_slots()):
        return intent
    name = spoken(intent.name)
    stems = [name, *filter(None, SENTENCE_END.split(intent.description or "")[:1])]
    stems = [stem.rstrip(".").lower() for stem in stems]
    groups: list[Group] = [((stem,),) for stem in stems]
    named = {slot.name: _named_cues(slot) if english else [] for slot in intent.slots}
    taken = {cue for cues in named.values() for cue in cues}
    for slot in unshown:
        source, gap = sources[slot.name], Gap(slot.name)
        alike = [s for s in intent.slots if _kind(s, sources[s.name]) == _kind(slot, source)]
        cues, openings = named[slot.name], []
        # Where two slots take the same values, a guessed cue would swap them.
        if len(alike) == 1 and english:
            cues = cues + [
                c
                for c in stand_ins.CUES_BY_FAMILY.get(source.family or "", stand_ins.OTHER_CUES)
                if c not in taken
            ]
            if slot.required and source.family not in ("place", "text") and not slot.entity.builtin:
                openings = [name.split()[0], name]
        openings += [f"{stem} {cue}" for stem in stems for cue in cues or [spoken(slot.name)]]
        groups.append(tuple(join([opening, gap]) for opening in openings))
    return replace(intent, groups=(*intent.groups, *groups))


def _named_cues(slot: SlotSpec) -> list[str]:
    """`from_city`, `origin` and "the city to fly from" all say "from"."""
    for words in (spoken(slot.name).split(), spoken(slot.description or "").split()[-1:]):
        if cues := [cue for cue, names in stand_ins.CUES_BY_NAME.items() if set(words) & set(names)]:
            return cues
    return []


def _kind(slot: SlotSpec, source: ValueSource) -> object:
    return source.family or slot.entity.builtin or slot.entity.pattern or slot.entity.values
