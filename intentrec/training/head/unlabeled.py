"""Learning from raw logs: texts that the model is sure of become examples."""

from collections.abc import Sequence

import numpy as np
import torch

from intentrec.runtime.head import scoring
from intentrec.training.head.fitting import Fit
from intentrec.training.rows import Row

_ROUNDS = 2
_NEIGHBOURS = 10
_SPREAD = 0.6
_SURE = 0.0
_WEIGHT = 0.05
_PER_INTENT = 60
_OFFSET_SHIFT = 0.0


def adopt(
    fit: Fit,
    offset: float,
    texts: Sequence[str],
    vectors: torch.Tensor,
    background: Sequence[Row],
    around: torch.Tensor,
) -> tuple[Fit, float]:
    """The fit with the adopted texts, and its offset."""
    rows = [row for row in fit.rows if row.label >= 0]
    known = fit.vectors[: len(rows)]
    neighbours = torch.cat(
        [(part @ vectors.T).topk(min(_NEIGHBOURS + 1, len(texts))).indices for part in vectors.split(1024)]
    )
    for _ in range(_ROUNDS):
        fits, closeness = fit.ridge.fits(vectors), vectors @ fit.centres.T
        # A text's neighbours in the logs probably share its intent, so they vote too.
        for part in (fits, closeness):
            part.lerp_(torch.nn.functional.embedding_bag(neighbours, part, mode="mean"), _SPREAD)
        scores = np.stack(
            [scoring.logits(*pair, offset) for pair in zip(fits.numpy(), closeness.numpy(), strict=True)]
        )
        best, labels = torch.from_numpy(scores).max(1)
        chosen: list[int] = []
        for label in range(fit.intents):
            sure = ((labels == label) & (best > _SURE)).nonzero()[:, 0]
            chosen += sure[best[sure].argsort(descending=True, stable=True)[:_PER_INTENT]].tolist()
        adopted = [Row(texts[index], int(labels[index]), -1, _WEIGHT) for index in chosen]
        fit = Fit(rows + adopted, torch.cat([known, vectors[chosen]]), background, around, fit.intents)
    return fit, offset + _OFFSET_SHIFT
