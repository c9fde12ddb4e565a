"""Bots with about five examples an intent, against near misses: intentrec beside Rasa and SetFit.

CORPORA holds small-bots/{english,languages}.jsonl. Peers run on the English bots only. Their first run takes
about half an hour, and their answers stay in the user's cache folder.
"""

import argparse
import hashlib
import json
import tempfile
from collections import defaultdict
from pathlib import Path

from peers.environments import HOME
from peers.measure import run, write_rows
from peers.protocol import read_rows

from intentrec import Intent, IntentRec

NEAR_MISSES = ("opposite", "other_action", "other_object", "about", "report", "declined")
SURE, FIRED = 0.9, 0.12


def bots(path):
    found = defaultdict(lambda: {"train": [], "test": []})
    for row in read_rows(path):
        found[row["bot"]][row["split"]].append(row)
    return found


def ours(train, test, **settings):
    examples = defaultdict(list)
    for row in train:
        examples[row["intent"]].append(row["text"])
    bot = IntentRec(**settings)
    bot.add(*(Intent(intent, texts) for intent, texts in examples.items()))
    # With no threshold, so that the answers can be scored at any.
    results = bot.train_afresh(bot.spec(), 0).parse_batch([row["text"] for row in test])
    return [{"intent": result.intent, "confidence": result.confidence} for result in results]


def theirs(peer, train, test):
    kept = (
        HOME
        / "answers"
        / f"{peer}-{hashlib.sha256(json.dumps([train, test]).encode()).hexdigest()[:12]}.json"
    )
    if not kept.exists():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            run(peer, "train", write_rows(folder / "train.jsonl", train), folder)
            report = run(peer, "parse", folder, write_rows(folder / "test.jsonl", test))
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(report["predictions"]))
    return json.loads(kept.read_text())


def figures(pairs):
    """`pairs` holds each test row with its answer."""

    def share(rows, threshold=0.5):
        """Of requests, those that are served; of other texts, those that fire."""
        acted = [
            a["intent"] and a["confidence"] >= threshold and r["intent"] in (None, a["intent"])
            for r, a in rows
        ]
        return 100 * sum(map(bool, acted)) / len(acted)

    def of(*kinds):
        return [(row, answer) for row, answer in pairs if row["kind"] in kinds]

    requests, near = [(row, answer) for row, answer in pairs if row["intent"]], of(*NEAR_MISSES)
    sure = [a["intent"] == r["intent"] for r, a in pairs if a["intent"] and a["confidence"] >= SURE]
    ranked = sorted((a["confidence"] if a["intent"] else 0 for _, a in near), reverse=True)
    return {
        "served": share(requests),
        "near misses fired": share(near),
        f"right at {SURE} or more": 100 * sum(sure) / max(len(sure), 1),
        f"served where {FIRED:.0%} fire": share(requests, ranked[int(FIRED * len(near))] + 1e-12),
    } | {kind: share(of(kind)) for kind in dict.fromkeys(row["kind"] for row, _ in pairs)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, metavar="CORPORA")
    systems = "fast", "accurate", "multilingual", "rasa", "setfit"
    parser.add_argument("--systems", nargs="+", choices=systems, default=systems)
    parser.add_argument("--augment", action="store_true", help="for intentrec's English bots")
    options = parser.parse_args()
    for system in options.systems:
        foreign = system == "multilingual"
        pairs = []
        for name, bot in bots(
            options.corpora / f"small-bots/{'languages' if foreign else 'english'}.jsonl"
        ).items():
            if system in ("rasa", "setfit"):
                answers = theirs(system, **bot)
            else:
                settings = {"language": name[:2]} if foreign else {"augment": options.augment}
                answers = ours(**bot, encoder=system, **settings)
            pairs += zip(bot["test"], answers, strict=True)
        print(
            f"{system}: " + ", ".join(f"{name} {value:.1f}" for name, value in figures(pairs).items()),
            flush=True,
        )


if __name__ == "__main__":
    main()
