"""Fitting the scorer on embeddings."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import torch

from intentrec.declare.spec import Spec
from intentrec.encoder import views
from intentrec.intents.embedder import unit
from intentrec.intents.products import rounded
from intentrec.intents.scoring import VIEW_CENTRES, kernel, point
from intentrec.intents.train.rows import BACKGROUND, TrainingRow, balanced

# Each costs time in every parse. Bots with fewer examples than this lose nothing.
_LANDMARKS = 1_700
_LANDMARKS_PER_INTENT = 2
# Only the background nearest to the bot tells the ridge anything.
_BACKGROUND_KEPT = 120
# Background this close to an intent is probably a way of saying it.
_COVERED = 0.5
_PENALTY, _JITTER = 0.05, 1e-3


def fit_scorer(
    rows: Sequence[TrainingRow], embeddings: torch.Tensor, around: torch.Tensor, spec: Spec, width: int
) -> tuple[dict[str, np.ndarray], list[TrainingRow]]:
    """The arrays of a `Scorer`, less its judge, and the rows that are landmarks.

    `around` embeds the background, and `width` is that of an embedding before its views.
    """
    intents = len(spec.intents)
    labels = torch.tensor([row.label for row in rows])
    weights = torch.tensor([row.weight for row in rows])
    sums = torch.zeros(intents + 1, embeddings.shape[1])
    for part in torch.arange(len(rows)).split(4096):
        sums.index_add_(0, labels[part], embeddings[part] * weights[part, None])
    sizes = torch.bincount(labels, weights, intents)[:intents].float()
    means = sums[:-1] / sizes[:, None]

    marks = _landmarks(rows)
    own = point(torch, torch.cat([embeddings[marks[labels[marks] < intents]], means]), width)
    nearness = (point(torch, around, width) @ unit(own).T).amax(1)
    order = nearness.argsort(descending=True, stable=True)
    kept = around[order[nearness[order] < _COVERED][:_BACKGROUND_KEPT]]
    landmarks, nobody = torch.cat([embeddings[marks], kept]), torch.full((len(kept),), BACKGROUND)
    # A faint row teaches the ridge and the centres, but is nobody's nearest example.
    owners = torch.cat([labels.where(weights == 1, BACKGROUND)[marks], nobody])
    points = point(torch, landmarks, width)
    cosines = points @ points.T

    chunks = zip(embeddings.split(4096), labels.split(4096), weights.split(4096), strict=True)
    taught = (
        (point(torch, chunk, width) @ points.T, *rest)
        for chunk, *rest in [*chunks, (kept, nobody, torch.ones(len(kept)))]
    )
    vectors, seen = means[:, :width], means[:, width:]
    tightness = vectors.norm(dim=1)
    lengths = torch.tensor([len(row.text) + 1.0 for row in rows]).log()
    of_bot = float(not spec.english), math.log(intents), float(sizes.log().mean()), float(tightness.mean())
    traits = [torch.full((intents,), value) for value in of_bot]
    traits += [
        sizes.log(),
        _by_intent(lengths, labels, intents),
        _spacing(cosines, owners, intents),
        tightness,
    ]
    arrays = landmark_arrays(landmarks, width) | rounded("intent_centres", unit(vectors).numpy())
    if seen.shape[1]:
        traits += [seen[:, view].norm(dim=1) for view in views.VIEWS]
        traits += seen[:, views.ACT_LOGITS.start : views.REFUSES + 1].unbind(1)
        for name, part in VIEW_CENTRES.items():
            centres = unit(seen[:, part]) if part in views.VIEWS else seen[:, part]
            arrays |= rounded(f"{name}_centres", centres.numpy())
    arrays |= {
        "labels": owners.numpy(),
        "coefficients": _ridge(taught, cosines, intents + 1).contiguous().numpy(),
        "traits": torch.stack(traits).numpy(),
    }
    return arrays, [rows[n] for n in marks.tolist()]


def landmark_arrays(embeddings: torch.Tensor, width: int) -> dict[str, np.ndarray]:
    arrays = rounded("landmarks", embeddings[:, :width].numpy())
    if embeddings.shape[1] > width:
        arrays |= rounded("meanings", embeddings[:, width:][:, views.MEANING].numpy())
    return arrays


def _ridge(chunks: Iterable[Sequence[torch.Tensor]], among: torch.Tensor, outputs: int) -> torch.Tensor:
    """Each intent's coefficients (outputs, landmarks) against the rest, from the cosines `among` those.

    Each chunk has some texts' cosines to the landmarks, their labels and their weights. The functions are
    spanned by the landmarks, so that parsing does not slow as examples are added.
    """
    identity = torch.eye(len(among))
    factor = torch.linalg.cholesky(kernel(torch, among) + _JITTER * identity)
    gram, moments = _PENALTY * identity, torch.zeros(len(among), outputs)
    for cosines, labels, weights in chunks:
        roots, similarities = weights.sqrt()[:, None], kernel(torch, cosines)
        basis = torch.linalg.solve_triangular(factor.T, similarities, upper=True, left=False) * roots
        gram.addmm_(basis.T, basis)
        moments.addmm_(basis.T, (labels[:, None] == torch.arange(outputs)) * roots)
    solution = torch.cholesky_solve(moments, torch.linalg.cholesky(gram))
    coefficients: torch.Tensor = torch.linalg.solve_triangular(factor.T, solution, upper=True).T
    return coefficients


def _spacing(cosines: torch.Tensor, labels: torch.Tensor, intents: int) -> torch.Tensor:
    """For each intent, the mean cosine of an example to the nearest other: what a new request can expect."""
    together = (labels[:, None] == labels).fill_diagonal_(False)
    return _by_intent((cosines * together).amax(1), labels, intents)


def _by_intent(values: torch.Tensor, labels: torch.Tensor, intents: int) -> torch.Tensor:
    means = torch.zeros(intents + 2).scatter_reduce(
        0, labels % (intents + 2), values, "mean", include_self=False
    )
    return means[:intents]


def _landmarks(rows: Sequence[TrainingRow]) -> torch.Tensor:
    place = {row: index for index, row in enumerate(rows)}
    chosen = balanced([row for row in rows if row.weight == 1], _LANDMARKS, _LANDMARKS_PER_INTENT)
    chosen += balanced([row for row in rows if row.weight < 1], min(_LANDMARKS - len(chosen), len(rows)), 0)
    return torch.tensor(sorted(place[row] for row in chosen))
