"""How a language speaks of time, told in the tokens that the grammar reads.

Tokens are English words, but months are M1 to M12, weekdays W0 (Monday) to W6, and units Uhour and so on.
An ordinal ends in "th". H12/24 is the feast on that day, H11/27W6 the first Sunday from that day on, H-2 the
second day before Easter, and H-2o that before Orthodox Easter. "_" is a word that says nothing of time,
"please" one that a number before it cannot be counting, and a token that ends in "_" waits for a rule.
"""

from collections.abc import Callable
from typing import NamedTuple

# Pieces of patterns. In a line of tokens, a space follows each.
PART = "(?:morning|afternoon|evening|night|lunchtime)"
DAY_NAME = r"(?:[MW]\d+|H\S+|today|tomorrow|yesterday|tonight)"
HOUR = r"(?:2[0-4]|[01]?\d)"
_COUNT = r"(?:[\d./]+ |a |half |quarters? |couple |and |of |- ){1,5}"
LENGTH = rf"(?:{_COUNT}U\w+ ){{1,3}}(?:and (?:a )?(?:half|quarter) )?"


class Token(NamedTuple):
    start: int
    end: int
    word: str
    typed: str


class Rule(NamedTuple):
    """Replaces the tokens that `pattern` matches. The new ones share the place of the old in the text."""

    pattern: str
    replacement: str
    kinds: tuple[str, ...] = ()
    """The kinds that it is limited to."""


class Wording(NamedTuple):
    country: str
    """Whose holidays count, where the language tag names no region."""
    words: dict[str, str]
    """Tokens, with the spellings that stand for them: "next": "nächste(|n|r), kommende Woche".

    The empty token is for words that change nothing: "very".
    """
    rules: tuple[Rule, ...]
    also_words: frozenset[str]
    """Months and weekdays with an everyday sense, which a preposition or a number must rule out."""
    proposals: frozenset[str] = frozenset()
    """Words that are a time more often than not. On their own, they are left to the tagger."""
    compounds: str = "(?!)"
    """A pattern for the first half of a compound word."""
    counts_to_24: bool = False
    """Whether people write 18:00 for the evening, so that 6:00 is in the morning."""
    settle: Callable[[list[Token]], list[Token]] = list
    """Settles the words whose sense no rule can tell, since it hangs on how they were typed."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
