"""Put what was said on the user's calendar: which Monday, which half of the day, which offset."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from intentrec.builtin.search import Bound
from intentrec.builtin.when.days import DAY, Period
from intentrec.builtin.when.durations import read_length
from intentrec.builtin.when.line import Line
from intentrec.builtin.when.stretches import Moment, Stretch, ends_now
from intentrec.lang.wording import word_set
from intentrec.values import Range

HOUR = timedelta(hours=1)
_PARTS: dict[str, tuple[float, float]] = {
    "morning": (6, 12),
    "afternoon": (12, 18),
    "evening": (18, 24),
    "night": (18, 24),
    "lunchtime": (12, 14),
    "daytime": (6, 18),
}
_OPENERS = word_set("since after before until by starting")
_THIRDS = ("early", "mid", "late")
# "Move it from Friday to Thursday" names two days, not the six between them.
_RESCHEDULING = word_set("move change reschedule switch shift swap")


class Placed(NamedTuple):
    """Where a moment begins and ends; the two are equal for a time of day."""

    start: datetime
    end: datetime
    period: Period | None
    """The days that were named, if any."""
    wall: datetime | None = None
    """The time as said, even where the clocks skip it."""


def place(line: Line, stretch: Stretch) -> list[Placed]:
    """One entry for each end. Raises ValueError or OverflowError where there is no such time."""
    first, last = stretch.first, stretch.last
    if not last:
        return [_place_moment(line, first)]
    if first.clock and last.clock and not (first.days and last.days):
        return _place_hours(line, first, last)
    if first.days and last.days and line.search.kind != "datetime_range" and line.holds(_RESCHEDULING):
        return [_place_moment(line, first), _place_moment(line, last)]
    if first.days and last.days and _hangs_on_last(line, first, last):
        end = _place_moment(line, last)
        strict = first.days.cycle == "week" and not first.clock
        return [_place_moment(line, first, first.days.pick(end.start.date(), False, strict=strict)), end]
    start = _place_moment(line.looking_back() if ends_now(line, last) else line, first)
    if last.days:
        strict = last.days.cycle == "week" and not last.clock
        return [start, _place_moment(line, last, last.days.pick(start.start.date(), True, strict=strict))]
    return [start, _place_moment(line, last)]


def _place_moment(line: Line, moment: Moment, period: Period | None = None) -> Placed:
    now, future = line.search.now, line.search.future
    if isinstance(moment.instant, datetime):
        instant = _aware(line, moment.instant.replace(tzinfo=None), moment.instant.tzinfo)
        return Placed(instant, instant, None)
    if moment.instant:
        instant = moment.instant[0].counted_from(now.replace(microsecond=0), moment.instant[1])
        return Placed(instant, instant, None)
    if moment.days and not (period := period or moment.days.nearest(line.today, future)):
        raise ValueError("no such day")
    if moment.clock:
        return _at(line, _wall_time(line, moment, period), moment.clock.zone, period)
    opens, closes = _PARTS.get(moment.part or "", (0, 24))
    if moment.third:
        third = (closes - opens) / 3
        opens += third * _THIRDS.index(moment.third)
        closes = opens + third
    if not period:
        passed = now.hour >= closes if future else now.hour < opens
        first = last = line.today + DAY * passed * (1 if future else -1)
    else:
        first, last = _only_day(period) if moment.part else period.first, period.end - DAY
    return Placed(
        _aware(line, _midnight(first) + HOUR * opens), _aware(line, _midnight(last) + HOUR * closes), period
    )


def _hangs_on_last(line: Line, first: Moment, last: Moment) -> bool:
    """Whether the far end says more about which days are meant: "3 to 5 March", "May to June 2030"."""
    assert first.days and last.days
    if not first.days.cycle or not line.search.future:
        return bool(first.days.cycle) and not first.days.cycle == last.days.cycle == "year"
    return first.days.cycle != "week" and last.days.cycle in (None, "year")


def _place_hours(line: Line, first: Moment, last: Moment) -> list[Placed]:
    """Two times of day that share a date, a zone and an "am" or "pm": "3 to 5pm EST tomorrow"."""
    assert first.clock and last.clock
    zone = first.clock.zone or last.clock.zone
    opens, closes = _readings(line, first)[0], _readings(line, last)[0]
    if not (first.clock.settled or first.part) and (last.clock.settled or last.part):
        opens = closes - _gap(opens, closes, 12 * HOUR)
    closes = opens + _gap(opens, closes, DAY if last.clock.settled or last.part else 12 * HOUR)
    days = first.days or last.days
    period = days and days.nearest(line.today, line.search.future)
    if days and not period:
        raise ValueError("no such day")
    now = _wall_now(line, zone)
    day = _midnight(_only_day(period) if period else now.date())
    if opens < timedelta() or (not period and line.search.future and day + closes <= now):
        day += DAY
    elif not period and not line.search.future and day + opens > now:
        day -= DAY
    return [_at(line, day + offset, zone, period) for offset in (opens, closes)]


def _gap(earlier: timedelta, later: timedelta, dial: timedelta) -> timedelta:
    return (later - earlier) % dial or dial


def _wall_time(line: Line, moment: Moment, period: Period | None) -> datetime:
    """On a named day the likeliest reading wins; otherwise, and today, the nearest on the preferred side."""
    assert moment.clock
    now, future = _wall_now(line, moment.clock.zone), line.search.future
    readings = _readings(line, moment)
    if period:
        walls = [_midnight(_only_day(period)) + reading for reading in readings]
        if period.first != now.date():
            return walls[0]
    else:
        walls = [
            _midnight(now.date()) + DAY * days + reading for days in (-2, -1, 0, 1) for reading in readings
        ]
        if future and not moment.clock.settled and not moment.part:
            # Nobody means the small hours, unless they are close: "at 1", said at half past eleven.
            walls += [wall + 12 * HOUR for wall in walls if now <= wall + 12 * HOUR <= now + 3 * HOUR]
    ahead, behind = [wall for wall in walls if wall >= now], [wall for wall in walls if wall <= now]
    return min(ahead, default=max(walls)) if future else max(behind, default=min(walls))


def _readings(line: Line, moment: Moment) -> list[timedelta]:
    """How long after midnight the time may be, the likeliest first."""
    assert moment.clock
    hour, part = moment.clock.hour, moment.part != "daytime" and moment.part
    if hour > 24:
        raise ValueError("no such hour")
    on_dial = hour % 12
    if part == "night" and (hour if moment.clock.settled else on_dial) < 5:
        hours = [24 + on_dial]
    elif moment.clock.settled and not (part and 0 < hour < 12 and line.word(moment.clock_span[0])[0] == "0"):
        hours = [hour]
    elif part:
        hours = [on_dial if part == "morning" else 24 if (part, hour) == ("evening", 12) else on_dial + 12]
    elif line.times.counts_to_24 and on_dial > 4 and ":" in line.word(moment.clock_span[0]):
        hours = [on_dial, on_dial + 12] if moment.days else [on_dial]
    else:
        hours = [on_dial + 12] if on_dial < 6 else [18, 6] if on_dial == 6 else [on_dial, on_dial + 12]
    return [HOUR * hour + moment.clock.past for hour in hours]


def _only_day(period: Period) -> date:
    if not period.is_one_day:
        raise ValueError("not one day")
    return period.first


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def _wall_now(line: Line, zone: tzinfo | None) -> datetime:
    now = line.search.now.astimezone(zone) if zone else line.search.now
    return now.replace(second=0, microsecond=0, tzinfo=None)


def _at(line: Line, wall: datetime, zone: tzinfo | None, period: Period | None) -> Placed:
    instant = _aware(line, wall, zone)
    return Placed(instant, instant, period, None if zone else wall)


def _aware(line: Line, wall: datetime, zone: tzinfo | None = None) -> datetime:
    """In the user's zone. The trip through UTC moves a time that the clocks skip to one that exists."""
    zone = zone or line.search.now.tzinfo
    # A pytz zone keeps the offset of `now` unless it is asked to localize.
    local: datetime = zone.localize(wall) if zone and hasattr(zone, "localize") else wall.replace(tzinfo=zone)
    return local.astimezone(UTC).astimezone(line.search.now.tzinfo)


