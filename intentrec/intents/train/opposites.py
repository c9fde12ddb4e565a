"""Garg's dissimilar sentences, as landmarks near which a text declines their intent."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch

from intentrec.encoder import views
from intentrec.intents.train.fitting import for_kernel
from intentrec.intents.train.rows import BACKGROUND, Row, balanced

# Each costs time in every parse.
_MOST = 1_000
# How far one reaches, in cosine distances to its nearest taught sentence.
_REACH = 1.5


def add_opposites(
    scorer: Mapping[str, np.ndarray],
    dissimilar: Sequence[Row],
    taught: torch.Tensor,
    embed: Callable[[Sequence[str]], torch.Tensor],
) -> dict[str, np.ndarray]:
    """The scorer's arrays that change. `taught` embeds all that it was fitted on.

    Many of the sentences are nonsense, and as None examples they turn real requests away. So they add no
    evidence, and each counts only for the texts that are close to it.
    """
    rows, width = balanced(dissimilar, _MOST), scorer["landmarks"].shape[1]
    embedded = embed([row.text for row in rows])
    own = for_kernel(embedded, width)
    nearest = torch.cat([for_kernel(part, width) @ own.T for part in taught.split(4096)]).amax(0)
    more = {
        "landmarks": embedded[:, :width].numpy(),
        "labels": np.full(len(rows), BACKGROUND),
        "meanings": embedded[:, width:][:, views.MEANING].numpy(),
    }
    return {name: np.concatenate([scorer[name], more[name]]) for name in more if name in scorer} | {
        "coefficients": np.pad(scorer["coefficients"], [(0, 0), (0, len(rows))]),
        "opposed": np.array([row.label for row in rows]),
        "reach": 1 - _REACH * (1 - nearest.numpy()),
    }
