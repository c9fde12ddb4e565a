"""Find each stretch of time in a line: one moment, or the two ends of a range."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from intentrec.builtin.when import days as calendar
from intentrec.builtin.when import durations
from intentrec.builtin.when.dates import LINK, with_year
from intentrec.builtin.when.days import Days
from intentrec.builtin.when.durations import Length, read_length
from intentrec.builtin.when.line import Line
from intentrec.builtin.when.moments import Moment, read_moment
from intentrec.builtin.when.tokens import CUE

# A phrase has only such words before its first cue. Everything else is passed over without trying a pattern.
_LEADS = (
    "this|next|last|coming|past|following|current|the|in|after|at|within|right|q|end|start|beginning|early|mid"
    f"|middle|late|rest|{durations.STARTERS}"
)
_FILLERS = "of|-|and|to|until|before|about|around|like|exactly|another|just|roughly|more|full|whole|extra"
_START = rf"(?:(?:{_LEADS}) (?:(?:{_LEADS}|{_FILLERS}) ){{0,7}})?(?:{CUE}) "
_ROLLING = r"(?:(?:the )?(next|coming|last|past)|(within)(?: the next)?) "


class Stretch(NamedTuple):
    start: int
    end: int
    first: Moment
    last: Moment | None = None
    """None where only one moment was said."""
    length: Length | None = None
    """How long it lasts from `first`."""


def stretches(line: Line) -> Iterator[Stretch]:
    readers = (_read_rolling, _read_days_of_month, _read_stay, _read)
    taken = 0
    for position in line.positions(_START):
        if position >= taken:
            found = next(filter(None, (read(line, position) for read in readers)), None)
            if found:
                taken = found.end
                yield found


def _read_stay(line: Line, position: int) -> Stretch | None:
    """As in "for 3 days from Monday"; without "for", that would be Thursday."""
    length = read_length(line, position)
    if not length or not (
        line.previous(position) == "for" or "night" in length.parts or line.word(length.end) == "starting"
    ):
        return None
    if "week" in length.parts and line.query.kind != "datetime_range":
        return None  # "Book it for a week from Friday" names one day.
    is_offset = "(?!now )" if line.query.kind == "datetime_range" else "(?!now |today )"
    link = line.match(f"(?:, )?(?:starting (?:at )?|from ){is_offset}", length.end)
    moment = link and read_moment(line, link.end())
    return Stretch(position, moment.end, moment, length=length) if moment and moment.sure else None


def _read(line: Line, position: int) -> Stretch | None:
    first = read_moment(line, position)
    if first and (last := _read_far_end(line, first)):
        return Stretch(position, last.end, first, last)
    is_short_answer = line.query.bare and len(line) <= 4
    if is_short_answer and line.query.kind == "date" and not (first and (first.sure or first.days)):
        number = line.match(r"(\d\d?) ", position)
        if number and line.closes(number.end()) and line.previous(position) not in ("for", "of"):
            first = _on(position, number.end(), calendar.day_of_month(int(number[1])))
    return Stretch(position, first.end, first) if first and (first.sure or line.query.bare) else None


def _read_far_end(line: Line, first: Moment) -> Moment | None:
    openers = {line.previous(first.start), line.previous(first.clock_span[0])}
    link = line.match(f"and |{LINK}" if "between" in openers else LINK, first.end)
    if first.clock and not openers.isdisjoint(("after", "starting")):
        link = link or line.match(r"(?:, )?(?:but|and) (?:before|by) (?=\d|noon )", first.end)
    last = link and read_moment(line, line.skip("about |around ", link.end()), loose=True)
    if not last:
        return None
    if first.sure and last.sure:
        # "Move Friday to 5pm" is one moment in two pieces.
        return last if first.clock or first.instant or last.days or ends_now(line, last) else None
    if first.clock and last.clock:
        announced = first.sure or last.sure or line.query.bare or not openers.isdisjoint(("from", "between"))
        return last if announced else None
    return last if (first.days or first.instant) and last.days and line.closes(last.end) else None


def ends_now(line: Line, last: Moment) -> bool:
    """As in "from March until now". To any kind but a range, that may be a move of the March to come."""
    return (
        line.query.kind == "datetime_range"
        and isinstance(last.instant, tuple)
        and not last.instant[0].seconds
    )


def _on(start: int, end: int, days: Days) -> Moment:
    return Moment(start, end, days, (start, end), sure=True)


def _read_days_of_month(line: Line, position: int) -> Stretch | None:
    """Two days that share the name of their month: "March 3-5", "3 to 5 March 2027"."""
    link = "and " if line.previous(position) == "between" else LINK
    day = r"(?:the )?(\d\d?)(?:th)? "
    if found := line.match(rf"(M(\d+) {day}){link}({day})(?!M|of M|am |pm |oclock )", position):
        month, one, other = map(int, found.group(2, 3, 5))
        first, first_end, last_start = calendar.day_of_year(month, one), found.end(1), found.start(4)
        last = calendar.day_of_year(month if other > one else month % 12 + 1, other)
        if not line.closes(found.end()):
            return None
    elif found := line.match(rf"({day}){link}({day}(?:of )?M(\d+) )", position):
        one, other, month = map(int, found.group(2, 4, 5))
        first, first_end, last_start = calendar.day_of_month(one), found.end(1), found.start(3)
        last = calendar.day_of_year(month, other)
    else:
        return None
    end, last = with_year(line, found.end(), last)
    return Stretch(position, end, _on(position, first_end, first), _on(last_start, end, last))


def _read_rolling(line: Line, position: int) -> Stretch | None:
    """A stretch with one end at this instant: "the last 30 days", "within an hour", "the past week"."""
    lead = line.match(_ROLLING, position)
    if not lead:
        return None
    length = read_length(line, lead.end())
    unit = line.match(r"U(\w+) (?!of |in M)", lead.end())
    # "Last week" is a week of the calendar; "the last week" and "the past week" end now.
    if unit and (lead[2] or lead[1] == "past" or lead[0] in ("the last ", "the next ")) and unit[1] != "day":
        length = Length(unit.end(), {unit[1]: 1})
    if not length or line.word(length.end) == "of":
        return None
    sign = -1 if lead[1] in ("last", "past") else 1
    # Neither end has words of its own, so neither is a date or a time.
    now = Moment(position, position, instant=(Length(position, {"second": 0}), 1))
    other = replace(now, instant=(length, sign))
    return Stretch(position, length.end, *((now, other) if sign > 0 else (other, now)))
