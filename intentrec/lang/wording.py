"""The form in which a language gives the built-in entities its words, and the rules that languages share.

A language's module has `AMOUNTS`, `SAMPLES` and, if dates are read in it, `TIMES`.

`TIMES` tells how to respell a text as the tokens that the grammar of dates reads. Tokens are English words,
but months are M1 to M12, weekdays W0 (Monday) to W6, and units Uhour and so on. An ordinal ends in "th".
H12/24 is the feast on that day, H11/27W6 the first Sunday from that day on, H-2 the second day before Easter,
and H-2o that before Orthodox Easter. H@IL:Yom+Kippur:1 begins when that country's holiday of that English
name does, and lasts one day; in place of the days may stand the holiday that ends it. "_" is a word that says
nothing of time, "please" one that a number before it cannot be counting, "weekdays" stands for days that are
not read, "dawn" for such a time, and "elsewhere" for such a zone. A token that ends in "_" waits for a rule.
In a table, "by^" and "starting^" are those tokens where they only set a limit: "no later than".
"""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

NEVER = "(?!)"
LIMITS = "^"


class Meanings:
    """Numbers, each with a pattern for the words that mean it. The patterns have no groups of their own."""

    def __init__(self, patterns: Mapping[float, str]) -> None:
        self.pattern = f"(?:{'|'.join(f'({pattern})' for pattern in patterns.values()) or NEVER})"
        self._numbers = [Decimal(str(number)) for number in patterns]

    def of(self, found: re.Match[str]) -> Decimal:
        assert found.lastindex
        return self._numbers[found.lastindex - 1]


