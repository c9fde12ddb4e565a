"""Garg's system (chapter 3): the slot-gated BiLSTM of Goo et al. with full attention, on augmented data."""

import random
import re
import sys
from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils import rnn

from intentrec import augment
from intentrec.bench.protocols import Predictor, System, declare
from intentrec.declare.examples import render
from intentrec.encoder import catalog
from intentrec.formats import Row, Span
from intentrec.formats.rows import spans_from_tags
from intentrec.report.metrics import Prediction

from . import features
from .fitting import apply, fit

_WIDTH = 128  # 64 each way
_STEPS = 3_000  # the same with and without generated sentences, so that they buy no longer training


class SlotGated(nn.Module):
    def __init__(self, words: int, intents: int, tags: int) -> None:
        super().__init__()
        self.embed, self.drop = nn.Embedding(words, 64), nn.Dropout(0.5)
        nn.init.normal_(self.embed.weight, std=0.1)
        self.lstm = nn.LSTM(64, _WIDTH // 2, batch_first=True, bidirectional=True)
        self.slot_attention, self.intent_attention = Attention(), Attention()
        self.gate_intent, self.gate = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, 1, bias=False)
        self.intent, self.tag = nn.Linear(_WIDTH, intents), nn.Linear(_WIDTH, tags)

    def forward(self, items):
        ids, mask = features.pad(items)
        packed = rnn.pack_padded_sequence(
            self.embed(ids), mask.sum(1), batch_first=True, enforce_sorted=False
        )
        states, (ends, _) = self.lstm(packed)
        states = self.drop(rnn.pad_packed_sequence(states, batch_first=True)[0])
        last = self.drop(torch.cat([*ends], dim=1))[:, None]
        for_slots, for_intent = (
            self.slot_attention(states, states, mask),
            self.intent_attention(last, states, mask),
        )
        gate = self.gate(torch.tanh(for_slots + self.gate_intent(for_intent)))
        return self.intent(last + for_intent)[:, 0], self.tag(states + for_slots * gate), mask


class Attention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.score = (
            nn.Linear(_WIDTH, _WIDTH),
            nn.Linear(_WIDTH, _WIDTH),
            nn.Linear(_WIDTH, 1),
        )

    def forward(self, queries, states, mask):
        scores = self.score(torch.tanh(self.query(queries)[:, :, None] + self.key(states)[:, None]))[..., 0]
        return scores.masked_fill(~mask[:, None], -torch.inf).softmax(-1) @ states


def slot_gated(*, similar: bool = False, dissimilar: bool = False) -> System:
    return lambda rows: _train(_augmented(rows, similar, dissimilar) if similar or dissimilar else rows)


def _augmented(rows: Sequence[Row], similar: bool, dissimilar: bool) -> list[Row]:
    """Scaling factor 4. Dissimilar sentences are one more class, None, of at most the mean class's size."""
    spec = declare(rows, augment=4).spec()
    intents, made = {intent.name: intent for intent in spec.intents}, {True: [], False: []}
    for item in augment.generate(spec, catalog.sources("fast")[0])[0]:
        text, mentions = render(item.sentence, intents[item.intent], spec.language)
        spans = tuple(Span(*mention) for mention in mentions)
        made[item.similar].append(Row(text, item.intent if item.similar else None, spans, rows[0].origin, {}))
    kept = [*rows, *(made[True] if similar else [])]
    opposites = min(len(made[False]), len(kept) // len(intents)) if dissimilar else 0
    print(f"{len(kept) - len(rows)} similar and {opposites} dissimilar sentences added", file=sys.stderr)
    return kept + random.Random(0).sample(made[False], opposites)


def _train(rows: Sequence[Row]) -> Predictor:
    words = _numbered(["", *(word for row in rows for word in _words(row.text))])
    intents, tags = (
        _numbered(row.intent for row in rows),
        _numbered(tag for row in rows for tag in _tags(row)),
    )
    torch.manual_seed(0)
    model = SlotGated(len(words), len(intents), len(tags))

    def ids(text):
        return torch.tensor([words.get(word, 0) for word in _words(text)])

    def loss(items, wanted, wanted_tags):
        intent, tag, mask = model(items)
        slot_loss = functional.cross_entropy(tag[mask], torch.cat(wanted_tags))
        return functional.cross_entropy(intent, torch.tensor(wanted)) + slot_loss

    def read(items):
        intent, tag, _ = model(items)
        return zip(intent.argmax(-1).tolist(), tag.argmax(-1).tolist(), strict=True)

    def predict(texts):
        intent_names, tag_names = list(intents), list(tags)
        return [
            Prediction(intent_names[intent], spans=spans_from_tags(text, [tag_names[tag] for tag in found]))
            for text, (intent, found) in zip(texts, apply(read, [*map(ids, texts)]), strict=True)
        ]

    items = [
        (ids(row.text), intents[row.intent], torch.tensor([tags[t] for t in _tags(row)])) for row in rows
    ]
    fit(model, loss, items, steps=_STEPS, batch=16, rate=5e-3)
    return predict


def _words(text: str) -> list[str]:
    """All numbers are one word, so that an unseen one is still a number."""
    return ["0" if word.isdigit() else word for word in text.lower().split()]


def _tags(row: Row) -> list[str]:
    tags = []
    for word in re.finditer(r"\S+", row.text):
        span = next((s for s in row.spans if s.start < word.end() and word.start() < s.end), None)
        tags.append(f"{'B' if word.start() <= span.start else 'I'}-{span.name}" if span else "O")
    return tags


def _numbered(items) -> dict:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}
