"""What a pretrained tagger makes of a slot that it has never seen, from its name and its examples."""

from collections.abc import Sequence

import torch
from torch import Tensor

from intentrec.encoder.cached import CachedEncoder
from intentrec.slots.train.batches import Batch, encode
from intentrec.slots.train.network import HIDDEN, Weights
from intentrec.slots.words import Words
from intentrec.text import spoken

# The weights that do not depend on a bot's slots.
TRUNK = ("project", "shape", "near", "query", "key", "distance", "far")
# What says that words may be a slot's value.
OPEN, CLOSED, NUMBER, BUILT_IN, SORTS = range(5)
_CODE = 48


def initial(width: int, generator: torch.Generator) -> dict[str, Tensor]:
    def normal(*shape: int, scale: float) -> Tensor:
        return torch.randn(shape, generator=generator) * scale

    return {
        "name": normal(width, _CODE, scale=0.5 * width**-0.5),
        "name_hint": normal(_CODE, 3 * HIDDEN, scale=0.01),
        "name_out": normal(_CODE, 3 * HIDDEN, scale=0.01),
        "sort_hint": normal(SORTS, 3, HIDDEN, scale=0.1),
        "sort_out": normal(SORTS, 3, HIDDEN, scale=0.02),
        "sort_bias": torch.full((SORTS, 3), -1.0),
        "sort_trust": torch.full((SORTS, 3), 0.5),
        "example_out": torch.eye(3)[..., None].repeat(1, 1, HIDDEN),
        "example_bias": torch.zeros(3, 3, HIDDEN),
    }


def sort(is_open: bool, builtin: str | None) -> int:
    return OPEN if is_open else NUMBER if builtin == "number" else BUILT_IN if builtin else CLOSED


def name_vectors(names: Sequence[str], encoder: CachedEncoder) -> Tensor:
    """(names, width). `maxPrice` and `max_price` are read as "max price"."""
    texts = [Words(spoken(name[:100]).lower() or "value") for name in names]
    vectors = encode(texts, encoder).vectors.float()
    return torch.stack([words.mean(0) for words in vectors.split([len(text) for text in texts])])


def from_names(prior: Weights, names: Tensor, sorts: Tensor) -> dict[str, Tensor]:
    """The weights of each label, before any example is seen."""
    code = ((names - prior["mean"]) * prior["scale"] @ prior["name"]).tanh()
    return {
        "hint": prior["sort_hint"][sorts] + (code @ prior["name_hint"]).view(-1, 3, HIDDEN),
        "out": prior["sort_out"][sorts] + (code @ prior["name_out"]).view(-1, 3, HIDDEN),
        "out_bias": prior["sort_bias"][sorts],
        "trust": prior["sort_trust"][sorts],
    }


def summed(batch: Batch, hidden: Tensor, texts: slice = slice(None)) -> Tensor:
    """(labels, 3, HIDDEN): the sums of the states at which each label's values start, go on and end."""
    return torch.einsum("twle,twh->leh", batch.gold[texts], hidden[texts])


def with_examples(prior: Weights, named: Weights, sums: Tensor) -> dict[str, Tensor]:
    """A word is likelier to be in a value the more it is like the words of that slot's examples."""
    typical = torch.nn.functional.normalize(sums, dim=2)[:, None]
    return {
        **named,
        "out": named["out"] + (typical * prior["example_out"]).sum(2),
        "out_bias": named["out_bias"] + (typical * prior["example_bias"]).sum((2, 3)),
    }
