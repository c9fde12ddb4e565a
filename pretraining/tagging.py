"""Pretraining of the slot tagger, in episodes: a few examples of an intent, then its other messages."""

import random
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray
from rich.progress import track
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from intentrec.encoder.cached import CachedEncoder
from intentrec.slots import refusal
from intentrec.slots.train import batches, network, prior
from intentrec.slots.train.batches import Batch, Encoded, Labelled, Noise, Row
from intentrec.slots.words import Words
from intentrec.training.adam import Adam
from pretraining import entities
from pretraining.corpus import Bot, Message, Span

_STEPS, _RATE, _DECAY = 5_000, 3e-3, 0.1
_EPISODES, _QUERIES = 4, 7  # in a step, and in an episode
_PUBLIC_SHARE, _PUBLIC_MESSAGES = 0.25, 30  # of the episodes, and of an intent
_WRITTEN_TEXTS = 14_000  # with the copies that have other values
_REFUSAL_STEPS, _REFUSAL_RATE, _REFUSAL_BATCH = 500, 1e-2, 128
_FALSE_MATCH = 0.06  # how often an ordinary word is spelt like a listed value
_EXAMPLES = 5  # a model-written intent starts with this many of an author's
_LONGEST = 32  # words


class _Text(NamedTuple):
    offset: int
    words: Words
    spans: list[tuple[int, int, Span]]  # with their first word and stop


class _Intent(NamedTuple):
    slots: dict[str, entities.Guess]
    messages: list[list[_Text]]  # each with its copies
    written: bool


def pretrain(bots: list[Bot], encoder: CachedEncoder) -> dict[str, NDArray[Any]]:
    """Held-out bots are left out, so that they can measure it."""
    rng, generator = random.Random(0), torch.Generator().manual_seed(0)
    intents = list(_intents([bot for bot in bots if bot.marked and not bot.held_out], rng))
    texts = [text for intent in intents for copies in intent.messages for text in copies]
    words = batches.encode([text.words for text in texts], encoder)
    names = sorted({name for intent in intents for name in intent.slots})
    vectors = dict(zip(names, prior.name_vectors(names, encoder), strict=True))
    standard = {name: tensor.half().float() for name, tensor in words.standard().items()}
    width = words.vectors.shape[1]
    trunk = network.initial(width, 1, 1, generator)
    learned = {name: trunk[name] for name in (*prior.TRUNK, "intent")} | prior.initial(width, generator)
    optimizer, noise = Adam([tensor.requires_grad_() for tensor in learned.values()], _RATE, _DECAY), Noise()
    known = learned | standard
    sources = [[intent for intent in intents if intent.written == written] for written in (True, False)]
    for step in track(range(_STEPS), "Tagger"):
        labels: list[tuple[str, int]] = []
        drawn = (rng.choice(sources[rng.random() < _PUBLIC_SHARE]) for _ in range(_EPISODES))
        episodes = [_episode(intent, labels, rng) for intent in drawn]
        examples, queries = ([row for episode in episodes for row in episode[side]] for side in (0, 1))
        batch = Batch(examples + queries, words, standard)
        seen = torch.stack([vectors[name] for name, _ in labels])
        seen = known["mean"] + noise.drop(seen - known["mean"], batches.INPUT_DROPOUT)
        named = prior.from_names(known, seen, torch.tensor([sort for _, sort in labels]))
        hidden = batch.states(known | named, noise)
        weights = prior.with_examples(known, named, prior.summed(batch, hidden, slice(len(examples))))
        batch.loss(weights, hidden, slice(len(examples), None)).backward()
        optimizer.step(min((step + 1) / (0.05 * _STEPS), (_STEPS - step) / (0.95 * _STEPS)))
    written = [text for intent in sources[0] for copies in intent.messages for text in copies]
    known |= _refusal(written, words, standard)
    return {name: tensor.detach().half().numpy() for name, tensor in known.items()}


def _refusal(texts: list[_Text], words: Encoded, standard: network.Weights) -> dict[str, Tensor]:
    """A logistic regression from a value and the words beside it to whether it is turned down."""
    inputs, labels = [], []
    for offset, own, spans in texts:
        vectors = (words.vectors[offset : offset + len(own)] - standard["mean"]) * standard["scale"]
        for first, stop, span in spans:
            inputs.append((vectors.T @ torch.from_numpy(refusal.shares(len(own), first, stop))).half())
            labels.append(float(span.refused))
    weight, bias = torch.zeros(inputs[0].shape, requires_grad=True), torch.tensor(-3.0, requires_grad=True)
    optimizer, rng = Adam([weight, bias], _REFUSAL_RATE, _DECAY), random.Random(0)
    for step in range(_REFUSAL_STEPS):
        chosen = rng.choices(range(len(labels)), k=_REFUSAL_BATCH)
        odds = torch.stack([inputs[at] for at in chosen]).flatten(1).float() @ weight.flatten() + bias
        binary_cross_entropy_with_logits(odds, torch.tensor([labels[at] for at in chosen])).backward()
        optimizer.step(1 - step / _REFUSAL_STEPS)
    return {"refusal": weight, "refusal_bias": bias}


