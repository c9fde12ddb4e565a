"""Enough English to find content words, guess their word class and put other words in their place.

Taggers trained on news read the commands of chat as nouns ("book a flight"), and need a download.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

Span = tuple[int, int]
Edit = tuple[int, int, str]


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_DETERMINERS = _set(
    "a an the my your his her its our their this that these those some any each every another"
)
_SUBJECTS = _set("i you u we they he she i'd i'll we'd we'll you'd you'll i've we've")
_OBJECTS = _set("me us him them it myself yourself something anything everything all")
_MODALS = _set(
    "can could will would shall should may might must do does did please pls kindly let's wanna gonna"
)
_BE = _set("am is are was were be been being i'm im it's that's you're we're they're isn't aren't wasn't")
_HAVE = _set("have has had having i've we've haven't hasn't")
_PARTICLES = _set("on off up down in out over back away")
_PREPOSITIONS = _set(
    "of for from with without about at by into as than through between after before per near"
)
_ASKING = _set("what what's whats when when's where where's which who who's whose why how how's if whether")
_NEGATIONS = _set("not no never cannot dont cant wont didnt doesnt isnt")
_ADVERBS = _set("just really also very so too quite still already ever only even always")
_JOINTS = _set("and or but then because hey hi hello ok okay yes yeah thanks")
_FUNCTION_WORDS = frozenset().union(
    *(_DETERMINERS, _SUBJECTS, _OBJECTS, _MODALS, _BE, _HAVE, _PARTICLES, _PREPOSITIONS, _ASKING),
    *(_NEGATIONS, _ADVERBS, _JOINTS),
    _set("to there here now much many more most less other else let done doing going well while mine"),
    _set("one two three four five six seven eight nine ten hundred thousand first second third last next"),
)
_WISHES = _set("want wants need needs like love wish")

_TOKEN = re.compile(r"\w+(?:['’@./:-]\w+)*|[^\w\s]")
_SLOT = "{}"
_UNLIKELY = 0.002
_ARTICLE = re.compile(r"(?<![\w'’-])(an?) $", re.IGNORECASE)
_VOWEL_SOUND = re.compile(r"(?!uni(?![mn])|u[rst][aeiou]|ubi|eu|ewe|one\b|once)[aeiou]|hour|hon[eo]|heir")


class Word(NamedTuple):
    """A content word, or two that may be one entry of the dictionary."""

    start: int
    end: int
    phrase: str  # in lower case
    before: tuple[str, ...]  # the tokens before it
    after: str  # the next token

    def fit(self, tag: str) -> float:
        """How well a Penn Treebank tag suits the neighbours, from 0 to 1."""
        last = next((token for token in reversed(self.before) if token not in _ADVERBS | {"not"}), "")
        takes_object = self.after in _OBJECTS or self.after in _DETERMINERS - {"that", "this"}
        if self.phrase == "like" and not (last in _SUBJECTS | _MODALS or last.endswith("n't")):
            return 0.0
        if last in _DETERMINERS - {"that", "this"}:
            likely = ["NN", "NNS"] if _is_closed(self.after) else ["NN", "NNS", "JJ", "JJR", "JJS"]
        elif last in _BE:
            likely = ["JJ", "JJR", "VBG", "VBN", "NN"]
        elif last in _HAVE:
            likely = ["VBN", "NN", "NNS", "JJ"]
        elif last in _SUBJECTS:
            likely = ["VB", "VBD", "VBZ", "VBG"]
        elif last in _MODALS or last == "to" or last.endswith("n't"):
            likely = ["VB"]
        elif last in _PREPOSITIONS | {"in", "on"}:
            likely = ["NN", "NNS", "JJ", "VBG"]
        elif not last or last in _JOINTS or last in ",.;!?":
            likely = ["VB"] if takes_object or self.after == _SLOT else ["VB", "NN", "NNS", "JJ", "RB"]
        elif self.before[-2:-1] and self.before[-2] in _DETERMINERS and not takes_object:
            return 0.05 if tag.startswith("VB") else 1.0
        elif takes_object:
            likely = ["VB", "VBD", "VBZ", "VBG"]
        else:
            return 0.2 if tag.startswith("VB") and last not in _OBJECTS | _SUBJECTS else 1.0
        return 1.0 if tag in likely else _UNLIKELY

    def carries_request(self, tag: str) -> bool:
        """Whether the opposite word would turn the sentence round.

        True of the main verb, and of what a statement says a thing is. "When do you close" still asks for
        the hours, and "remind me to sell milk" for a reminder.
        """
        opening = [token for token in self.before if token not in _JOINTS | _ADVERBS and token != ","]
        if any(token in _ASKING | _NEGATIONS or token.endswith("n't") for token in opening):
            return False
        if opening and opening[0] in {"is", "are", "am", "was", "were", "do", "does", "did", "has", "have"}:
            return False
        if tag == "JJ":
            return bool(opening) and opening[-1] in _BE and len(opening) <= 3
        return tag.startswith("VB") and set(opening) <= _SUBJECTS | _MODALS | _BE | _HAVE | _WISHES | {"to"}


def content_words(text: str, slots: Sequence[Span]) -> list[Word]:
    """The words that may be replaced, in order. A pair comes before its first word."""
    spans: list[Span] = []
    tokens: list[str] = []
    for match in _TOKEN.finditer(text):
        spans.append(match.span())
        in_slot = any(start < match.end() and match.start() < end for start, end in slots)
        tokens.append(_SLOT if in_slot else match[0].lower().replace("’", "'"))
    capitals_are_names = not (text.isupper() or text.istitle())
    words = []
    for index, (token, (start, end)) in enumerate(zip(tokens, spans, strict=True)):
        opens = index == 0 or tokens[index - 1] in ".!?"
        is_name = capitals_are_names and not opens and text[start].isupper()
        if (
            is_name
            or _has_far_particle(tokens, index)
            or (_is_closed(token) and not _is_main_do(tokens, index))
        ):
            continue
        before, (second, third) = tuple(tokens[:index]), [*tokens[index + 1 : index + 3], "", ""][:2]
        if second in _PARTICLES or not _is_closed(second):
            words.append(Word(start, spans[index + 1][1], f"{token} {second}", before, third))
        words.append(Word(start, end, token, before, second))
    return words


def replace(text: str, word: Word, phrase: str, slots: Sequence[Span]) -> list[Edit]:
    """The edits that put a phrase in the word's place, in its case and with the right article."""
    edits = [(word.start, word.end, _in_case_of(text[word.start : word.end], phrase))]
    article = _ARTICLE.search(text, 0, word.start)
    if article and not any(start <= article.start() < end for start, end in slots):
        ending = ("N" if text.isupper() else "n") if _VOWEL_SOUND.match(phrase) else ""
        edits.insert(0, (*article.span(1), article[1][0] + ending))
    return edits


