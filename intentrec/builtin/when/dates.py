"""Phrases that name days outright: "tomorrow", "next Friday", "3 March 2026", "03/04", "last month"."""

import re
from collections.abc import Callable
from datetime import date

from intentrec.builtin.when import days as calendar
from intentrec.builtin.when.days import DAY, Days, Period, fixed, whole
from intentrec.builtin.when.holidays import holiday
from intentrec.builtin.when.line import PREPOSITIONS, Line
from intentrec.lang.wording import DAY_NAME

Found = tuple[int, Days]
"""Where the phrase ends, and what it means."""
_Rule = tuple[str, Callable[[Line, re.Match[str]], Days | None]]

_OFFSETS = {"this": 0, "current": 0, "the": 0, "next": 1, "coming": 1, "following": 1, "last": -1, "past": -1}
LINK = "(?:up )?(?:to|-|until|through) "
# Two digits are a year only where they cannot be an hour.
_YEAR = (
    r"(?:, |of |- |in |/ )?(?:((?:19|20)\d\d|(?<=, )\d{4})|(?:' |(?=2[5-9]|[3-9]))(\d\d)"
    r"|(this|next|last) Uyear) (?!U|am |pm )"
)
_WHICH = "(?:this (?=coming|past)|the (?=coming|following))?(this|next|last|coming|past|following) "
_DAY = r"(?:the )?(\d\d?)(th)? "
_MONTH_FIRST = ("US", "CA", "PH", "PR")


def read_date(line: Line, position: int) -> Found | None:
    """The longest date here, with the weekday before it and the year after it."""
    found = _read_after_weekday(line, position) or _read_plain(line, position)
    if which := line.match(_WHICH, position):
        named = _read_plain(line, which.end())
        if named and named[1].cycle in ("week", "year") and (not found or named[0] > found[0]):
            return named[0], _this_next_or_last(line, which[1], named[1])
    return found


def _read_after_weekday(line: Line, position: int) -> Found | None:
    lead = line.match(r"W(\d) (?:, )?(?=(?:the )?(\d\d? |[\dM]))", position)
    if not lead:
        return None
    if dated := _read_plain(line, lead.end()):
        period = dated[1].pick(line.today, future=True)
        return (
            (dated[0], calendar.on_weekday(dated[1], int(lead[1])))
            if not period or period.is_one_day
            else None
        )
    # "Friday 7" is the 7th if a Friday close by is; otherwise it is seven o'clock.
    if lead[2].endswith(" ") and line.closes(lead.end(2)):
        days = calendar.on_weekday(calendar.day_of_month(int(lead[2])), int(lead[1]))
        period = days.pick(line.today, line.search.future)
        opens_hours = line.match(rf"{LINK}(?!W\d {_DAY}(?:of )?M)", lead.end(2))
        if period and abs(period.first - line.today) <= 14 * DAY and not opens_hours:
            return lead.end(2), days
    return None


def _longest(line: Line, position: int) -> Found | None:
    best = None
    for pattern, meaning in _RULES:
        if (found := line.match(pattern, position)) and (not best or found.end() > best[0]):
            days = meaning(line, found)
            best = (found.end(), days) if days else best
    return best


def with_year(line: Line, end: int, days: Days) -> Found:
    year = line.match(_YEAR, end) if days.cycle == "year" else None
    if not year or (year[2] and not line.closes(year.end())):
        return end, days
    number = line.today.year + _OFFSETS[year[3]] if year[3] else _full_year(line, year[1] or year[2])
    return year.end(), calendar.in_year(days, number)


def _read_plain(line: Line, position: int) -> Found | None:
    found = _longest(line, position)
    return found and with_year(line, *found)


def _this_next_or_last(line: Line, which: str, days: Days) -> Days:
    """ "Next Friday" is the Friday of next week; "last Friday" is the latest one gone by."""
    if which in ("next", "following") and days.cycle == "week":
        return Days(lambda _: days.around(line.today + 7 * DAY))
    future = line.search.future if which == "this" else _OFFSETS[which] > 0
    return fixed(days.pick(line.today, future, strict=which != "this"))


def _full_year(line: Line, digits: str) -> int:
    """Two digits are at most twenty years ahead, so that a date of birth stays in the past."""
    latest = line.today.year + 20
    return int(digits) if len(digits) == 4 else latest - (latest - int(digits)) % 100


def _near_day(line: Line, found: re.Match[str]) -> Days:
    offset = {"tomorrow": 1, "yesterday": -1, "last": -1}.get(found[0].split()[0], 0)
    part = "night" if "night" in found[0] else found[1]
    return Days(lambda _: calendar.one_day(line.today + DAY * offset), part=part)


def _weekday(line: Line, found: re.Match[str]) -> Days:
    return calendar.weekday(int(found[1]))._replace(sure=line.is_clear(found.start()))


def _holiday(line: Line, found: re.Match[str]) -> Days | None:
    if found[1][1] == "@" and line.is_qualified(found.start()):
        return None  # "Choti Diwali" and "Dev Diwali" are other days.
    return holiday(found[1], line.country, line.search.text.language)


def _month(line: Line, found: re.Match[str]) -> Days:
    return calendar.month_of_year(int(found[1]))._replace(sure=line.is_clear(found.start()))


def _month_then_day(line: Line, found: re.Match[str]) -> Days | None:
    is_verb = line.typed(found.start()) == "may" and not (found[3] or line.is_clear(found.start()))
    return (
        None
        if is_verb and not line.closes(found.end())
        else calendar.day_of_year(int(found[1]), int(found[2]))
    )


