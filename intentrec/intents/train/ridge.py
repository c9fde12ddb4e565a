"""Kernel ridge regression of each intent against the rest."""

from collections.abc import Iterable, Sequence

import torch

from intentrec.intents.scoring import kernel

_PENALTY = 0.05
_JITTER = 1e-3


def fit_ridge(
    chunks: Iterable[Sequence[torch.Tensor]], landmarks: torch.Tensor, outputs: int
) -> torch.Tensor:
    """The coefficients (outputs, landmarks). Each chunk has vectors, their labels and their weights.

    The functions are spanned by the landmarks, so that parsing does not slow as examples are added.
    """
    identity = torch.eye(len(landmarks))
    factor = torch.linalg.cholesky(kernel(torch, landmarks @ landmarks.T) + _JITTER * identity)
    gram, moments = _PENALTY * identity, torch.zeros(len(landmarks), outputs)
    for vectors, labels, weights in chunks:
        roots, similarities = weights.sqrt()[:, None], kernel(torch, vectors @ landmarks.T)
        basis = torch.linalg.solve_triangular(factor.T, similarities, upper=True, left=False) * roots
        gram.addmm_(basis.T, basis)
        moments.addmm_(basis.T, (labels[:, None] == torch.arange(outputs)) * roots)
    solution = torch.cholesky_solve(moments, torch.linalg.cholesky(gram))
    coefficients: torch.Tensor = torch.linalg.solve_triangular(factor.T, solution, upper=True).T
    return coefficients
