"""Learning from raw logs: the texts that probably belong to an intent become faint examples of it."""

from collections.abc import Sequence

import torch

from intentrec.intents.train.fitting import Fit, best_intents
from intentrec.training.rows import Row

_ROUNDS = 2
_NEIGHBOURS, _THEIR_VOTE = 10, 0.6
_LEAST_LOGIT = -1.5
_WEIGHT = 0.05
_PER_INTENT = 100
# Adopted texts widen each intent, which draws out-of-scope text nearer too.
_MOST_STRICTER = 0.6


def adopt(fit: Fit, offset: float, texts: Sequence[str], vectors: torch.Tensor) -> tuple[Fit, float]:
    """The fit with the adopted texts, and its offset."""
    count = min(_NEIGHBOURS + 1, len(texts))
    neighbours = torch.cat([(part @ vectors.T).topk(count).indices for part in vectors.split(1024)])
    # In short logs, the nearest texts are not near.
    vote = _THEIR_VOTE * min(1, len(texts) / (2 * _NEIGHBOURS * fit.intents)) ** 2
    taught = fit
    for _ in range(_ROUNDS):
        evidence = taught.ridge.fits(vectors), vectors @ taught.centres.T
        # A text's neighbours in the logs probably share its intent, so they vote too.
        for part in evidence:
            part.lerp_(torch.nn.functional.embedding_bag(neighbours, part, mode="mean"), vote)
        best, labels = best_intents(*evidence)
        chosen: list[int] = []
        for label in range(fit.intents):
            likely = ((labels == label) & (best + offset > _LEAST_LOGIT)).nonzero()[:, 0]
            chosen += likely[best[likely].argsort(descending=True, stable=True)[:_PER_INTENT]].tolist()
        rows = [Row(texts[index], int(labels[index]), -1, _WEIGHT) for index in chosen]
        taught = fit.extended(rows, vectors[chosen])
    return taught, offset - _MOST_STRICTER * min(
        1, _WEIGHT * len(chosen) / float(fit.weights[fit.labels >= 0].sum())
    )
