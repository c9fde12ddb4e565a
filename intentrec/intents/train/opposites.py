"""Garg's dissimilar sentences, as landmarks near which a text declines their intent."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch

from intentrec.intents.scoring import point
from intentrec.intents.train.fitting import landmark_arrays
from intentrec.intents.train.rows import BACKGROUND, TrainingRow, balanced

# Each costs time in every parse.
_MOST = 1_000
# How far one reaches, in cosine distances to its nearest taught sentence.
_REACH = 1.5


def add_opposites(
    scorer: Mapping[str, np.ndarray],
    dissimilar: Sequence[TrainingRow],
    taught: torch.Tensor,
    embed: Callable[[Sequence[str]], torch.Tensor],
) -> dict[str, np.ndarray]:
    """The scorer's arrays that change. `taught` embeds all that it was fitted on.

    Many of the sentences are nonsense, and as None examples they turn real requests away. So they add no
    evidence, and each counts only for the texts that are close to it.
    """
    rows, width = balanced(dissimilar, _MOST), scorer["landmarks"].shape[1]
    embedded = embed([row.text for row in rows])
    own = point(torch, embedded, width)
    nearest = torch.cat([point(torch, part, width) @ own.T for part in taught.split(4096)]).amax(0)
    more = landmark_arrays(embedded, width) | {"labels": np.full(len(rows), BACKGROUND)}
    return {name: np.concatenate([scorer[name], more[name]]) for name in more} | {
        "coefficients": np.pad(scorer["coefficients"], [(0, 0), (0, len(rows))]),
        "opposed": np.array([row.label for row in rows]),
        "reach": 1 - _REACH * (1 - nearest.numpy()),
    }
