"""The intents that the tagger learns from: the marked ones, and more that are put together from all bots."""

import re
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from intentrec.lang.en.forms import DIGITS
from pretraining import entities
from pretraining.corpus import Bot, Message, Span, chatter
from pretraining.entities import Guess

EXAMPLES = 5  # a model-written intent starts with this many of an author's
_PUBLIC_MESSAGES = 30  # of an intent
_COPIES = 2.8  # the mean for a model-written message, with itself
_POOLED_INTENTS, _POOLED_MESSAGES = 120, 12  # of each kind, and of each of their slots
_CLAUSE = re.compile(r"(?:[^,.;:!?]|(?<=\d)[,.:](?=\d))+")
_COUNTED = re.compile(rf"(?<![\w$£€.,:/-])(\d{{1,3}}|{'|'.join(DIGITS[2:])}) ([a-z]{{3,}}s)\b")
_BOUND = re.compile("(min|max)_(.+)")


class Intent(NamedTuple):
    slots: dict[str, Guess]
    messages: list[list[Message]]  # each with its copies


def intents(bots: list[Bot], rng: Random) -> dict[str, list[Intent]]:
    """By their source: written, public, bounds and counts."""
    english = [bot for bot in bots if bot.source != "public" and bot.language == "en"]
    guesses = [(bot, entities.guess_entities(bot)) for bot in bots if bot.marked]
    copier = _Copier(english, [guessed for bot, guessed in guesses if bot.source != "public"], rng)
    found: dict[str, list[Intent]] = {"written": [], "public": []}
    for bot, guessed in guesses:
        written = bot.source != "public"
        for meaning in bot.meanings:
            chosen = meaning.messages if written else _some(meaning.messages, _PUBLIC_MESSAGES, rng)
            if sum(bool(message.spans) for message in chosen) >= 2 * EXAMPLES:
                slots = {span.slot: guessed[span.slot] for message in chosen for span in message.spans}
                more = _COPIES if written else 0
                messages = [[message, *copier.copies(message, slots, more)] for message in chosen]
                found["written" if written else "public"].append(Intent(slots, messages))
    return found | {"bounds": [*_bounds(found["written"], rng)], "counts": [*_counts(english, rng)]}


def small_talk(bots: list[Bot], count: int, rng: Random) -> list[Message]:
    """Messages that hold no value for any intent."""
    meanings = (meaning for bot in bots if bot.language == "en" for meaning in bot.meanings)
    social = [message.text for meaning in meanings if meaning.act == "social" for message in meaning.messages]
    plain = [text for text in social + chatter("closers") + chatter("stories") if text[1:].islower()]
    return [Message(text) for text in rng.sample(plain, min(count, len(plain)))]


def _some(messages: list[Message], count: int, rng: Random) -> list[Message]:
    return rng.sample(messages, min(count, len(messages)))


class _Copier:
    def __init__(self, bots: list[Bot], guesses: list[dict[str, Guess]], rng: Random) -> None:
        self._rng, self._openers, self._closers = rng, chatter("openers"), chatter("closers")
        self._values: dict[str, list[str]] = defaultdict(list)
        for name, guess in (item for guessed in guesses for item in guessed.items()):
            self._values[name] += guess.values
        meanings = [(bot, meaning) for bot in bots for meaning in bot.meanings]
        told = [Message(text) for _, meaning in meanings for kind, text in meaning.near if kind == "report"]
        told += map(Message, chatter("stories"))
        told += [message for bot, meaning in meanings if bot.marked for message in meaning.messages]
        self._asides = sorted({clause for message in told for clause in _stray_numbers(message)})

    def copies(self, message: Message, slots: dict[str, Guess], count: float) -> list[Message]:
        """`count` is the mean, with the message itself."""
        copies = range(int(count - self._rng.random()))
        return [self._padded(self._swapped(message, slots), slots) for _ in copies]

    def _swapped(self, message: Message, slots: dict[str, Guess]) -> Message:
        """With values of other roles of each entity, so that only the context tells the role."""
        text, spans, done, rng = "", [], 0, self._rng
        lower = rng.random() < 0.3
        for span in message.spans:
            name = rng.choice([name for name, guess in slots.items() if guess.name == slots[span.slot].name])
            name = name if rng.random() < 0.4 else span.slot
            value = rng.choice(self._values[name] if rng.random() < 0.5 else slots[name].values)
            text += message.text[done : span.start]
            spans.append(span._replace(start=len(text), end=len(text) + len(value)))
            text, done = text + (value.lower() if lower else value), span.end
        return Message(text + message.text[done:], tuple(spans))

    def _padded(self, message: Message, slots: dict[str, Guess]) -> Message:
        """At times with manners, or with a remark whose number is no value."""
        (text, spans), rng = message, self._rng
        aside = rng.random() < (0.25 if any(guess.built_in for guess in slots.values()) else 0.05)
        if not (aside or rng.random() < 0.25):
            return message
        # Words after free text would be part of it.
        open_ended = spans and spans[-1].end == len(text) and text.count(" ", spans[-1].start) > 1
        joint = rng.choice([", ", ", ", ". ", " "])
        if not open_ended and rng.random() < 0.5:
            return Message(text + joint + rng.choice(self._asides if aside else self._closers), spans)
        lead = rng.choice(self._asides if aside else self._openers).rstrip(",.") + joint
        moved = (span._replace(start=span.start + len(lead), end=span.end + len(lead)) for span in spans)
        return Message(lead + text, tuple(moved))


