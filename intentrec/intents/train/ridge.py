"""Kernel ridge regression of each intent against the rest, with exact held-out scores."""

import torch

from intentrec.intents.scoring import kernel

_PENALTY = 0.05
_JITTER = 1e-3
_CHUNK = 4096


class Ridge:
    """The functions are spanned by `landmarks`, so that parsing does not slow as examples are added."""

    def __init__(
        self,
        vectors: torch.Tensor,
        labels: torch.Tensor,
        weights: torch.Tensor,
        landmarks: torch.Tensor,
        outputs: int,
    ) -> None:
        self._vectors, self._labels, self._roots = vectors, labels, weights.sqrt()[:, None]
        self._landmarks, self._outputs = landmarks, outputs
        identity = torch.eye(len(landmarks))
        self._factor = torch.linalg.cholesky(kernel(torch, landmarks @ landmarks.T) + _JITTER * identity)
        gram, moments = _PENALTY * identity, torch.zeros(len(landmarks), outputs)
        for rows in torch.arange(len(vectors)).split(_CHUNK):
            basis = self._basis(rows)
            gram.addmm_(basis.T, basis)
            moments.addmm_(basis.T, self._targets(rows))
        self._gram_factor = torch.linalg.cholesky(gram)
        self._solution = torch.cholesky_solve(moments, self._gram_factor)
        self.coefficients = torch.linalg.solve_triangular(self._factor.T, self._solution, upper=True).T

    def fits(self, vectors: torch.Tensor) -> torch.Tensor:
        return torch.cat(
            [kernel(torch, part @ self._landmarks.T) @ self.coefficients.T for part in vectors.split(_CHUNK)]
        )

    def held_out(self, groups: list[list[int]]) -> list[torch.Tensor]:
        """For each group of rows, their fits by a model that had not seen the group."""
        rows = torch.tensor([row for group in groups for row in group], dtype=torch.long)
        distinct, places = rows.unique(return_inverse=True)
        basis, targets = self._basis(distinct), self._targets(distinct)
        residuals = targets - basis @ self._solution
        spread = torch.linalg.solve_triangular(self._gram_factor.T, basis, upper=True, left=False)
        results = []
        for group in places.split([len(group) for group in groups]):
            block = spread[group]
            errors = torch.linalg.solve(torch.eye(len(group)) - block @ block.T, residuals[group])
            results.append((targets[group] - errors) / self._roots[distinct[group]])
        return results

    def _basis(self, rows: torch.Tensor) -> torch.Tensor:
        similarities = kernel(torch, self._vectors[rows] @ self._landmarks.T)
        basis: torch.Tensor = torch.linalg.solve_triangular(
            self._factor.T, similarities, upper=True, left=False
        )
        return basis * self._roots[rows]

    def _targets(self, rows: torch.Tensor) -> torch.Tensor:
        return (self._labels[rows, None] == torch.arange(self._outputs)) * self._roots[rows]
