"""The variants of one sentence. They depend on nothing else in the bot, so an edit leaves the others cached."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple, TypeVar

import numpy as np

from intentrec.augment import grammar, senses
from intentrec.augment.grammar import Edit, Span, Word
from intentrec.augment.memo import Memo
from intentrec.augment.senses import Reading

T = TypeVar("T")

# Cosines: of a replacement to its word, and of a variant to its sentence.
_NEAR_WORD = 0.4
_NEAR_SIMILAR = 0.8
_NEAR_DISSIMILAR = 0.5
# WordNet splits senses more finely than a sentence can tell, so those this near the best, in log odds, count.
_TIE = 1.5


class Variant(NamedTuple):
    similar: bool
    phrases: list[str]  # the new words
    edits: list[Edit]


def variants(text: str, slots: Sequence[Span], count: int, memo: Memo) -> list[Variant]:
    """Up to `count` of each kind, the best first."""
    synonyms, antonyms = [], []
    for reading in senses.readings(text, slots, memo):
        for similar, phrases in zip((True, False), _replacements(text, reading, memo), strict=True):
            made = (
                Variant(similar, [phrase], grammar.replace(text, reading.word, phrase, slots))
                for phrase in _nearest(reading.word, phrases, memo)[:count]
            )
            (synonyms if similar else antonyms).append(_close(text, made, memo))
    similar_ones = list(islice(in_turn(synonyms), count))
    similar_ones += _close(text, _combinations(text, synonyms, count - len(similar_ones)), memo)
    return [*similar_ones, *islice(in_turn(antonyms), count)]


def in_turn(lists: Iterable[Iterable[T]]) -> Iterator[T]:
    """The first item of each, then the second of each, and so on."""
    return (item for item in chain.from_iterable(zip_longest(*lists)) if item is not None)


def _replacements(text: str, reading: Reading, memo: Memo) -> tuple[list[str], list[str]]:
    """The synonyms and the antonyms of the word's sense."""
    if not any(sense.synonyms or sense.antonyms for sense in reading.senses):
        return [], []
    odds = senses.scores(text, reading, memo)
    chosen = [reading.senses[index] for index in np.flatnonzero(odds >= odds.max() - _TIE)]
    tag = reading.senses[odds.argmax()].tag
    chosen = [sense for sense in chosen if sense.tag == tag]
    opposed = {phrase for sense in reading.senses for phrase in sense.antonyms}
    synonyms = [phrase for sense in chosen for phrase in sense.synonyms if phrase not in opposed]
    antonyms = [phrase for sense in chosen for phrase in sense.antonyms]
    return synonyms, antonyms if reading.word.carries_request(tag) else []


def _nearest(word: Word, phrases: list[str], memo: Memo) -> list[str]:
    """In a long sentence any one word hardly moves the vector, so the words are also compared alone."""
    phrases = [phrase for phrase in dict.fromkeys(phrases) if grammar.fits_in(word, phrase)]
    return _ranked(word.phrase, phrases, phrases, [_NEAR_WORD] * len(phrases), memo)


def _close(text: str, made: Iterable[Variant], memo: Memo) -> list[Variant]:
    made = list(made)
    floors = [_NEAR_SIMILAR if variant.similar else _NEAR_DISSIMILAR for variant in made]
    return _ranked(text, made, [grammar.apply(text, variant.edits) for variant in made], floors, memo)


def _ranked(source: str, items: list[T], texts: list[str], floors: list[float], memo: Memo) -> list[T]:
    if not items:
        return []
    vectors = memo.vectors([source, *texts])
    cosines = vectors[1:] @ vectors[0]
    return [items[index] for index in np.argsort(-cosines, kind="stable") if cosines[index] >= floors[index]]


def _combinations(text: str, synonyms: list[list[Variant]], count: int) -> list[Variant]:
    """A seeded sample of the ways to replace several words at once."""
    choices = [options for options in synonyms if options]
    chance = random.Random(repr(text))
    made: dict[tuple[Edit, ...], Variant] = {}
    for _ in range(4 * count if len(choices) > 1 else 0):
        picked = [
            chance.choice(options) for options in chance.sample(choices, chance.randint(2, len(choices)))
        ]
        edits = sorted(edit for variant in picked for edit in variant.edits)
        made[tuple(edits)] = Variant(True, [variant.phrases[0] for variant in picked], edits)
    return list(made.values())[:count]
