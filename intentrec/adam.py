"""Adam with decoupled weight decay. Importing torch's own optimizers takes longer than most trainings."""

from collections.abc import Iterable

import torch

_BETAS = 0.9, 0.99


class Adam:
    def __init__(self, parameters: Iterable[torch.Tensor], lr: float, weight_decay: float = 0.0) -> None:
        self._state = [(tensor, torch.zeros_like(tensor), torch.zeros_like(tensor)) for tensor in parameters]
        self._lr, self._weight_decay = lr, weight_decay
        self._steps = 0

    @torch.no_grad()
    def step(self, scale: float = 1.0) -> None:
        """Apply the gradients at `scale` times the learning rate, and clear them."""
        self._steps += 1
        lr = self._lr * scale
        first, second = (1 - beta**self._steps for beta in _BETAS)
        for tensor, mean, square in self._state:
            if (gradient := tensor.grad) is None:
                continue
            mean.lerp_(gradient, 1 - _BETAS[0])
            square.mul_(_BETAS[1]).addcmul_(gradient, gradient, value=1 - _BETAS[1])
            if self._weight_decay:
                tensor.mul_(1 - lr * self._weight_decay)
            tensor.addcdiv_(mean, square.sqrt().add_(1e-8), value=-lr * second**0.5 / first)
            tensor.grad = None