def _stray_numbers(message: Message) -> Iterator[str]:
    """The short clauses that have a number, but no value and no date."""
    for clause in _CLAUSE.finditer(message.text):
        text = clause[0].strip()
        marked = any(span.start < clause.end() and clause.start() < span.end for span in message.spans)
        short = 2 <= text.count(" ") <= 8
        if short and not marked and re.search(r"\d", text) and not entities.found("datetime", text):
            yield text


def _bounds(written: list[Intent], rng: Random) -> Iterator[Intent]:
    """A lower and an upper bound, in the words of many bots. Each bot alone shows only a few such words."""
    by_entity: dict[str, list[tuple[list[Message], set[str]]]] = defaultdict(list)
    for intent in written:
        names = {name for name, guess in intent.slots.items() if guess.built_in and _BOUND.fullmatch(name)}
        for copies in intent.messages:
            own = {span.slot for span in copies[0].spans} & names
            if len(bounded := {intent.slots[name].name for name in own}) == 1:
                by_entity[bounded.pop()].append((copies, own))
    common = [entity for entity, pool in by_entity.items() if len(pool) >= 2 * _POOLED_MESSAGES]
    for entity in rng.choices(common, [len(by_entity[entity]) for entity in common], k=_POOLED_INTENTS):
        chosen = rng.sample(by_entity[entity], 2 * _POOLED_MESSAGES)
        measure = min(chosen[0][1])[4:]
        messages = [
            [
                Message(text, tuple(s._replace(slot=s.slot[:4] + measure) for s in spans if s.slot in own))
                for text, spans in copies
            ]
            for copies, own in chosen
        ]
        yield Intent({f"{side}_{measure}": Guess(entity, True, []) for side in ("min", "max")}, messages)


def _counts(bots: list[Bot], rng: Random) -> Iterator[Intent]:
    """Slots for the number of one thing, among messages that count other things."""
    by_noun: dict[str, list[Message]] = defaultdict(list)
    for text, _ in (message for bot in bots for meaning in bot.meanings for message in meaning.messages):
        if len(found := list(_COUNTED.finditer(text))) == 1:
            by_noun[found[0][2]].append(Message(text, (Span(*found[0].span(1), found[0][2]),)))
    pools = {noun: _some(messages, _POOLED_MESSAGES, rng) for noun, messages in by_noun.items()}
    common = [noun for noun, messages in pools.items() if len(messages) >= EXAMPLES]
    for _ in range(_POOLED_INTENTS):
        nouns = rng.sample(common, rng.randint(1, 2))
        own = [message for noun in nouns for message in pools[noun]]
        others = rng.sample([noun for noun in pools if noun not in nouns], len(own) // 2)
        strays = [Message(rng.choice(pools[noun]).text) for noun in others]
        yield Intent(dict.fromkeys(nouns, Guess("number", True, [])), [[message] for message in own + strays])
