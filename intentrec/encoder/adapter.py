"""An adapter: a low-rank change to a model's weights, and a linear layer that gives the views of a text."""

from pathlib import Path

import torch
from safetensors import torch as safetensors
from torch import Tensor

VIEWS_WEIGHT, VIEWS_BIAS = "views.weight", "views.bias"
# A weight W becomes W + up.T @ down.
UP, DOWN = ".up", ".down"

_STEP = ".step"


def summarise(first: Tensor, mean: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """The views, from the last layer's first token and its mean."""
    return torch.cat([first, mean], -1) @ weight.T + bias


def merge(model: torch.nn.Module, adapter: dict[str, Tensor]) -> None:
    for name, weight in model.named_parameters():
        if name + UP in adapter:
            weight.data += adapter[name + UP].T @ adapter[name + DOWN]


def save(adapter: dict[str, Tensor], path: Path) -> None:
    """Matrices are stored in 8 bits, with a step for each row."""
    stored = {}
    for name, tensor in adapter.items():
        stored[name] = tensor = tensor.detach().float().cpu().contiguous()
        if tensor.ndim == 2:
            stored[name + _STEP] = step = tensor.abs().amax(1, keepdim=True) / 127 + 1e-12
            stored[name] = (tensor / step).round().to(torch.int8)
    path.write_bytes(safetensors.save(stored))


def load(path: Path) -> dict[str, Tensor]:
    stored = safetensors.load_file(path)
    return {
        name: tensor.float() * stored.get(name + _STEP, 1)
        for name, tensor in stored.items()
        if not name.endswith(_STEP)
    }
