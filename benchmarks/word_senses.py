"""How often each way of choosing a word's sense is right on chat text.

    python -m nltk.downloader wordnet stopwords punkt_tab averaged_perceptron_tagger_eng
    python benchmarks/word_senses.py

word_senses.tsv holds model-written sentences, each with one word in brackets and the model-labelled
WordNet 3.0 senses that suit it. Settings are chosen on its odd lines; the even lines are the test.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import nltk
import numpy as np
import pywsd
from pywsd.utils import penn2morphy

from intentrec.augment import senses, wordnet
from intentrec.augment.memo import Memo
from intentrec.encoder import catalog
from intentrec.encoder.cached import CachedEncoder


class Case(NamedTuple):
    text: str
    word: str
    start: int
    right: list[str]


@dataclass(frozen=True)
class Synset:
    """NLTK's synset as pywsd expects it from the `wn` package."""

    id: str

    def __getattr__(self, name: str) -> Any:
        return getattr(wordnet.reader().synset(self.id), name)

    def lemmas(self) -> list[str]:
        return [name.replace("_", " ") for name in self.lemma_names()]

    def hyponyms(self) -> list["Synset"]:
        return self._linked("hyponyms")

    def hypernyms(self) -> list["Synset"]:
        return self._linked("hypernyms")

    def holonyms(self) -> list["Synset"]:
        return self._linked("member_holonyms", "part_holonyms", "substance_holonyms")

    def meronyms(self) -> list["Synset"]:
        return self._linked("member_meronyms", "part_meronyms", "substance_meronyms")

    def get_related(self, relation: str) -> list["Synset"]:
        return self._linked("similar_tos" if relation == "similar" else relation + "s")

    def _linked(self, *relations: str) -> list["Synset"]:
        return [Synset(other.name()) for relation in relations for other in self.__getattr__(relation)()]


class Lexicon:
    """Gives pywsd the WordNet that the labels name. Left alone, it would download another."""

    synset = Synset

    def synsets(self, form: str, pos: str | None = None) -> list[Synset]:
        return [Synset(synset.name()) for synset in wordnet.reader().synsets(form, pos)]


def cases() -> list[Case]:
    rows = [line.split("\t") for line in Path(__file__).with_suffix(".tsv").read_text().splitlines()]
    return [
        Case(re.sub(r"[][]", "", text), re.split(r"[][]", text)[1], text.index("["), right.split())
        for text, right in rows
    ]


def tagged_class(case: Case) -> str | None:
    return penn2morphy(dict(nltk.pos_tag(case.text.split()))[case.word], returnNone=True)


def labelled_class(case: Case) -> str:
    return case.right[0].split(".")[1]


def lesk(method: Callable[..., Any], word_class: Callable[[Case], str | None]) -> Callable[[Case], str]:
    return lambda case: method(case.text, case.word, pos=word_class(case)).id


def choosers(memo: Memo) -> dict[str, Callable[[Case], str]]:
    def by_scores(gloss_weight: float) -> Callable[[Case], str]:
        def choose(case: Case) -> str:
            for reading in senses.readings(case.text, [], memo):
                if reading.word.start == case.start:
                    return reading.senses[senses.scores(case.text, reading, memo, gloss_weight).argmax()].name
            return ""

        return choose

    methods = [pywsd.simple_lesk, pywsd.adapted_lesk, pywsd.cosine_lesk]
    return {
        **{f"pywsd `{method.__name__}`, NLTK's tagger": lesk(method, tagged_class) for method in methods},
        **{
            f"pywsd `{method.__name__}`, told the word class": lesk(method, labelled_class)
            for method in methods
        },
        "Most frequent sense": by_scores(0),
        "Nearest gloss by encoder": by_scores(1e4),
        "Nearest gloss and frequency together (shipped)": by_scores(senses.GLOSS_WEIGHT),
    }


def main() -> None:
    pywsd._wordnet._instance = Lexicon()
    labelled = cases()
    memo = Memo(CachedEncoder(catalog.load(catalog.sources("fast"))[0]))
    print(f"| Method | Tuning, of {len(labelled[::2])} | Test, of {len(labelled[1::2])} |\n|---|---|---|")
    for name, choose in choosers(memo).items():
        right = np.array([choose(case) in case.right for case in labelled])
        print(f"| {name} | {right[::2].sum()} | {right[1::2].sum()} |")


if __name__ == "__main__":
    main()