def apply(text: str, edits: Iterable[Edit], offset: int = 0) -> str:
    """The text, which starts at `offset` of the whole, with those of the edits that lie in it."""
    length = len(text)
    for start, end, new in sorted(edits, reverse=True):
        if offset <= start < offset + length:
            text = text[: start - offset] + new + text[end - offset :]
    return text


def fits_in(word: Word, phrase: str) -> bool:
    """False where the phrase would break the sentence: "call off it", "go on on"."""
    *rest, last = phrase.split()
    if phrase in _FUNCTION_WORDS or last == word.after or word.before[-1:] == (phrase,):
        return False
    return not (rest and last in _PARTICLES and word.after in _OBJECTS | _PARTICLES)


def _has_far_particle(tokens: list[str], index: int) -> bool:
    """As "turn" has in "turn the lights off", where it means nothing alone."""
    ahead = [*tokens[index + 2 : index + 6], *[""] * 4][:4]
    return any(
        token in _PARTICLES and (following in {"", "in", "please", *",.!?"} or following in _PREPOSITIONS)
        for token, following in pairwise(ahead)
    )


def _is_main_do(tokens: list[str], index: int) -> bool:
    """As in "do the dance", but not in "do the trains run"."""
    rest = [token for token in tokens[index + 1 :] if token not in {"please", ".", "!"}]
    return tokens[index] == "do" and len(rest) == 2 and rest[0] in _DETERMINERS


def _is_closed(token: str) -> bool:
    return token in _FUNCTION_WORDS or len(token) < 2 or not (token.isascii() and token.isalpha())


def _in_case_of(model: str, phrase: str) -> str:
    if model.isupper():
        return phrase.upper()
    return phrase.capitalize() if model[0].isupper() else phrase
