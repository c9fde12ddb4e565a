"""Fitting the embedder: attention queries by gradient descent, and the weights of character n-grams."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from intentrec.adam import Adam
from intentrec.encoder.network import Features
from intentrec.intents import spelling
from intentrec.intents.embedder import HEADS, LAYERS, attend, pool, unit
from intentrec.intents.train.rows import BACKGROUND, TrainingRow

# Attention starts as a mean, which is already good; more steps than these only fit the examples' noise.
STEPS = 8
_RATE = 0.0018
_FULL_RATE_ROWS = 300
_MASKED = 0.1
_TEMPERATURE = 28.0
_NONE_COSINE = 0.3
_LOPSIDED = 0.3

# Shares of a sentence vector's squared length: spelling's, and how the rest is divided.
SPELLING_SHARE = 0.07
MIDDLE_SHARE, LAST_SHARE, EXTRA_SHARE = 0.36, 1.0, 0.7


def fit_embedder(
    rows: Sequence[TrainingRow], background: Sequence[TrainingRow], features: Mapping[str, Features]
) -> dict[str, NDArray[Any]]:
    """The arrays of an `Embedder`."""
    ordered = sorted([*rows, *background], key=lambda row: len(features[row.text].layers))
    batches = [
        torch.from_numpy(
            np.stack([features[row.text].layers[:, LAYERS].swapaxes(0, 1) for row in batch])
        ).float()
        for _, batch in groupby(ordered, key=lambda row: len(features[row.text].layers))
    ]
    labels = torch.tensor([row.label for row in ordered])
    extra = torch.from_numpy(np.stack([features[row.text].extra for row in ordered]))
    means = torch.cat([torch.cat([batch.mean(2) for batch in batches]), extra.float()], 1)
    # A sentence-tuned last layer is centred as it is. Elsewhere all texts point much the same way.
    lopsided = unit(means[labels == BACKGROUND]).mean(0).square().sum(1) > _LOPSIDED
    lopsided[0] = True
    centres = means.mean(0) * lopsided[:, None]
    shares = np.array([MIDDLE_SHARE, LAST_SHARE, *[EXTRA_SHARE] * extra.shape[1]])
    shares = np.append(shares / shares.sum() * (1 - SPELLING_SHARE), SPELLING_SHARE)
    return {
        "queries": _fit_queries(batches, labels, centres[:2]).numpy(),
        "centres": centres.numpy(),
        "scales": np.sqrt(shares).astype(np.float32),
        "gram_weights": _gram_weights(ordered),
    }


def _fit_queries(batches: list[torch.Tensor], labels: torch.Tensor, centres: torch.Tensor) -> torch.Tensor:
    """Draw each example to the centre of its intent's other examples, and background away from all."""
    size = torch.cat([batch.abs().mean((2, 3)) for batch in batches]).mean(0)[:, None, None]
    width = centres.shape[-1]
    queries = torch.zeros(len(centres), HEADS, width, requires_grad=True)
    declared = labels != BACKGROUND
    intents = int(labels.max()) + 1
    targets = labels.where(declared, intents)
    members = torch.nn.functional.one_hot(targets, intents + 1)[:, :-1].float()
    weights = torch.where(declared, 1.0, 0.25 * min(1, float(declared.sum() / (~declared).sum())))
    weights *= (members @ members.sum(0)) != 1
    rate = _RATE * 384 / width * min(1, float(declared.sum()) / _FULL_RATE_ROWS) ** 0.5
    optimizer = Adam([queries], rate)
    generator = torch.Generator().manual_seed(0)
    scales = torch.tensor([[MIDDLE_SHARE], [LAST_SHARE]]).sqrt()
    for _ in range(STEPS):
        pooled = []
        for batch in batches:
            kept = torch.rand(len(batch), 1, 1, batch.shape[2], generator=generator) > _MASKED
            pooled.append(pool(batch, attend(torch, batch, queries / size) * (kept + 1e-4)))
        vectors = unit((unit(torch.cat(pooled) - centres) * scales).flatten(1))
        sums = torch.zeros(intents + 1, vectors.shape[1]).index_add(0, targets, vectors)
        own = (vectors * unit(sums[targets] - vectors)).sum(1, keepdim=True)
        cosines = torch.lerp(vectors @ unit(sums[:-1]).T, own, members)
        logits = _TEMPERATURE * torch.nn.functional.pad(cosines, (0, 1), value=_NONE_COSINE)
        (torch.nn.functional.cross_entropy(logits, targets, reduction="none") @ weights).backward()
        optimizer.step()
    return (queries / size).detach()


def _gram_weights(rows: Sequence[TrainingRow]) -> NDArray[np.float32]:
    """Inverse document frequencies, each with a fixed sign."""
    counts = np.zeros(spelling.BUCKETS)
    for row in rows:
        counts[spelling.grams(row.text)] += 1
    signs = 1 - 2 * (np.arange(spelling.BUCKETS) // spelling.WIDTH % 2)
    weights: NDArray[np.float32] = (signs * (1 + np.log((1 + len(rows)) / (1 + counts)))).astype(np.float32)
    return weights
