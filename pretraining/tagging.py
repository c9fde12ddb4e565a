"""Pretraining of the slot tagger, in episodes: a few examples of an intent, then its other messages."""

from random import Random
from typing import Any

import torch
from numpy.typing import NDArray
from rich.progress import track

from intentrec.adam import Adam
from intentrec.slots.train import batches, network
from intentrec.slots.train.batches import Batch, Labelled, Noise, Sample
from pretraining import entities, marked
from pretraining.encoded import Encoded, Intent, Text

_STEPS, _RATE, _DECAY = 25_000, 3e-3, 0.1
_EPISODES, _QUERIES = 4, 7  # in a step, and in an episode
_MIX = {"written": 0.7, "public": 0.2, "bounds": 0.05, "counts": 0.05}  # shares of the episodes
_WITH_SMALL_TALK = 0.3  # the share of episodes that have such a message
_UNDECLARED = 0.15  # how often the author has left out one of an intent's slots
_FALSE_MATCH = 0.06  # how often an ordinary word is spelt like a listed value


def pretrain(data: Encoded) -> dict[str, NDArray[Any]]:
    rng, words, standard = Random(0), data.words, data.standard
    known = network.initial(words.vectors.shape[1])
    known["example_out"] += torch.eye(3)[..., None]
    optimizer = Adam([tensor.requires_grad_() for tensor in known.values()], _RATE, _DECAY)
    # One word often decides a role, and dropping it would teach guessing.
    noise = Noise(whole_words=False)
    for step in track(range(_STEPS), "Tagger"):
        labels: list[tuple[str, int]] = []
        episodes = [
            _episode(rng.choice(data.sources[source]), source == "written", data.small_talk, labels, rng)
            for source in rng.choices([*_MIX], [*_MIX.values()], k=_EPISODES)
        ]
        examples, queries = ([sample for episode in episodes for sample in episode[side]] for side in (0, 1))
        batch, shown = Batch(examples + queries, words, standard, noise), slice(len(examples))
        seen = noise.drop(torch.stack([data.names[name] for name, _ in labels]), batches.INPUT_DROPOUT)
        named = network.from_names(known, seen, torch.tensor([sort for _, sort in labels]))
        hidden = batch.states(known | named)
        weights = known | network.with_examples(known, named, batch.summed_states(hidden, shown))
        batch.loss(weights, hidden, slice(len(examples), None)).backward()
        optimizer.step(min((step + 1) / (0.05 * _STEPS), (_STEPS - step) / (0.95 * _STEPS)))
    return {name: tensor.detach().half().numpy() for name, tensor in (known | standard).items()}


def _episode(
    intent: Intent, ordered: bool, small_talk: list[Text], labels: list[tuple[str, int]], rng: Random
) -> tuple[list[Sample], list[Sample]]:
    """An author's examples, and users' messages. The name and sort of each slot are added to `labels`.

    An intent is `ordered` if an author's examples come first in it.
    """
    order = list(intent.messages)
    if not ordered or rng.random() < 0.3:
        rng.shuffle(order)
    count = rng.randint(3, marked.EXAMPLES)
    rest = order[count:]
    chosen = [rng.choice(copies) for copies in [*order[:count], *rng.sample(rest, min(len(rest), _QUERIES))]]
    if rng.random() < _WITH_SMALL_TALK:
        chosen.append(rng.choice(small_talk))
    names = sorted({span.slot for text in chosen for *_, span in text.spans}) or [min(intent.slots)]
    if ordered and len(names) > 1 and rng.random() < _UNDECLARED:
        names.remove(rng.choice(names))
    own = {name: len(labels) + number for number, name in enumerate(names)}
    # The share of its values that the author lists.
    listed = {intent.slots[name].name: rng.choice([0, 0, 0.5, 0.8, 1]) for name in names}
    for name in names:
        guess = intent.slots[name]
        builtin = guess.name if guess.built_in else None
        labels.append((name, network.sort(not builtin and listed[guess.name] < 1, builtin)))
    guesses = {own[name]: intent.slots[name] for name in names}
    samples = []
    for text in chosen:
        gold = [(first, stop, own[span.slot]) for first, stop, span in text.spans if span.slot in own]
        hints = _hints(text, intent, guesses, listed, rng)
        samples.append(Sample(0, [*own.values()], text.offset, len(text.words), gold, hints, []))
    return samples[:count], samples[count:]


def _hints(
    text: Text, intent: Intent, guesses: dict[int, entities.Guess], listed: dict[str, float], rng: Random
) -> list[Labelled]:
    """What lists and built-ins would find, for each label of their entity."""
    found: dict[str, list[tuple[int, int]]] = {}
    for name, built_in in dict.fromkeys(guess[:2] for guess in guesses.values()):
        if built_in:
            matches = entities.found(name, text.words.text, proposals=True)
            found[name] = [text.words.covering(*match) for match in matches]
            continue
        own = ((first, stop) for first, stop, span in text.spans if intent.slots[span.slot].name == name)
        found[name] = [span for span in own if rng.random() < listed[name]]
        at = rng.randrange(len(text.words))
        plain = text.words.typed[at].isalpha() and not any(
            first <= at < stop for first, stop, _ in text.spans
        )
        if plain and rng.random() < _FALSE_MATCH * listed[name]:
            found[name].append((at, at + 1))
    return [(first, stop, label) for label, guess in guesses.items() for first, stop in found[guess.name]]
