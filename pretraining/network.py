"""A model with an adapter that can be trained."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils import parametrize

from intentrec.encoder import adapter, views

_TOKEN_WIDTH, _LONGEST = 128, 80
# Texts are padded in groups of like length, so that short ones cost little.
_GROUPS = (0.25, 0.5, 0.7, 0.85, 0.95)


class Output(NamedTuple):
    means: Tensor  # of the last layer
    views: Tensor
    tokens: Tensor  # (texts, tokens, width): the inner layers that the slot tagger reads, projected


class _LowRank(nn.Module):
    def __init__(self, weight: Tensor, rank: int) -> None:
        super().__init__()
        self.up = nn.Parameter(torch.zeros(rank, weight.shape[0]))
        self.down = nn.Parameter(torch.randn(rank, weight.shape[1]) / weight.shape[1] ** 0.5)

    def forward(self, weight: Tensor) -> Tensor:
        return weight + self.up.T @ self.down


class Network(nn.Module):
    """It starts as the base model, or as that with a finished adapter. With a rank of 0 it is frozen."""

    def __init__(self, base: Path, rank: int = 0, finished: Path | None = None) -> None:
        super().__init__()
        self.tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(_LONGEST)
        # For short texts on a CPU, the fused kernel is many times slower than its parts.
        attention = None if torch.cuda.is_available() else "eager"
        self.model = transformers.AutoModel.from_pretrained(
            base, dtype=torch.float32, add_pooling_layer=False, attn_implementation=attention
        )
        width = self.model.config.hidden_size
        self.views, self.tokens = nn.Linear(2 * width, views.WIDTH), nn.Linear(2 * width, _TOKEN_WIDTH)
        self.has_views = finished is not None
        arrays = adapter.load(finished) if finished else {}
        if arrays:
            self.views.load_state_dict(
                {"weight": arrays[adapter.VIEWS_WEIGHT], "bias": arrays[adapter.VIEWS_BIAS]}
            )
        if not rank:
            adapter.merge(self.model, arrays)
        self.model.requires_grad_(False)
        self._changes = {
            f"{name}.weight": _LowRank(layer.weight, rank)
            for name, layer in self.model.named_modules()
            if rank and isinstance(layer, nn.Linear)
        }
        for name, change in self._changes.items():
            if arrays:
                change.load_state_dict({"up": arrays[name + adapter.UP], "down": arrays[name + adapter.DOWN]})
            parametrize.register_parametrization(
                self.model.get_submodule(name[: -len(".weight")]), "weight", change
            )

    def forward(self, groups: list[Tensor]) -> Output:
        """`groups` are as `grouped` gives them."""
        places, *padded = groups
        firsts, means, tokens = [], [], []
        with parametrize.cached(), torch.autocast(places.device.type, torch.bfloat16):
            for ids in padded:
                real = ids >= 0
                states = self.model(
                    input_ids=ids.where(real, self.model.config.pad_token_id),
                    attention_mask=real,
                    output_hidden_states=True,
                ).hidden_states
                firsts.append(states[-1][:, 0].float())
                means.append((states[-1].float() * real[..., None]).sum(1) / real.sum(1, keepdim=True))
                inner = self.tokens(torch.cat([states[(len(states) - 1) // 2], states[-2]], -1))
                tokens.append(nn.functional.pad(inner, (0, 0, 0, padded[-1].shape[1] - ids.shape[1])))
        first, mean = torch.cat(firsts)[places], torch.cat(means)[places]
        summary = adapter.summarise(first, mean, self.views.weight, self.views.bias)
        return Output(mean, summary, torch.cat(tokens)[places])

    @torch.no_grad()
    def start_views(self, means: Tensor) -> None:
        """Each view starts as the main directions of these means, which keeps what the base model knows."""
        centre = means.mean(0)
        directions = torch.linalg.svd(means - centre, full_matrices=False).Vh
        self.views.weight.zero_()
        self.views.bias.zero_()
        for view in views.VIEWS:
            self.views.weight[view, len(centre) :] = directions[: view.stop - view.start]
            self.views.bias[view] = -directions[: view.stop - view.start] @ centre

    def adapter(self) -> dict[str, Tensor]:
        arrays: dict[str, Tensor] = {
            adapter.VIEWS_WEIGHT: self.views.weight,
            adapter.VIEWS_BIAS: self.views.bias,
        }
        for name, change in self._changes.items():
            arrays |= {name + adapter.UP: change.up, name + adapter.DOWN: change.down}
        return arrays


class Teacher:
    """A frozen network that reads each text once."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self._read: dict[str, tuple[Tensor, Tensor]] = {}

    @torch.no_grad()
    def __call__(self, texts: list[str]) -> Output:
        if new := [text for text in dict.fromkeys(texts) if text not in self._read]:
            groups = grouped([encoding.ids for encoding in self.network.tokenizer.encode_batch_fast(new)])
            output = self.network([group.to(self.network.model.device) for group in groups])
            self._read.update(zip(new, zip(output.means, output.views, strict=True), strict=True))
        means, seen = map(torch.stack, zip(*(self._read[text] for text in texts), strict=True))
        return Output(means, seen, torch.empty(0))


def grouped(ids: list[list[int]]) -> list[Tensor]:
    """Where each text has gone, then the texts in groups of like length, padded with -1."""
    order = np.argsort([len(row) for row in ids], kind="stable")
    groups = [torch.from_numpy(order.argsort())]
    for rows in filter(len, np.split(order, [int(share * len(ids)) for share in _GROUPS])):
        padded = np.full((len(rows), len(ids[rows[-1]])), -1)
        for at, row in enumerate(rows):
            padded[at, : len(ids[row])] = ids[row]
        groups.append(torch.from_numpy(padded))
    return groups
