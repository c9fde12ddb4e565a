"""Batches shaped like bots: for each meaning a few examples, other ways to say it, and near misses."""

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer

from intentrec.encoder.views import ACTS
from pretraining.corpus import NEAR_KINDS, Bot, Meaning, Span, chatter
from pretraining.network import grouped
from pretraining.variation import Variation

KINDS = ("own", *NEAR_KINDS, "unrelated")
UNKNOWN, OUTSIDE = -100, -1
AUTHORS_EXAMPLES = 4

_ACT_OF_KIND = {"about": "ask", "report": "tell", "declined": "decline"}
_MEANINGS, _QUERIES, _NEAR_MISSES, _UNRELATED = 8, 4, 5, 24
_LOOK_ALIKES, _MASHED = 2, 3


class Item(NamedTuple):
    clean: str  # what the teacher reads
    text: str
    meaning: int
    kind: str = "own"
    example: bool = False
    act: str | None = None
    refuses: int = 0
    spans: tuple[Span, ...] | None = None


class Episodes(torch.utils.data.IterableDataset[dict[str, Any]]):
    """`mix` says how many bots of each source a batch has. A step's batch depends on its number alone."""

    def __init__(self, bots: Sequence[Bot], mix: dict[str, int], steps: range, tokenizer: Tokenizer) -> None:
        self._mix, self._steps, self._tokenizer = mix, steps, tokenizer
        usable = [bot for bot in bots if not bot.held_out]
        self._bots = {source: [bot for bot in usable if bot.source == source] for source in mix}
        self._weights = {
            source: [sum(len(m.messages) for m in bot.meanings) ** 0.75 for bot in found]
            for source, found in self._bots.items()
        }
        self._draw = random.Random()
        self._vary = Variation(usable, self._draw)
        self._idle = [(text, None) for text in chatter("unrelated")] + [
            (t, "tell") for t in chatter("stories")
        ]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        worker = torch.utils.data.get_worker_info()
        return map(self._batch, self._steps[worker.id :: worker.num_workers] if worker else self._steps)

    def _batch(self, step: int) -> dict[str, Any]:
        draw = self._draw
        draw.seed(step)
        chosen = [
            bot
            for source, count in self._mix.items()
            for bot in {
                id(b): b for b in draw.choices(self._bots[source], self._weights[source], k=count)
            }.values()
        ]
        items: list[Item] = []
        meanings: list[tuple[int, Bot, Meaning]] = []
        for number, bot in enumerate(chosen):
            for meaning in draw.sample(bot.meanings, min(_MEANINGS, len(bot.meanings))):
                items += self._items(bot, meaning, len(meanings))
                meanings.append((number, bot, meaning))
        for text, act in draw.sample(self._idle, _UNRELATED):
            padded = self._vary.padded(text, "en")
            items.append(Item(text, self._vary.typed(padded), 0, "unrelated", act=act))
        items += [Item(text := self._vary.mashed(), text, 0, "unrelated") for _ in range(_MASHED)]
        return self._tensors(items) | {
            "bot": torch.tensor([number for number, _, _ in meanings]),
            "family": torch.tensor([bot.source == "families" for _, bot, _ in meanings]),
            "broad": torch.tensor([m.act is None and bot.source != "public" for _, bot, m in meanings]),
            "meaning_act": torch.tensor([ACTS.index(m.act) if m.act else UNKNOWN for _, _, m in meanings]),
        }

    def _items(self, bot: Bot, meaning: Meaning, number: int) -> Iterator[Item]:
        draw, vary, act = self._draw, self._vary, meaning.act
        refuses = UNKNOWN if bot.source == "public" else int(act == "decline")
        messages = draw.sample(meaning.messages, min(len(meaning.messages), 16))
        if bot.source in ("bots", "desks", "languages", "slots") and draw.random() < 0.6:
            messages.sort(key=lambda message: message not in meaning.messages[:AUTHORS_EXAMPLES])
        size = draw.choice((2, 3, 3, 4))
        examples, queries = messages[:size], messages[size:]
        queries = draw.sample(queries, min(len(queries), _QUERIES if meaning.near or bot.marked else 3))
        if meaning.name:
            name = vary.named(bot, meaning)
            example = bot.source != "public" and draw.random() < 0.6
            yield Item(name, name, number, "own", example, None, UNKNOWN)

        def varied(text: str, kind: str, said: str | None, refusing: int) -> Item:
            padded = text if act == "social" else vary.padded(text, bot.language)
            return Item(text, vary.typed(padded), number, kind, False, said, refusing)

        for place, message in enumerate([*examples, *queries]):
            # A bot's last message may refuse one thing to ask for another.
            refusing = UNKNOWN if message is meaning.messages[-1] and meaning.near else refuses
            if bot.marked and (place < size or draw.random() < 0.8):
                text, spans = vary.refilled(message) if bot.source == "slots" else message
                yield Item(text, text, number, "own", place < size, act, refusing, spans)
            elif place < size:
                yield Item(message.text, message.text, number, "own", True, act, refusing)
            else:
                yield varied(message.text, "own", act, refusing)
        for kind, text in draw.sample(meaning.near, min(len(meaning.near), _NEAR_MISSES)):
            said = _ACT_OF_KIND.get(kind, act if kind != "action" else None)
            yield varied(text, kind, said, int(kind == "declined") if act != "decline" else UNKNOWN)
        if bot.language == "en" and (framed := vary.framed(meaning)):
            kind, text = framed
            # A family may hold that very refusal, report or question as a meaning of its own.
            if kind == "own" or bot.source != "families":
                yield varied(text, kind, _ACT_OF_KIND.get(kind, act), int(kind == "declined"))
        for text in filter(None, [vary.look_alike(bot, meaning) for _ in range(_LOOK_ALIKES)]):
            yield Item(text, vary.typed(text), number, "unrelated", refuses=UNKNOWN)
        refusals = [t for m in bot.meanings if m is not meaning for kind, t in m.near if kind == "declined"]
        if refusals and act in ("do", "ask") and draw.random() < 0.25:
            wanted = draw.choice(meaning.messages[:7]).text
            both = vary.joined(draw.sample([draw.choice(refusals), wanted], 2))
            yield Item(wanted, vary.typed(both), number, "own", False, act, 1)

    def _tensors(self, items: list[Item]) -> dict[str, Any]:
        encoded = self._tokenizer.encode_batch([item.text for item in items])
        slots: dict[tuple[int, str], int] = {}
        tokens = []  # (item, position, slot or OUTSIDE, whether its value is refused)
        for row, (item, encoding) in enumerate(zip(items, encoded, strict=True)):
            for position, (start, end) in enumerate(encoding.offsets if item.spans is not None else ()):
                span = next((s for s in item.spans or () if s.start < end and start < s.end), None)
                if start < end:
                    slot = slots.setdefault((item.meaning, span.slot), len(slots)) if span else OUTSIDE
                    tokens.append((row, position, slot, span.refused if span else UNKNOWN))
        return {
            "ids": grouped([encoding.ids for encoding in encoded]),
            "clean": [item.clean for item in items],
            "meaning": torch.tensor([item.meaning for item in items]),
            "kind": torch.tensor([KINDS.index(item.kind) for item in items]),
            "example": torch.tensor([item.example for item in items]),
            "act": torch.tensor([ACTS.index(item.act) if item.act else UNKNOWN for item in items]),
            "refuses": torch.tensor([item.refuses for item in items]),
            "tokens": torch.tensor(tokens, dtype=torch.long).reshape(-1, 4),
            "slot_meaning": torch.tensor([meaning for meaning, _ in slots], dtype=torch.long),
        }
