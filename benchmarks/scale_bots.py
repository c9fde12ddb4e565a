"""Synthetic bots from tiny to huge, each with texts to parse. Their words mean nothing; only sizes matter."""

import random
import re
from importlib import resources

from intentrec import Entity, Intent, IntentRec, builtin


def _words():
    text = resources.files("intentrec.lang.en").joinpath("background.txt").read_text("utf-8")
    return sorted(set(re.findall(r"\b[a-z]{4,}\b", text)))


def plain(intents, examples):
    draw, words = random.Random(0), _words()
    topics = [draw.sample(words, 6) for _ in range(intents)]

    def sentence(topic):
        return " ".join(["please", *draw.sample(topic, 3), "my", *draw.sample(words, 2)])

    bot = IntentRec()
    bot.add(*(Intent(f"i{n}", [sentence(topic) for _ in range(examples)]) for n, topic in enumerate(topics)))
    return bot, [sentence(draw.choice(topics)) for _ in range(200)]


def long_texts(length):
    bot, texts = plain(3, 10)
    return bot, [" and ".join(texts[start:] * 3)[:length] for start in range(10)]


def negations():
    """Every second clause refuses something, and a sentence has one clause or several."""
    (bot, texts), draw = plain(3, 10), random.Random(0)
    refusals, joints = ["don't", "do not", "never", "I don't want to"], [", ", " and ", " but ", ". "]

    def text():
        clauses = draw.sample(texts, 60)
        clauses[::2] = [clause.replace("please", draw.choice(refusals), 1) for clause in clauses[::2]]
        return "".join(clause + draw.choice(joints) for clause in clauses)[:2000]

    return bot, [text() for _ in range(10)]


def with_slots(intents):
    """Each intent takes a value of each of two open lists. Half of the values sent are unlisted."""
    draw, words, bot, texts = random.Random(0), _words(), IntentRec(), []

    def sentence(topic, thing, place):
        return "please", " ".join(draw.sample(topic, 2)), thing, "in", place

    for n in range(intents):
        topic, things, places = (draw.sample(words, count) for count in (6, 20, 20))
        slots = Entity(f"thing{n}", things[:10]), Entity(f"place{n}", places[:10])
        bot.add(Intent(f"i{n}", [sentence(topic, *slots) for _ in range(10)]))
        texts += [" ".join(sentence(topic, draw.choice(things), draw.choice(places))) for _ in range(10)]
    return bot, draw.sample(texts, len(texts))


def listed(count):
    words = _words()
    size = len(words)
    names = [f"{words[n % size]} {words[n // size % size]} {n % 97}" for n in range(count)]
    product = Entity("product", names, closed=True)
    bot = IntentRec()
    bot.add(Intent("buy", [("I want to buy", product), ("add", product, "to my basket")]), Intent("hello"))
    chosen = random.Random(0).sample(names, 200)
    # Every second text has a typo.
    return bot, [f"I would like to buy {name[: 2 + n % 2]}{name[2:]}" for n, name in enumerate(chosen)]


def every_builtin():
    bot, texts = IntentRec(), []
    for kind in builtin.KINDS:
        lead = f"set the {kind.replace('_', ' ')} to"
        bot.add(Intent(kind, [(lead, Entity.builtin(kind))]))
        texts += [f"please {lead} {sample}" for sample in builtin.samples(kind, "en")]
    return bot, texts


BOTS = {
    "3 intents, 30 examples": lambda: plain(3, 10),
    "150 intents, 1,500 examples": lambda: plain(150, 10),
    "150 intents, 15,000 examples": lambda: plain(150, 100),
    "1,500 intents, 150,000 examples": lambda: plain(1500, 100),
    "20 intents with two slots each": lambda: with_slots(20),
    "texts of 2,000 characters": lambda: long_texts(2_000),
    "2,000 characters full of negations": negations,
    "texts of 20,000 characters": lambda: long_texts(20_000),
    "every built-in": every_builtin,
    "100,000 listed values": lambda: listed(100_000),
    "1,000,000 listed values": lambda: listed(1_000_000),
}
