"""Fitting the scorer on embeddings."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from intentrec.declare.spec import Spec
from intentrec.encoder import views
from intentrec.intents.attention import unit
from intentrec.intents.scoring import MEANING_SHARE
from intentrec.intents.train.ridge import fit_ridge
from intentrec.intents.train.rows import BACKGROUND, Row, balanced

# Each costs time in every parse. Bots with fewer examples than this lose nothing.
_LANDMARKS = 1_700
_LANDMARKS_PER_INTENT = 2
# Only the background nearest to the bot tells the ridge anything.
_BACKGROUND_KEPT = 120
# Background this close to an intent is probably a way of saying it.
_COVERED = 0.5


def fit_scorer(
    rows: Sequence[Row], embeddings: torch.Tensor, around: torch.Tensor, spec: Spec, width: int
) -> tuple[dict[str, np.ndarray], list[Row]]:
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
    own = for_kernel(torch.cat([embeddings[marks[labels[marks] < intents]], means]), width)
    nearness = (for_kernel(around, width) @ unit(own).T).amax(1)
    order = nearness.argsort(descending=True, stable=True)
    kept = around[order[nearness[order] < _COVERED][:_BACKGROUND_KEPT]]
    landmarks, nobody = torch.cat([embeddings[marks], kept]), torch.full((len(kept),), BACKGROUND)

    chunks = zip(embeddings.split(4096), labels.split(4096), weights.split(4096), strict=True)
    taught = (
        (for_kernel(chunk, width), *rest) for chunk, *rest in [*chunks, (kept, nobody, torch.ones(len(kept)))]
    )
    vectors, seen = means[:, :width], means[:, width:]
    traits = [torch.full((intents,), value) for value in (float(not spec.english), math.log(intents))]
    traits += [sizes.log(), vectors.norm(dim=1)]
    arrays = {
        "landmarks": landmarks[:, :width],
        # A faint row teaches the ridge and the centres, but is nobody's nearest example.
        "labels": torch.cat([labels.where(weights == 1, BACKGROUND)[marks], nobody]),
        "coefficients": fit_ridge(taught, for_kernel(landmarks, width), intents + 1),
        "intent_centres": unit(vectors),
    }
    if seen.shape[1]:
        traits += [seen[:, view].norm(dim=1) for view in views.VIEWS]
        traits += seen[:, views.ACT_LOGITS.start : views.REFUSES + 1].unbind(1)
        centres = [*(unit(seen[:, view]) for view in views.VIEWS), seen[:, views.ACT_LOGITS]]
        arrays |= {"meanings": landmarks[:, width:][:, views.MEANING], "view_centres": torch.cat(centres, 1)}
    arrays["traits"] = torch.stack(traits)
    return {name: array.contiguous().numpy() for name, array in arrays.items()}, [
        rows[n] for n in marks.tolist()
    ]


def for_kernel(embedded: torch.Tensor, width: int) -> torch.Tensor:
    if embedded.shape[1] == width:
        return embedded
    meanings = embedded[:, width:][:, views.MEANING]
    return torch.cat([embedded[:, :width] * (1 - MEANING_SHARE) ** 0.5, meanings * MEANING_SHARE**0.5], 1)


def _landmarks(rows: Sequence[Row]) -> torch.Tensor:
    place = {row: index for index, row in enumerate(rows)}
    chosen = balanced([row for row in rows if row.weight == 1], _LANDMARKS, _LANDMARKS_PER_INTENT)
    chosen += balanced([row for row in rows if row.weight < 1], min(_LANDMARKS - len(chosen), len(rows)), 0)
    return torch.tensor(sorted(place[row] for row in chosen))
