"""The kinds `date`, `time`, `datetime` and `datetime_range`: four views of the same stretches."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime

from intentrec.builtin.query import Match, Query
from intentrec.builtin.when.days import DAY
from intentrec.builtin.when.moments import Moment
from intentrec.builtin.when.placing import Placed, place
from intentrec.builtin.when.ranges import as_range
from intentrec.builtin.when.stretches import Stretch, stretches
from intentrec.builtin.when.tokens import Line

_NO_SUCH_TIME = (ValueError, OverflowError)


def find_date(query: Query) -> Iterator[Match]:
    line = Line(query)
    for moment, placed in _moments(line, map(_without_clock, stretches(line))):
        if moment.days and (day := _single_day(placed)):
            yield Match(*line.span(*moment.days_span), day)
        elif _is_timestamp(moment) or (moment.instant and query.bare):
            yield Match(*line.span(moment.start, moment.end), placed.start.date())


def find_time(query: Query) -> Iterator[Match]:
    line = Line(query)
    found = (_without_unusable_days(line, stretch) for stretch in _joined(line))
    for moment, placed in _moments(line, found):
        if moment.clock and moment.start <= moment.clock_span[0] < moment.end:
            yield Match(*line.span(*moment.clock_span), (placed.wall or placed.start).time())
        elif _is_timestamp(moment) or (moment.instant and abs(placed.start - query.now) < DAY):
            yield Match(*line.span(moment.start, moment.end), placed.start.time())


def find_datetime(query: Query) -> Iterator[Match]:
    line = Line(query)
    for moment, placed in _moments(line, _joined(line)):
        if value := placed.start if moment.clock or moment.instant else _single_day(placed):
            yield Match(*line.span(moment.start, moment.end), value)


def find_datetime_range(query: Query) -> Iterator[Match]:
    line = Line(query)
    taken = 0
    for stretch in stretches(line):
        with suppress(*_NO_SUCH_TIME):
            start, end, value = as_range(line, stretch)
            is_empty = value.start and value.end and value.start.timestamp() >= value.end.timestamp()
            if start >= taken and not is_empty:
                yield Match(*line.span(start, end), value)
                taken = end


def _moments(line: Line, found: Iterable[Stretch]) -> Iterator[tuple[Moment, Placed]]:
    for stretch in found:
        with suppress(*_NO_SUCH_TIME):
            for moment, placed in zip((stretch.first, stretch.last), place(line, stretch), strict=False):
                if moment and moment.end > moment.start:
                    yield moment, placed


def _is_timestamp(moment: Moment) -> bool:
    return isinstance(moment.instant, datetime)


def _single_day(placed: Placed) -> date | None:
    return placed.period.first if placed.period and placed.period.is_one_day else None


def _without_clock(stretch: Stretch) -> Stretch:
    """A time that does not exist takes nothing from its date."""
    if stretch.last or not stretch.first.days:
        return stretch
    return stretch._replace(first=replace(stretch.first, clock=None))


def _without_unusable_days(line: Line, stretch: Stretch) -> Stretch:
    """ "Next week at 5pm" names no moment, but it has a time."""
    moment = stretch.first
    period = moment.days and moment.days.nearest(line.today, line.query.future)
    if stretch.last or not moment.clock or (period and period.is_one_day):
        return stretch
    return stretch._replace(first=replace(moment, days=None))


def _joined(line: Line) -> list[Stretch]:
    """A lone day and a lone time belong together: "Friday for six people at 7pm" gives one value twice."""
    found = list(stretches(line))
    if len(found) != 2 or any(stretch.last for stretch in found):
        return found
    day, time = sorted((stretch.first for stretch in found), key=lambda moment: moment.clock is not None)
    if not day.days or day.clock or not time.clock or time.days:
        return found
    between = set(line.text[found[0].end : found[1].start].split())
    # In "at 5pm to buy tickets for Friday" the day belongs to the errand.
    errand = time.start < day.start and between & {"to", "about", "that"}
    if errand or between & {"or", "not", "but", "instead", "than"}:
        return found
    both = replace(time, days=day.days, part=time.part or day.part)
    return [stretch._replace(first=replace(both, start=stretch.start, end=stretch.end)) for stretch in found]
