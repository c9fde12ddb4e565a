"""A day or a run of days, which may recur, and the calendar arithmetic on it."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

DAY = timedelta(days=1)
STEPS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}


class Period(NamedTuple):
    first: date
    end: date
    """The day after the last."""

    @property
    def is_one_day(self) -> bool:
        return self.end - self.first == DAY


class Days(NamedTuple):
    around: Callable[[date], Period]
    """The occurrence in the week, month or year of a date; raises ValueError if that has none."""
    cycle: str | None = None
    """How often it recurs: a key of STEPS."""
    tries: int = 9
    """How many cycles to search. Eight years can pass without a 29 February."""
    sure: bool = True
    """False for words that are a date only in the right company: "sat", "may", "the second"."""
    part: str | None = None
    """The part of the day, for words that name both: "tonight"."""
    within: str | None = None
    """The week, month or year that it can stand for: "Friday in two weeks"."""

    def pick(self, anchor: date, future: bool, *, strict: bool = False) -> Period | None:
        """The occurrence nearest to `anchor` on one side; with `strict`, not one that holds it."""
        for count in range(self.tries if self.cycle else 1):
            with suppress(ValueError, OverflowError):
                if not self.cycle:
                    return self.around(anchor)
                period = self.around(
                    anchor + STEPS[self.cycle] * (count if future else -count) if count else anchor
                )
                holds = period.first <= anchor < period.end
                if not strict if holds else (period.first > anchor) == future:
                    return period
        return None

    def nearest(self, today: date, future: bool) -> Period | None:
        """Said on a Monday, "Monday" is a week away, while "March 3" said on March 3 is today."""
        period = self.pick(today, future)
        if self.cycle == "week" and period == one_day(today):
            return self.pick(today, future, strict=True)
        return period


def one_day(day: date) -> Period:
    return Period(day, day + DAY)


def fixed(period: Period | date | None) -> Days:
    """None stands for words that name no real day, such as "February 30"."""

    def around(_: date) -> Period:
        if period is None:
            raise ValueError("no such day")
        return one_day(period) if isinstance(period, date) else period

    return Days(around)


def whole(unit: str, day: date, offset: int = 0) -> Period:
    """The week, weekend, month, quarter or year of `day`, or the one `offset` away. Weeks begin on Monday."""
    if unit == "weekend":
        end = whole("week", day, offset).end
        return Period(end - 2 * DAY, end)
    month = {"month": day.month, "quarter": day.month - (day.month - 1) % 3, "year": 1}.get(unit)
    first = date(day.year, month, 1) if month else day - DAY * (day.weekday() if unit == "week" else 0)
    first += STEPS[unit] * offset
    return Period(first, first + STEPS[unit])


def weekday(number: int) -> Days:
    return Days(lambda day: one_day(day + DAY * (number - day.weekday())), "week")


def day_of_month(number: int) -> Days:
    return Days(lambda day: one_day(day.replace(day=number)), "month")


def day_of_year(month: int, number: int) -> Days:
    return Days(lambda day: one_day(date(day.year, month, number)), "year")


def month_of_year(month: int, unit: str = "month") -> Days:
    return Days(lambda day: whole(unit, date(day.year, month, 1)), "year")


def in_year(days: Days, year: int) -> Days:
    return Days(lambda _: days.around(date(year, 1, 1)))


def on_weekday(days: Days, number: int) -> Days:
    """Only where weekday and date agree: if they don't, nobody can tell which of the two is meant."""

    def around(day: date) -> Period:
        period = days.around(day)
        if period.first.weekday() != number:
            raise ValueError("another weekday")
        return period

    return Days(around, days.cycle, tries=2 if days.cycle == "year" else 4)
