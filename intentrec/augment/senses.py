"""Which sense each content word of a sentence has."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from intentrec.augment import grammar, wordnet
from intentrec.augment.grammar import Span, Word
from intentrec.augment.memo import Memo, Vectors
from intentrec.augment.wordnet import Sense

# How much a gloss's cosine to the sentence counts against the log of the root of the sense's frequency.
GLOSS_WEIGHT = 20.0
_MAX_WORDS = 12


class Reading(NamedTuple):
    word: Word
    senses: list[Sense]


def readings(text: str, slots: Sequence[Span], memo: Memo) -> list[Reading]:
    """The content words outside slots that WordNet has, each with the senses that its place allows."""
    words = grammar.content_words(text, slots)[: 2 * _MAX_WORDS]
    entries = memo.values("word", [word.phrase for word in words], wordnet.look_up)
    found: list[Reading] = []
    for word, entry in zip(words, entries, strict=True):
        senses = [sense for sense in map(Sense._make, entry) if word.fit(sense.tag)]
        if senses and not (found and word.start < found[-1].word.end):
            found.append(Reading(word, senses))
    return found[:_MAX_WORDS]


def scores(text: str, reading: Reading, memo: Memo, gloss_weight: float = GLOSS_WEIGHT) -> Vectors:
    """The log odds of each sense: its frequency, its fit to the neighbours, and its gloss's to the text."""
    sentence, *glosses = memo.vectors([text, *(sense.gloss for sense in reading.senses)])
    prior = np.array(
        [sense.weight**0.5 * reading.word.fit(sense.tag) for sense in reading.senses], np.float32
    )
    odds: Vectors = np.log(prior) + gloss_weight * (glosses @ sentence)
    return odds
