"""What every reader is given, and what it gives back."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from functools import cache, lru_cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import combining, normalize

import regex
from rapidfuzz.distance import OSA

from intentrec.errors import IntentRecError
from intentrec.lang.wording import Amounts

if TYPE_CHECKING:
    from babel import Locale

WORD = r"[^\W\d_]+"


class Bound(IntEnum):
    """Whether a day or a time is only the edge of a phrase that is open on one side."""

    NONE = 0
    NAMED = 1  # it is still the one that matters: "by Friday", "starting Monday"
    LIMIT = 2  # it only rules others out: "before Friday", "no later than Friday"


@dataclass(frozen=True, slots=True)
class Match:
    """`text[start:end]` means `value`."""

    start: int
    end: int
    value: object
    sure: bool = True
    """False for a proposal: words that mean this only if their context calls for the kind."""
    bound: Bound = Bound.NONE


class Text:
    """A text in a language."""

    def __init__(self, typed: str, tag: str) -> None:
        self.typed = typed
        self.folded = fold(typed)
        self.language, self.region = split_tag(tag)

    @property
    def amounts(self) -> Amounts:
        words: Amounts = words_of(self.language).AMOUNTS
        return words

    def before(self, pattern: str, position: int) -> re.Match[str] | None:
        """`pattern` in the folded text, ending at `position`. It may look a few words back."""
        return compiled(rf"(?:{pattern})\Z").search(self.folded, max(position - 32, 0), position)

    def after(self, pattern: str, position: int) -> re.Match[str] | None:
        """`pattern` in the folded text, starting at `position`."""
        return compiled(pattern).match(self.folded, position)

    def is_code(self, start: int, end: int) -> bool:
        """Whether a word is in capitals, and not because the words around it are too."""
        nearby = self.typed[max(start - 80, 0) : end + 80]
        return self.typed[start:end].isupper() and not (nearby.isupper() and len(nearby.split()) > 2)

    def around(self, pattern: str, position: int) -> bool:
        """Whether `pattern` matches at `position`. Unlike with `after`, it may look behind at any length."""
        return bool(compiled_freely(pattern).match(self.folded, position))


class Search(NamedTuple):
    kind: str
    text: Text
    now: datetime
    future: bool
    """Whether "Monday" is the one to come, rather than the one gone by."""
    bare: bool
    """Whether forms count that are only clear as the answer to a question."""


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile on first use. The cache inside `re` is slower, and the host program can flush it."""
    return re.compile(pattern)


compiled_freely = cache(regex.compile)


def as_meant(word: str, names: tuple[str, ...]) -> str:
    """The name that `word` is one slip of the finger from, or else the word.

    A short name has too many real words beside it ("viernes", "vienes"), so its letters must all be there.
    """
    if word in names or len(word) < 6:
        return word
    for name in names:
        is_near = word[0] == name[0] and OSA.distance(word, name) == 1 and word != f"{name}s"
        if is_near and (len(name) >= 8 or set(word) == set(name)):
            return name
    return word


def without_accents(word: str) -> str:
    return "".join(letter for letter in normalize("NFD", word.casefold()) if not combining(letter))


def fold(text: str) -> str:
    """Lower case with plain digits, spaces and dashes, one character for each, so that offsets hold."""
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


_LOOK_ALIKES = {"’": "'", "‘": "'", "‐": "-", "‑": "-", "–": "-", "—": "-", "−": "-", "º": "°", "˚": "°"}


@lru_cache(maxsize=1024)
def _fold_character(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    if character.isspace():
        return " "
    if "！" <= character <= "￦":
        character = normalize("NFKC", character)
    return _LOOK_ALIKES.get(character) or character.lower()[0]


@cache
def words_of(language: str) -> ModuleType:
    """The language's module in `lang`."""
    return import_module(f"intentrec.lang.{language}")


@cache
def split_tag(tag: str) -> tuple[str, str | None]:
    """The language and the region of a tag such as "en", "pt-BR" or "zh_Hant_TW"."""
    parts = re.fullmatch(r"(?ai)([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}|\d{3}))?(?:[-_]\w+)*", tag)
    if not parts:
        raise IntentRecError(f"{tag!r} is not a language tag. Use one such as 'en', 'en-GB' or 'pt-BR'.")
    region = parts[2] and parts[2].upper()
    return parts[1].lower(), "GB" if region == "UK" else region


def locale(language: str, region: str | None) -> "Locale":
    from babel import Locale, localedata

    return Locale(language, region if localedata.exists(f"{language}_{region}") else None)


def country(language: str, region: str | None) -> str | None:
    """The region, or else the country where most of the language's speakers live."""
    from babel.core import get_global, parse_locale

    return region or parse_locale(get_global("likely_subtags").get(language, language))[1]
