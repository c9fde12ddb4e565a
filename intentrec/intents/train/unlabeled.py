"""Learning from raw logs: the texts that probably belong to an intent become faint examples of it."""

from collections.abc import Sequence

import numpy as np
import torch

from intentrec.intents.judge import ASKS
from intentrec.intents.scoring import Scorer
from intentrec.intents.train.rows import TrainingRow

ROUNDS = 2
_NEIGHBOURS, _THEIR_VOTE = 10, 0.6
_LEAST_ODDS = -1.5
_WEIGHT = 0.05
_PER_INTENT = 100


class Logs:
    def __init__(self, texts: Sequence[str], embeddings: torch.Tensor, width: int) -> None:
        self._texts, self._embeddings = texts, embeddings
        vectors, count = embeddings[:, :width], min(_NEIGHBOURS + 1, len(texts))
        self._neighbours = torch.cat([(part @ vectors.T).topk(count).indices for part in vectors.split(1024)])

    def adopted(self, scorer: Scorer) -> tuple[list[TrainingRow], torch.Tensor]:
        """The rows to add, and their embeddings."""
        judged = (scorer.odds(scorer.likeness(embedding))[ASKS] for embedding in self._embeddings.numpy())
        odds = torch.from_numpy(np.stack(list(judged)))
        # A text's neighbours probably share its intent, so they vote too. In short logs they are not near.
        vote = _THEIR_VOTE * min(1, len(odds) / (2 * _NEIGHBOURS * scorer.intents)) ** 2
        best, labels = odds.lerp(torch.nn.functional.embedding_bag(self._neighbours, odds), vote).max(1)
        chosen: list[int] = []
        for label in range(scorer.intents):
            likely = ((labels == label) & (best > _LEAST_ODDS)).nonzero()[:, 0]
            chosen += likely[best[likely].argsort(descending=True, stable=True)[:_PER_INTENT]].tolist()
        return [TrainingRow(self._texts[n], int(labels[n]), _WEIGHT) for n in chosen], self._embeddings[
            chosen
        ]
