"""Fitting the tagger's weights to one bot."""

import math
import random
import re
from collections.abc import Iterator
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from intentrec import progress
from intentrec.encoder.cached import CachedEncoder
from intentrec.slots import tagger
from intentrec.slots.schema import Schema
from intentrec.slots.train import network, prior
from intentrec.slots.train.batches import Batch, Encoded, Noise, Row
from intentrec.training.adam import Adam

RATE, DECAY = 2.5e-3, 0.2
TEXTS_PER_STEP, FEWEST_STEPS, MOST_STEPS = 4, 60, 5_000
# A pretrained tagger takes fewer and smaller steps the fewer examples there are, so that it forgets little.
STEPS_PER_EXAMPLE, FEWEST_ADAPTING = 2, 20
FULL_RATE_AT, FEWEST_EXAMPLES, MOST_EXAMPLES = 12, 5, 50  # examples an intent

Arrays = dict[str, NDArray[Any]]


def fit(rows: list[Row], words: Encoded, schema: Schema) -> Arrays:
    """From nothing."""
    labels = len({role.label for roles in schema.roles.values() for role in roles})
    start = network.initial(
        words.vectors.shape[1], len(schema.roles), labels, torch.Generator().manual_seed(0)
    )
    return _train(
        start, words.standard(), rows, words, schema, FEWEST_STEPS + len(rows) // TEXTS_PER_STEP, RATE
    )


def adapt(
    known: network.Weights,
    rows: list[Row],
    words: Encoded,
    schema: Schema,
    encoder: CachedEncoder,
    examples: float,
) -> Arrays:
    """From the pretrained weights. `examples` counts the author's."""
    steps = FEWEST_ADAPTING + min(len(rows) // TEXTS_PER_STEP, int(STEPS_PER_EXAMPLE * examples))
    each = min(max(examples / len(schema.roles), FEWEST_EXAMPLES), MOST_EXAMPLES)
    start = _start(known, rows, words, schema, encoder)
    return _train(start, known, rows, words, schema, steps, RATE * math.sqrt(each / FULL_RATE_AT))


def _train(
    start: dict[str, Tensor],
    standard: network.Weights,
    rows: list[Row],
    words: Encoded,
    schema: Schema,
    steps: int,
    rate: float,
) -> Arrays:
    traits, count = _traits(schema)
    start |= {f"{name}_shared": torch.zeros(count, 3 * network.HIDDEN) for name in ("out", "hint")}
    parameters = {name: tensor.requires_grad_() for name, tensor in start.items()}
    steps = min(steps, MOST_STEPS) if rows else 0
    optimizer, noise = Adam(parameters.values(), rate, DECAY), Noise()
    batches = _batches(rows, 16 if len(rows) < 5_000 else 32)
    for step in progress.track(range(steps), "Learning slots", steps):
        batch = Batch(chosen := next(batches), words, standard)
        weights = _selected(parameters, traits, batch.labels)
        weights["intent"] = weights["intent"][[row.intent for row in chosen], None]
        batch.loss(weights, batch.states(weights, noise)).backward()
        optimizer.step(min((step + 1) / (0.1 * steps), (steps - step) / (0.9 * steps)))
    with torch.no_grad():
        return _for_graph(_selected(parameters, traits, torch.arange(len(traits))), standard)


def _start(
    known: network.Weights, rows: list[Row], words: Encoded, schema: Schema, encoder: CachedEncoder
) -> dict[str, Tensor]:
    """The pretrained weights, with those that they give each label for its name and its examples."""
    roles = [role for _, role in sorted({r.label: r for own in schema.roles.values() for r in own}.items())]
    kinds = [schema.kinds[role.kind] for role in roles]
    sorts = torch.tensor([prior.sort(kind.open, kind.builtin) for kind in kinds])
    named = prior.from_names(known, prior.name_vectors([role.name for role in roles], encoder), sorts)
    sums = torch.zeros_like(named["out"])
    shown = sorted((row for row in rows if row.gold), key=lambda row: row.length)
    for first in range(0, len(shown), 64):
        batch = Batch(shown[first : first + 64], words, known)
        sums[batch.labels] += prior.summed(
            batch, batch.states({**known, "hint": named["hint"][batch.labels]})
        )
    own = {name: known[name] for name in prior.TRUNK} | prior.with_examples(known, named, sums)
    return own | {"intent": known["intent"].repeat(len(schema.roles), 1)}


def _batches(rows: list[Row], size: int) -> Iterator[list[Row]]:
    """Texts of about one length go together, so that little is spent on padding."""
    rng = random.Random(0)
    while True:
        order = sorted(rows, key=lambda row: row.length * rng.uniform(0.8, 1.2))
        batches = [order[start : start + size] for start in range(0, len(order), size)]
        rng.shuffle(batches)
        yield from batches


def _traits(schema: Schema) -> tuple[Tensor, int]:
    """What labels have in common, and how many such traits there are. Trait 0 is padding.

    A label's weights are its own plus those of its traits, so that few examples go further. The traits are
    being a slot at all, its entity, and the words of its name: `return_date` learns from `return_time`.
    """
    numbers: dict[object, int] = {}
    found = {
        role.label: [
            numbers.setdefault(trait, len(numbers) + 1)
            for trait in ("", role.kind, *dict.fromkeys(re.findall(r"[^\W_]+", role.name.lower())[:6]))
        ]
        for roles in schema.roles.values()
        for role in roles
    }
    width = max(map(len, found.values()))
    return torch.tensor([row + [0] * (width - len(row)) for _, row in sorted(found.items())]), len(
        numbers
    ) + 1


def _selected(parameters: dict[str, Tensor], traits: Tensor, labels: Tensor) -> dict[str, Tensor]:
    """The weights for these labels alone, each with those of its traits added."""
    weights = parameters | {name: parameters[name].index_select(0, labels) for name in tagger.BY_LABEL}
    for name in ("out", "hint"):
        shared = torch.nn.functional.embedding(traits[labels], weights.pop(f"{name}_shared"), padding_idx=0)
        weights[name] = weights[name] + shared.sum(1).view_as(weights[name])
    return weights


def _for_graph(weights: dict[str, Tensor], standard: network.Weights) -> Arrays:
    """The graph takes features that are not standardised."""
    weights["project"] = weights["project"] * standard["scale"][:, None]
    weights["intent"] = weights["intent"] - standard["mean"] @ weights["project"].half().float()
    weights["chosen"] = torch.tensor(network.LAYERS)
    return {tagger.PREFIX + name: tensor.detach().half().numpy() for name, tensor in weights.items()}
