"""`intentrec review` on 50-intent bots whose logs hold ten more intents.

CORPORA holds NAME/{train_5,train_10,train,valid,test}.jsonl. The logs are the training split, less the bot's
examples. Odd seeds give the bot ten examples an intent, and even ones five.
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from statistics import fmean

from accuracy.corpora import Corpora, scores, trained

from intentrec.bench import protocols
from intentrec.formats import Entry
from intentrec.report.review import review

KNOWN, GROUPS, PURE, LABELS = 50, 15, 0.8, 100


def trial(corpora, name, seed, lacking, draws):
    shots = corpora.rows(f"{name}/train_{10 if seed % 2 else 5}")
    intents = sorted({row.intent for row in shots})
    rng = random.Random(seed)
    rng.shuffle(intents)
    known, missing = intents[:KNOWN], intents[KNOWN : KNOWN + lacking]
    examples, seen = [row for row in shots if row.intent in known], {row.text for row in shots}

    def among(split):
        return [row for row in corpora.rows(f"{name}/{split}") if row.intent in known + missing]

    def bot(*more):
        return trained(protocols.declare([row._replace(spans=()) for row in (*examples, *more)]))

    logs, first = {row.text.strip(): row for row in among("train") if row.text not in seen}, bot()
    found = review(first, [*map(Entry, logs)], LABELS)
    named = set()
    for group in found.groups[:GROUPS]:
        ((intent, count),) = Counter(logs[message.text].intent for message in group).most_common(1)
        named |= {intent} if count >= PURE * len(group) else set()
    figures = {"missing intents found": len(named & {*missing})}
    if draws:
        test = among(corpora.split)
        before = scores(first, test)["accuracy"]

        def gain(texts):
            return scores(bot(*map(logs.get, texts)), test)["accuracy"] - before

        figures["accuracy before"] = before
        figures["gain from review"] = gain(message.text for message in found.to_label)
        figures["gain at random"] = fmean(gain(rng.sample([*logs], LABELS)) for _ in range(draws))
    return figures


def show(title, figures):
    print(f"{title}: " + ", ".join(f"{name} {value:.1f}" for name, value in figures.items()), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, metavar="CORPORA")
    parser.add_argument("--names", nargs="+", default=["hwu64", "banking77"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[10, 11, 12, 13])
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--missing", type=int, default=10, help="intents that only the logs have")
    parser.add_argument("--draws", type=int, default=1, help="random choices of labels for each bot")
    options = parser.parse_args()
    corpora = Corpora(options.corpora, options.split, None)
    for name in options.names:
        trials = []
        for seed in options.seeds:
            trials.append(trial(corpora, name, seed, options.missing, options.draws))
            show(f"{name}, seed {seed}", trials[-1])
        show(f"{name}, mean", {key: fmean(figures[key] for figures in trials) for key in trials[0]})


if __name__ == "__main__":
    main()
