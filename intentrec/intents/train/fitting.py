"""Fitting the scorer on sentence vectors."""

from collections.abc import Sequence

import numpy as np
import torch

from intentrec.intents import scoring
from intentrec.intents.attention import unit
from intentrec.intents.train.ridge import Ridge
from intentrec.training.rows import BACKGROUND, Row, balanced

# Each costs time in every parse. Bots with fewer examples than this lose nothing.
_LANDMARKS = 1_700
_LANDMARKS_PER_INTENT = 2
# Only the background nearest to the bot tells the ridge anything.
_BACKGROUND_KEPT = 120
# Background this close to an intent is probably a way of saying it.
_COVERED = 0.5


class Fit:
    """The ridge and the intents' centres, for labelled rows and the background that they do not cover."""

    def __init__(
        self,
        rows: Sequence[Row],
        vectors: torch.Tensor,
        background: Sequence[Row],
        around: torch.Tensor,
        intents: int,
    ) -> None:
        self.intents, self._given, self._background = intents, len(rows), (background, around)
        labels = torch.tensor([row.label for row in rows])
        weights = torch.tensor([row.weight for row in rows])
        self.sums = torch.zeros(intents + 1, vectors.shape[1])
        for part in torch.arange(len(rows)).split(4096):
            self.sums.index_add_(0, labels[part], vectors[part] * weights[part, None])
        self.sums = self.sums[:-1]
        self.centres = unit(self.sums)

        place = {row: index for index, row in enumerate(rows)}
        trusted = [row for row in rows if row.weight == 1]
        chosen = balanced(trusted, _LANDMARKS, _LANDMARKS_PER_INTENT)
        chosen += balanced(
            [row for row in rows if row.weight < 1], min(_LANDMARKS - len(chosen), len(rows)), 0
        )
        marks = torch.tensor(sorted(place[row] for row in chosen))

        own = torch.cat([vectors[marks[labels[marks] < intents]], self.centres])
        nearness = (around @ own.T).amax(1)
        order = nearness.argsort(descending=True, stable=True)
        kept = order[nearness[order] < _COVERED][:_BACKGROUND_KEPT]

        self.rows = [*rows, *(background[index] for index in kept.tolist())]
        self.vectors = torch.cat([vectors, around[kept]])
        self.labels = torch.cat([labels, torch.full((len(kept),), BACKGROUND)])
        self.weights = torch.cat([weights, torch.ones(len(kept))])
        self.marks = torch.cat([marks, len(rows) + torch.arange(len(kept))])
        self.ridge = Ridge(self.vectors, self.labels, self.weights, self.vectors[self.marks], intents + 1)

    def extended(self, rows: Sequence[Row], vectors: torch.Tensor) -> "Fit":
        """A new fit, with these rows too."""
        given = self._given
        return Fit(
            [*self.rows[:given], *rows],
            torch.cat([self.vectors[:given], vectors]),
            *self._background,
            self.intents,
        )

    def arrays(self) -> dict[str, np.ndarray]:
        """The arrays of a `Scorer`."""
        return {
            "landmarks": self.vectors[self.marks].numpy(),
            "labels": self.labels[self.marks].numpy(),
            "coefficients": self.ridge.coefficients.numpy(),
            "intent_centres": self.centres.numpy(),
        }


def best_intents(fits: torch.Tensor, closeness: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """For each text, its highest logit before the offset, and that intent."""
    logits = (scoring.logits(*pair) for pair in zip(fits.numpy(), closeness.numpy(), strict=True))
    best, labels = zip(*((float(row.max()), int(row.argmax())) for row in logits), strict=True)
    return torch.tensor(best), torch.tensor(labels)
