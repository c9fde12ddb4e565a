"""The tagger's forward pass, and the weights that it gives a slot. Parsing runs what `export` makes of it."""

from collections.abc import Callable, Mapping

import torch
from torch import Tensor

from intentrec.slots.tagger import CLASSES

HIDDEN, HEADS, KEYS = 96, 4, 8
REACH = 16  # words, beyond which attention does not tell distances apart
LAYERS = [0, 1, 2]  # of the encoder's four; the last is about the whole text
_NAME_WIDTH = 48
# The weights that do not depend on a bot's slots.
TRUNK = ("project", "shape", "near", "query", "key", "distance", "far")

# What says that words may be a slot's value.
OPEN, CLOSED, NUMBER, BUILT_IN, SORTS = range(5)

Weights = Mapping[str, Tensor]


def initial(width: int) -> dict[str, Tensor]:
    """A tagger that knows nothing yet: its trunk, and what makes the weights of a slot."""
    generator = torch.Generator().manual_seed(0)

    def normal(*shape: int, scale: float) -> Tensor:
        return torch.randn(shape, generator=generator) * scale

    def linear(inputs: int, outputs: int) -> Tensor:
        return normal(inputs, outputs, scale=0.5 * inputs**-0.5)

    return {
        "project": linear(width, HIDDEN),
        "intent": normal(1, HIDDEN, scale=0.1),
        "shape": normal(2 * CLASSES, HIDDEN, scale=0.1),
        "near": linear(3 * HIDDEN, HIDDEN),
        "query": linear(HIDDEN, HEADS * KEYS),
        "key": linear(HIDDEN, HEADS * KEYS),
        "distance": _directions(),
        "far": linear(4 * HIDDEN, HIDDEN),
        "name": linear(width, _NAME_WIDTH),
        "name_hint": normal(_NAME_WIDTH, 3 * HIDDEN, scale=0.01),
        "name_out": normal(_NAME_WIDTH, 3 * HIDDEN, scale=0.01),
        "sort_hint": normal(SORTS, 3, HIDDEN, scale=0.1),
        "sort_out": normal(SORTS, 3, HIDDEN, scale=0.02),
        "sort_bias": torch.full((SORTS, 3), -1.0),
        "sort_trust": torch.full((SORTS, 3), 0.5),
        "example_out": torch.zeros(3, 3, HIDDEN),
        "example_bias": torch.zeros(3, 3, HIDDEN),
    }


def _directions() -> Tensor:
    """Heads start out looking a little way back, a long way back, ahead, and everywhere."""
    offsets = torch.arange(-REACH, REACH + 1.0)
    back, ahead = (torch.where(side > 0, -side, -12) for side in (-offsets, offsets))
    return torch.stack([back * 0.6, torch.where(offsets < 0, back * 0.15, -6), ahead * 0.5, offsets * 0])


def sort(is_open: bool, builtin: str | None) -> int:
    return OPEN if is_open else NUMBER if builtin == "number" else BUILT_IN if builtin else CLOSED


def from_names(known: Weights, names: Tensor, sorts: Tensor) -> dict[str, Tensor]:
    """The weights of each label, before any example is seen. `names` are standardised word vectors."""
    code = (names @ known["name"]).tanh()
    return {
        "hint": known["sort_hint"][sorts] + (code @ known["name_hint"]).view(-1, 3, HIDDEN),
        "out": known["sort_out"][sorts] + (code @ known["name_out"]).view(-1, 3, HIDDEN),
        "out_bias": known["sort_bias"][sorts],
        "trust": known["sort_trust"][sorts],
    }


def with_examples(known: Weights, named: Weights, sums: Tensor) -> dict[str, Tensor]:
    """A word is likelier to be in a value the more its state is like those in that slot's examples."""
    typical = torch.nn.functional.normalize(sums, dim=2)[:, None]
    return {
        **named,
        "out": named["out"] + (typical * known["example_out"]).sum(2),
        "out_bias": named["out_bias"] + (typical * known["example_bias"]).sum((2, 3)),
    }


def pool(layers: Tensor, chosen: Tensor, overlaps: Tensor) -> Tensor:
    """(words, layers × width): the mean of each word's tokens."""
    return shares(overlaps) @ layers[:, chosen].flatten(1).float()


def shares(overlaps: Tensor) -> Tensor:
    """Each row divided by its sum, such as how much each token counts for a word. An empty row stays so."""
    counted = overlaps.float()
    return counted / counted.sum(1, keepdim=True).clamp(min=1)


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
        return tensor.reshape(len(hidden), -1, HEADS, width).transpose(1, 2)

    positions = torch.arange(hidden.shape[1])
    distances = (positions + REACH - positions[:, None]).clamp(0, 2 * REACH)
    queries, keys = heads(hidden @ weights["query"], KEYS), heads(hidden @ weights["key"], KEYS)
    attention = queries @ keys.transpose(2, 3) + weights["distance"][:, distances]
    if present is not None:
        attention = attention + (present[:, None, None] - 1) * 1e4
    context = attention.softmax(3) @ heads(hidden, HIDDEN // HEADS)
    return context.transpose(1, 2).reshape(len(hidden), -1, HIDDEN)


def _neighbours(hidden: Tensor) -> list[Tensor]:
    padded = torch.constant_pad_nd(hidden, (0, 0, 1, 1))
    return [padded[:, :-2], hidden, padded[:, 2:]]
