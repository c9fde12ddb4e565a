"""Dates told from other dates: "in 3 days", "a week from Friday", "the last Monday of June"."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import partial

from dateutil.relativedelta import relativedelta, weekday

from intentrec.builtin.when import days as calendar
from intentrec.builtin.when.dates import Found, read_date
from intentrec.builtin.when.days import DAY, Days, Period, fixed, one_day, whole
from intentrec.builtin.when.durations import Length, read_length
from intentrec.builtin.when.line import Line

_Derive = Callable[[re.Match[str], Period], Period]
# How many days the period has in which something recurs once.
_LENGTHS = {"week": range(2, 8), "month": range(28, 32), "year": range(365, 367)}


def read_days(line: Line, position: int) -> Found | None:
    """The longest phrase here that names a day or a run of days: "Friday next week", "tomorrow, Friday"."""
    found = _read_one(line, position)
    other = found and _read_one(
        line,
        line.skip(r"(?:[-,/(] )?(?:on |of |in (?=M|(?:the )?isoweek ))?(?:the (?=W|isoweek ))?", found[0]),
    )
    both = found and other and intersect(line, found[1], other[1])
    # "The third Friday" is no Friday the 3rd.
    if not (found and other and both) or line.match(r"(?:the )?[1-5]th W", position):
        return found
    return line.skip(r"\) ", other[0]) if line.word(found[0]) == "(" else other[0], both


def _read_one(line: Line, position: int) -> Found | None:
    readings = (read(line, position) for read in (read_date, _counted, _shifted, _derived))
    return max(filter(None, readings), key=lambda found: found[0], default=None)


def intersect(line: Line, one: Days, other: Days) -> Days | None:
    """The days that fit both, if one recurs and the other says which time is meant."""
    for inner, outer in ((one, other), (other, one)):
        period = outer.nearest(line.today, line.search.future)
        if not period or inner.cycle not in _LENGTHS or inner.cycle == outer.cycle:
            continue
        with suppress(ValueError, OverflowError):
            days = inner.around(period.first)
            holds = (period.end - period.first).days in _LENGTHS[inner.cycle]
            inside = period.first <= days.first and days.end <= period.end
            if days == period or (holds and inside) or outer.within == inner.cycle:
                return fixed(days)._replace(part=one.part or other.part)
    return None


def read_offset(line: Line, position: int) -> tuple[int, Length, int] | None:
    """The end, length and sign of "in 2 hours", "2 hours from now" or "2 hours ago"."""
    lead = line.match(r"(?:in|after) (?:about |around |like |exactly |another |just |roughly )?", position)
    length = read_length(line, lead.end() if lead else position)
    if not length:
        return None
    if tail := line.match(r"(?:from now|later|hence|(ago|back)(?: today)?) ", length.end):
        return None if lead and tail[1] else (tail.end(), length, -1 if tail[1] else 1)
    return (line.skip("time ", length.end), length, 1) if lead else None


def _counted(line: Line, position: int) -> Found | None:
    offset = read_offset(line, position)
    if not offset or not offset[1].is_whole_days:
        return None
    end, length, sign = offset
    return end, Days(lambda _: one_day(line.today + length.on_calendar(sign)), within=[*length.parts][-1])


def _from_base(line: Line, base: Days, derive: Callable[[Period], Period]) -> Days:
    """What `derive` makes of the nearest occurrence of `base`."""

    def around(_: date) -> Period:
        return derive(fixed(base.nearest(line.today, line.search.future)).around(line.today))

    return Days(around)


def _shifted(line: Line, position: int) -> Found | None:
    """As in "2 days before Christmas", "the day after tomorrow" and "a week on Friday"."""
    single = line.match(r"(?:the |(?<!\d ))(?:Uday|night) ", position)
    counted = line.skip("in ", position)
    length = Length(single.end(), {"day": 1}) if single else read_length(line, counted)
    if not length or not length.is_whole_days or "night" in length.parts:
        return None
    british = (
        "|on |(?=today |tomorrow )"
        if length.parts.keys() & {"week", "fortnight"} and counted == position
        else ""
    )
    link = line.match(f"after |from |before {british}", length.end)
    base = link and read_date(line, line.skip("the (?=[WH])", link.end()))
    if not link or not base:
        return None
    step = length.on_calendar(-1 if link[0] == "before " else 1)
    return base[0], _from_base(line, base[1], lambda period: one_day(period.first + step))


def _derived(line: Line, position: int) -> Found | None:
    for pattern, derive in _DERIVED:
        if (lead := line.match(pattern, position)) and (base := _read_base(line, lead.end())):
            return base[0], _derive_from(line, base[1], partial(derive, lead))
    return None


def _derive_from(line: Line, base: Days, derive: Callable[[Period], Period]) -> Days:
    """Said on 10 June, "the first Monday of June" is next year's, though this June is not over."""
    return (
        Days(lambda day: derive(base.around(day)), "year")
        if base.cycle == "year"
        else _from_base(line, base, derive)
    )


