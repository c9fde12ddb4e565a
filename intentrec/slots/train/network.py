"""The tagger's forward pass. Parsing runs the graph that `export` makes of it."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor

from intentrec.slots.tagger import CLASSES

HIDDEN, HEADS, KEYS = 96, 4, 8
REACH = 16  # words, beyond which attention does not tell distances apart
LAYERS = [0, 1, 2]  # of the encoder's four; the last is about the whole text

Weights = Mapping[str, Tensor]


def initial(width: int, intents: int, labels: int, generator: torch.Generator) -> dict[str, Tensor]:
    def normal(*shape: int, scale: float) -> Tensor:
        return torch.randn(shape, generator=generator) * scale

    def linear(inputs: int, outputs: int) -> Tensor:
        return normal(inputs, outputs, scale=0.5 * inputs**-0.5)

    return {
        "project": linear(width, HIDDEN),
        "intent": normal(intents, HIDDEN, scale=0.1),
        "shape": normal(2 * CLASSES, HIDDEN, scale=0.1),
        "hint": normal(labels, 3, HIDDEN, scale=0.1),
        "near": linear(3 * HIDDEN, HIDDEN),
        "query": linear(HIDDEN, HEADS * KEYS),
        "key": linear(HIDDEN, HEADS * KEYS),
        "distance": _directions(),
        "far": linear(4 * HIDDEN, HIDDEN),
        "out": normal(labels, 3, HIDDEN, scale=0.02),
        "out_bias": torch.full((labels, 3), -1.0),
        "trust": torch.full((labels, 3), 0.5),
    }


def _directions() -> Tensor:
    """Heads start out looking a little way back, a long way back, ahead, and everywhere."""
    offsets = torch.arange(-REACH, REACH + 1.0)
    back, ahead = (torch.where(side > 0, -side, -12) for side in (-offsets, offsets))
    return torch.stack([back * 0.6, torch.where(offsets < 0, back * 0.15, -6), ahead * 0.5, offsets * 0])


def pool(layers: Tensor, chosen: Tensor, overlaps: Tensor) -> Tensor:
    """(words, layers × width): the mean of each word's tokens."""
    shares = overlaps.float()
    return shares / shares.sum(1, keepdim=True).clamp(min=1) @ layers[:, chosen].flatten(1).float()


def states(
    weights: Weights,
    projected: Tensor,
    shapes: Tensor,
    evidence: Tensor,
    present: Tensor | None = None,
    drop: Callable[[Tensor], Tensor] = lambda hidden: hidden,
) -> Tensor:
    """(texts, words, HIDDEN). `intent` and the weights with a row for each label come already selected."""

    def clean(hidden: Tensor) -> Tensor:
        return hidden if present is None else drop(hidden) * present[..., None]

    hidden = projected + weights["intent"] + weights["shape"][shapes]
    hidden = clean((hidden + evidence.flatten(2) @ weights["hint"].flatten(0, 1)).relu())
    hidden = hidden + clean((torch.cat(_neighbours(hidden), 2) @ weights["near"]).relu())
    context = _attend(weights, hidden, present)
    return hidden + clean((torch.cat([*_neighbours(hidden), context], 2) @ weights["far"]).relu())


def scores(weights: Weights, hidden: Tensor, evidence: Tensor) -> Tensor:
    """(texts, words, labels, 3)"""
    products = (hidden @ weights["out"].flatten(0, 1).T).view_as(evidence)
    return products + weights["out_bias"] + evidence * weights["trust"]


def _attend(weights: Weights, hidden: Tensor, present: Tensor | None) -> Tensor:
    """A role can be set many words earlier: "arriving in Oslo on Monday morning"."""

    def heads(tensor: Tensor, width: int) -> Tensor:
        return tensor.reshape(hidden.shape[0], -1, HEADS, width).transpose(1, 2)

    positions = torch.arange(hidden.shape[1])
    distances = (positions + REACH - positions[:, None]).clamp(0, 2 * REACH)
    queries, keys = heads(hidden @ weights["query"], KEYS), heads(hidden @ weights["key"], KEYS)
    attention = queries @ keys.transpose(2, 3) + weights["distance"][:, distances]
    if present is not None:
        attention = attention + (present[:, None, None] - 1) * 1e4
    context = attention.softmax(3) @ heads(hidden, HIDDEN // HEADS)
    return context.transpose(1, 2).reshape(hidden.shape[0], -1, HIDDEN)


def _neighbours(hidden: Tensor) -> list[Tensor]:
    padded = torch.constant_pad_nd(hidden, (0, 0, 1, 1))
    return [padded[:, :-2], hidden, padded[:, 2:]]