def bound_of(line: Line, stretch: Stretch) -> Bound:
    """In "Friday after 5pm" the time is bounded, and the date is not."""
    start, end, moment, last, length = stretch
    if last or length:
        return Bound.NONE
    clock, trails = moment.clock_span[0], line.word(end) in ("onwards", "backwards")
    if line.search.kind == "date":
        # A word that leads to the time, or trails a phrase with one, is the time's.
        edges = [] if start == clock else [start]
        trails = trails and not clock
    else:
        edges = [start, clock] if moment.clock else [start]
    leads = [lead for lead, opener in (_opener(line, edge) for edge in edges) if opener in _OPENERS]
    if trails or any(map(line.limits, leads)):
        return Bound.LIMIT
    return Bound.NAMED if leads else Bound.NONE


def _opener(line: Line, position: int) -> tuple[int, str]:
    """The word that leads to this place, and where it stands."""
    lead = line.behind(r"(\w+) (?:on |at |around |about |the )*", position)
    return (lead.start(), lead[1].replace("through", "until")) if lead else (position, "")


def as_range(line: Line, stretch: Stretch) -> tuple[int, int, Range]:
    """The range and where it lies, with words such as "since". A lone time of day gives an empty one."""
    start, end, moment, last, length = stretch
    lead, opener = _opener(line, start)
    if length:
        begins = _place_moment(line, moment).start
        return start, end, Range(begins, length.counted_from(begins))
    if last:
        first, final = place(line, stretch)
        value = Range(first.start, final.end)
        is_opened = opener in ("from", "between", "after", "starting")
    else:
        end, value = _from_one_moment(line, moment, opener)
        is_opened = opener in (*_OPENERS, "from")
    return lead if is_opened else start, end, value


def _from_one_moment(line: Line, moment: Moment, opener: str) -> tuple[int, Range]:
    if opener == "since":
        since = _place_moment(line.looking_back(), moment).start
        return moment.end, Range(since, line.search.now.replace(microsecond=0))
    start, end, *_ = _place_moment(line, moment)
    length = read_length(line, moment.end + len("for ")) if line.word(moment.end) == "for" else None
    if length and (start == end or length.is_whole_days):
        return length.end, Range(start, length.counted_from(start))
    has_day = moment.clock and (moment.days or moment.clock_span[0] > moment.start)
    inner = (
        line.previous(moment.clock_span[0]) if has_day and moment.days_span[0] < moment.clock_span[0] else ""
    )
    if inner in ("after", "from", "starting", "before", "until", "by"):
        day = _place_moment(line, replace(moment, clock=None))
        return moment.end, Range(day.start, start) if inner in ("before", "until", "by") else Range(
            start, day.end
        )
    # "Orders from last week" means that week; "from 5pm" and "from Monday onwards" have no end.
    onwards = line.skip("onwards ", moment.end)
    if onwards > moment.end or opener == "starting" or (opener == "from" and start == end):
        return onwards, Range(start, None)
    if backwards := line.match("backwards ", moment.end):
        return backwards.end(), Range(None, end)
    edges = {"after": (end, None), "before": (None, start), "until": (None, end), "by": (None, end)}
    return moment.end, Range(*edges.get(opener, (start, end)))
