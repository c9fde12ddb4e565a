"""Word-sense augmentation (Garg, 2018): which sentences are varied, and which variants a bot trains on."""

import math
import statistics
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

import numpy as np

from intentrec import progress
from intentrec.augment import grammar
from intentrec.augment.memo import Memo, Vectors
from intentrec.augment.variants import Variant, in_turn, variants
from intentrec.declare.examples import Example, render
from intentrec.declare.spec import Gap, IntentSpec, Sentence, Spec, digest, show
from intentrec.encoder import catalog
from intentrec.errors import IntentRecError
from intentrec.text import sentence_key, spoken

_DEFAULT_FACTOR = 4
_MAX_FACTOR = 100
_MAX_GENERATED = 30_000  # of each kind
_SPARE = 2  # variants beyond the factor, to stand in for those that stray
_SOURCES_PER_TEMPLATE = 10
_SOURCES_PER_INTENT = 100
_SOURCES_PER_BOT = 3_000
_MAX_NONE = 500
# Cosines to an intent's nearest example.
_SAME_TOPIC = 0.45
_NEAR = 0.55
_STEP_TOWARDS = 0.05
_STEP_AWAY = 0.02


class Rewording(NamedTuple):
    intent: str
    source: Sentence
    sentence: Sentence
    similar: bool  # false: it says the opposite


class _Source(NamedTuple):
    sentence: Sentence
    example: Example


