"""Fitting the tagger's weights to one bot."""

import math
import random
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from intentrec import progress
from intentrec.adam import Adam
from intentrec.encoder.cached import CachedEncoder
from intentrec.slots import tagger
from intentrec.slots.schema import Role
from intentrec.slots.train import batches, network, variants
from intentrec.slots.train.batches import Batch, Noise, Sample, WordVectors
from intentrec.slots.train.dataset import Dataset
from intentrec.slots.train.network import Weights
from intentrec.text import spoken

_MOST_TEXTS, _MOST_BYTES, _MOST_STEPS = 40_000, 1_200_000_000, 5_000
_RATE, _DECAY = 2.5e-3, 0.2
_BATCH, _PASSES, _FEWEST_DRAWS = 16, 4, 960  # a draw is one text in one batch
_MANY_TEXTS, _MANY_ADAPTING = 3_000, 1_000
# From this many examples an intent, a tagger that starts from nothing ends up as good as a pretrained one.
MANY_EXAMPLES = 50
# A margin saves passes, but loses values where texts are few. Larger corpora have rarer slots, and need more.
_MARGIN, _TEXTS_PER_PASS, _FEWEST_PASSES, _MOST_PASSES = 2.5, 1_400, 2.5, 8
# A pretrained tagger takes fewer and smaller steps the fewer examples there are, so that it forgets little.
_DRAWS_PER_EXAMPLE, _FEWEST_ADAPTING = 32, 320
_FULL_RATE_AT, _FEWEST_EXAMPLES = 12, 5  # examples an intent


class _Pace(NamedTuple):
    steps: int
    size: int  # of a batch
    rate: float
    margin: float


def fit(dataset: Dataset, pretrained: Weights, encoder: CachedEncoder, recipe: str) -> tagger.Arrays:
    width, intents = batches.width(encoder), dataset.intents
    samples, texts = dataset.build(_MOST_TEXTS, _MOST_BYTES / (2 * width), recipe)
    words = batches.encode(texts, encoder)
    known = pretrained if dataset.adapts else network.initial(width) | words.standard()
    by_label = {role.label: role for intent in intents for role in dataset.schema.roles[intent.name]}
    roles = [by_label[label] for label in range(len(by_label))]
    kinds = [(dataset.schema.kinds[role.kind], role.hears_unlisted) for role in roles]
    sorts = torch.tensor([network.sort(kind.open or hears, kind.builtin) for kind, hears in kinds])
    names = batches.name_vectors([role.name for role in roles], encoder, known)
    start = _start(known, names, sorts, samples, words) | {"intent": known["intent"].repeat(len(intents), 1)}
    weights = _train(start, known, roles, samples, words, _pace(dataset, len(samples)))
    project, offset = batches.unstandardised(weights["project"], known)
    weights |= {
        "project": project,
        "intent": weights["intent"] + offset,
        "chosen": torch.tensor(network.LAYERS),
    }
    return {tagger.PREFIX + name: tensor.detach().half().numpy() for name, tensor in weights.items()}


def _pace(dataset: Dataset, texts: int) -> _Pace:
    examples = sum(map(variants.size, dataset.intents))
    each = min(max(examples / len(dataset.intents), _FEWEST_EXAMPLES), MANY_EXAMPLES)
    draws, rate, margin = _FEWEST_DRAWS + _PASSES * texts, _RATE, 0.0
    if dataset.adapts:
        draws = _FEWEST_ADAPTING + min(_PASSES * texts, int(_DRAWS_PER_EXAMPLE * examples))
        rate *= math.sqrt(each / _FULL_RATE_AT)
    elif each == MANY_EXAMPLES and texts >= _MANY_TEXTS:
        passes = min(max(texts / _TEXTS_PER_PASS, _FEWEST_PASSES), _MOST_PASSES)
        draws, rate, margin = _FEWEST_DRAWS + int(passes * texts), rate * math.sqrt(_PASSES / passes), _MARGIN
    # Much of a step's time does not grow with its batch.
    larger = 2 if texts >= (_MANY_ADAPTING if dataset.adapts else _MANY_TEXTS) else 1
    steps = min(draws // (larger * _BATCH), _MOST_STEPS) if texts else 0
    return _Pace(steps, larger * _BATCH, rate * math.sqrt(larger), margin)


def _start(
    known: Weights, names: Tensor, sorts: Tensor, samples: list[Sample], words: WordVectors
) -> dict[str, Tensor]:
    """The trunk, and the weights that it gives each label for its name and its examples."""
    named = network.from_names(known, names, sorts)
    states = torch.zeros_like(named["out"])
    shown = sorted((sample for sample in samples if sample.gold), key=lambda sample: sample.length)
    for first in range(0, len(shown) if known["example_out"].any() else 0, 64):
        batch = Batch(shown[first : first + 64], words, known)
        hidden = batch.states({**known, "hint": named["hint"][batch.labels]})
        states[batch.labels] += batch.summed_states(hidden)
    return {name: known[name].clone() for name in network.TRUNK} | network.with_examples(known, named, states)


def _train(
    start: dict[str, Tensor],
    standard: Weights,
    roles: list[Role],
    samples: list[Sample],
    words: WordVectors,
    pace: _Pace,
) -> dict[str, Tensor]:
    steps, size, rate, margin = pace
    traits = _traits(roles)
    start |= {f"{name}_shared": torch.zeros(traits.shape[1], 3 * network.HIDDEN) for name in ("out", "hint")}
    optimizer = Adam([tensor.requires_grad_() for tensor in start.values()], rate, _DECAY)
    # A margin cannot be won where the telling word is dropped.
    shuffled, noise = _batches(samples, size), Noise(whole_words=not margin)
    for step in progress.track(range(steps), "Learning slots", steps):
        batch = Batch(chosen := next(shuffled), words, standard, noise)
        weights = _selected(start, traits, batch.labels)
        weights["intent"] = weights["intent"][[sample.intent for sample in chosen], None]
        batch.loss(weights, batch.states(weights), margin=margin).backward()
        optimizer.step(min((step + 1) / (0.1 * steps), (steps - step) / (0.9 * steps)))
    return _selected(start, traits, torch.arange(len(roles)))


def _batches(samples: list[Sample], size: int) -> Iterator[list[Sample]]:
    """Texts of about one length go together, so that little is spent on padding."""
    rng = random.Random(0)
    while True:
        order = sorted(samples, key=lambda sample: sample.length * rng.uniform(0.8, 1.2))
        cut = [order[start : start + size] for start in range(0, len(order), size)]
        rng.shuffle(cut)
        yield from cut


def _traits(roles: list[Role]) -> Tensor:
    """(labels, traits): what labels have in common.

    A label's weights are its own plus those of its traits, so that few examples go further. The traits are
    being a slot at all, its entity, and the words of its name: `return_date` learns from `return_time`.
    """
    own = [("", role.kind, *spoken(role.name).split()[:6]) for role in roles]
    columns = dict.fromkeys(trait for traits in own for trait in traits)
    return torch.tensor([[trait in traits for trait in columns] for traits in own]).float()


def _selected(parameters: dict[str, Tensor], traits: Tensor, labels: Tensor) -> dict[str, Tensor]:
    """The weights for these labels alone, each with those of its traits added."""
    weights = parameters | {name: parameters[name].index_select(0, labels) for name in tagger.BY_LABEL}
    for name in ("out", "hint"):
        shared = traits[labels] @ weights.pop(f"{name}_shared")
        weights[name] = weights[name] + shared.view_as(weights[name])
    return weights
