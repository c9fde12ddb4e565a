"""Pretraining of the slot tagger, in episodes: a few examples of an intent, then its other messages."""

from random import Random
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from rich.progress import track
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from intentrec.adam import Adam
from intentrec.encoder.cached import CachedEncoder
from intentrec.slots import negation
from intentrec.slots.train import batches, network
from intentrec.slots.train.batches import Batch, Labelled, Noise, Sample, WordVectors
from intentrec.slots.words import Words
from pretraining import entities, marked
from pretraining.corpus import Bot, Message, Span

_STEPS, _RATE, _DECAY = 10_000, 3e-3, 0.1
_EPISODES, _QUERIES = 4, 7  # in a step, and in an episode
_MIX = {"written": 0.61, "public": 0.26, "bounds": 0.07, "counts": 0.06}  # shares of the episodes
_SMALL_TALK, _WITH_SMALL_TALK = 800, 0.3  # messages, and the share of episodes that have one
_UNDECLARED = 0.15  # how often the author has left out one of an intent's slots
_REFUSAL_STEPS, _REFUSAL_RATE, _REFUSAL_BATCH = 500, 1e-2, 128
_FALSE_MATCH = 0.06  # how often an ordinary word is spelt like a listed value
_LONGEST = 32  # words


class _Text(NamedTuple):
    offset: int
    words: Words
    spans: list[tuple[int, int, Span]]  # with their first word and stop


class _Intent(NamedTuple):
    slots: dict[str, entities.Guess]
    messages: list[list[_Text]]  # each with its copies


class _Texts:
    """Gives each different text one place among the words that are to be encoded."""

    def __init__(self) -> None:
        self.places: dict[str, tuple[int, Words]] = {}
        self._count = 0

    def add(self, messages: list[Message]) -> list[_Text]:
        """Long messages are left out."""
        texts = []
        for text, spans in messages:
            offset, words = self.places.get(text) or (self._count, Words(text))
            covered = [(*words.covering(span.start, span.end), span) for span in spans]
            if 0 < len(words) <= _LONGEST and all(first < stop for first, stop, _ in covered):
                texts.append(_Text(offset, words, covered))
                self.places[text], self._count = (offset, words), max(self._count, offset + len(words))
        return texts


def pretrain(bots: list[Bot], encoder: CachedEncoder) -> dict[str, NDArray[Any]]:
    """Held-out bots are left out, so that they can measure it."""
    rng, texts, bots = Random(0), _Texts(), [bot for bot in bots if not bot.held_out]
    sources = {
        source: [_Intent(slots, [*filter(None, map(texts.add, messages))]) for slots, messages in intents]
        for source, intents in marked.intents(bots, rng).items()
    }
    small_talk = texts.add(marked.small_talk(bots, _SMALL_TALK, rng))
    words = batches.encode([words for _, words in texts.places.values()], encoder)
    standard = {name: tensor.half().float() for name, tensor in words.standard().items()}
    names = sorted({name for intents in sources.values() for intent in intents for name in intent.slots})
    vectors = dict(zip(names, batches.name_vectors(names, encoder, standard), strict=True))
    known = network.initial(words.vectors.shape[1])
    known["example_out"] += torch.eye(3)[..., None]
    optimizer = Adam([tensor.requires_grad_() for tensor in known.values()], _RATE, _DECAY)
    # One word often decides a role, and dropping it would teach guessing.
    noise = Noise(whole_words=False)
    for step in track(range(_STEPS), "Tagger"):
        labels: list[tuple[str, int]] = []
        episodes = [
            _episode(rng.choice(sources[source]), source == "written", small_talk, labels, rng)
            for source in rng.choices([*_MIX], [*_MIX.values()], k=_EPISODES)
        ]
        examples, queries = ([sample for episode in episodes for sample in episode[side]] for side in (0, 1))
        batch, shown = Batch(examples + queries, words, standard, noise), slice(len(examples))
        seen = noise.drop(torch.stack([vectors[name] for name, _ in labels]), batches.INPUT_DROPOUT)
        named = network.from_names(known, seen, torch.tensor([sort for _, sort in labels]))
        hidden = batch.states(known | named)
        weights = known | network.with_examples(known, named, batch.summed_states(hidden, shown))
        batch.loss(weights, hidden, slice(len(examples), None)).backward()
        optimizer.step(min((step + 1) / (0.05 * _STEPS), (_STEPS - step) / (0.95 * _STEPS)))
    written = [text for intent in sources["written"] for copies in intent.messages for text in copies]
    known |= standard | _refusal(written, words, standard)
    return {name: tensor.detach().half().numpy() for name, tensor in known.items()}


def _refusal(texts: list[_Text], words: WordVectors, standard: network.Weights) -> dict[str, Tensor]:
    """A logistic regression from a value and the words beside it to whether it is turned down."""
    inputs, labels = [], []
    for offset, own, spans in texts:
        vectors = batches.standardised(words.vectors[offset : offset + len(own)], standard)
        for first, stop, span in spans:
            inputs.append((vectors.T @ torch.from_numpy(negation.shares(len(own), first, stop))).half())
            labels.append(float(span.refused))
    weight, bias = torch.zeros(inputs[0].shape, requires_grad=True), torch.tensor(-3.0, requires_grad=True)
    optimizer, rng = Adam([weight, bias], _REFUSAL_RATE, _DECAY), Random(0)
    for step in range(_REFUSAL_STEPS):
        chosen = rng.choices(range(len(labels)), k=_REFUSAL_BATCH)
        odds = torch.stack([inputs[at] for at in chosen]).flatten(1).float() @ weight.flatten() + bias
        binary_cross_entropy_with_logits(odds, torch.tensor([labels[at] for at in chosen])).backward()
        optimizer.step(1 - step / _REFUSAL_STEPS)
    return {"refusal": weight, "refusal_bias": bias}


def _episode(
    intent: _Intent, ordered: bool, small_talk: list[_Text], labels: list[tuple[str, int]], rng: Random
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
    text: _Text, intent: _Intent, guesses: dict[int, entities.Guess], listed: dict[str, float], rng: Random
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