class _Borders:
    """Whether a variant has strayed into something else that the bot declares."""

    def __init__(self, spec: Spec, examples: Sequence[Sequence[str]], memo: Memo) -> None:
        """`examples` has a sample of each intent's texts. The None examples follow as one more class."""
        self._memo = memo
        classes = [[*texts, *_titles(intent)] for intent, texts in zip(spec.intents, examples, strict=True)]
        if spec.none:
            classes.append(list(spec.none[:: 1 + len(spec.none) // _MAX_NONE]))
        self._vectors = memo.vectors([text for texts in classes for text in texts])
        self._starts = np.cumsum([0, *map(len, classes[:-1])])
        keys = [
            {sentence_key(text) for text in (*map(show, intent.sentences()), *_titles(intent))}
            for intent in spec.intents
        ]
        self.declared = set(map(sentence_key, spec.none)).union(*keys)
        self._words = [{word for key in own for word in key.split()} for own in keys]

    def allow(self, intent: int, source: str, made: Sequence[tuple[Variant, str]]) -> list[bool]:
        vectors = self._memo.vectors([source, *(text for _, text in made)])
        before, *after = np.maximum.reduceat(vectors @ self._vectors.T, self._starts, axis=1)
        strayed = [
            self._strays(intent, variant, before, cosines)
            for (variant, _), cosines in zip(made, after, strict=True)
        ]
        # If "turn off" is a request of its own, so is "switch off".
        taken = any(
            strays and not variant.similar for (variant, _), strays in zip(made, strayed, strict=True)
        )
        return [
            not (strays if variant.similar else taken)
            for (variant, _), strays in zip(made, strayed, strict=True)
        ]

    def _strays(self, intent: int, variant: Variant, before: Vectors, after: Vectors) -> bool:
        others = np.arange(len(after)) != intent
        if variant.similar:
            drawn = (after >= _NEAR) & (after >= before + _STEP_TOWARDS) | (after >= after[intent])
            return bool(drawn[others].any())
        # Opposites lie close together for an encoder, and a wrong one would make the bot refuse a request.
        # So it must move away from every other intent on the topic, and none of them may use its word. In
        # the sentence's own intent, the word means that both directions belong there.
        words = set(variant.phrases[0].split())
        return any(
            words <= self._words[index] or (others[index] and after[index] > before[index] - _STEP_AWAY)
            for index in np.flatnonzero(after[: len(self._words)] >= _SAME_TOPIC)
        )


def _titles(intent: IntentSpec) -> list[str]:
    """What the author calls the intent. It is all there is of one without examples."""
    name = spoken(intent.name)
    return [name, intent.description] if intent.description else [name]


def generate(spec: Spec, encoder: catalog.Source) -> tuple[list[Rewording], int]:
    """For each declared sentence, up to the scaling factor of similar ones, and as many dissimilar.

    With them comes the number of texts that the encoder had to see.
    """
    if not spec.augment:
        return [], 0
    if not spec.english:
        raise IntentRecError(
            f"augment works for English only, and the model's language is {spec.language!r}. "
            "Pass augment=False."
        )
    limit = min(_SOURCES_PER_INTENT, math.ceil(_SOURCES_PER_BOT / len(spec.intents)))
    sources = [_sources(intent, limit, spec.language) for intent in spec.intents]
    wanted = _DEFAULT_FACTOR if spec.augment is True else spec.augment
    factor = min(wanted, _MAX_FACTOR, math.ceil(_MAX_GENERATED / max(1, sum(map(len, sources)))))
    memo = Memo(encoder)
    try:
        borders = _Borders(spec, [[source.example.text for source in own] for own in sources], memo)
        made = [
            _for_intent(index, spec.intents[index], own, factor, borders, memo)
            for index, own in progress.track(enumerate(sources), "Augmenting", len(sources))
        ]
    finally:
        memo.flush()
    return [item for kind in zip(*made, strict=True) for item in _balanced(kind, factor)], memo.encoded


def _sources(intent: IntentSpec, limit: int, language: str) -> list[_Source]:
    """Every declaration has a turn before a template has a second. Hashes keep the choice through edits."""
    groups = [nsmallest(_SOURCES_PER_TEMPLATE, group, key=digest) for group in intent.groups]
    sentences = islice(dict.fromkeys(in_turn(sorted(groups, key=digest))), limit)
    return [_Source(sentence, render(sentence, intent, language)) for sentence in sentences]


def _for_intent(
    index: int, intent: IntentSpec, sources: list[_Source], factor: int, borders: _Borders, memo: Memo
) -> tuple[list[Rewording], list[Rewording]]:
    """The similar sentences and the dissimilar ones, each source's best first."""
    # A listed value in literal text would teach the slot model to pass it over.
    values = {
        text.lower()
        for slot in intent.slots
        for value, others in slot.entity.values
        for text in (value, *others)
    }
    seen: set[str] = set()
    kinds: tuple[list[list[Rewording]], ...] = [], []
    for source, found in zip(sources, _variants(sources, factor + _SPARE, memo), strict=True):
        text = source.example.text
        made = [(variant, grammar.apply(text, variant.edits)) for variant in found]
        for kind in kinds:
            kind.append([])
        for variant, allowed in zip(found, borders.allow(index, text, made), strict=True):
            sentence = tuple(_rewritten(source, variant))
            key, kept = sentence_key(show(sentence)), kinds[not variant.similar][-1]
            is_new = key not in seen and key not in borders.declared
            if allowed and is_new and values.isdisjoint(variant.phrases) and len(kept) < factor:
                seen.add(key)
                kept.append(Rewording(intent.name, source.sentence, sentence, variant.similar))
    return list(in_turn(kinds[0])), list(in_turn(kinds[1]))


def _variants(sources: list[_Source], count: int, memo: Memo) -> list[list[Variant]]:
    inputs = [
        (text, [(mention.start, mention.end) for mention in mentions]) for _, (text, mentions) in sources
    ]
    named = {repr(item): item for item in inputs}
    stored = memo.values(
        f"variants {count}", [*map(repr, inputs)], lambda name: variants(*named[name], count, memo)
    )
    return [[*map(Variant._make, found)] for found in stored]


def _rewritten(source: _Source, variant: Variant) -> Iterator[str | Gap]:
    mentions, offset = iter(source.example.mentions), 0
    for part in source.sentence:
        if isinstance(part, Gap):
            yield part
            offset = next(mentions).end
        else:
            yield grammar.apply(part, variant.edits, offset)


def _balanced(by_intent: tuple[list[Rewording], ...], factor: int) -> Iterator[Rewording]:
    """No intent gets more than the median one, or large and wordy intents would outgrow the rest."""
    yields = [len(made) for made in by_intent if made]
    quota = max(factor, statistics.median_low(yields or [0]))
    return (item for made in by_intent for item in made[:quota])
