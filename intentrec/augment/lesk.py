"""pywsd's Lesk, run on the WordNet that NLTK has."""

import functools
import importlib.util
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from intentrec.augment import wordnet


def overlaps(text: str, lemma: str) -> dict[str, int]:
    """For each sense, the number of the text's words that its gloss or its kin have (adapted Lesk)."""
    ranked = methods().adapted_lesk(
        context(text), lemma, context_is_lemmatized=True, nbest=True, keepscore=True
    )
    return {synset.id: shared for shared, synset in ranked or ()}


def context(text: str) -> str:
    """The text as pywsd takes one that it need not tag."""
    return " ".join(map(_lemma, methods().word_tokenize(text.lower())))


@functools.cache
def methods() -> ModuleType:
    """A copy of `pywsd.lesk` that needs no further data, so that a program's own pywsd stays as it is.

    Left alone, pywsd downloads another WordNet unasked, and wants NLTK's tagger and sentence splitter.
    """
    with wordnet.extra():
        spec = importlib.import_module("pywsd.lesk").__spec__
    assert spec and spec.loader
    lesk = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(lesk)
    tokenize = functools.partial(lesk.word_tokenize, preserve_line=True)
    vars(lesk).update(wn=_Lexicon(), word_tokenize=tokenize, lemmatize=_lemma)
    return lesk


def _lemma(word: str, pos: str | None = None) -> str:
    return wordnet.reader().morphy(word, pos) or word


@dataclass(frozen=True)
class _Synset:
    """NLTK's synset as pywsd expects it from the `wn` package."""

    id: str

    def __getattr__(self, name: str) -> Any:
        return getattr(wordnet.reader().synset(self.id), name)

    def lemmas(self) -> list[str]:
        return [name.replace("_", " ") for name in self.lemma_names()]

    def hyponyms(self) -> list["_Synset"]:
        return self._linked("hyponyms")

    def hypernyms(self) -> list["_Synset"]:
        return self._linked("hypernyms")

    def holonyms(self) -> list["_Synset"]:
        return self._linked("member_holonyms", "part_holonyms", "substance_holonyms")

    def meronyms(self) -> list["_Synset"]:
        return self._linked("member_meronyms", "part_meronyms", "substance_meronyms")

    def get_related(self, relation: str) -> list["_Synset"]:
        return self._linked("similar_tos" if relation == "similar" else relation + "s")

    def _linked(self, *relations: str) -> list["_Synset"]:
        return [_Synset(other.name()) for relation in relations for other in self.__getattr__(relation)()]


class _Lexicon:
    synset = _Synset

    def synsets(self, form: str, pos: str | None = None) -> list[_Synset]:
        return [_Synset(synset.name()) for synset in wordnet.reader().synsets(form.replace(" ", "_"), pos)]
