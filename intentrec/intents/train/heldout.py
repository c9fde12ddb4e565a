"""What the scorer would have made of its own rows, had it not seen them."""

from collections import defaultdict
from typing import NamedTuple

import torch

from intentrec.intents.attention import unit
from intentrec.intents.train.fitting import Fit
from intentrec.training.rows import BACKGROUND, sample

_FAMILIES = 500
_INTENTS = 30
_LARGEST_INTENT = 120


class Trials(NamedTuple):
    fits: torch.Tensor  # (trials, intents + 1)
    closeness: torch.Tensor  # (trials, intents)
    labels: torch.Tensor  # the right intent, or a number that is none


def examples(fit: Fit) -> Trials:
    """Each declaration, against the rest of the bot."""
    families = defaultdict(list)
    for index, row in enumerate(fit.rows):
        if row.family >= 0 and row.label < fit.intents:
            families[row.family].append(index)
    groups = [group for _, group in sample(((fit.rows[g[0]].text, g) for g in families.values()), _FAMILIES)]
    rows, trials = _trials(fit, groups, first_only=True)
    removed = torch.stack([fit.weights[group] @ fit.vectors[group] for group in groups]) if groups else 0
    own = (fit.vectors[rows] * unit(fit.sums[trials.labels] - removed)).sum(1)
    trials.closeness.scatter_(1, trials.labels[:, None], own[:, None])
    return trials


def intents(fit: Fit) -> Trials:
    """Each intent, against a bot that lacks it: near misses that the bot should turn down."""
    chosen = sample(range(fit.intents), _INTENTS) if fit.intents > 1 else []
    groups = [(fit.labels == label).nonzero()[:, 0].tolist() for label in chosen]
    _, trials = _trials(fit, [group for group in groups if len(group) <= _LARGEST_INTENT])
    trials.closeness.scatter_(1, trials.labels[:, None], -1.0)
    return trials._replace(labels=torch.full_like(trials.labels, BACKGROUND))


def others(fit: Fit) -> Trials:
    """Background and None examples."""
    outside = [index for index, row in enumerate(fit.rows) if row.label in (BACKGROUND, fit.intents)]
    return _trials(fit, [[index] for index in sample(outside, _FAMILIES)])[1]


def _trials(fit: Fit, groups: list[list[int]], *, first_only: bool = False) -> tuple[list[int], Trials]:
    count = 1 if first_only else None
    rows = [row for group in groups for row in group[:count]]
    fits = [torch.zeros(0, fit.intents + 1), *(scores[:count] for scores in fit.ridge.held_out(groups))]
    return rows, Trials(torch.cat(fits), fit.vectors[rows] @ fit.centres.T, fit.labels[rows])
