"""What every reader is given, and what it gives back."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import NamedTuple
from unicodedata import normalize


@dataclass(frozen=True, slots=True)
class Match:
    """`text[start:end]` means `value`."""

    start: int
    end: int
    value: object
    sure: bool = True
    """False for a proposal: words that mean this only if their context calls for the kind."""


class Query(NamedTuple):
    kind: str
    text: str
    folded: str
    """`fold(text)`."""
    language: str
    region: str | None
    now: datetime
    future: bool
    """Whether "Monday" is the one to come, rather than the one gone by."""
    bare: bool
    """Whether forms count that are only clear as the answer to a question."""

    def before(self, pattern: str, position: int) -> re.Match[str] | None:
        """`pattern` in the folded text, ending at `position`. It may look a few words back."""
        return compiled(rf"(?:{pattern})\Z").search(self.folded, max(position - 32, 0), position)

    def after(self, pattern: str, position: int) -> re.Match[str] | None:
        """`pattern` in the folded text, starting at `position`."""
        return compiled(pattern).match(self.folded, position)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile on first use. The cache inside `re` is slower, and the host program can flush it."""
    return re.compile(pattern)


def fold(text: str) -> str:
    """Lower case with plain digits, spaces and dashes, one character for each, so that offsets hold."""
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


_LOOK_ALIKES = {"’": "'", "‘": "'", "‐": "-", "‑": "-", "–": "-", "—": "-", "−": "-", "º": "°", "˚": "°"}


def _fold_character(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    if character.isspace():
        return " "
    if "！" <= character <= "￦":
        character = normalize("NFKC", character)
    return _LOOK_ALIKES.get(character) or character.lower()[0]
