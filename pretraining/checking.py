"""Pretraining of the checker, in episodes: a few examples of an intent, then its other messages' values."""

import re
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from rich.progress import track
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from intentrec.adam import Adam
from intentrec.lang.en.slots import FUNCTION_WORDS
from intentrec.slots import tagger
from intentrec.slots.checker import FITS, REFUSED, WIDTH
from intentrec.slots.train import batches, network
from intentrec.slots.train.batches import INPUT_DROPOUT, Noise
from pretraining import entities, marked
from pretraining.checker import Checker, graph
from pretraining.corpus import Span
from pretraining.encoded import Encoded, Intent, Text

_STEPS, _RATE, _DECAY = 50_000, 3e-3, 0.1
_EPISODES, _QUERIES = 2, 11  # in a step, and in an episode
_MIX = {"written": 0.8, "public": 0.08, "counts": 0.04, "bounds": 0.08}  # shares of the episodes
_SHUFFLED, _UNDECLARED = 0.2, 0.25  # how often any messages are the examples, and a slot is left out
_STRAY_NAME, _STRAY_WORDS = 0.7, 0.3  # how often these are offered as values
_NAME = re.compile(r"(?<=\w )[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_NAMELESS, _UNSHOWN, _GIST_DROPOUT = 0.25, 0.1, 0.5
# Roles that many bots share, by their slots' names. With no loss on these, negated bounds are learnt poorly.
_SIDES = (
    r"(min|lowest|earliest)(_.*)?|since",
    r"(max|highest|latest)(_.*)?|budget|deadline",
    r"(from|source)(_.*)?|origin|sender|pickup",
    r"(to|target)(_.*)?|destination|recipient|dropoff",
    r"via_.*",
    r"(old|current)_.*",
    r"new_.*",
    r"start(_.*)?|check_in",
    r"end(_.*)?|check_out|until|finish|return_.*",
    r".*",
)
_UNKNOWN = -100  # a class that `cross_entropy` passes over


class _Value(NamedTuple):
    text: int
    first: int
    stop: int
    slot: int  # or -1, if it fills none
    refused: bool = False
    side: int = _UNKNOWN


class _Step:
    """Episodes, side by side. Each text and each slot knows its episode."""

    def __init__(self) -> None:
        self.texts: list[tuple[Text, int, bool]] = []  # with whether it is an example
        self.slots: list[tuple[str, int]] = []
        self.values: list[_Value] = []
        self.episodes = 0

    def add(self, intent: Intent, written: bool, rng: Random) -> None:
        order = [rng.choice(copies) for copies in intent.messages]
        if not written or rng.random() < _SHUFFLED:
            rng.shuffle(order)
        examples = [text for text in order[: marked.EXAMPLES] if text.spans][-rng.randint(3, 5) :]
        names = sorted({span.slot for text in examples for *_, span in text.spans if not span.refused})
        if not names:
            return
        if len(names) > 1 and rng.random() < _UNDECLARED:
            names.remove(rng.choice(names))
        own = {name: len(self.slots) + number for number, name in enumerate(names)}
        self.slots += [(name, self.episodes) for name in names]
        for number, text in enumerate(examples + order[marked.EXAMPLES :][:_QUERIES]):
            at, shown = len(self.texts), number < len(examples)
            self.texts.append((text, self.episodes, shown))
            self.values += [
                _Value(
                    at,
                    first,
                    stop,
                    own.get(span.slot, -1),
                    span.refused,
                    _side(span) if written else _UNKNOWN,
                )
                for first, stop, span in text.spans
                if span.slot in own or not shown
            ]
            self.values += [] if shown else [_Value(at, *place, -1) for place in _strays(text, intent, rng)]
        self.episodes += 1


def pretrain(data: Encoded) -> bytes:
    torch.manual_seed(0)
    rng, noise = Random(0), Noise(whole_words=False)
    checker, sides = Checker(data.words.vectors.shape[1]), nn.Linear(WIDTH, len(_SIDES) + 1)
    optimizer = Adam([*checker.parameters(), *sides.parameters()], _RATE, _DECAY)
    for number in track(range(_STEPS), "Checker"):
        step = _Step()
        while step.episodes < _EPISODES:
            (source,) = rng.choices([*_MIX], [*_MIX.values()])
            step.add(rng.choice(data.sources[source]), source == "written", rng)
        states = noise.drop(_states(checker, step, data, noise))
        on_sides = cross_entropy(sides(states), torch.tensor([v.side for v in step.values]), reduction="sum")
        ((_loss(checker, states, step, data, noise) + on_sides) / len(step.texts)).backward()
        optimizer.step(min((number + 1) / (0.05 * _STEPS), (_STEPS - number) / (0.95 * _STEPS)))
    return graph(checker, data.standard)


def _states(checker: Checker, step: _Step, data: Encoded, noise: Noise) -> Tensor:
    lengths = torch.tensor([len(text.words) for text, *_ in step.texts])
    positions = torch.arange(int(lengths.max()))
    present = positions < lengths[:, None]
    places = (torch.tensor([text.offset for text, *_ in step.texts])[:, None] + positions) * present
    vectors = batches.standardised(data.words.vectors[places[present]].float(), data.standard)
    projected = torch.zeros(*present.shape, WIDTH)
    projected[present] = checker.project(noise.drop(vectors, INPUT_DROPOUT))
    # An intent's gist is the mean of its examples. It tells "take it off" as a request from one as a refusal.
    episodes, shown = (torch.tensor(column) for column in [*zip(*step.texts, strict=True)][1:])
    own = (episodes == torch.arange(step.episodes)[:, None]) & shown
    gists = network.shares((own / lengths).repeat_interleave(lengths, 1)) @ vectors
    gists = noise.drop(checker.project(noise.drop(gists, _GIST_DROPOUT)))[episodes]
    marks = np.zeros((*present.shape, 3), np.float32)
    inside = np.zeros((len(step.values), *present.shape), np.float32)
    for value, row in zip(step.values, inside, strict=True):
        tagger.mark(marks[value.text], value.first, value.stop)
        row[value.text, value.first : value.stop] = 1
    shapes = torch.from_numpy(data.words.shapes)[places]
    words = checker.words(projected, shapes, torch.from_numpy(marks), gists, lengths, noise.drop)
    return checker.states(words.flatten(0, 1), torch.from_numpy(inside).flatten(1))


def _loss(checker: Checker, states: Tensor, step: _Step, data: Encoded, noise: Noise) -> Tensor:
    """On which slot each value of the other messages is for, if any, and on whether it is refused there."""
    rows = [(*step.texts[value.text][1:], value.slot, value.refused) for value in step.values]
    episodes, shown, slots, refused = map(torch.tensor, zip(*rows, strict=True))
    count = len(step.slots)
    typical = network.shares((slots == torch.arange(count)[:, None]) & shown) @ states
    names = noise.drop(torch.stack([data.names[name] for name, _ in step.slots]), INPUT_DROPOUT)
    typical = typical * (torch.rand(count, 1) > _UNSHOWN)
    names = checker.project(names) * (torch.rand(count, 1) > _NAMELESS)
    episodes, slots, refused = episodes[~shown], slots[~shown], refused[~shown]
    odds = checker.odds(states[~shown], typical, names, noise.drop)
    foreign = episodes[:, None] != torch.tensor([episode for _, episode in step.slots])
    fits, filled = pad(odds[..., FITS].masked_fill(foreign, -1e4), (1, 0)), slots >= 0
    return cross_entropy(fits, slots + 1, reduction="sum") + binary_cross_entropy_with_logits(
        odds[filled, slots[filled], REFUSED], refused[filled].float(), reduction="sum"
    )


def _side(span: Span) -> int:
    return len(_SIDES) if span.refused else _named_side(span.slot)


@cache
def _named_side(slot: str) -> int:
    return next(side for side, names in enumerate(_SIDES) if re.fullmatch(names, slot))


def _strays(text: Text, intent: Intent, rng: Random) -> list[tuple[int, int]]:
    """What a tagger may take for a value, though it is none: a built-in's match, a name, or any few words."""
    words = text.words
    kinds = {guess.name for guess in intent.slots.values() if guess.built_in}
    matches = sorted(match for kind in kinds for match in entities.found(kind, words.text))
    matches += [name.span() for name in _NAME.finditer(words.text) if rng.random() < _STRAY_NAME]
    found = [words.covering(*match) for match in matches]
    last = rng.randrange(len(words))
    if (
        rng.random() < _STRAY_WORDS
        and words.folded[last].isalpha()
        and words.folded[last] not in FUNCTION_WORDS
    ):
        found.append((max(0, last - rng.choice([0, 0, 1, 2])), last + 1))
    taken = [(first, stop) for first, stop, _ in text.spans]
    for first, stop in found:
        if all(stop <= start or end <= first for start, end in taken):
            taken.append((first, stop))
    return taken[len(text.spans) :]