def _intents(bots: list[Bot], rng: random.Random) -> Iterator[_Intent]:
    guesses = [entities.guess_entities(bot) for bot in bots]
    values: dict[str, list[str]] = defaultdict(list)
    for bot, guessed in zip(bots, guesses, strict=True):
        for name, guess in guessed.items() if bot.source != "public" else ():
            values[name] += guess.values
    count = sum(len(meaning.messages) for bot in bots if bot.source != "public" for meaning in bot.meanings)
    offset = 0
    for bot, guessed in zip(bots, guesses, strict=True):
        written = bot.source != "public"
        for meaning in bot.meanings:
            chosen = meaning.messages
            if not written:
                chosen = rng.sample(chosen, min(len(chosen), _PUBLIC_MESSAGES))
            slots = {span.slot: guessed[span.slot] for message in chosen for span in message.spans}
            if sum(bool(message.spans) for message in chosen) < 2 * _EXAMPLES:
                continue
            messages = []
            for message in chosen:
                more = int(_WRITTEN_TEXTS / count - rng.random()) if written else 0
                copies = []
                for copy in [message, *(_swapped(message, slots, values, rng) for _ in range(more))]:
                    words = Words(copy.text)
                    spans = [(*words.covering(span.start, span.end), span) for span in copy.spans]
                    if 0 < len(words) <= _LONGEST and all(first < stop for first, stop, _ in spans):
                        copies.append(_Text(offset, words, spans))
                        offset += len(words)
                messages += [copies] if copies else []
            yield _Intent(slots, messages, written)


def _swapped(
    message: Message, slots: dict[str, entities.Guess], values: dict[str, list[str]], rng: random.Random
) -> Message:
    """With values of other roles of each entity, so that only the context tells the role."""
    text, spans, done = "", [], 0
    lower = rng.random() < 0.3
    for span in message.spans:
        name = rng.choice([name for name, guess in slots.items() if guess.name == slots[span.slot].name])
        name = name if rng.random() < 0.4 else span.slot
        value = rng.choice(values[name] if rng.random() < 0.5 else slots[name].values)
        text += message.text[done : span.start]
        spans.append(span._replace(start=len(text), end=len(text) + len(value)))
        text, done = text + (value.lower() if lower else value), span.end
    return Message(text + message.text[done:], tuple(spans))


def _episode(
    intent: _Intent, labels: list[tuple[str, int]], rng: random.Random
) -> tuple[list[Row], list[Row]]:
    """An author's examples, and users' messages. The name and sort of each slot are added to `labels`."""
    order = list(intent.messages)
    if not intent.written or rng.random() < 0.3:
        rng.shuffle(order)
    count = rng.randint(3, _EXAMPLES)
    rest = order[count:]
    chosen = [rng.choice(copies) for copies in [*order[:count], *rng.sample(rest, min(len(rest), _QUERIES))]]
    names = sorted({span.slot for text in chosen for *_, span in text.spans}) or [min(intent.slots)]
    own = {name: len(labels) + number for number, name in enumerate(names)}
    # The share of its values that the author lists.
    listed = {intent.slots[name].name: rng.choice([0, 0, 0.5, 0.8, 1]) for name in names}
    for name in names:
        guess = intent.slots[name]
        builtin = guess.name if guess.built_in else None
        labels.append((name, prior.sort(not builtin and listed[guess.name] < 1, builtin)))
    guesses = {own[name]: intent.slots[name] for name in names}
    rows = []
    for text in chosen:
        gold = [(first, stop, own[span.slot]) for first, stop, span in text.spans]
        hints = _hints(text, gold, guesses, listed, rng)
        rows.append(Row(0, [*own.values()], text.offset, len(text.words), gold, hints, []))
    return rows[:count], rows[count:]


def _hints(
    text: _Text,
    gold: list[Labelled],
    guesses: dict[int, entities.Guess],
    listed: dict[str, float],
    rng: random.Random,
) -> list[Labelled]:
    """What lists and built-ins would find, for each label of their entity."""
    found: dict[str, list[tuple[int, int]]] = {}
    for name, built_in in dict.fromkeys(guess[:2] for guess in guesses.values()):
        if built_in:
            matches = entities.found(name, text.words.text, proposals=True)
            found[name] = [text.words.covering(*match) for match in matches]
            continue
        own = (span[:2] for span in gold if guesses[span[2]].name == name)
        found[name] = [span for span in own if rng.random() < listed[name]]
        at = rng.randrange(len(text.words))
        plain = text.words.typed[at].isalpha() and not any(first <= at < stop for first, stop, _ in gold)
        if plain and rng.random() < _FALSE_MATCH * listed[name]:
            found[name].append((at, at + 1))
    return [(first, stop, label) for label, guess in guesses.items() for first, stop in found[guess.name]]