class Amounts(NamedTuple):
    """The words that text2num and Babel do not supply. Each string is a regular expression."""

    article: str
    minus: str
    point: str
    conjunction: str
    between: str
    range_from: str
    range_to: str
    ordinal: str
    """The ending after digits."""
    few: str
    """These make the scale after them vague: "a few hundred"."""
    added: Meanings
    """Fractions that follow a number: "and a half"."""
    parts: Meanings
    """Denominators: the "thirds" of "two thirds"."""
    percent: str
    degrees: str
    below_zero: str
    cents: str
    other_units: str
    """What a number may count that makes it no sum of money, percentage or temperature."""
    of: str = NEVER
    """Between a fraction and its scale, or a scale and its currency: "millions d'euros"."""
    idioms: Meanings = Meanings({})
    """Numbers that text2num does not read: "a couple"."""
    scales: Meanings = Meanings({})
    """Words that multiply the number before them."""
    goes_on: str = NEVER
    """After a number, these show that it is a piece of an amount that is not read: "20 odd"."""
    goes_back: str = NEVER
    """The same, before it: "double five"."""
    binds: str = NEVER
    """The same, between two: "1 over 3"."""
    counted: str = NEVER
    """After two numbers, this shows that they are two: "two twenty dollar bills"."""
    word: str = ""
    """A pattern for a word, where numbers are written together with other words."""
    spellings: Mapping[str, str] = {}
    """Spellings of numbers, each with the one that text2num knows."""
    often_mistyped: tuple[str, ...] = ()
    no_number: str = NEVER
    """Words that text2num wrongly takes for numbers."""
    only_a_word: str = NEVER
    """Ends in a number that has another sense there: "the red one"."""
    no_rank: str = NEVER
    """Begins with an ordinal that has another sense there: the "second" of "wait a second"."""
    labels: str = NEVER
    """After these, a letter is part of a number: "seat 12C"."""
    money_scales: Meanings = Meanings({})
    """Letters that are a scale only in a sum of money: "$5m"."""
    pence: str = NEVER
    after_a_price: str = NEVER
    """Words that the "50" of "5 pounds 50" cannot be counting."""
    no_money: str = NEVER
    """Begins with the name of a currency that has another sense there: "pounds of apples"."""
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
    odd_words: str = NEVER
    """A pattern for words that are no plain run of letters: "o'clock", the "Freitag" of "Freitagabend"."""
    decimal_comma: bool = True
    counts_to_24: bool = False
    """Whether people write 18:00 for the evening, so that 6:00 is in the morning."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def counting(numbers: str, *, percent: str, degrees: str, euros: str) -> dict[str, str]:
    """Samples of `numbers`, alone and with each unit."""
    units = {"percentage": percent, "temperature": degrees, "money": euros}
    counts = ["20", *numbers.split("|")]
    return {"number": numbers} | {
        kind: "|".join(f"{n} {unit}" for n in counts) for kind, unit in units.items()
    }


# The holidays library names the feasts of other calendars. These have other names too, or last longer than
# the days off that it lists.
ANY_LANGUAGE_WORDS = {
    "H@IL:Rosh+Hashanah:2": "rosh hashanah",
    "H@IL:Sukkot:7": "sukkot",
    "H@IL:Hanukkah:8": "(h|ch)anu(k|kk)a(|h)",
    "H@IL:Pesach:8": "pes(|s)a(ch|h|j)",
    "H@IL:Shavuot:2": "shavuot",
    "H@MV:First+Day+of+Ramadan:Eid+al-Fitr": "ramadan",
    "H@MV:Prophet's+Birthday:1": "mawlid",
    "H@TR:Eid+al-Fitr:1": "(eid|aïd|id) (al|el|ul)-fitr",
    "H@TR:Eid+al-Adha:1": "(eid|aïd|id) (al|el|ul)-adha",
    "H@IN:Diwali:1": "deepavali",
    "H@SG:Vesak+Day:1": "(v|w)esak",
    "H@IR:Nowruz:1": "no(u|)ruz, newroz",
} | {word: word for word in ["q", "utc", "gmt", "cet", "cest", "edt", "pst", "pdt", "bst"]}
# Their names have no one spelling in Latin letters. These substitutions leave what the spellings share.
TRANSLITERATION = {
    "sc?h": "s",
    r"(?<=[bdgkpt])h|h$|-": "",
    "ch": "h",
    "[cq]": "k",
    "[wb]": "v",
    "[jy]|ee": "i",
    "[ao]u|oo": "u",
    r"(.)\1": r"\1",
    "a$": "",
}
LUNAR_NEW_YEAR = "H@SG:Chinese+New+Year:1"

# Pieces of patterns. In a line of tokens, a space follows each.
PART = "(?:morning|afternoon|evening|night|lunchtime|daytime)"
DAY_NAME = r"(?:[MW]\d+|H\S+|today|tomorrow|yesterday|tonight)"
HOUR = r"(?:2[0-4]|[01]?\d)"
_COUNT = r"(?:[\d./]+ |a |half |quarters? |couple |and |of |- ){1,5}"
LENGTH = rf"(?:{_COUNT}U\w+ ){{1,3}}(?:and (?:a )?(?:half|quarter) )?"
OVER = r"(?=[.,!?)] |$|please )"
MOMENTS = ("date", "time", "datetime", "datetime_range")
CLOCK = rf"(?:{HOUR}(?::\d\d)?|noon|midnight)"
_DAY = rf"(?:(?:the )?{DAY_NAME}|the \d+(?:th)?) "
_CYCLE = r"(?:Uweek|Umonth|Uyear|weekend|quarter|[MW]\d+|H\S+)"

_MINUTES = r"([0-5]?\d) (?:Uminute )?(?![MU]|things_ |of M|hour_ )"
_RANGES = ("datetime_range",)
_PERIOD = r"M|\d{4} |(?:this|next|last|the) U(?:week|month|year) "
_NO_BOUND = r"(?<!\b(?:by|until|before|after|since|starting|between|from|to|and) (?:the )?)"
ANY_LANGUAGE = (
    Rule(r"orthodox_ (H[+-]\d+) |(H[+-]\d+) orthodox_ ", r"\1\2o"),
    # Another calendar's Christmas or New Year is on another day.
    Rule(r"(?:orthodox_|calendar_) (H\S+) |(H\S+) (?:orthodox_|calendar_) ", "_"),
    Rule(rf"(?<!\d |the )([0-3]?\d) ([0-3]?\d) ((?:19|20)\d\d) (?:{OVER}|(?=at ))", r"\1/\2/\3"),
    Rule(r"0?([1-9]|1[0-2])/((?:19|20)\d\d) ", r"M\1 \2"),
    Rule(r"(?<=the )(\d+th) of the Umonth (?!of |after |before )", r"\1"),
    # Days in a list share the month of the last: "the 5th or 6th of May".
    Rule(
        r"(?<!between (?:the )?)(\d\d?th|(?<=the )\d\d?) "
        r"(?=(?:(?:or|and|,) (?:on )?(?:the )?\d\d?(?:th)? ){1,6}(?:of )?(M\d+ )(?:of )?(\d{4} )?)",
        r"\1 \2\3",
    ),
    Rule(r"W\d (?:other_ |of before (?=[.,!?] |$|at ))|(?<=every )\d W\d ", "weekdays"),
    Rule(r"(?<=Uweek (?:after next|before last) )(W\d) ", r"on \1"),
    Rule(r"(?<=[12]th )half_year_ (?:of )?(?=\d{4} |(?:the|this|next|last) Uyear )", "half of"),
    Rule(r"(?<=[12]th )half_year_ ", "half of the Uyear"),
    Rule(r"half_year_ ", "half Uyear"),
    Rule(rf"(?<!U\w+ )later (?:on )?((?:this|in the) {PART}|tonight) ", r"\1"),
    Rule(r"the Umonth of (?=M)|the Uyear of (?=\d{4} )", ""),
    Rule(rf"today (?=in {LENGTH})", ""),
    Rule(rf"around (?={PART} )", "in the"),
    Rule(r"(?<=\b(?:end|start|beginning) of )(U(?:week|month|year)) ", r"the \1"),
    Rule(rf"end of (?:the )?Uday (?:on )?(?={DAY_NAME} )", "end of"),
    Rule(rf"({DAY_NAME}) (?:at )?(by |)(?:the )?end of (?:the )?Uday ", r"\2 end of \1"),
    Rule(r"(?<=(?:by|until|before) (?:the )?)end of (?:the )?Uday ", "end of today"),
    Rule(r"later (?:on )?(?=today |this U)(?<!U\w+ later (?:on )?)", "right now until", _RANGES),
    Rule(rf"(early|late) ({DAY_NAME}) ({PART}) ", r"\2 \1 \3", _RANGES),
    Rule(rf"(early|late) this ({PART}) ", r"today \1 \2", _RANGES),
    Rule(r"before (?=(?:the )?end of )", "by", _RANGES),
    Rule(r"after (?=(?:the )?(?:start|beginning) of )", "starting", _RANGES),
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
    Rule(r"(?<=\dth )0?([1-9]|1[0-2])th (?![MU_])", r"M\1"),
    Rule(r"(?<=\dth )/ (?=\d+th )", "-"),
    Rule(r"the (?=\d+[./-]\d+[./-]\d)", ""),
)
# "Hace dos días", "la semaine prochaine" and "übernächsten Montag", in the order of the English.
WORD_ORDER = (
    Rule(rf"ago_ (?:around )?({LENGTH})", r"\1 ago"),
    Rule(rf"(?<=since )({LENGTH})(?!ago )", r"\1 ago", _RANGES),
    Rule(r"this (?=\d+ (?:next|last) U)", "the"),
    Rule(r"the Uweek (next|last|gone_) (?=W\d )", r"\1 Uweek"),
    Rule(r"(?:the )?(\d\d?(?:th)? (?:of )?M\d+) (next|last|gone_) (?![UWM]|weekend )", r"\2 \1"),
    Rule(r"(?:the )?gone_ (?=\d\d?(?:th)? (?:of )?M)", "last"),
    Rule(r"(?<=the |^ )(\d+) (next|last|gone_) (U\w+) ", r"\2 \1 \3"),
    Rule(rf"(?:the )?(?<! \d+ (?=U))({_CYCLE}) (?:next|following) (?!{_CYCLE} )", r"next \1"),
    Rule(rf"(?:the )?(?<! \d+ (?=U))({_CYCLE}) (?:last|gone_) (?!{_CYCLE} )", r"last \1"),
    Rule(rf"(\d+) (U\w+) (next|last|gone_) (?!{_CYCLE} |of )", r"\3 \1 \2"),
    Rule(rf"(?:the )?gone_ ({_CYCLE}) |gone_ (?=\d+ U)", r"last \1"),
    Rule(r"the (next|coming) (?!\d)", r"\1"),
    Rule(rf"(?:the )?second_next_ ({_CYCLE}) ", r"the \1 after next"),
    Rule(rf"second_last_ (?=(?:Uday|{_CYCLE}) of )", "2th last"),
    Rule(rf"(?:the )?second_last_ ({_CYCLE}) ", r"the \1 before last"),
    Rule(r"the (?=W\d (?!after |before )|H|M|this |last (?:W\d|weekend) (?!of |in ))", ""),
    # A night that is named by the morning after it, or by both its days, is not read.
    Rule(rf"(?<!{_DAY}(?:at )?)night (?:(?:of|from) {_DAY})?(?:to|at) {_DAY}", "weekdays"),
    Rule(r"(?<=W\d )(?=the \d\d? )the (\d\d?) ", r"the \1th"),
)
# "8 hour_ and half" is 8:30. Each language has its own signs that a number is an hour.
SPOKEN_CLOCKS = (
    Rule(r"(\d+) hour_ and half (?!U)", r"\1:30"),
    Rule(r"(\d+) hour_ (?:and|a) quarter (?!U)", r"\1:15"),
    Rule(r"(\d+) hour_ (?:and )?3 quarters ", r"\1:45"),
    Rule(r"(?:(\d+) hour_|(midnight)) minus_ (?:the |a )?quarter ", r"quarter to \1\2 oclock"),
    Rule(rf"(\d+) hour_ minus_ {_MINUTES}", r"\2 Uminute to \1 oclock"),
    Rule(rf"(\d+) hour_ (?:0 (?=\d )|(?:and|gone_ of) (?=\d+ Uminute ))?{_MINUTES}", r"\1:0\2"),
    Rule(r"(\d+):0(\d\d) ", r"\1:\2"),
)
# The last rules of a language in which the article marks the day of the month, and "de ... à" a range.
ROMANCE_DATES = (
    Rule(r"(early|mid|late)_ (?=U)", r"\1 the"),
    Rule(r"(early|mid|late)_ ", r"\1"),
    *DOTTED_DATES,
    *WORD_ORDER,
    *ANY_LANGUAGE,
    # A week has eight days, and a fortnight fifteen.
    Rule(r"(W\d) (?=in (?:8|15) (?![U_]))", r"this \1"),
    Rule(r"(?:of )?(this W\d|today|tomorrow) in 8 (?![U_])", r"a Uweek from \1"),
    Rule(r"(?:of )?(this W\d|today|tomorrow) in 15 (?![U_])", r"2 Uweek from \1"),
    Rule(r"(?<=(?:1th|2th|last) )Ufortnight (?=of )", "half"),
    Rule(r"a Ufortnight of (?!Uday )", "few"),  # "Une quinzaine de personnes".
    Rule(rf"the ([0-3]?\d) (0?\d|1[0-2]) (\d\d) (?:{OVER}|(?=at ))", r"\1/\2/\3"),
    Rule(r"(?<=the |W\d )([012]?\d|3[01]) (?![UW]|next |last |oclock |am |pm |things_ |% )", r"\1th"),
    Rule(r"(?<=the \d+th )0?(\d|1[0-2]) (?=\d|$|[.,!?] )", r"M\1"),
    Rule(rf"(?<={DAY_NAME} |\d |th )at (?={DAY_NAME} )|(?<=\d )at (?=\d+ U)", "to"),
    Rule(rf"(?<=(?:of|from) {CLOCK} (?:oclock )?(?:in the {PART} )?)at (?={CLOCK} )", "to"),
    Rule(
        rf"(?:(?<!\d |th )of (?=(?:the )?(?:{DAY_NAME}|\d))|of (?={CLOCK} ))"
        r"(?=(?:(?!of [^M])[^_ ]+ ){1,7}(?:to|until) )",
        "from",
    ),
)
