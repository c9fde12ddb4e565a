"""The senses of a word as written, with their synonyms and antonyms in the same inflection."""

import functools
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from zipfile import BadZipFile

from intentrec.errors import IntentRecError, missing_package

_CLASSES = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
_BASE_TAGS = {"n": "NN", "v": "VB", "a": "JJ", "r": "RB"}
_RARE_SENSES = 8  # past this rank, a sense counts only if WordNet's tagged corpus has it
_SHARE = 0.05  # of a replacement's uses must have the sense: "see" hardly ever means "escort"
_COMMON = 5  # uses in the tagged corpus that let a narrower verb stand in


class Sense(NamedTuple):
    name: str  # WordNet's, as in "reserve.v.04"
    lemma: str
    tag: str  # the word's Penn Treebank tag when it has this sense
    weight: float  # how often the word has this sense
    gloss: str
    synonyms: list[str]
    narrower: list[str]
    antonyms: list[str]


def look_up(phrase: str) -> list[Sense]:
    """Every sense of a lower-case word, or of a phrase such as "turned on" or "credit cards"."""
    wordnet = reader()
    senses = []
    for lemma, pos, tag in _analyses(phrase):
        entries = [entry for entry in wordnet.lemmas(lemma.replace(" ", "_"), pos) if entry.name().islower()]
        for rank, entry in enumerate(entries):
            if rank < _RARE_SENSES or _count(entry):
                synset = entry.synset()
                related = (
                    # "Listing" for "list" and "alarm clock" for "alarm" would teach nothing.
                    [form for form in _inflected(others, pos, tag) if not form.startswith(phrase)]
                    for others in (synset.lemmas(), _narrower(synset), _antonyms(entry))
                )
                weight = _count(entry) + 1 / (rank + 1)
                senses.append(Sense(synset.name(), lemma, tag, weight, _gloss(synset), *related))
    return senses


@contextmanager
def extra() -> Iterator[None]:
    """Around the import of a package that the `wsd` extra brings."""
    try:
        yield
    except ImportError as error:
        raise missing_package("augment", error.name, "wsd") from error


@functools.cache
def reader() -> Any:
    """NLTK's reader of WordNet. It needs that one data set, and downloads nothing."""
    with extra():
        import lemminflect  # noqa: F401
        import nltk
        from nltk.corpus.reader import WordNetCorpusReader

    class EnglishReader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """The map serves other languages only, and takes most of the time to load."""

    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            try:
                root = nltk.data.find("corpora/wordnet")
            except LookupError:
                root = nltk.data.find("corpora/wordnet.zip/wordnet/")
            return EnglishReader(root, None)
    except (LookupError, OSError, BadZipFile) as error:
        raise IntentRecError(
            "augment needs WordNet, and NLTK finds no complete copy. "
            "Install it with: python -m nltk.downloader wordnet"
        ) from error


def _analyses(phrase: str) -> Iterator[tuple[str, str, str]]:
    """Each lemma, word class and tag that give the phrase."""
    from lemminflect import getAllInflections, getAllLemmas

    for pos, word_class in _CLASSES.items():
        before, head, after = _split(phrase, pos)
        lemmas = getAllLemmas(head, word_class).get(word_class, ())
        for lemma in lemmas:
            for tag, forms in getAllInflections(lemma, word_class).items():
                if head in forms and tag != "VBP" and not (tag == "NNS" and head == lemma):
                    yield before + lemma + after, pos, tag
        if not lemmas:
            yield phrase, pos, _BASE_TAGS[pos]


def _split(phrase: str, pos: str) -> tuple[str, str, str]:
    """The word that inflects, between the rest: a verb's first, a noun's last."""
    if pos == "v":
        head, space, after = phrase.partition(" ")
        return "", head, space + after
    before, space, head = phrase.rpartition(" ")
    return before + space, head, ""


def _inflected(entries: Iterable[Any], pos: str, tag: str) -> list[str]:
    from lemminflect import getAllInflections

    phrases = []
    for entry in filter(_usual, entries):
        before, head, after = _split(entry.name().replace("_", " "), pos)
        if before:  # WordNet's long names for things, such as "electronic mail", are not what people type
            continue
        # Only listed forms: the library's guesser for other words loads a pickle.
        forms = getAllInflections(head, _CLASSES[pos])
        if tag == _BASE_TAGS[pos]:
            phrases.append(head + after)
        elif form := forms.get(tag) or (tag == "VBN" and forms.get("VBD")):
            phrases.append(form[0] + after)
    return list(dict.fromkeys(phrases))


def _antonyms(entry: Any) -> list[Any]:
    """WordNet opposes words, not senses, so "dislike" is the antonym of "like" and "hate" only its kin."""
    opposites = [other.synset() for own in entry.synset().lemmas() for other in own.antonyms()]
    stronger = [
        other for synset in opposites if synset.lexname() == "verb.emotion" for other in _narrower(synset)
    ]
    return [*entry.antonyms(), *(other for synset in opposites for other in synset.lemmas()), *stronger]


def _narrower(synset: Any) -> list[Any]:
    """A narrower verb is a manner of doing the same ("love" for "like"); a narrower noun is another thing."""
    kin = sorted(synset.hyponyms()) if synset.pos() == "v" else []
    return [entry for other in kin for entry in other.lemmas() if _count(entry) >= _COMMON]


def _usual(entry: Any) -> bool:
    """Whether a reader would take the word in this sense."""
    if (
        not (entry.name().islower() and entry.name().replace("_", "").isalpha())
        or entry.synset().usage_domains()
    ):
        return False
    uses = [_count(other) for other in reader().lemmas(entry.name(), entry.synset().pos().replace("s", "a"))]
    return _count(entry) + 1 >= _SHARE * (sum(uses) + len(uses))


def _count(entry: Any) -> int:
    return _counts().get(entry.key(), 0)


@functools.cache
def _counts() -> dict[str, int]:
    """NLTK's own `count` searches the file at each call."""
    with reader().open("cntlist.rev") as file:
        return {key: int(count) for key, _, count in map(str.split, file.read().splitlines())}


def _gloss(synset: Any) -> str:
    names = ", ".join(synset.lemma_names()).replace("_", " ")
    return "; ".join([f"{names}: {synset.definition()}", *synset.examples()[:2]])
