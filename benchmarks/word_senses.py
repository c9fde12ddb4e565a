"""How often each way of choosing a word's sense is right on chat text.

    python -m nltk.downloader wordnet
    python benchmarks/word_senses.py

word_senses.tsv holds model-written sentences, each with one word in brackets and the model-labelled
WordNet 3.0 senses that suit it. Settings are chosen on its odd lines; the even lines are the test.
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from intentrec.augment import lesk, senses
from intentrec.augment.memo import Memo
from intentrec.encoder import catalog

LESK_WEIGHTS = 0.25, 0.5, 1, 2, 4


class Case(NamedTuple):
    text: str
    word: str
    start: int
    right: list[str]


def cases():
    rows = [line.split("\t") for line in Path(__file__).with_suffix(".tsv").read_text().splitlines()]
    return [
        Case(re.sub(r"[][]", "", text), re.split(r"[][]", text)[1], text.index("["), right.split())
        for text, right in rows
    ]


def by_lesk(method, case):
    word_class = case.right[0].split(".")[1]
    choose = getattr(lesk.methods(), method)
    return choose(lesk.context(case.text), case.word, word_class, context_is_lemmatized=True).id


def by_votes(weights, case, memo):
    for choice in senses.choices(case.text, [], memo):
        if choice.word.start == case.start:
            return choice.senses[(weights @ senses.votes(case.text, choice, memo)).argmax()].name
    return ""


def main():
    labelled = cases()
    memo = Memo(catalog.sources("fast")[0])

    def report(name, chosen):
        right = [sense in case.right for sense, case in zip(chosen, labelled, strict=True)]
        print(f"| {name} | {sum(right[::2])} | {sum(right[1::2])} |")

    print(f"| Method | Tuning, of {len(labelled[::2])} | Test, of {len(labelled[1::2])} |\n|---|---|---|")
    for method in ("simple_lesk", "adapted_lesk", "cosine_lesk"):
        report(f"pywsd `{method}`, told the word class", [by_lesk(method, case) for case in labelled])
    frequency, gloss, _ = senses.WEIGHTS
    mixes = {
        "Frequency": (1, 0, 0),
        "Gloss": (0, 1, 0),
        "Frequency and gloss": (frequency, gloss, 0),
        **{f"All three, Lesk at {weight}": (frequency, gloss, weight) for weight in LESK_WEIGHTS},
    }
    for name, weights in mixes.items():
        chosen = [by_votes(np.array(weights), case, memo) for case in labelled]
        report(name + " (shipped)" * (weights == senses.WEIGHTS), chosen)


if __name__ == "__main__":
    main()
