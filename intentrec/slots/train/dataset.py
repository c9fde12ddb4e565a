"""The tagger's training texts, as arrays of words."""

import random
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from intentrec.declare.spec import Gap, IntentSpec, Sentence
from intentrec.encoder.cached import CachedEncoder
from intentrec.slots import english
from intentrec.slots.candidates import Finder
from intentrec.slots.schema import Role, Schema
from intentrec.slots.train import variants
from intentrec.slots.train.batches import Encoded, Labelled, Row, encode, width
from intentrec.slots.train.rewording import UNSURE, Marker
from intentrec.slots.train.values import Supplies
from intentrec.slots.train.variants import Variants
from intentrec.slots.words import Words
from intentrec.text import stable_hash
from intentrec.training import pools
from intentrec.training.examples import Example

_MOST_TEXTS = 40_000
_MOST_BYTES = 1_200_000_000
# Built-ins take milliseconds a text, and an author with more examples than this marks them all.
_FEW_EXAMPLES = 50
_ANY_DAY = datetime(2024, 5, 15, 12, tzinfo=UTC)
# How often a value that could be looked up comes with that hint. Without it, the tagger must use context.
_HINTED = 0.5


class _Text(NamedTuple):
    intent: int
    example: Example
    roles: list[Role]  # those that it says something about


def build(
    intents: list[IntentSpec],
    supplies: Supplies,
    schema: Schema,
    finder: Finder,
    encoder: CachedEncoder,
    pretrained: bool,
) -> tuple[list[Row], Encoded]:
    texts = _fitting(
        list(_texts(intents, supplies, schema, finder, pretrained)), _MOST_BYTES // (2 * width(encoder))
    )
    repeated = _repeated(intents, schema)
    rows, offset = [], 0
    for (intent, example, roles), words in texts:
        spans = _label(example, words, roles, schema, finder, repeated, pretrained)
        rows.append(Row(intent, [role.label for role in roles], offset, len(words), *spans))
        offset += len(words)
    return rows, encode([words for _, words in texts], encoder)


def _texts(
    intents: list[IntentSpec], supplies: Supplies, schema: Schema, finder: Finder, pretrained: bool
) -> Iterator[_Text]:
    makers = [
        Variants(
            intent,
            support,
            schema.language,
            supplies[intent.name],
            _unsure_marker(intent, schema, finder),
            pretrained,
        )
        for intent, support in zip(intents, variants.support(intents), strict=True)
    ]
    # The largest intents are thinned first.
    ceiling = max(maker.count for maker in makers)
    while sum(min(maker.count, ceiling) for maker in makers) > _MOST_TEXTS:
        ceiling *= 0.9
    for row, (maker, roles) in enumerate(zip(makers, schema.roles.values(), strict=True)):
        share, typed = min(1, ceiling / maker.count), [role for role in roles if not role.free]
        yield from (_Text(row, example, roles) for example in dict.fromkeys(maker.examples(share)))
        yield from (_Text(row, example, typed) for example in maker.contrasts(share))


def _fitting(texts: list[_Text], most_words: int) -> list[tuple[_Text, Words]]:
    """The texts that have words, thinned evenly until about `most_words` are left."""
    lengths = [len(Words(text.example.text)) for text in texts]
    bound = 2**64 * most_words / max(1, sum(lengths))
    return [
        (text, Words(text.example.text))
        for text, length in zip(texts, lengths, strict=True)
        if length and stable_hash(text.example.text) < bound
    ]


def _unsure_marker(intent: IntentSpec, schema: Schema, finder: Finder) -> Marker:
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
    pretrained: bool,
) -> tuple[list[Labelled], list[Labelled], list[tuple[int, int]]]:
    rng = random.Random(stable_hash(example.text))
    by_name = {role.name: role for role in roles}
    found = {c[:3]: c.firm for c in finder.find(words, {role.kind for role in roles}, _ANY_DAY, typos=False)}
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
            # A pretrained tagger knows to use context, so it sees a closed entity as it will when parsing.
            if rng.random() > _HINTED and (schema.kinds[role.kind].open or not pretrained):
                del found[place]
        elif (role.kind, example.text[start:end].lower()) not in repeated:
            found.pop(place, None)
    hints = [(first, stop, role.label) for first, stop, kind in found for role in roles if role.kind == kind]
    return gold, hints, unsure
