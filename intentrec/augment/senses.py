"""Which sense each content word of a sentence has."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from intentrec.augment import grammar, lesk, wordnet
from intentrec.augment.grammar import Word
from intentrec.augment.memo import Memo, Vectors
from intentrec.augment.wordnet import Sense
from intentrec.text import Offsets

# Of each vote, as benchmarks/word_senses.py chooses them on its tuning half.
WEIGHTS = 1.0, 20.0, 1.0
_MAX_WORDS = 12


class Choice(NamedTuple):
    """A word of a sentence, and the senses that it may have there."""

    word: Word
    senses: list[Sense]


def choices(text: str, slots: Sequence[Offsets], memo: Memo) -> list[Choice]:
    """The content words outside slots that WordNet has, each with the senses that its place allows."""
    words = grammar.content_words(text, slots)[: 2 * _MAX_WORDS]
    listed = memo.values("word", [word.phrase for word in words], wordnet.look_up)
    found: list[Choice] = []
    for word, own in zip(words, listed, strict=True):
        senses = [sense for sense in map(Sense._make, own) if word.fit(sense.tag)]
        if senses and not (found and word.start < found[-1].word.end):
            found.append(Choice(word, senses))
    return found[:_MAX_WORDS]


def votes(text: str, choice: Choice, memo: Memo) -> Vectors:
    """(3, senses): frequency and fit to the neighbours, the gloss's cosine to the text, and Lesk's count."""
    word, senses = choice
    prior = np.log([sense.weight**0.5 * word.fit(sense.tag) for sense in senses])
    sentence, *glosses = memo.vectors([text, *(sense.gloss for sense in senses)])
    # The word itself is in the gloss of every sense.
    around = text[: word.start] + text[word.end :]
    shared = {lemma: lesk.overlaps(around, lemma) for lemma in {sense.lemma for sense in senses}}
    counts = [shared[sense.lemma].get(sense.name, 0) for sense in senses]
    return np.array([prior, glosses @ sentence, counts], np.float32)


def scores(text: str, choice: Choice, memo: Memo) -> Vectors:
    """The log odds of each sense."""
    odds: Vectors = np.array(WEIGHTS, np.float32) @ votes(text, choice, memo)
    return odds
