"""Training of the negation model on copies of the bot's own examples (Garg, 2018, A.2.3)."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from intentrec.encoder.cached import CachedEncoder
from intentrec.english import cues, mood, rewrites
from intentrec.intents.polarity import Habits, describe, words
from intentrec.storage.artifact import Section
from intentrec.text import sentence_key
from intentrec.training.rows import BACKGROUND, Row, balanced, by_label, sample

_SOURCES, _LEAST_SOURCES, _BACKGROUND_SOURCES = 1_000, 4, 120
_HABIT_ROWS = 200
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
    habits = [_habits(sample(grouped[label], _HABIT_ROWS), opposites[label]) for label in range(intents)]
    return Section({"habits": habits}, {"weights": _fit(torch.from_numpy(vectors), copies, intents).numpy()})


def _habits(rows: list[Row], opposites: set[str]) -> Habits:
    texts = [row.text for row in rows]
    denied, plain, negative, troubled = set(), set(), 0, 0
    for text in texts:
        found = cues.negatives(text)
        negative += bool(found)
        troubled += bool(found) or cues.hints_at_trouble(text)
        heads = {word for _, end in found for word in re.findall(r"^\W*(\w{4,})", text[end:].lower())}
        denied |= heads
        plain |= words(text) - heads
    examples = [row.text for row in rows if row.family >= 0] or texts
    requests = sum(mood.is_request(text) and not cues.moot(text) for text in examples) / len(examples)
    declines = any(map(cues.declines, texts))
    many = len(texts) / 4
    return Habits(
        sorted(opposites),
        sorted(denied - plain),
        negative >= many,
        troubled >= many,
        declines,
        requests > 0.85,
    )


def _copies(row: Row) -> list[Copy]:
    negated = rewrites.declined(row.text), rewrites.denied(row.text)
    copies = [Copy(row.text, row.label, False), *(Copy(text, row.label, True) for text in negated if text)]
    if reworded := rewrites.resolved(row.text, "not "):
        copies.append(Copy(reworded, row.label, False))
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
