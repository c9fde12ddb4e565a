"""The form in which a language gives the built-in entities its words, and the rules that languages share.

A language's module has `AMOUNTS`, `SAMPLES` and, if dates are read in it, `TIMES`.

`TIMES` tells how to respell a text as the tokens that the grammar of dates reads. Tokens are English words,
but months are M1 to M12, weekdays W0 (Monday) to W6, and units Uhour and so on. An ordinal ends in "th".
H12/24 is the feast on that day, H11/27W6 the first Sunday from that day on, H-2 the second day before Easter,
and H-2o that before Orthodox Easter. "_" is a word that says nothing of time, "please" one that a number
before it cannot be counting, and a token that ends in "_" waits for a rule.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Amounts(NamedTuple):
    """The few words that text2num and Babel do not supply. Each string is a regular expression."""

    article: str
    minus: str
    and_a_half: str
    percent: str
    degrees: str
    below_zero: str
    cents: str
    conjunction: str
    between: str
    range_from: str
    range_to: str
    ordinal: str
    """The ending after digits."""
    scales: Mapping[str, int] = {}
    """Words that multiply the number before them."""
    currency_noun: int = -1
    """Which word of a currency's name is its noun: -1 for "Swiss francs", 0 for "francs suisses"."""
    currency_slang: Mapping[str, str] = {}
    """Other names of currencies, each with its name in CLDR."""


class Rule(NamedTuple):
    """Replaces the tokens that `pattern` matches. The new ones share the place of the old in the text."""

    pattern: str
    replacement: str
    kinds: tuple[str, ...] = ()
    """The kinds that it is limited to."""
    typed: str = ""
    """A pattern for how the first token must have been typed."""


class Times(NamedTuple):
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
    suffixes: Mapping[str, str] = {}
    """Words that have their token only where they touch a number: "90s"."""
    odd_words: str = "(?!)"
    """A pattern for words that are no plain run of letters: "o'clock", the "Freitag" of "Freitagabend"."""
    decimal_comma: bool = True
    counts_to_24: bool = False
    """Whether people write 18:00 for the evening, so that 6:00 is in the morning."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Pieces of patterns. In a line of tokens, a space follows each.
PART = "(?:morning|afternoon|evening|night|lunchtime)"
DAY_NAME = r"(?:[MW]\d+|H\S+|today|tomorrow|yesterday|tonight)"
HOUR = r"(?:2[0-4]|[01]?\d)"
_COUNT = r"(?:[\d./]+ |a |half |quarters? |couple |and |of |- ){1,5}"
LENGTH = rf"(?:{_COUNT}U\w+ ){{1,3}}(?:and (?:a )?(?:half|quarter) )?"
MOMENTS = ("date", "time", "datetime", "datetime_range")
CLOCK = rf"(?:{HOUR}(?::\d\d)?|noon|midnight)"
_CYCLE = r"(?:Uweek|Umonth|Uyear|weekend|quarter|[MW]\d+|H\S+)"

_RANGES = ("datetime_range",)
_PERIOD = r"M|\d{4} |(?:this|next|last|the) U(?:week|month|year) "
_NO_BOUND = r"(?<!\b(?:by|until|before|after|since|starting|between|from|to|and) (?:the )?)"
ANY_LANGUAGE = (
    Rule(r"orthodox_ (H[+-]\d+) |(H[+-]\d+) orthodox_ ", r"\1\2o"),
    # Another calendar's Christmas or New Year is on another day.
    Rule(r"(?:orthodox_|calendar_) (H\S+) |(H\S+) (?:orthodox_|calendar_) ", "_"),
    Rule(rf"today (?=in {LENGTH})", ""),
    Rule(r"later (?:on )?(?=today )", "right now until", _RANGES),
    Rule(rf"(early|late) ({DAY_NAME}) ({PART}) ", r"\2 \1 \3", _RANGES),
    # On its own, the end of a month is its last days. As a bound, it is its last instant.
    Rule(rf"{_NO_BOUND}(?:start|beginning) of (?={_PERIOD})", "early", _RANGES),
    Rule(rf"{_NO_BOUND}end of (?={_PERIOD})", "late", _RANGES),
)
# CLDR's abbreviations are often words too ("so", "mar", "jeu"), so they count only beside a date or a time.
ABBREVIATIONS = (
    Rule(r"(?<=\d(?:th)? (?:of |- )?)m(\d+)_ |m(?!3_)(\d+)_ (?=\d+ (?![U_]))", r"M\1\2"),
    Rule(
        r"w(\d)_ (?=(?:, |at |the )?\d|(?:-|to|until) w\d_ )"
        r"|(?<=w\d_ (?:-|to|until) )w(\d)_ |(?<=^ )w(\d)_ $",
        r"W\1\2\3",
    ),
    Rule(r"(?<=on the |next |this |last )w(\d)_ ", r"W\1"),
)
# "15.10." and "am 15.10" are dates, and "um 15.10" is a time.
DOTTED_DATES = (
    Rule(r"(?<=at |around )(\d\d?)\.(\d\d)(?:th)? ", r"\1:\2"),
    Rule(r"(\d\d?)\.0?(\d|1[0-2])th |(?<=the )(\d\d?)[./]0?(\d|1[0-2]) (?!oclock |U|of )", r"\1\3th M\2\4"),
)
# "Hace dos días", "la semaine prochaine" and "übernächsten Montag", in the order of the English.
WORD_ORDER = (
    Rule(rf"ago_ (?:around )?({LENGTH})", r"\1 ago"),
    Rule(r"(?<=the |^ )(\d+) (next|last|gone_) (U\w+) ", r"\2 \1 \3"),
    Rule(rf"(?:the )?(?<! \d+ (?=U))({_CYCLE}) (?:next|following) (?!{_CYCLE} )", r"next \1"),
    Rule(rf"(?:the )?(?<! \d+ (?=U))({_CYCLE}) (?:last|gone_) (?!{_CYCLE} )", r"last \1"),
    Rule(rf"(?:the )?gone_ ({_CYCLE}) |gone_ (?=\d+ U)", r"last \1"),
    Rule(r"the (next|coming) (?!\d)", r"\1"),
    Rule(rf"(\d+) (U\w+) (next|last) (?!{_CYCLE} )", r"\3 \1 \2"),
    Rule(rf"(?:the )?second_next_ ({_CYCLE}) ", r"the \1 after next"),
    Rule(rf"(?:the )?second_last_ ({_CYCLE}) ", r"the \1 before last"),
    Rule(r"the (?=W\d (?!after |before )|H|M|this |last (?:W\d|weekend) (?!of |in ))", ""),
    Rule(r"(?<=W\d )(?=the \d\d? )the (\d\d?) ", r"the \1th"),
)
# Where the article marks the day of the month, and "de ... à" a range.
ROMANCE_DATES = (
    Rule(r"(?<=the |W\d )([012]?\d|3[01]) (?![UW]|next |last |oclock |am |pm |things_ |% )", r"\1th"),
    Rule(r"(?<=the \d+th )0?(\d|1[0-2]) (?=\d|$|[.,!?] )", r"M\1"),
    Rule(rf"(?<={DAY_NAME} |\d |th )at (?={DAY_NAME} )", "to"),
    Rule(rf"(?<=(?:of|from) {CLOCK} (?:oclock )?(?:in the {PART} )?)at (?={CLOCK} )", "to"),
    Rule(
        rf"(?:(?<!\d |th )of (?=(?:the )?(?:{DAY_NAME}|\d))|of (?={CLOCK} ))"
        r"(?=(?:(?!of [^M])[^_ ]+ ){1,7}(?:to|until) )",
        "from",
    ),
)
