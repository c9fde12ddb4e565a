"""Which sense each content word of a sentence has."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from intentrec.augment import grammar, lesk, wordnet
from intentrec.augment.grammar import Span, Word
from intentrec.augment.memo import Memo, Vectors
from intentrec.augment.wordnet import Sense

# Of each vote, as benchmarks/word_senses.py chooses them on its tuning half.
WEIGHTS = 1.0, 20.0, 1.0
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


def votes(text: str, reading: Reading, memo: Memo) -> Vectors:
    """(3, senses): frequency and fit to the neighbours, the gloss's cosine to the text, and Lesk's count."""
    word, senses = reading
    prior = np.log([sense.weight**0.5 * word.fit(sense.tag) for sense in senses])
    sentence, *glosses = memo.vectors([text, *(sense.gloss for sense in senses)])
    # The word itself is in the gloss of every sense.
    around = text[: word.start] + text[word.end :]
    shared = {lemma: lesk.overlaps(around, lemma) for lemma in {sense.lemma for sense in senses}}
    counts = [shared[sense.lemma].get(sense.name, 0) for sense in senses]
    return np.array([prior, glosses @ sentence, counts], np.float32)


def scores(text: str, reading: Reading, memo: Memo) -> Vectors:
    """The log odds of each sense."""
    odds: Vectors = np.array(WEIGHTS, np.float32) @ votes(text, reading, memo)
    return odds
