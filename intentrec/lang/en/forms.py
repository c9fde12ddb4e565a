"""Other forms of an English word that name the same thing, and the usual names of a table's columns."""

import re

DIGITS = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
# Said among digits: "four oh double seven".
NOUGHTS, REPEATS = ("oh", "o", "nought"), {"double": 2, "triple": 3}

_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_BELOW_100 = [*DIGITS, *_TEENS, *(f"{ten} {unit}".strip() for ten in _TENS for unit in ["", *DIGITS[1:]])]
NUMBERS = {word: str(number) for number, word in enumerate(_BELOW_100)}

# Before a unit, "twenty" stands for the first digit of "21".
EQUALS: dict[str, tuple[str, ...]] = {
    **{word: (digits, digits[0]) if word in _TENS else (digits,) for word, digits in NUMBERS.items()},
    **{digits: (word,) for word, digits in NUMBERS.items()},
    **dict.fromkeys(["&", "n"], ("and", "&")),
    "and": ("&", "n"),
}

# What an apostrophe joins to the word before it.
CLITICS = "s|d|ll|re|ve|m"

# The ending of a singular, and that of its plural.
_ENDINGS = (
    *((ending, ending + "es") for ending in ("s", "x", "z", "ch", "sh", "o")),
    ("", "s"),
    ("y", "ies"),
    ("f", "ves"),
    ("fe", "ves"),
    ("man", "men"),
    ("child", "children"),
    ("foot", "feet"),
    ("tooth", "teeth"),
    ("goose", "geese"),
    ("mouse", "mice"),
    ("person", "people"),
)


def singulars(word: str) -> list[str]:
    """What this word could be the plural of. Most are no words, and so are in no list."""
    found = (word.removesuffix(many) + one for one, many in _ENDINGS if word.endswith(many))
    return [] if word.endswith("ss") else list(found)


def plurals(word: str) -> list[str]:
    return [word.removesuffix(one) + many for one, many in _ENDINGS if word.endswith(one)]


# The usual titles of a column, in lower case and without spaces.
TEXT_TITLES = re.compile(
    "(user|training|example|sample)?"
    "(text|utterance|sentence|example|phrase|query|question|message|input|sample|says)s?"
)
INTENT_TITLES = re.compile("(expected|true)?(intent|label|category|class|tag|topic)(name|label)?s?")

# What stands before this ending is no word of its own, as it is before "'s".
CONTRACTION = re.compile(r"['’]t\b")