def _day_then_month(line: Line, found: re.Match[str]) -> Days | None:
    """In "a table for 2 March 5" the month belongs to the number after it."""
    other = None if found[2] else line.match(_DAY, found.end())
    if other and (
        other[2] or (line.previous(found.start()) in ("for", "at", "of", *"$£€") and line.closes(other.end()))
    ):
        return None
    days = calendar.day_of_year(int(found[3]), int(found[1]))
    return calendar.in_year(days, _full_year(line, found[4])) if found[4] else days


def _day_alone(line: Line, found: re.Match[str]) -> Days | None:
    if not line.closes(found.end()) or int(found[1]) > 31:
        return None
    before, has_article = line.previous(found.start()), found[0].startswith("the")
    if line.is_spelled(found.start(1)):
        sure = has_article and before in PREPOSITIONS - {"in", "of", "to", "at"}
    else:
        sure = has_article or before == "on"
    return calendar.day_of_month(int(found[1]))._replace(sure=sure)


def _in_digits(line: Line, found: re.Match[str]) -> Days | None:
    """The region decides the order of day and month, unless only one order makes a date."""
    first, mark, second, third = found.groups()
    if len(first) == 4:
        return calendar.in_year(calendar.day_of_year(int(second), int(third)), int(first)) if third else None
    month_first = line.search.text.language == "en" and line.country in _MONTH_FIRST
    month, day = (int(first), int(second))[:: 1 if month_first else -1]
    days = calendar.day_of_year(*((day, month) if month > 12 else (month, day)))
    if third:
        return calendar.in_year(days, _full_year(line, third)) if len(third) in (2, 4) else None
    if mark != "/" or found[0] == "24/7 ":
        return None
    padded = len(first) == len(second) == 2
    if not padded and not line.closes(found.end()):
        return None
    return days._replace(sure=padded or int(second) > 10 or line.previous(found.start()) in PREPOSITIONS)


def _whole_unit(line: Line, found: re.Match[str]) -> Days | None:
    which, unit = found[1], found[2].removeprefix("U")
    if unit == "weekend" and which in ("the", "coming") and not found[3]:
        return Days(lambda day: whole(unit, day), "week")
    is_plural = line.search.text.language == "en" and line.typed(found.start(2)).endswith(("ks", "ths", "rs"))
    if is_plural or (which == "the" and not found[3]):
        return None
    offset = {"after next ": 2, "before last ": -2}.get(found[3], _OFFSETS[which])
    return Days(lambda _: whole(unit, line.today, offset))


def _weekday_after_next(line: Line, found: re.Match[str]) -> Days:
    weeks = 2 if found[2] == "after next" else -2
    return Days(lambda _: calendar.weekday(int(found[1])).around(line.today + DAY * 7 * weeks))


def _week_by_number(_: Line, found: re.Match[str]) -> Days:
    return Days(lambda day: whole("week", date.fromisocalendar(day.year, int(found[1]), 1)), "year")


def _quarter(_: Line, found: re.Match[str]) -> Days:
    return calendar.month_of_year(3 * int(found[1]) - 2, "quarter")


def _year(line: Line, found: re.Match[str]) -> Days | None:
    leads = ["in", "during", "since"]
    if line.search.kind == "datetime_range" and not line.match(f"(?:on )?{DAY_NAME} ", found.end()):
        leads += ["before", "after"]
    sure = line.previous(found.start()) in leads or not found[0][0].isdigit()
    sure = sure or bool(line.match("(?:[-/,] )?(?:M|q )", found.end()))
    # Otherwise "2030" is half past eight.
    if not (line.closes(found.end()) or line.word(found.end()) in ("q", "/")) or not (
        sure or line.search.kind == "datetime_range"
    ):
        return None
    return fixed(whole("year", date(int(found[1]), 1, 1)))._replace(sure=sure)


def _part_of_current(line: Line, found: re.Match[str]) -> Days:
    def around(_: date) -> Period:
        first, end = whole((found[1] or found[2] or "year").removeprefix("U"), line.today)
        return Period(line.today, end) if found[1] else Period(first, line.today + DAY)

    return Days(around)


_RULES: tuple[_Rule, ...] = (
    (r"(?:today|tomorrow|yesterday|tonight|last night|this (morning|afternoon|evening)) ", _near_day),
    (r"W(\d) ", _weekday),
    (r"(H\S+) ", _holiday),
    (r"(?:the )?W(\d) (after next|before last) (?![UWM])", _weekday_after_next),
    (r"M(\d+) ", _month),
    (rf"M(\d+) (?:[-/] )?{_DAY}(?!am |pm |oclock |U)", _month_then_day),
    (rf"{_DAY}(?:(?<=th )Uday of |of |[-/] )?M(\d+) (?:[-/] (\d\d) (?!M|am |pm ))?", _day_then_month),
    (r"(?:the )?(\d\d?)th ", _day_alone),
    (r"(\d{4}|\d\d?)([/.-])(\d\d?)(?:\2(\d{1,4}))? ", _in_digits),
    (
        r"(?:this (?=coming|past)|the (?=coming|following|current))?"
        r"(this|current|the|next|coming|following|last|past) "
        r"(Uweek|Umonth|Uyear|quarter|weekend) (after next |before last )?(?!of )",
        _whole_unit,
    ),
    (
        r"(?:the )?rest of (?:the|this) U(day|week|month|year) "
        r"|U(week|month|year) (?:- )?to (?:- )?date |ytd ",
        _part_of_current,
    ),
    (r"(?:the )?isoweek (\d\d?)(?:th)? ", _week_by_number),
    (r"q ([1-4]) ", _quarter),
    (r"(?:the )?([1-4])th quarter (?!past |to )", _quarter),
    (r"(?:the Uyear )?((?:19|20)\d\d) ", _year),
)