def _read_base(line: Line, position: int) -> Found | None:
    if current := line.match("(?:the )?U(week|month|year) (?!after |before |of )", position):
        return current.end(), Days(lambda _: whole(current[1], line.today))
    return read_date(line, position)


def _nth(found: re.Match[str], period: Period) -> Period:
    """The first, second or last day, weekday, week or weekend of a period."""
    rank, unit = int(found[1] or 1) * (-1 if "last " in found[0] else 1), found[2] or "Uday"
    days = 7 if unit == "Uweek" else 1
    if unit in ("Uday", "Uweek"):
        first = (period.first - DAY * days if rank > 0 else period.end) + DAY * days * rank
    else:
        number, days = (5, 2) if unit == "weekend" else (int(unit[1]), 1)
        first = (period.first if rank > 0 else period.end - DAY) + relativedelta(
            weekday=weekday(number, rank)
        )
    if not period.first <= first < period.end:
        raise ValueError("the period is too short")
    return Period(first, first + DAY * days)


def _first_or_last(found: re.Match[str], period: Period) -> Period:
    """As in "the first 3 days of" and "the second half of"."""
    if not found[2]:
        return _share(period, found[1] != "1th", 2)
    length = DAY * int(found[2]) * (7 if found[3] == "week" else 1)
    return (
        Period(period.first, period.first + length)
        if found[1] == "1th"
        else Period(period.end - length, period.end)
    )


def _edge(found: re.Match[str], period: Period) -> Period:
    """The end of a week is its Friday."""
    if found[1] != "end":
        return one_day(period.first)
    return one_day(period.end - DAY * (3 if period.end - period.first == 7 * DAY else 1))


def _third(found: re.Match[str], period: Period) -> Period:
    return period if period.is_one_day else _share(period, {"early": 0, "late": 2}.get(found[1], 1), 3)


def _share(period: Period, index: int, count: int) -> Period:
    """One of `count` parts. A year is cut between months, and a month as if it had 30 days."""
    if period.is_one_day:
        raise ValueError("the period is too short")
    span = relativedelta(period.end, period.first)
    months = 12 * span.years + span.months
    days = 30 if months == 1 else (period.end - period.first).days
    step = relativedelta(months=months // count) if months >= count else relativedelta(days=days // count)
    return Period(
        period.first + step * index, period.first + step * (index + 1) if index + 1 < count else period.end
    )


def _beside(found: re.Match[str], period: Period) -> Period:
    """The Monday, week or weekend of, before or after a period."""
    unit = found[1].removeprefix("U")
    days = calendar.weekday(int(unit[1])) if unit[0] == "W" else Days(lambda day: whole(unit, day), "week")
    if found[2] == "of":
        return days.around(period.first)
    anchor = period.end - DAY if found[2] == "after" else period.first
    return fixed(days.pick(anchor, found[2] == "after", strict=True)).around(anchor)


_DERIVED: tuple[tuple[str, _Derive], ...] = (
    (r"(?:the )?(?:(\d\d?)th(?: last)?|last) (Uday|Uweek|weekend|W\d) (?:of|in) ", _nth),
    (r"(?:the )?(\d\d?)th ()(?:of )?(?=(?:this|next|last|the) Umonth )", _nth),
    (r"(?:the )?(1th|last|2th(?= half)) (?:(\d\d?) U(day|week)|half) of ", _first_or_last),
    (r"(?:the )?(end|start|beginning) of ", _edge),
    (r"(?:the )?(early|mid|middle of|late) (?:- )?(?=M|\d{4} |(?:this|next|last|the) U)", _third),
    (r"(?:the |(?<!\d ))(Uweek|weekend|(?<=the )W\d) (of|after|before) (?!\d{4} )", _beside),
)
