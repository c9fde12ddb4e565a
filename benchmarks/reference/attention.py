"""Galli's neural systems (3.3): shallow attention on frozen tokens, and GPT-1 fine-tuned."""

import copy
from collections.abc import Callable, Sequence

import torch
from torch import nn
from torch.nn import functional

from intentrec.bench.protocols import Predictor, System
from intentrec.formats import Row
from intentrec.report.metrics import Prediction

from . import features
from .fitting import apply, fit


class ShallowAttention(nn.Module):
    """One attention layer from random weights, a tenth of the tokens masked, then a linear layer."""

    def __init__(self, width: int, heads: int, classes: int) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(width, heads, batch_first=True)
        self.output = nn.Linear(width, classes)

    def forward(self, items):
        tokens, mask = features.pad(items)
        if self.training:
            tokens = tokens * (torch.rand(*mask.shape, 1) >= 0.1)
        attended, _ = self.attention(tokens, tokens, tokens, key_padding_mask=~mask, need_weights=False)
        return self.output((attended * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))


class TunedGPT(nn.Module):
    """A linear layer on a closing token, with the language model as a second loss (Radford et al., 2018)."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.gpt = copy.deepcopy(features.pretrained(features.GPT)[1])
        self.closing = self.gpt.config.vocab_size
        self.gpt.resize_token_embeddings(self.closing + 1, mean_resizing=False)
        self.output = nn.Sequential(nn.Dropout(0.1), nn.Linear(self.gpt.config.n_embd, classes))

    def forward(self, items):
        ids, mask = features.pad([functional.pad(item, (0, 1), value=self.closing) for item in items])
        states = self.gpt(ids, attention_mask=mask).last_hidden_state
        if self.training:
            words = states[:, :-1][mask[:, 1:]] @ self.gpt.tokens_embed.weight.T
            self.side_loss = 0.5 * functional.cross_entropy(words, ids[:, 1:][mask[:, 1:]])
        return self.output(states[ids == self.closing])


def shallow_attention(encode: features.Encode, heads: int = 8, rate: float = 1e-3) -> System:
    def train(rows: Sequence[Row]) -> Predictor:
        width = encode([rows[0].text])[0].shape[1]
        steps, sigmoid = max(100, 10 * len(rows) // 32), any(row.intent is None for row in rows)
        return _classifier(
            lambda n: ShallowAttention(width, heads, n),
            encode,
            rows,
            sigmoid,
            steps=steps,
            batch=32,
            rate=rate,
        )

    return train


def tuned_gpt(rows: Sequence[Row]) -> Predictor:
    """Three epochs at the rate of the GPT-1 paper."""

    def encode(texts):
        return features.token_ids(features.GPT, texts)

    return _classifier(TunedGPT, encode, rows, steps=max(1, 3 * len(rows) // 8), batch=8, rate=6.25e-5)


def _classifier(
    build: Callable, encode: features.Encode, rows: Sequence[Row], sigmoid: bool = False, **schedule
) -> Predictor:
    """Softmax, with None as a class; or a sigmoid for each intent and none for None (3.4.1)."""
    names = sorted({row.intent for row in rows if row.intent or not sigmoid}, key=str)
    targets = torch.tensor([[float(row.intent == name) for name in names] for row in rows])
    torch.manual_seed(0)
    model = build(len(names))

    def loss(items, wanted):
        criterion = functional.binary_cross_entropy_with_logits if sigmoid else functional.cross_entropy
        total = criterion(model(items), torch.stack(wanted), reduction="sum")
        return total / len(items) + getattr(model, "side_loss", 0)

    def read(items):
        best = model(items).sigmoid().max(1) if sigmoid else model(items).max(1)
        return [
            Prediction(names[i], float(score) if sigmoid else None) for score, i in zip(*best, strict=True)
        ]

    fit(model, loss, list(zip(encode([row.text for row in rows]), targets, strict=True)), **schedule)
    return lambda texts: apply(read, encode(texts))
