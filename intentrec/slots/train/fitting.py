"""Fitting the tagger's weights."""

import math
import random
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from intentrec import progress
from intentrec.slots import tagger
from intentrec.slots.schema import Schema
from intentrec.slots.train import crf, network
from intentrec.slots.train.dataset import Dataset, Row
from intentrec.training.adam import Adam

RATE, DECAY = 2.5e-3, 0.2
INPUT_DROPOUT, DROPOUT, WORD_DROPOUT = 0.3, 0.2, 0.1
# The inputs are many and move together, so at full size each step would overshoot.
INPUT_SCALE = 170  # divided by their number
TEXTS_PER_STEP, FEWEST_STEPS, MOST_STEPS = 4, 60, 5_000
_NOISE = 1 << 20


def fit(data: Dataset, schema: Schema) -> dict[str, NDArray[Any]]:
    trainer = _Trainer(data, schema)
    size = 16 if len(data.rows) < 5_000 else 32
    steps = min(FEWEST_STEPS + len(data.rows) // TEXTS_PER_STEP, MOST_STEPS) if data.rows else 0
    optimizer = Adam(trainer.parameters.values(), RATE, DECAY)
    batches = _batches(data.rows, size)
    for step in progress.track(range(steps), "Learning slots", steps):
        trainer.backward(next(batches))
        optimizer.step(min((step + 1) / (0.1 * steps), (steps - step) / (0.9 * steps)))
    return trainer.finished()


def _batches(rows: list[Row], size: int) -> Iterator[list[Row]]:
    """Texts of about one length go together, so that little is spent on padding."""
    rng = random.Random(0)
    while True:
        order = sorted(rows, key=lambda row: row.length * rng.uniform(0.8, 1.2))
        batches = [order[start : start + size] for start in range(0, len(order), size)]
        rng.shuffle(batches)
        yield from batches


def _traits(schema: Schema) -> tuple[Tensor, int]:
    """What labels have in common, and how many such traits there are. Trait 0 is padding.

    A label's weights are its own plus those of its traits, so that few examples go further. The traits are
    being a slot at all, its entity, and the words of its name: `return_date` learns from `return_time`.
    """
    numbers: dict[object, int] = {}
    found = {
        role.label: [
            numbers.setdefault(trait, len(numbers) + 1)
            for trait in ("", role.kind, *dict.fromkeys(re.findall(r"[^\W_]+", role.name.lower())[:6]))
        ]
        for roles in schema.roles.values()
        for role in roles
    }
    width = max(map(len, found.values()))
    return torch.tensor([row + [0] * (width - len(row)) for _, row in sorted(found.items())]), len(
        numbers
    ) + 1


class _Trainer:
    def __init__(self, data: Dataset, schema: Schema) -> None:
        self._data = data
        self._generator = torch.Generator().manual_seed(0)
        self._rng = np.random.default_rng(0)
        self._traits, traits = _traits(schema)
        sample = data.vectors[:: 1 + len(data.vectors) // 4096].float()
        self._mean = sample.mean(0)
        self._scale = INPUT_SCALE / len(self._mean) / (sample.var(0, correction=0) + 1e-4).sqrt()
        self.parameters = network.initial(
            len(self._mean), len(schema.roles), len(self._traits), self._generator
        )
        for name in ("out", "hint"):
            self.parameters[f"{name}_shared"] = torch.zeros(traits, 3 * network.HIDDEN)
        for tensor in self.parameters.values():
            tensor.requires_grad_()
        # Drawing random numbers would take longer than the network, so masks are cut from these.
        noise = torch.rand(_NOISE, generator=self._generator)
        self._masks = {rate: (noise > rate) / (1 - rate) for rate in (INPUT_DROPOUT, DROPOUT)}

    def _weights(self, labels: Tensor) -> dict[str, Tensor]:
        own = self.parameters
        weights = own | {name: own[name].index_select(0, labels) for name in tagger.BY_LABEL}
        for name in ("out", "hint"):
            shared = torch.nn.functional.embedding(self._traits[labels], own[f"{name}_shared"], padding_idx=0)
            weights[name] = weights[name] + shared.sum(1).view_as(weights[name])
        return weights

    def _drop(self, tensor: Tensor, rate: float = DROPOUT) -> Tensor:
        mask = self._masks[rate]
        if (count := tensor.numel()) >= len(mask):
            mask = mask.repeat(count // len(mask) + 1)
        start = int(self._rng.integers(len(mask) - count))
        return tensor * mask[start : start + count].view_as(tensor)

    def backward(self, rows: list[Row]) -> None:
        labels = sorted({label for row in rows for label in row.labels})
        gold, evidence, allowed = self._targets(rows, labels)
        positions = np.arange(gold.shape[1])
        present = positions < np.array([row.length for row in rows])[:, None]
        words = (np.array([row.offset for row in rows])[:, None] + positions) * present
        vectors = self._data.vectors.index_select(0, torch.from_numpy(words.ravel())).float()
        vectors = vectors.sub_(self._mean).mul_(self._scale).view(*words.shape, -1)
        vectors[torch.from_numpy(self._rng.random(words.shape) < WORD_DROPOUT)] = 0
        weights = self._weights(torch.tensor(labels))
        weights["intent"] = weights["intent"][[row.intent for row in rows], None]
        scores = network.forward(
            weights,
            self._drop(vectors, INPUT_DROPOUT),
            torch.from_numpy(self._data.shapes[words]),
            torch.from_numpy(evidence),
            torch.from_numpy(present).float(),
            self._drop,
        )
        gradient = crf.marginals(scores.detach().numpy(), allowed) - gold
        # Denormal numbers are slow to multiply.
        gradient[np.abs(gradient) < 1e-8] = 0
        # Passing the gradient to `backward` would import sympy, which takes longer than a small training.
        (scores * torch.from_numpy(gradient / math.sqrt(len(rows)))).sum().backward()

    def _targets(
        self, rows: list[Row], labels: list[int]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.bool_]]:
        column = {label: position for position, label in enumerate(labels)}
        shape = len(rows), max(row.length for row in rows), len(labels)
        gold, evidence = np.zeros((2, *shape, 3), np.float32)
        allowed = np.zeros(shape, np.bool_)
        for at, row in enumerate(rows):
            allowed[at][: row.length, [column[label] for label in row.labels]] = True
            for first, stop in row.unsure:
                allowed[at, first:stop] = False
            for target, spans in ((gold, row.gold), (evidence, row.hints)):
                for first, stop, label in spans:
                    tagger.mark(target[at, :, column[label]], first, stop)
        return gold, evidence, allowed

    @torch.no_grad()
    def finished(self) -> dict[str, NDArray[Any]]:
        """The weights as the graph takes them, for features that are not standardised."""
        weights = self._weights(torch.arange(len(self._traits)))
        weights["project"] = weights["project"] * self._scale[:, None]
        weights["intent"] = weights["intent"] - self._mean @ weights["project"].half().float()
        return {
            tagger.PREFIX + name: tensor.detach().half().numpy()
            for name, tensor in weights.items()
            if not name.endswith("_shared")
        }
