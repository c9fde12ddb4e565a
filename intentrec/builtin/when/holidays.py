"""Holidays that people use as dates."""

from datetime import date

from dateutil.easter import easter
from dateutil.relativedelta import MO, TH, relativedelta

from intentrec.builtin.when.days import DAY, Days, day_of_year, one_day
from intentrec.builtin.when.tokens import word_set

_FIXED = {
    "christmas eve": (12, 24),
    "christmas(?: Uday)?": (12, 25),
    "boxing Uday": (12, 26),
    "new Uyear eve|nye": (12, 31),
    "new Uyear Uday": (1, 1),
    "valentines?(?: Uday)?": (2, 14),
    r"(?:st|saint) (?:\. )?patricks? Uday": (3, 17),
    "halloween": (10, 31),
}
_FROM_EASTER = {"ash W2": -46, "palm W6": -7, "good W4": -2, "easter W0": 1, "easter(?: W6)?": 0}
# Other countries keep these on other days, or not at all.
_BY_REGION = {
    "US": {
        "thanksgiving(?: Uday)?": relativedelta(month=11, weekday=TH(4)),
        "black W4": relativedelta(month=11, day=23, weekday=4),
        "cyber W0": relativedelta(month=11, day=26, weekday=MO),
        "memorial Uday": relativedelta(month=5, day=31, weekday=MO(-1)),
        "labor Uday": relativedelta(month=9, weekday=MO),
        "independence Uday": relativedelta(month=7, day=4),
    },
    "CA": {
        "thanksgiving(?: Uday)?": relativedelta(month=10, weekday=MO(2)),
        "labou?r Uday": relativedelta(month=9, weekday=MO),
    },
}
STARTERS = word_set(
    "christmas boxing new nye valentine valentines st saint halloween good easter thanksgiving black "
    "memorial labor labour independence ash palm cyber"
)


def holidays(region: str | None) -> dict[str, Days]:
    """Patterns over tokens, with the days that they name."""
    found = {name: day_of_year(*day) for name, day in _FIXED.items()}
    found |= {name: _from_easter(days) for name, days in _FROM_EASTER.items()}
    return found | {name: _by_rule(rule) for name, rule in _BY_REGION.get(region or "US", {}).items()}


def _from_easter(days: int) -> Days:
    return Days(lambda day: one_day(easter(day.year) + DAY * days), "year")


def _by_rule(rule: relativedelta) -> Days:
    return Days(lambda day: one_day(date(day.year, 1, 1) + rule), "year")
