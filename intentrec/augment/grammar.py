"""Enough grammar to find content words, guess their word class and put other words in their place.

Taggers trained on news read the commands of chat as nouns ("book a flight"), and need a download.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from intentrec.lang.en import word_classes as en
from intentrec.text import Offsets

Edit = tuple[int, int, str]

_TOKEN = re.compile(r"\w+(?:['’@./:-]\w+)*|[^\w\s]")
_SLOT = "{}"
_UNLIKELY = 0.002
_ARTICLE = re.compile(rf"(?<![\w'’-])({en.ARTICLE}|{en.ARTICLE_BEFORE_VOWEL}) $", re.IGNORECASE)
_VOWEL_SOUND = re.compile(en.VOWEL_SOUND)


class Word(NamedTuple):
    """A content word, or two that may be one entry of the dictionary."""

    start: int
    end: int
    phrase: str  # in lower case
    before: tuple[str, ...]  # the tokens before it
    after: str  # the next token

    def fit(self, tag: str) -> float:
        """How well a Penn Treebank tag suits the neighbours, from 0 to 1."""
        last = next((token for token in reversed(self.before) if token not in en.INTERPOSED), "")
        negated = last.endswith(en.NEGATED_ENDING)
        takes_object = self.after in en.OBJECTS or self.after in en.NOUN_OPENERS
        if self.phrase in en.VERB_AFTER_SUBJECT and not (last in en.SUBJECTS or last in en.MODALS or negated):
            return 0.0
        if last in en.NOUN_OPENERS:
            likely = ["NN", "NNS"] if _is_closed(self.after) else ["NN", "NNS", "JJ", "JJR", "JJS"]
        elif last in en.BE:
            likely = ["JJ", "JJR", "VBG", "VBN", "NN"]
        elif last in en.HAVE:
            likely = ["VBN", "NN", "NNS", "JJ"]
        elif last in en.SUBJECTS:
            likely = ["VB", "VBD", "VBZ", "VBG"]
        elif last in en.BEFORE_VERB or negated:
            likely = ["VB"]
        elif last in en.BEFORE_NOUN:
            likely = ["NN", "NNS", "JJ", "VBG"]
        elif not last or last in en.JOINTS or last in ",.;!?":
            likely = ["VB"] if takes_object or self.after == _SLOT else ["VB", "NN", "NNS", "JJ", "RB"]
        elif self.before[-2:-1] and self.before[-2] in en.DETERMINERS and not takes_object:
            return 0.05 if tag.startswith("VB") else 1.0
        elif takes_object:
            likely = ["VB", "VBD", "VBZ", "VBG"]
        else:
            return 0.2 if tag.startswith("VB") and last not in en.OBJECTS else 1.0
        return 1.0 if tag in likely else _UNLIKELY

    def carries_request(self, tag: str) -> bool:
        """Whether the opposite word would turn the sentence round.

        True of the main verb, and of what a statement says a thing is. "When do you close" still asks for
        the hours, and "remind me to sell milk" for a reminder.
        """
        opening = [token for token in self.before if token not in en.JOINTS | en.ADVERBS and token != ","]
        if any(token in en.ASKING | en.NEGATIONS or token.endswith(en.NEGATED_ENDING) for token in opening):
            return False
        if opening and opening[0] in en.AUXILIARIES:
            return False
        if tag == "JJ":
            return bool(opening) and opening[-1] in en.BE and len(opening) <= 3
        return tag.startswith("VB") and set(opening) <= en.BEFORE_REQUEST


def content_words(text: str, slots: Sequence[Offsets]) -> list[Word]:
    """The words that may be replaced, in order. A pair comes before its first word."""
    spans: list[Offsets] = []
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
            or (_is_closed(token) and not _is_main_verb(tokens, index))
        ):
            continue
        before, (second, third) = tuple(tokens[:index]), [*tokens[index + 1 : index + 3], "", ""][:2]
        if second in en.PARTICLES or not _is_closed(second):
            words.append(Word(start, spans[index + 1][1], f"{token} {second}", before, third))
        words.append(Word(start, end, token, before, second))
    return words


def replace(text: str, word: Word, phrase: str, slots: Sequence[Offsets]) -> list[Edit]:
    """The edits that put a phrase in the word's place, in its case and with the right article."""
    edits = [(word.start, word.end, _in_case_of(text[word.start : word.end], phrase))]
    article = _ARTICLE.search(text, 0, word.start)
    if article and not any(start <= article.start() < end for start, end in slots):
        fitting = en.ARTICLE_BEFORE_VOWEL if _VOWEL_SOUND.match(phrase) else en.ARTICLE
        edits.insert(
            0, (*article.span(1), fitting.upper() if text.isupper() else article[1][0] + fitting[1:])
        )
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
    if phrase in en.FUNCTION_WORDS or last == word.after or word.before[-1:] == (phrase,):
        return False
    return not (rest and last in en.PARTICLES and word.after in en.OBJECTS | en.PARTICLES)


def _has_far_particle(tokens: list[str], index: int) -> bool:
    """As "turn" has in "turn the lights off", where it means nothing alone."""
    ahead = [*tokens[index + 2 : index + 6], *[""] * 4][:4]
    return any(
        token in en.PARTICLES and (following in {"", *",.!?"} or following in en.AFTER_PARTICLE)
        for token, following in pairwise(ahead)
    )


def _is_main_verb(tokens: list[str], index: int) -> bool:
    """As in "do the dance", but not in "do the trains run"."""
    rest = [token for token in tokens[index + 1 :] if token not in en.COURTESIES | {".", "!"}]
    return tokens[index] in en.VERB_BEFORE_OBJECT and len(rest) == 2 and rest[0] in en.DETERMINERS


def _is_closed(token: str) -> bool:
    return token in en.FUNCTION_WORDS or len(token) < 2 or not (token.isascii() and token.isalpha())


def _in_case_of(model: str, phrase: str) -> str:
    if model.isupper():
        return phrase.upper()
    return phrase.capitalize() if model[0].isupper() else phrase
