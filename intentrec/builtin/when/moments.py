"""A moment as it was said: a day, a part of the day and a time, in any order and each optional."""

from dataclasses import dataclass
from datetime import datetime

from intentrec.builtin.when.clocks import Clock, read_clock, read_zone
from intentrec.builtin.when.days import Days
from intentrec.builtin.when.durations import Length
from intentrec.builtin.when.line import Line
from intentrec.builtin.when.relative import read_days, read_offset
from intentrec.lang.wording import DAY_NAME, PART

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


def read_moment(line: Line, position: int, *, loose: bool = False) -> Moment | None:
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
