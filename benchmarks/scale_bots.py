"""Bots from tiny to huge. Each takes the folder of corpora, and comes with rows to parse and to learn."""

import random
import re
from collections import defaultdict
from itertools import product

import shop
from peers.protocol import read_rows

from intentrec import Entity, Intent, IntentRec, builtin

TEXTS, LONG_TEXTS = 300, 10
BRANCHES = ("Oslo", "Lima", "Cairo", "Delhi", "Perth", "Quebec", "Seoul", "Dublin", "Austin", "Munich")


def declared(rows):
    examples, bot = defaultdict(list), IntentRec()
    for row in rows:
        examples[row["intent"]].append(row["text"])
    bot.add(*(Intent(name, texts) for name, texts in examples.items()))
    return bot


def sample(rows):
    return random.Random(0).sample(rows, min(TEXTS, len(rows)))


def corpus(corpora, split):
    path = corpora / f"{split}.jsonl"
    return IntentRec.from_file(path), sample(read_rows(path.with_name("test.jsonl")))


def tiny(corpora):
    train, test = (read_rows(corpora / f"clinc150/{split}.jsonl") for split in ("train_10", "test"))
    names = sorted({row["intent"] for row in train})[:3]
    train, test = ([row for row in rows if row["intent"] in names] for rows in (train, test))
    return declared(train), sample(test)


def branches(corpora, every):
    """CLINC150 for each of ten branches, which a sentence names. Each gets `every` sentence, or a tenth."""

    def at(row, branch):
        return {"text": f"{branch}: {row['text']}", "intent": f"{branch}_{row['intent']}"}

    train, test = (read_rows(corpora / f"clinc150/{split}.jsonl") for split in ("train", "test"))
    train.sort(key=lambda row: row["intent"])
    shares = {branch: train if every else train[n :: len(BRANCHES)] for n, branch in enumerate(BRANCHES)}
    bot = declared(at(row, branch) for branch, rows in shares.items() for row in rows)
    return bot, sample([at(row, branch) for row, branch in product(test, BRANCHES)])


def long_texts(corpora, source, length):
    """The HWU64 bot. A sentence has one clause or several, and each is a test sentence of `source`."""
    draw, clauses = random.Random(0), [row["text"] for row in read_rows(corpora / source / "test.jsonl")]

    def text():
        joints = [", ", " and ", " but ", ". ", ". "]
        return "".join(draw.choice(clauses) + draw.choice(joints) for _ in range(length // 10))[:length]

    rows = [{"text": text()} for _ in range(LONG_TEXTS)]
    return IntentRec.from_file(corpora / "hwu64/train_10.jsonl"), rows


def listed(corpora, count):
    words = sorted(set(re.findall(r"\b[a-z]{4,}\b", (corpora / "clinc150/train.jsonl").read_text())))
    size = len(words)
    names = [f"{words[n % size]} {words[n // size % size]} {n % 97}" for n in range(count)]
    item = Entity("product", names, closed=True)
    bot = IntentRec()
    bot.add(Intent("buy", [("I want to buy", item), ("add", item, "to my basket")]), Intent("hello"))
    # Every second text has a typo.
    typed = [name[: 2 + n % 2] + name[2:] for n, name in enumerate(sample(names))]
    return bot, [{"text": f"I would like to buy {name}"} for name in typed]


def every_builtin(_):
    bot, texts = IntentRec(), []
    for kind in builtin.KINDS:
        lead = f"set the {kind.replace('_', ' ')} to"
        bot.add(Intent(kind, [(lead, Entity.builtin(kind))]))
        texts += [f"please {lead} {value}" for value in builtin.samples(kind, "en")]
    return bot, [{"text": text} for text in texts]


# Each with its title, its function, and that function's further arguments.
BOTS = {
    "tiny": ("3 intents, 30 examples", tiny),
    "150": ("150 intents, 1,500 examples", corpus, "clinc150/train_10"),
    "150-full": ("150 intents, 15,000 examples", corpus, "clinc150/train"),
    "1500": ("1,500 intents, 15,000 examples", branches, False),
    "1500-full": ("1,500 intents, 150,000 examples", branches, True),
    "shop": ("A shop: 20 intents with slots", lambda _: (shop.bot(), shop.rows())),
    "snips": ("Snips: 7 intents with slots, 490 examples", corpus, "snips2017/train_70_s0"),
    "long": ("Texts of 2,000 characters", long_texts, "hwu64", 2_000),
    "negations": ("2,000 characters full of negations", long_texts, "hwu64-negation", 2_000),
    "longest": ("Texts of 20,000 characters", long_texts, "hwu64", 20_000),
    "built-ins": ("Every built-in", every_builtin),
    "100k-values": ("100,000 listed values", listed, 100_000),
    "1m-values": ("1,000,000 listed values", listed, 1_000_000),
}


def make(name, corpora):
    _, function, *arguments = BOTS[name]
    return function(corpora, *arguments)
