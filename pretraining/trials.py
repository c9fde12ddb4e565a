"""Bots as authors make them, and the traffic that they get, out of data that no adapter has seen."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from intentrec import Intent, IntentRec
from pretraining.corpus import Bot, Meaning, chatter
from pretraining.episodes import AUTHORS_EXAMPLES
from pretraining.variation import Variation

_QUERIES, _UNRELATED = 150, 12


class _Shape(NamedTuple):
    share: int  # of the trials
    source: str
    joined: tuple[int, ...] = ()  # how many bots it may be made of
    kept: tuple[float, ...] = (0.17, 0.5, 0.8, 1, 1, 1, 1)  # the share of their meanings that it may have
    sizes: tuple[int, ...] = (1, 2, 3, 4, 4, 4, 4, 5, 5, 6, 7)  # how many examples an intent may have


_MANY = 3, 5, 5, 10, 10, 10, 20, 50, 100
_SHAPES = {
    "small": _Shape(8, "bots"),
    "grown": _Shape(2, "bots", (2, 4, 8, 20)),
    "denied": _Shape(2, "denials", (1, 2, 4, 8, 20)),
    "family": _Shape(2, "families", kept=(0.3, 0.5, 0.7)),
    "broad": _Shape(2, "families", (4, 8, 16), (0.75,), _MANY),
    "valued": _Shape(2, "slots", (1, 1, 2, 4), (0.6, 0.8, 1, 1), (4, 5, 5, 8, 12)),
    "desk": _Shape(3, "desks", (), (0.3, 0.6, 0.8, 1, 1), (2, 4, 4, 6, 8, 10, 14)),
    "public": _Shape(5, "public", (), (0.3, 0.6, 0.8, 0.8), _MANY),
    "large": _Shape(2, "public", (4, 8), (0.85,), _MANY[:-2]),
    "named": _Shape(2, "desks", (1, 2, 4), (0.8, 1), (0, 0, 1)),
    "foreign": _Shape(12, "languages"),
}


class Query(NamedTuple):
    text: str
    intent: str | None  # the intent that it asks for, or is a near miss of
    kind: str  # "own", a near miss's kind, "sibling" for a meaning that the bot lacks, or "unrelated"


class Trial(NamedTuple):
    shape: str
    bot: IntentRec
    queries: list[Query]


class Trials:
    def __init__(self, bots: Sequence[Bot], multilingual: bool) -> None:
        self._draw = random.Random(0)
        held = [bot for bot in bots if bot.held_out]
        self._vary = Variation(held, self._draw)
        self._of = {source: [b for b in held if b.source == source] for source in {b.source for b in held}}
        self._unrelated = chatter("unrelated") + chatter("stories") + [self._vary.mashed() for _ in range(60)]
        talk = ([m for m in bot.meanings if m.act == "social"] for bot in self._of["bots"])
        self._talk = [meanings for meanings in talk if len(meanings) > 2]
        self._shapes = {
            name: shape.share for name, shape in _SHAPES.items() if multilingual or name != "foreign"
        }

    def draw(self, count: int) -> Iterator[Trial]:
        for shape in self._draw.choices([*self._shapes], [*self._shapes.values()], k=count):
            yield self._trial(shape, *self._meanings(shape))

    def _meanings(self, shape: str) -> tuple[list[Meaning], list[Meaning], Bot]:
        """The intents, the meanings that the bot lacks, and the data that they are from."""
        draw, bots = self._draw, self._of[_SHAPES[shape].source]
        (bot,) = chosen = draw.choices(bots, [len(bot.meanings) ** 0.5 for bot in bots])
        if joined := _SHAPES[shape].joined:
            chosen = draw.sample(bots, min(len(bots), draw.choice(joined)))
        found = map(_as_one, chosen) if shape == "broad" else (m for bot in chosen for m in bot.meanings)
        meanings = list({meaning.name.lower(): meaning for meaning in found}.values())
        draw.shuffle(meanings)
        if shape in ("small", "grown") and draw.random() < 0.4:
            # Most bots greet or thank, and lack other small talk.
            talk = draw.choice(self._talk)
            social = draw.sample(talk, len(talk))
            count = draw.randint(1, 3)
            return [*meanings[: max(1, len(meanings) - 2)], *social[:count]], social[count:], bot
        kept = max(1, round(len(meanings) * draw.choice(_SHAPES[shape].kept)))
        return meanings[:kept], meanings[kept:], bot

    def _trial(self, shape: str, meanings: list[Meaning], lacking: list[Meaning], data: Bot) -> Trial:
        draw = self._draw
        size = draw.choice(_SHAPES[shape].sizes) * (draw.random() > 0.05)
        bot, inside = IntentRec(language=data.language), []
        outside = [Query(message.text, None, "sibling") for m in lacking for message in m.messages[:12]]
        for number, meaning in enumerate(meanings):
            texts = [message.text for message in meaning.messages]
            plain = AUTHORS_EXAMPLES if meaning.near and draw.random() < 0.8 else 0
            texts = draw.sample(texts[:plain], len(texts[:plain])) + draw.sample(
                texts[plain:], len(texts[plain:])
            )
            count = min(size if draw.random() < 0.8 else size // 2 + 1, len(texts) - 2)
            name = meaning.name if meaning.name and meaning.name not in bot.intents else f"intent {number}"
            bot.add(Intent(name, texts[: max(count, 0)]))
            inside += [Query(text, name, "own") for text in texts[max(count, 0) :][:12]]
            outside += [Query(text, name, kind) for kind, text in meaning.near]
            if data.language == "en" and (framed := self._vary.framed(meaning)) and data.source != "families":
                (inside if framed[0] == "own" else outside).append(Query(framed[1], name, framed[0]))
        outside = draw.sample(outside, len(outside))
        if draw.random() < 0.15:
            count = min(len(outside) // 2, draw.choice((3, 10, 30)))
            bot.add_none([query.text for query in outside[:count]])
            outside = outside[count:]
        declined = [query for query in outside if query.kind == "declined"][: _QUERIES // 5]
        outside = [query for query in outside if query.kind != "declined"][: _QUERIES // 2]
        queries = draw.sample(inside, min(len(inside), _QUERIES)) + declined + outside
        # Chatter would be most unlike a bot in another language, where real chatter is in its own.
        strangers = [b for b in self._of[data.source] if b.language == data.language and b is not data]
        pool = (
            self._unrelated
            if data.language == "en"
            else [t for b in strangers for m in b.meanings for _, t in m.near]
        )
        queries += [Query(text, None, "unrelated") for text in draw.sample(pool, min(len(pool), _UNRELATED))]
        return Trial(shape, bot, [self._varied(query, data.language) for query in queries])

    def _varied(self, query: Query, language: str) -> Query:
        """Near misses are padded as often as requests, so that length tells the judge nothing."""
        if self._draw.random() < 0.7:
            return query
        return query._replace(text=self._vary.typed(self._vary.padded(query.text, language)))


def _as_one(family: Bot) -> Meaning:
    """A broad intent, for all that a family's messages want."""
    wanted = (meaning for meaning in family.meanings if meaning.act in ("do", "ask", "problem"))
    return Meaning(family.title, None, [message for meaning in wanted for message in meaning.messages])
