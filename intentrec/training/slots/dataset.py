"""The tagger's training texts, as arrays of words."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from intentrec.declare.spec import Gap, IntentSpec, Sentence
from intentrec.encoder.cached import CachedEncoder
from intentrec.runtime.slots import english, tagger
from intentrec.runtime.slots.candidates import Finder
from intentrec.runtime.slots.schema import Role, Schema
from intentrec.runtime.slots.words import Words
from intentrec.training import pools
from intentrec.training.examples import Example
from intentrec.training.slots import network, variants
from intentrec.training.slots.values import Supplies
from intentrec.training.slots.variants import UNSURE, Variants

_MOST_TEXTS = 40_000
_MOST_BYTES = 1_200_000_000
_LONGEST = 128  # words
# Built-ins take milliseconds a text, and an author with more examples than this marks them all.
_FEW_EXAMPLES = 50
_ANY_DAY = datetime(2024, 5, 15, 12, tzinfo=UTC)
# How often a value that could be looked up comes with that hint. Without it, the tagger must use context.
_HINTED = 0.5

Labelled = tuple[int, int, int]  # first word, stop, label


class Row(NamedTuple):
    intent: int
    offset: int  # of its first word among all words
    length: int
    gold: list[Labelled]
    hints: list[Labelled]
    unsure: list[tuple[int, int]]


@dataclass(frozen=True)
class Dataset:
    rows: list[Row]
    vectors: torch.Tensor  # (words, layers × width), in half precision
    shapes: NDArray[np.int64]


def build(
    intents: list[IntentSpec], supplies: Supplies, schema: Schema, finder: Finder, encoder: CachedEncoder
) -> Dataset:
    width = next(encoder.stream(["a"])).layers[0, network.LAYERS].size
    examples = _examples(intents, supplies, schema, finder, width)
    split = [Words(example.text) for _, example in examples]
    vectors = torch.empty(sum(map(len, split)), width, dtype=torch.float16)
    shapes: list[int] = []
    rows = []
    repeated = _repeated(intents, schema)
    stream = encoder.stream([example.text for _, example in examples])
    for (intent, example), words, features in zip(examples, split, stream, strict=True):
        if 0 < len(words) <= _LONGEST:
            offset = len(shapes)
            layers, overlaps = (
                torch.tensor(features.layers),
                torch.from_numpy(tagger.overlaps(words, features)),
            )
            vectors[offset : offset + len(words)] = network.pool(layers, overlaps)
            shapes += tagger.shapes(words)
            roles = schema.roles[intents[intent].name]
            rows.append(
                Row(intent, offset, len(words), *_label(example, words, roles, schema, finder, repeated))
            )
    return Dataset(rows, vectors[: len(shapes)], np.array(shapes, np.int64))


def _examples(
    intents: list[IntentSpec], supplies: Supplies, schema: Schema, finder: Finder, width: int
) -> list[tuple[int, Example]]:
    makers = [
        Variants(
            intent, support, schema.language, supplies[intent.name], _unsure_marker(intent, schema, finder)
        )
        for intent, support in zip(intents, variants.support(intents), strict=True)
    ]
    counts = [maker.count for maker in makers]
    # The largest intents are thinned first.
    ceiling = max(counts)
    while sum(min(count, ceiling) for count in counts) > _MOST_TEXTS:
        ceiling *= 0.9
    examples = [
        (row, example)
        for row, (maker, count) in enumerate(zip(makers, counts, strict=True))
        for example in dict.fromkeys(maker.examples(min(1, ceiling / count)))
    ]
    share = _MOST_BYTES / (2 * width * max(1, sum(len(Words(example.text)) for _, example in examples)))
    return [pair for pair in examples if pools.stable_hash(pair[1].text) < share * 2**64]


def _unsure_marker(intent: IntentSpec, schema: Schema, finder: Finder) -> Callable[[Sentence], Sentence]:
    """Authors write "a large pizza" without marking the size. That must not teach that it is no size."""
    roles = schema.roles[intent.name]
    few = len(intent.groups) <= _FEW_EXAMPLES

    @cache
    def pieces(text: str, kinds: tuple[int, ...]) -> Sentence:
        parts: list[str | Gap] = []
        done = 0
        for start, end in sorted(
            (c.start, c.end)
            for c in finder.find(Words(text), kinds, _ANY_DAY)
            if c.firm and not english.may_be_a_word([text[c.start : c.end]], c.value)
        ):
            if end > done:
                start = max(start, done)
                parts += [text[done:start], Gap(UNSURE, text[start:end])]
                done = end
        return tuple(part for part in (*parts, text[done:]) if part)

    def mark(sentence: Sentence) -> Sentence:
        used = {part.slot for part in sentence if isinstance(part, Gap)}
        free = (role.kind for role in roles if role.many or role.name not in used)
        kinds = tuple(kind for kind in dict.fromkeys(free) if few or not schema.kinds[kind].builtin)
        return tuple(
            p for part in sentence for p in (pieces(part, kinds) if isinstance(part, str) else (part,))
        )

    return mark


def _repeated(intents: list[IntentSpec], schema: Schema) -> set[tuple[int, str]]:
    """The texts that several examples give an entity. The others would be new to a text that lacked them."""
    counts: Counter[tuple[int, str]] = Counter()
    for intent in intents:
        for role in schema.roles[intent.name]:
            for text, count in pools.given_counts(intent)[role.name].items():
                counts[role.kind, text.lower()] += count
    return {key for key, count in counts.items() if count > 1}


def _label(
    example: Example,
    words: Words,
    roles: list[Role],
    schema: Schema,
    finder: Finder,
    repeated: set[tuple[int, str]],
) -> tuple[list[Labelled], list[Labelled], list[tuple[int, int]]]:
    rng = random.Random(example.text)
    by_name = {role.name: role for role in roles}
    found = {c[:3]: c.firm for c in finder.find_listed(words, {role.kind for role in roles}, typos=False)}
    gold, unsure, done = [], [], 0
    for start, end, name in example.mentions:
        first, stop = words.covering(start, end)
        if not done <= first < stop:
            continue
        done = stop
        if name == UNSURE:
            unsure.append((first, stop))
            continue
        role = by_name[name]
        gold.append((first, stop, role.label))
        place = (first, stop, role.kind)
        if not schema.kinds[role.kind].open or found.get(place):
            found[place] = True
            if rng.random() > _HINTED:
                del found[place]
        elif (role.kind, example.text[start:end].lower()) not in repeated:
            found.pop(place, None)
    hints = [(first, stop, role.label) for first, stop, kind in found for role in roles if role.kind == kind]
    return gold, hints, unsure
