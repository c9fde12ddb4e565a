"""Functions as intents: those with only a name and a docstring, and a front door before a language model.

tools.jsonl holds 100 model-written tools in sets of ten, each with up to four plain requests. CORPORA holds
small-bots/english.jsonl.
"""

import argparse
from pathlib import Path

from accuracy.corpora import share, trained
from peers.protocol import read_rows
from small_bots import bots, ours

from intentrec import IntentRec


def function(name, docstring):
    def body(): ...

    body.__name__, body.__doc__ = name, docstring
    return body


def docstrings(encoder):
    rows, answers = read_rows(Path(__file__).with_name("tools.jsonl")), []
    for name in dict.fromkeys(row["bot"] for row in rows):
        bot, own = IntentRec(encoder=encoder, threshold=0), [row for row in rows if row["bot"] == name]
        for row in own:
            if row["split"] == "tool":
                bot.on()(function(row["intent"], row["text"]))
        model = trained(bot)
        answers += [(row["intent"], model.parse(row["text"])) for row in own if row["split"] == "test"]
    first = share(found.ranking[0][0] == label for label, found in answers)
    print(f"Name and docstring: ranked first {first:.1f}")
    for threshold in (0.5, 0.3):
        given = [(label, found.intent) for label, found in answers if found.confidence >= threshold]
        right, wrong = (
            sum(a == label for label, a in given),
            sum(a not in (label, None) for label, a in given),
        )
        print(
            f"At {threshold}: right {100 * right / len(answers):.1f}, wrong {100 * wrong / len(answers):.1f}"
        )


def front_door(corpora, encoder):
    """As in examples/front_door.py, a message stays local if it has an intent. The fallback never errs."""
    pairs = []
    for bot in bots(corpora / "small-bots/english.jsonl").values():
        pairs += zip(bot["test"], ours(**bot, encoder=encoder, language="en"), strict=True)
    for threshold in (0.5, 0.9):
        given = [(row["intent"], a["intent"] if a["confidence"] >= threshold else None) for row, a in pairs]
        parts = {
            "all": given,
            "requests": [p for p in given if p[0]],
            "others": [p for p in given if not p[0]],
        }
        for name, part in parts.items():
            print(
                f"Front door at {threshold}, {name} ({len(part)}): "
                f"local {share(answer is not None for _, answer in part):.1f}, "
                f"errors {share(answer not in (label, None) for label, answer in part):.1f}"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, metavar="CORPORA", nargs="?")
    parser.add_argument("--encoder")
    options = parser.parse_args()
    docstrings(options.encoder)
    if options.corpora:
        front_door(options.corpora, options.encoder)


if __name__ == "__main__":
    main()
