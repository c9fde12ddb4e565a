"""Turning evidence into a probability that means the same for every bot."""

import math

import torch

from intentrec.intents.train import heldout
from intentrec.intents.train.fitting import Fit, best_intents

# Where the offset starts. Few examples lie farther from new texts, and many intents give more chance hits.
_OFFSET, _PER_INVERSE_EXAMPLE, _PER_LOG_INTENT = -5.35, 3.8, -0.1
# Two texts of one language are alike for that alone, which English background cannot show elsewhere.
_OTHER_LANGUAGE = -1.2
# How much each kind of held-out text counts, in the mix of traffic that a confidence assumes.
_EXAMPLES, _NEAR_MISSES, _OTHERS = 0.7, 0.04, 0.1
_MOST_EVIDENCE, _LEAST_EVIDENCE, _PRIOR = 100, 10, 0.6


def fit_offset(fit: Fit, *, english: bool) -> float:
    """The likeliest offset, given held-out examples, held-out intents, background and None examples."""
    sizes = torch.bincount(fit.labels[(fit.labels >= 0) & (fit.weights == 1)])[: fit.intents]
    prior = (
        _OFFSET + _PER_INVERSE_EXAMPLE * float((1 / sizes).mean()) + _PER_LOG_INTENT * math.log(fit.intents)
    )
    examples = heldout.examples(fit)
    count = min(max(len(examples.labels), _LEAST_EVIDENCE), _MOST_EVIDENCE)
    shifts = torch.linspace(-10, 10, 401)
    losses = _PRIOR * shifts**2 / 2
    # An intent's only example, held out, says nothing of how its paraphrases will fare.
    fair = sizes[examples.labels] > 2
    examples = heldout.Trials(*(part[fair] for part in examples))
    for trials, share in (
        (examples, _EXAMPLES),
        (heldout.intents(fit), _NEAR_MISSES),
        (heldout.others(fit), _OTHERS),
    ):
        if len(trials.labels):
            best, chosen = best_intents(trials.fits, trials.closeness)
            signs = torch.where(chosen == trials.labels, -1.0, 1.0)
            losses += (
                count * share * torch.nn.functional.softplus(signs * (best + prior + shifts[:, None])).mean(1)
            )
    return prior + float(shifts[losses.argmin()]) + (0 if english else _OTHER_LANGUAGE)
