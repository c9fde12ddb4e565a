"""Texts as arrays of words, and batches of them with their spans."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from intentrec.encoder.cached import CachedEncoder
from intentrec.slots import tagger
from intentrec.slots.train import crf, network
from intentrec.slots.words import Words

INPUT_DROPOUT, DROPOUT, WORD_DROPOUT = 0.3, 0.2, 0.1
# The inputs are many and move together, so at full size each step would overshoot.
_INPUT_SCALE = 170  # divided by their number
_NOISE = 1 << 20

Labelled = tuple[int, int, int]  # first word, stop, label


class Row(NamedTuple):
    intent: int
    labels: list[int]
    offset: int  # of its first word among all words
    length: int
    gold: list[Labelled]
    hints: list[Labelled]
    unsure: list[tuple[int, int]]


class Encoded(NamedTuple):
    """The words of many texts, end to end."""

    vectors: Tensor  # (words, layers × width), in half precision
    shapes: NDArray[np.int64]

    def standard(self) -> dict[str, Tensor]:
        """The `mean` and `scale` that make the vectors the network's inputs."""
        sample = self.vectors[:: 1 + len(self.vectors) // 4096].float()
        spread = (sample.var(0, correction=0) + 1e-4).sqrt()
        return {"mean": sample.mean(0), "scale": _INPUT_SCALE / len(spread) / spread}


def width(encoder: CachedEncoder) -> int:
    return next(encoder.stream(["a"])).layers[0, network.LAYERS].size


def encode(texts: Sequence[Words], encoder: CachedEncoder) -> Encoded:
    vectors = torch.empty(sum(map(len, texts)), width(encoder), dtype=torch.float16)
    shapes: list[int] = []
    chosen = torch.tensor(network.LAYERS)
    for words, features in zip(texts, encoder.stream([words.text for words in texts]), strict=True):
        overlaps = torch.from_numpy(tagger.overlaps(words, features))
        place = slice(len(shapes), len(shapes) + len(words))
        vectors[place] = network.pool(torch.tensor(features.layers), chosen, overlaps)
        shapes += tagger.shapes(words)
    return Encoded(vectors, np.array(shapes, np.int64))


class Noise:
    """Dropout. Drawing random numbers would take longer than the network, so masks are cut from a stock."""

    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)
        noise = torch.from_numpy(self._rng.random(_NOISE, np.float32))
        self._masks = {rate: (noise > rate) / (1 - rate) for rate in (INPUT_DROPOUT, DROPOUT)}

    def inputs(self, vectors: Tensor) -> Tensor:
        vectors = self.drop(vectors, INPUT_DROPOUT)
        vectors[torch.from_numpy(self._rng.random(len(vectors)) < WORD_DROPOUT)] = 0
        return vectors

    def drop(self, tensor: Tensor, rate: float = DROPOUT) -> Tensor:
        mask = self._masks[rate]
        if (count := tensor.numel()) >= len(mask):
            mask = mask.repeat(count // len(mask) + 1)
        start = int(self._rng.integers(len(mask) - count))
        return tensor * mask[start : start + count].view_as(tensor)


class Batch:
    """`gold` and `evidence` are (texts, words, labels, 3), for the `labels` that these rows can have."""

    def __init__(self, rows: list[Row], words: Encoded, standard: network.Weights) -> None:
        labels = sorted({label for row in rows for label in row.labels})
        column = {label: position for position, label in enumerate(labels)}
        shape = len(rows), max(row.length for row in rows), len(labels)
        gold, evidence = np.zeros((2, *shape, 3), np.float32)
        self._allowed = np.zeros(shape, np.bool_)
        for at, row in enumerate(rows):
            self._allowed[at][: row.length, [column[label] for label in row.labels]] = True
            for first, stop in row.unsure:
                self._allowed[at, first:stop] = False
            for target, spans in ((gold, row.gold), (evidence, row.hints)):
                for first, stop, label in spans:
                    tagger.mark(target[at, :, column[label]], first, stop)
        self.labels, self.gold, self.evidence = torch.tensor(labels), *map(torch.from_numpy, (gold, evidence))
        positions = np.arange(shape[1])
        present = positions < np.array([row.length for row in rows])[:, None]
        places = (np.array([row.offset for row in rows])[:, None] + positions) * present
        # The vectors are wide, so they are padded only once they are projected.
        vectors = words.vectors.index_select(0, torch.from_numpy(places[present])).float()
        self._vectors = vectors.sub_(standard["mean"]).mul_(standard["scale"])
        self._shapes, self._present = torch.from_numpy(words.shapes[places]), torch.from_numpy(present)

    def states(self, weights: network.Weights, noise: Noise | None = None) -> Tensor:
        projected = torch.zeros(*self._present.shape, network.HIDDEN)
        projected[self._present] = (noise.inputs(self._vectors) if noise else self._vectors) @ weights[
            "project"
        ]
        drop = noise.drop if noise else torch.clone
        return network.states(weights, projected, self._shapes, self.evidence, self._present.float(), drop)

    def loss(self, weights: network.Weights, hidden: Tensor, texts: slice = slice(None)) -> Tensor:
        """A number with the gradient of the loss on these texts, though not its value."""
        scores = network.scores(weights, hidden[texts], self.evidence[texts])
        gradient = crf.marginals(scores.detach().numpy(), self._allowed[texts]) - self.gold[texts].numpy()
        # Denormal numbers are slow to multiply.
        gradient[np.abs(gradient) < 1e-8] = 0
        # Passing the gradient to `backward` would import sympy, which takes longer than a small training.
        return (scores * torch.from_numpy(gradient / math.sqrt(len(scores)))).sum()
