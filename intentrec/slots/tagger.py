"""The learned tagger: its inputs, and its graph, which takes a bot's weights as further inputs."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from intentrec.encoder.network import Features
from intentrec.encoder.session import Session, open_session
from intentrec.slots.lexicon import Candidate
from intentrec.slots.schema import Schema
from intentrec.slots.words import Words

GRAPH = Path(__file__).with_name("tagger.onnx")
PREFIX = "tagger."
# These weights have a row for each label, and `intent` has one for each intent.
BY_LABEL = ("hint", "out", "out_bias", "trust")

# Attention grows with the square of the words that it sees at once.
WINDOW, _STRIDE = 128, 96
# Where there are no spaces, each character is a word here. These log odds are against an edge in a real one.
_CUT = np.float32(3)

# For each word and slot: how well a value starts here, holds this word, and ends here.
START, INSIDE, END = range(3)
Scores = NDArray[np.float32]
Arrays = dict[str, NDArray[Any]]

# A word's shape is its class, plus CLASSES if it is attached to the word before.
LOWER, TITLE, UPPER, DIGITS, MIXED, SIGN, CLASSES = range(7)


def shapes(words: Words) -> list[int]:
    # Capitals say nothing in a text that has only capitals.
    cased = not words.text.isupper()
    found, last_end = [], -1
    for word, start, end in zip(words.typed, words.starts, words.ends, strict=True):
        if word.isalpha():
            shape = LOWER if not cased or word.islower() else UPPER if word[1:].isupper() else TITLE
        else:
            shape = DIGITS if word.isdigit() else MIXED if word[0].isalnum() else SIGN
        found.append(shape + CLASSES * (start == last_end))
        last_end = end
    return found


def overlaps(words: Words, features: Features) -> NDArray[np.bool_]:
    """(words, tokens): which of the encoder's tokens touch each word."""
    starts, ends = np.array([words.starts, words.ends], np.uint16)[:, :, None]
    touching: NDArray[np.bool_] = (features.offsets[:, 0] < ends) & (features.offsets[:, 1] > starts)
    return touching


class Inputs(NamedTuple):
    """A text, as the graphs take it."""

    layers: NDArray[np.float16]
    overlaps: NDArray[np.bool_]
    shapes: NDArray[np.int64]


def inputs(words: Words, features: Features) -> Inputs:
    return Inputs(features.layers, overlaps(words, features), np.array(shapes(words), np.int64))


class Tagger:
    def __init__(self, schema: Schema, arrays: Mapping[str, NDArray[Any]]) -> None:
        stored = (name for name in arrays if name.startswith(PREFIX))
        weights = {name.removeprefix(PREFIX): arrays[name].astype(np.float32) for name in stored}
        self._roles, self._run = schema.roles, _session().run
        self._weights: dict[str, Arrays] = {}
        for row, (intent, roles) in enumerate(schema.roles.items()):
            own = {name: weights[name][[role.label for role in roles]] for name in BY_LABEL}
            self._weights[intent] = weights | own | {"intent": weights["intent"][row]}

    def tag(self, intent: str, words: Words, text: Inputs, candidates: Iterable[Candidate]) -> Scores:
        """(words, slots, 3), against a score of 0 for a word that is in no value."""
        roles, weights = self._roles[intent], self._weights[intent]
        evidence = np.zeros((len(words), len(roles), 3), np.float32)
        for candidate in candidates:
            for slot, role in enumerate(roles):
                if role.kind == candidate.kind:
                    mark(evidence[:, slot], candidate.first, candidate.stop)
        if len(words) <= WINDOW:
            scores = self._window(weights, *text, evidence)
        else:
            parts = (self._part(weights, at, *text, evidence) for at in range(0, len(words), _STRIDE))
            scores = np.concatenate([*parts])
        if not words.text.isascii():
            cuts = _CUT * _within_a_word(words, text.overlaps)[:, None]
            scores[1:, :, START] -= cuts
            scores[:-1, :, END] -= cuts
        return scores

    def _part(self, weights: Arrays, first: int, layers: NDArray[Any], *by_word: NDArray[Any]) -> Scores:
        """The scores of one stride of a long text, with words on both sides as context."""
        start = max(0, first - (WINDOW - _STRIDE) // 2)
        touching, *rest = (array[start : start + WINDOW] for array in by_word)
        tokens = touching.sum(axis=0) > 0
        # The graph cannot take an empty array, and some signs have no token.
        tokens[0] = True
        return self._window(weights, layers[tokens], touching[:, tokens], *rest)[first - start :][:_STRIDE]

    def _window(self, weights: Arrays, *text: NDArray[Any]) -> Scores:
        named = dict(zip((*Inputs._fields, "evidence"), text, strict=True))
        scores: Scores = self._run(None, named | weights)[0]
        return scores


def _within_a_word(words: Words, touching: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For each word but the first: whether it shares a token, or a run of katakana, with the one before."""
    katakana = np.array(["\u30a1" <= word[0] <= "\u30ff" and word[0].isalpha() for word in words.typed])
    within: NDArray[np.bool_] = (touching[1:] & touching[:-1]).any(1) | (katakana[1:] & katakana[:-1])
    return within


def mark(column: NDArray[np.float32], first: int, stop: int) -> None:
    """Put a span into one slot's (words, 3) array."""
    column[first, START] = column[first:stop, INSIDE] = column[stop - 1, END] = 1


@cache
def _session() -> Session:
    return open_session(GRAPH)
