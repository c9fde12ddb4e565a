"""Training of the negation model on copies of the bot's own examples (Garg, 2018, A.2.3)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from intentrec.encoder.cached import CachedEncoder
from intentrec.english import cues, rewrites
from intentrec.runtime.artifact import Section
from intentrec.runtime.polarity import describe, words
from intentrec.text import sentence_key
from intentrec.training.rows import BACKGROUND, Row, balanced, by_label, sample

_SOURCES, _LEAST_SOURCES, _BACKGROUND_SOURCES = 1_000, 4, 120
_SHARED_PENALTY, _OWN_PENALTY = 0.3, 0.3


class Copy(NamedTuple):
    text: str
    label: int
    negated: bool


def fit_negation(
    rows: Sequence[Row],
    background: Sequence[Row],
    dissimilar: Sequence[Row],
    intents: int,
    encoder: CachedEncoder,
) -> Section:
    """One linear model for all intents, and a correction for each, since some are negative by nature."""
    own = [row for row in rows if row.label < intents and row.weight == 1]
    grouped = by_label(own)
    declared = {sentence_key(row.text) for row in own}
    vocabulary = {label: set().union(*(words(row.text) for row in group)) for label, group in grouped.items()}
    sources = [*balanced(own, _SOURCES, _LEAST_SOURCES), *sample(background, _BACKGROUND_SOURCES)]

    opposed = [Copy(row.text, row.label, True) for row in balanced(dissimilar, _SOURCES)]
    opposed += [Copy(text, row.label, True) for row in sources if (text := rewrites.resolved(row.text))]
    opposed = [
        copy for copy in opposed if copy.label != BACKGROUND and sentence_key(copy.text) not in declared
    ]
    opposites: dict[int, set[str]] = {label: set() for label in (*grouped, BACKGROUND)}
    for copy in opposed:
        opposites[copy.label] |= words(copy.text) - vocabulary[copy.label] - {"a", "an"}

    copies = opposed + [copy for row in sources for copy in _copies(row)]
    copies = [copy for copy in copies if not (copy.negated and sentence_key(copy.text) in declared)]
    described = zip(copies, encoder.stream([copy.text for copy in copies]), strict=True)
    vectors = np.stack([describe(copy.text, features, opposites[copy.label]) for copy, features in described])
    groups = [grouped[label] for label in range(intents)]
    meta = {
        "opposites": [sorted(opposites[label]) for label in range(intents)],
        "negative_share": [
            sum(bool(cues.negatives(row.text)) for row in group) / len(group) for group in groups
        ],
        "declines": [any(cues.declines(row.text) for row in group) for group in groups],
    }
    return Section(meta, {"weights": _fit(torch.from_numpy(vectors), copies, intents).numpy()})


def _copies(row: Row) -> list[Copy]:
    negated = rewrites.declined(row.text), rewrites.denied(row.text)
    copies = [Copy(row.text, row.label, False), *(Copy(text, row.label, True) for text in negated if text)]
    if len(row.text) % 2:
        copies.append(Copy(rewrites.kept(row.text), row.label, False))
    return copies


def _fit(vectors: torch.Tensor, copies: list[Copy], intents: int) -> torch.Tensor:
    targets = torch.tensor([float(copy.negated) for copy in copies])
    labels = torch.tensor([copy.label for copy in copies])
    gram = vectors.T @ vectors + _SHARED_PENALTY * torch.eye(vectors.shape[1])
    shared = torch.cholesky_solve((targets @ vectors)[:, None], torch.linalg.cholesky(gram))[:, 0]
    residuals = targets - vectors @ shared
    weights = []
    for label in range(intents):
        own = vectors[labels == label]
        gram = own @ own.T + _OWN_PENALTY * torch.eye(len(own))
        weights.append(shared + torch.linalg.solve(gram, residuals[labels == label]) @ own)
    return torch.stack(weights)
