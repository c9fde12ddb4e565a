"""Texts as arrays of words, batches of them with their spans, and the loss on a batch."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from intentrec.encoder.cached import CachedEncoder
from intentrec.slots import tagger
from intentrec.slots.train import network
from intentrec.slots.train.network import Weights
from intentrec.slots.words import Words
from intentrec.text import spoken

INPUT_DROPOUT, DROPOUT, WORD_DROPOUT = 0.3, 0.2, 0.1
# The inputs are many and move together, so at full size each step would overshoot.
_INPUT_SCALE = 170  # divided by their number
_NOISE = 1 << 20
_CLIP = 30

Labelled = tuple[int, int, int]  # first word, stop, label


class Sample(NamedTuple):
    """One text to learn from."""

    intent: int
    labels: list[int]  # those that it could have
    offset: int  # of its first word among all words
    length: int
    gold: list[Labelled]
    hints: list[Labelled]  # what lists, patterns and built-ins find
    unsure: list[tuple[int, int]]  # words that teach nothing


class WordVectors(NamedTuple):
    """The words of many texts, end to end."""

    vectors: Tensor  # (words, layers × width), in half precision
    shapes: NDArray[np.int64]

    def standard(self) -> dict[str, Tensor]:
        """The `mean` and `scale` that make the vectors the network's inputs."""
        sample = self.vectors[:: 1 + len(self.vectors) // 4096].float()
        spread = (sample.var(0, correction=0) + 1e-4).sqrt()
        return {"mean": sample.mean(0), "scale": _INPUT_SCALE / len(spread) / spread}


def standardised(vectors: Tensor, standard: Weights) -> Tensor:
    return (vectors - standard["mean"]).mul_(standard["scale"])


def unstandardised(matrix: Tensor, standard: Weights) -> tuple[Tensor, Tensor]:
    """The matrix and the offset that make the same of the encoder's own vectors. Rows are their width."""
    scaled = (matrix * standard["scale"][:, None]).half().float()
    return scaled, -standard["mean"] @ scaled


def width(encoder: CachedEncoder) -> int:
    return next(encoder.stream(["a"])).layers[0, network.LAYERS].size


def encode(texts: Sequence[Words], encoder: CachedEncoder) -> WordVectors:
    vectors = torch.empty(sum(map(len, texts)), width(encoder), dtype=torch.float16)
    shapes: list[int] = []
    chosen = torch.tensor(network.LAYERS)
    for words, features in zip(texts, encoder.stream([words.text for words in texts]), strict=True):
        overlaps = torch.from_numpy(tagger.overlaps(words, features))
        place = slice(len(shapes), len(shapes) + len(words))
        vectors[place] = network.pool(torch.tensor(features.layers), chosen, overlaps)
        shapes += tagger.shapes(words)
    return WordVectors(vectors, np.array(shapes, np.int64))


def name_words(name: str) -> Words:
    """`maxPrice` and `max_price` are read as "max price"."""
    return Words(spoken(name[:100])) or Words("value")


def name_vectors(names: Sequence[str], encoder: CachedEncoder, standard: Weights) -> Tensor:
    """(names, width), standardised."""
    texts = [*map(name_words, names)]
    vectors = standardised(encode(texts, encoder).vectors, standard)
    return torch.stack([words.mean(0) for words in vectors.split([len(text) for text in texts])])


@cache
def _masks(rate: float) -> Tensor:
    return torch.from_numpy(np.random.default_rng(0).random(_NOISE, np.float32) > rate) / (1 - rate)


class Noise:
    """Dropout. Drawing random numbers would take longer than the network, so masks are cut from a stock."""

    def __init__(self, whole_words: bool = True) -> None:
        self._rng, self._words = np.random.default_rng(0), WORD_DROPOUT * whole_words

    def inputs(self, vectors: Tensor) -> Tensor:
        vectors = self.drop(vectors, INPUT_DROPOUT)
        vectors[torch.from_numpy(self._rng.random(len(vectors)) < self._words)] = 0
        return vectors

    def drop(self, tensor: Tensor, rate: float = DROPOUT) -> Tensor:
        mask = _masks(rate)
        if (count := tensor.numel()) >= len(mask):
            mask = mask.repeat(count // len(mask) + 1)
        start = int(self._rng.integers(len(mask) - count))
        return tensor * mask[start : start + count].view_as(tensor)


class Batch:
    """`gold` and `evidence` are (texts, words, labels, 3), for the `labels` that these samples can have."""

    def __init__(
        self, samples: list[Sample], words: WordVectors, standard: Weights, noise: Noise | None = None
    ) -> None:
        labels = sorted({label for sample in samples for label in sample.labels})
        column = {label: position for position, label in enumerate(labels)}
        shape = len(samples), max(sample.length for sample in samples), len(labels)
        gold, evidence = np.zeros((2, *shape, 3), np.float32)
        self._allowed = np.zeros(shape, np.bool_)
        for at, sample in enumerate(samples):
            self._allowed[at][: sample.length, [column[label] for label in sample.labels]] = True
            for first, stop in sample.unsure:
                self._allowed[at, first:stop] = False
            for target, spans in ((gold, sample.gold), (evidence, sample.hints)):
                for first, stop, label in spans:
                    tagger.mark(target[at, :, column[label]], first, stop)
        self.labels, self.gold, self.evidence = torch.tensor(labels), *map(torch.from_numpy, (gold, evidence))
        positions = np.arange(shape[1])
        present = positions < np.array([sample.length for sample in samples])[:, None]
        places = (np.array([sample.offset for sample in samples])[:, None] + positions) * present
        # The vectors are wide, so they are padded only once they are multiplied.
        vectors = words.vectors.index_select(0, torch.from_numpy(places[present])).float()
        vectors = standardised(vectors, standard)
        self._inputs, self._noise = noise.inputs(vectors) if noise else vectors, noise
        self._shapes, self._present = torch.from_numpy(words.shapes[places]), torch.from_numpy(present)
        self._places = torch.from_numpy(np.flatnonzero(present))

    def states(self, weights: Weights) -> Tensor:
        padded = torch.zeros(self._present.numel(), network.HIDDEN)
        padded = padded.index_copy_(0, self._places, self._inputs @ weights["project"])
        projected, drop = (
            padded.view(*self._present.shape, -1),
            self._noise.drop if self._noise else torch.clone,
        )
        return network.states(weights, projected, self._shapes, self.evidence, self._present.float(), drop)

    def summed_states(self, hidden: Tensor, texts: slice = slice(None)) -> Tensor:
        """(labels, 3, HIDDEN): the sums of the states at which each label's values start, go on and end."""
        return torch.einsum("twle,twh->leh", self.gold[texts], hidden[texts])

    def loss(self, weights: Weights, hidden: Tensor, texts: slice = slice(None), margin: float = 0) -> Tensor:
        """A number with the gradient of the loss on these texts, though not its value.

        With a `margin`, a true edge of a value must win by that much, and a false one lose by it.
        """
        scores = network.scores(weights, hidden[texts], self.evidence[texts])
        gold = self.gold[texts].numpy()
        handicap = (1 - 2 * gold) * np.array([margin, 0, margin], np.float32)
        gradient = marginals(scores.detach().numpy() + handicap, self._allowed[texts]) - gold
        # Denormal numbers are slow to multiply.
        gradient[np.abs(gradient) < 1e-8] = 0
        # Passing the gradient to `backward` would import sympy, which takes longer than a small training.
        return (scores * torch.from_numpy(gradient / math.sqrt(len(scores)))).sum()


def marginals(scores: NDArray[np.float32], allowed: NDArray[np.bool_]) -> NDArray[np.float32]:
    """How likely a value starts at, holds and ends at each word: (texts, words, labels, 3), like `scores`.

    The loss is that of a random field over all the ways to cut a text into values and other words, and these,
    less the true spans, are its gradient. `allowed` is (texts, words, labels).
    """
    start, inside, end = np.exp(
        scores.clip(-_CLIP, _CLIP).transpose(3, 1, 0, 2).astype(np.float64, order="C")
    )
    inside *= allowed.transpose(1, 0, 2)
    length, texts, _ = inside.shape
    # Forwards: the weight of being between values before each word, and within a value at it.
    between, within = np.ones((length + 1, texts, 1)), np.zeros((length + 1, *inside.shape[1:]))
    scale = np.empty((length, texts, 1))
    for at in range(length):
        held = (within[at] + between[at] * start[at]) * inside[at]
        free = between[at] + (held * end[at]).sum(1, keepdims=True)
        scale[at] = free + held.sum(1, keepdims=True)
        within[at + 1], between[at + 1] = held / scale[at], free / scale[at]
    # Backwards: the weight of the rest of the text from each of those states.
    after_between, after_within = np.empty_like(between), np.empty_like(inside)
    after_between[length] = 1 / between[length]
    onward = np.zeros_like(inside[0])
    for at in reversed(range(length)):
        after_within[at] = onward + end[at] * after_between[at + 1]
        onward = after_within[at] * inside[at] / scale[at]
        after_between[at] = after_between[at + 1] / scale[at] + (onward * start[at]).sum(1, keepdims=True)
    starts = between[:-1] * start * inside * after_within / scale
    found = np.stack([starts, within[1:] * after_within, within[1:] * end * after_between[1:]], axis=3)
    return found.transpose(1, 0, 2, 3).astype(np.float32, order="C")
