"""Put the pieces together: a moment of a day and a time, and a stretch of one moment or of two."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from intentrec.builtin.when import days as calendar
from intentrec.builtin.when.clocks import Clock, read_clock, read_zone
from intentrec.builtin.when.dates import LINK, with_year
from intentrec.builtin.when.days import Days
from intentrec.builtin.when.durations import STARTERS, Length, read_length
from intentrec.builtin.when.line import Line
from intentrec.builtin.when.relative import read_days, read_offset
from intentrec.builtin.when.tokens import CUE
from intentrec.lang.wording import DAY_NAME, PART

# A phrase has only such words before its first cue. Everything else is passed over without trying a pattern.
_LEADS = (
    "this|next|last|coming|past|following|current|the|in|after|at|within|right|q|end|start|beginning|early|mid"
    f"|middle|late|rest|{STARTERS}"
)
_FILLERS = "of|-|and|to|until|before|about|around|like|exactly|another|just|roughly|more|full|whole|extra"
_START = rf"(?:(?:{_LEADS}) (?:(?:{_LEADS}|{_FILLERS}) ){{0,7}})?(?:{CUE}) "
_ROLLING = r"(?:(?:the )?(next|coming|last|past)|(within)(?: the next)?) "
_PART = rf"(?:(early|mid|late) (?:- )?)?({PART}) "
# A meal or waking names a part of the day, where the time is said to be that of it.
_OCCASIONS = {
    "dinner": ("evening", 1),
    "breakfast": ("morning", 4),
    "wake": ("morning", 4),
    "alarm": ("morning", 4),
}
_BEFORE_CLOCK = (
    r"(?:[,-] )?(?:(?:at|for|by|from|between|after|before|until|starting) )?(?:around |about |like )?"
)
_ENOUGH = ("all", "it", "enough", "fine", "good", "ok", "bye")
_BEFORE_DAYS = "(?:, )?(?:on |for |of )?"


@dataclass(slots=True)
class Moment:
    start: int
    end: int
    days: Days | None = None
    days_span: tuple[int, int] = (0, 0)
    clock: Clock | None = None
    clock_span: tuple[int, int] = (0, 0)
    part: str | None = None
    third: str | None = None
    """Whether it is early, mid or late in the part of the day."""
    instant: datetime | tuple[Length, int] | None = None
    """A timestamp, or a length and its sign, counted from now."""
    sure: bool = False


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
    if "week" in length.parts and line.search.kind != "datetime_range":
        return None  # "Book it for a week from Friday" names one day.
    is_offset = "(?!now )" if line.search.kind == "datetime_range" else "(?!now |today )"
    link = line.match(f"(?:, )?(?:starting (?:at )?|from ){is_offset}", length.end)
    moment = link and _read_moment(line, link.end())
    return Stretch(position, moment.end, moment, length=length) if moment and moment.sure else None


def _read(line: Line, position: int) -> Stretch | None:
    first = _read_moment(line, position)
    if first and (last := _read_far_end(line, first)):
        return Stretch(position, last.end, first, last)
    is_short_answer = line.search.bare and len(line) <= 4
    if is_short_answer and line.search.kind == "date" and not (first and (first.sure or first.days)):
        number = line.match(r"(\d\d?) ", position)
        if number and line.closes(number.end()) and line.previous(position) not in ("for", "of"):
            first = _on(position, number.end(), calendar.day_of_month(int(number[1])))
    return Stretch(position, first.end, first) if first and (first.sure or line.search.bare) else None


def _read_far_end(line: Line, first: Moment) -> Moment | None:
    openers = {line.previous(first.start), line.previous(first.clock_span[0])}
    link = line.match(f"and |{LINK}" if "between" in openers else LINK, first.end)
    if first.clock and not openers.isdisjoint(("after", "starting")):
        link = link or line.match(r"(?:, )?(?:but|and) (?:before|by) (?=\d|noon )", first.end)
    last = link and _read_moment(line, line.skip("about |around ", link.end()), loose=True)
    if not last:
        return None
    if first.sure and last.sure:
        # "Move Friday to 5pm" is one moment in two pieces.
        return last if first.clock or first.instant or last.days or ends_now(line, last) else None
    if first.clock and last.clock:
        announced = first.sure or last.sure or line.search.bare or not openers.isdisjoint(("from", "between"))
        return last if announced else None
    return last if (first.days or first.instant) and last.days and line.closes(last.end) else None


def ends_now(line: Line, last: Moment) -> bool:
    """As in "from March until now". To any kind but a range, that may be a move of the March to come."""
    return (
        line.search.kind == "datetime_range"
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


def _read_moment(line: Line, position: int, *, loose: bool = False) -> Moment | None:
    """With `loose`, a plain number may be the hour, as it may at either end of a range."""
    moment = Moment(position, position)
    while _add_days(line, moment) or _add_part(line, moment) or _add_clock(line, moment, loose):
        pass
    if moment.clock and moment.end > moment.clock.end and (zone := read_zone(line, moment.end)):
        moment.end, moment.clock = zone[0], moment.clock.in_zone(zone[1])
    if moment.clock and not moment.part:
        moment.part = _occasion(line, moment, moment.clock)
    instant = _read_instant(line, position)
    if instant and instant.end > moment.end:
        return instant
    return moment if moment.end > position else None


def _occasion(line: Line, moment: Moment, clock: Clock) -> str | None:
    """As in "dinner tomorrow at 7", "wake me at 6" and "at 8 for breakfast"."""
    before = line.behind(
        r"(dinner|breakfast|wake|alarm(?= for| at)) (?:for \d\d? )?(?:(?:at|on|for|around) )*", moment.start
    )
    found = before or line.match("for (dinner|breakfast) |(wake) ", moment.end)
    if not found or clock.settled:
        return None
    part, earliest = _OCCASIONS[found[1] or found[2]]
    return part if earliest <= clock.hour < 12 else None


def _read_instant(line: Line, position: int) -> Moment | None:
    if now := line.match("(?:right )?now ", position):
        # An opening "now" only starts the sentence, and "that's all for now" only ends it.
        is_opener = (
            line.previous(position) in ("", ".", ",", "ok", "and") and line.word(now.end()).isidentifier()
        )
        # In "it is now on Friday" it marks a change.
        if line.match(rf"(?:at |on |in )?(?:the )?(?:\d|{DAY_NAME} )", now.end()):
            return None
        is_farewell = line.previous(position) == "for" and line.previous(position, 2) in _ENOUGH
        sure = now[0] != "now " or not (is_opener or is_farewell)
        return Moment(position, now.end(), instant=(Length(now.end(), {"second": 0}), 1), sure=sure)
    if stamp := line.match(r"(\d{4}-\d\d-\d\dt\S+) ", position):
        try:
            return Moment(position, stamp.end(), instant=datetime.fromisoformat(stamp[1].upper()), sure=True)
        except ValueError:
            return None
    offset = read_offset(line, position)
    return offset and Moment(position, offset[0], instant=offset[1:], sure=True)


def _add_days(line: Line, moment: Moment) -> bool:
    is_first = moment.end == moment.start
    position = moment.end if is_first else line.skip(_BEFORE_DAYS, moment.end)
    found = None if moment.days else read_days(line, position)
    if not found or (moment.clock and not moment.sure and not _is_lone_hour(line, moment)):
        return False
    if not is_first and not found[1].sure and not line.closes(found[0]):
        return False
    moment.end, moment.days = found
    moment.days_span = (position, moment.end)
    moment.part = moment.part or moment.days.part
    moment.sure = moment.days.sure or not is_first
    return True


def _is_lone_hour(line: Line, moment: Moment) -> bool:
    """In "8 tonight" the number is an hour; in "a table for 8 tonight" and "I need 8 today" it is not."""
    return line.previous(moment.start) in ("", "to", "-", "and", "until", "about", "say", "at")


def _add_part(line: Line, moment: Moment) -> bool:
    is_first = moment.end == moment.start
    alone = rf"(?:in the |at |(?=(?:the )?\w+ of |{PART} at \d))(?:the )?"
    lead = alone if is_first else "(?:in the |at |every )?"
    same = "(?:evening|night)" if moment.part in ("evening", "night") else moment.part
    has_part = moment.part and not line.match(rf"in the (?:early |mid |late )?{same} ", moment.end)
    found = None if has_part else line.match(lead + _PART, moment.end)
    if not found or (moment.clock and not moment.sure and not _is_lone_hour(line, moment)):
        return False
    moment.end, moment.third, moment.part, moment.sure = found.end(), found[1], found[2], True
    if moment.clock and moment.clock_span[1] == found.start():
        moment.clock_span = (moment.clock_span[0], found.end())
    return True


def _add_clock(line: Line, moment: Moment, loose: bool) -> bool:
    is_first = moment.end == moment.start
    position = moment.end if is_first else line.skip(_BEFORE_CLOCK, moment.end)
    clock = None if moment.clock else read_clock(line, position)
    if not clock or not (is_first or clock.sure or _follows_as_hour(line, position, clock, loose)):
        return False
    moment.end, moment.clock, moment.clock_span = clock.end, clock, (position, clock.end)
    moment.sure = clock.sure or not is_first
    return True


def _follows_as_hour(line: Line, position: int, clock: Clock, loose: bool) -> bool:
    """As in "tomorrow 8" and "Friday from 9", but not "tomorrow for 8" or "Friday 13"."""
    before = line.previous(position)
    is_year = line.behind(r"W\d |\d{4} [a-z]+ ", position) and line.match(r"(?:19|20)\d\d ", position)
    if is_year or before in ("for", "-") or (before == "," and not loose):
        return False
    return clock.hour <= 12 or bool(clock.past) or before in ("from", "between")
