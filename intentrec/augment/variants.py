"""The variants of one sentence. They depend on nothing else in the bot, so they stay cached."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple, TypeVar

import numpy as np

from intentrec.augment import grammar, senses
from intentrec.augment.grammar import Edit, Word
from intentrec.augment.memo import Memo, Vectors, unit_mean
from intentrec.augment.senses import Choice
from intentrec.encoder.network import Features
from intentrec.text import Offsets

T = TypeVar("T")

# The least cosines: of a variant to its sentence, and of the new word to the old, each in its sentence.
_NEAR_SENTENCE = 0.7
_NEAR_WORD = 0.57
# Enough where WordNet is seldom wrong: for antonyms, and the synonyms of a verb's best sense. Those that
# the encoder does not yet take for the same ("reserve" for "book") have the most to teach.
_NEAR_TRUSTED_WORD = 0.3
_MAX_TRIES = 8  # synonyms of a word, and antonyms
# WordNet splits senses more finely than a sentence can tell, so those this near the best, in log odds, count.
# It often gives the antonym for only one of several close senses, hence the wider margin.
_SYNONYM_MARGIN = 1.5
_ANTONYM_MARGIN = 3.0


class _Replacement(NamedTuple):
    phrase: str
    similar: bool
    least_cosine: float


class Variant(NamedTuple):
    similar: bool
    phrases: list[str]  # the new words
    edits: list[Edit]


def variants(text: str, slots: Sequence[Offsets], count: int, memo: Memo) -> list[Variant]:
    """Up to `count` of each kind, the best first."""
    (source,) = memo.features([text])
    synonyms, antonyms = [], []
    for choice in senses.choices(text, slots, memo):
        fitting = _fitting(text, slots, source, choice.word, _replacements(text, choice, memo), memo)
        synonyms.append(_close(text, [variant for variant in fitting if variant.similar], memo))
        antonyms.append([variant for variant in fitting if not variant.similar])
    similar_ones = list(islice(in_turn(synonyms), count))
    similar_ones += _close(text, _combinations(text, synonyms, count - len(similar_ones)), memo)
    return [*similar_ones, *islice(in_turn(antonyms), count)]


def in_turn(lists: Iterable[Iterable[T]]) -> Iterator[T]:
    """The first item of each, then the second of each, and so on."""
    return (item for item in chain.from_iterable(zip_longest(*lists)) if item is not None)


def _replacements(text: str, choice: Choice, memo: Memo) -> list[_Replacement]:
    """The synonyms and the antonyms of the word's sense."""
    if not any(sense.synonyms or sense.narrower or sense.antonyms for sense in choice.senses):
        return []
    odds = senses.scores(text, choice, memo)
    ranked = [(odds.max() - odds[index], choice.senses[index]) for index in np.argsort(-odds, kind="stable")]
    best = ranked[0][1]
    synonyms: dict[str, float] = dict.fromkeys(
        best.synonyms if best.tag[0] == "V" else [], _NEAR_TRUSTED_WORD
    )
    antonyms: dict[str, float] = {}
    for behind, sense in ranked:
        if sense.tag == best.tag and behind <= _SYNONYM_MARGIN:
            for phrase in sense.synonyms + sense.narrower:
                synonyms.setdefault(phrase, _NEAR_WORD)
        if sense.tag == best.tag and behind <= _ANTONYM_MARGIN and choice.word.carries_request(best.tag):
            antonyms |= dict.fromkeys(sense.antonyms, _NEAR_TRUSTED_WORD)
    opposed = {phrase for sense in choice.senses for phrase in sense.antonyms}
    common = [phrase for phrase in synonyms if phrase not in opposed and all(map(memo.knows, phrase.split()))]
    return [
        *(_Replacement(phrase, True, synonyms[phrase]) for phrase in common[:_MAX_TRIES]),
        *(_Replacement(phrase, False, antonyms[phrase]) for phrase in list(antonyms)[:_MAX_TRIES]),
    ]


def _fitting(
    text: str, slots: Sequence[Offsets], source: Features, word: Word, options: list[_Replacement], memo: Memo
) -> list[Variant]:
    """The variants whose new word plays the part of the old, best first.

    One word hardly moves the vector of a long sentence, so it is the words' own tokens that are compared.
    """
    options = [option for option in options if grammar.fits_in(word, option.phrase)]
    edits = [grammar.replace(text, word, option.phrase, slots) for option in options]
    texts = [grammar.apply(text, own) for own in edits]
    old = _word_vector(source, word.start, word.end)
    scored = []
    for option, own, new_text, features in zip(options, edits, texts, memo.features(texts), strict=True):
        end = word.end + len(new_text) - len(text)
        cosine = float(old @ _word_vector(features, end - len(option.phrase), end))
        if cosine >= option.least_cosine:
            scored.append((-cosine, Variant(option.similar, [option.phrase], own)))
    return [variant for _, variant in sorted(scored)]


def _word_vector(features: Features, start: int, end: int) -> Vectors:
    return unit_mean(features.layers[(features.offsets[:, 0] < end) & (features.offsets[:, 1] > start), -1])


def _close(text: str, made: list[Variant], memo: Memo) -> list[Variant]:
    source, *vectors = memo.vectors([text, *(grammar.apply(text, variant.edits) for variant in made)])
    return [
        variant for variant, vector in zip(made, vectors, strict=True) if vector @ source >= _NEAR_SENTENCE
    ]


def _combinations(text: str, synonyms: list[list[Variant]], count: int) -> list[Variant]:
    """A seeded sample of the ways to replace several words at once."""
    words = [options for options in synonyms if options]
    chance = random.Random(repr(text))
    made: dict[tuple[Edit, ...], Variant] = {}
    for _ in range(4 * count if len(words) > 1 else 0):
        picked = [chance.choice(options) for options in chance.sample(words, chance.randint(2, len(words)))]
        edits = sorted(edit for variant in picked for edit in variant.edits)
        made[tuple(edits)] = Variant(True, [variant.phrases[0] for variant in picked], edits)
    return list(made.values())[:count]
