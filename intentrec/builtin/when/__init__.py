"""The kinds `date`, `time`, `datetime` and `datetime_range`: four views of the same stretches of time.

`tokens` respells a text, and `line` lays the tokens out for the grammar: `dates`, `relative`, `clocks` and
`durations` read the pieces, and `stretches` puts them together. `whole` drops what is only a piece of a
phrase, and `placing` gives the rest its values.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from itertools import pairwise

from intentrec.builtin.search import Bound, Match, compiled
from intentrec.builtin.when.days import DAY
from intentrec.builtin.when.line import Line, on_line
from intentrec.builtin.when.placing import Placed, as_range, bound_of, place
from intentrec.builtin.when.relative import intersect
from intentrec.builtin.when.stretches import Moment, Stretch
from intentrec.builtin.when.whole import whole_stretches
from intentrec.values import Range

_NO_SUCH_TIME = (ValueError, OverflowError)
_BOUNDS = {"after", "before", "between", "from", "by", "starting"}
_CONTRASTS = {"or", "not", "but", "instead", "than", "except", "so", "because"}


@on_line
def find_date(line: Line) -> Iterator[Match]:
    for moment, placed, bound in _moments(line, map(_without_clock, _joined(line))):
        if moment.days_span[0] and (day := _single_day(placed)):
            yield _match(line, *moment.days_span, day, bound)
        elif _is_timestamp(moment) or (moment.instant and line.search.bare):
            yield _match(line, moment.start, moment.end, placed.start.date(), bound)


@on_line
def find_time(line: Line) -> Iterator[Match]:
    found = (_without_unusable_days(line, stretch) for stretch in _joined(line))
    for moment, placed, bound in _moments(line, found):
        if moment.clock and moment.start <= moment.clock_span[0] < moment.end:
            yield _match(line, *moment.clock_span, (placed.wall or placed.start).time(), bound)
        elif _is_timestamp(moment) or (moment.instant and abs(placed.start - line.search.now) < DAY):
            yield _match(line, moment.start, moment.end, placed.start.time(), bound)


@on_line
def find_datetime(line: Line) -> Iterator[Match]:
    for moment, placed, bound in _moments(line, _joined(line)):
        if value := placed.start if moment.clock or moment.instant else _single_day(placed):
            yield _match(line, moment.start, moment.end, value, bound)


@on_line
def find_datetime_range(line: Line) -> Iterator[Match]:
    found: list[tuple[int, int, Range]] = []
    for stretch in _joined(line):
        with suppress(*_NO_SUCH_TIME):
            start, end, value = as_range(line, stretch)
            if found and start < found[-1][1]:
                continue
            # "After Monday but before Friday" is one range.
            is_linked = found and compiled("(?:, )?(?:and |but )?").fullmatch(line.text, found[-1][1], start)
            if is_linked and not found[-1][2].end and not value.start:
                start, _, opened = found.pop()
                value = Range(opened.start, value.end)
            if not (value.start and value.end and value.start.timestamp() >= value.end.timestamp()):
                found.append((start, end, value))
    return (_match(line, *one) for one in found)


def _match(line: Line, start: int, end: int, value: object, bound: Bound = Bound.NONE) -> Match:
    return Match(*line.span(start, end), value, sure=not line.is_proposal(start, end), bound=bound)


def _moments(line: Line, found: Iterable[Stretch]) -> Iterator[tuple[Moment, Placed, Bound]]:
    for stretch in found:
        with suppress(*_NO_SUCH_TIME):
            for moment, placed in zip((stretch.first, stretch.last), place(line, stretch), strict=False):
                if moment and moment.end > moment.start:
                    yield moment, placed, bound_of(line, stretch)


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
    if stretch.last or not moment.clock or _names_one_day(line, moment):
        return stretch
    return stretch._replace(first=replace(moment, days=None))


def _joined(line: Line) -> list[Stretch]:
    """The pieces of one moment may lie apart: "next week I need one on Friday, for six, at 7pm".

    Each piece that has a day or a time then has the value of the whole.
    """
    found = whole_stretches(line)
    has_own_days = (one.first.instant or (one.last and (one.first.days or one.last.days)) for one in found)
    if not 2 <= len(found) <= 3 or any(has_own_days):
        return found
    both: Moment | None = found[0].first
    for earlier, stretch in pairwise(found):
        between = set(line.text[earlier.end : stretch.start].split())
        # In "at 5pm to buy tickets for Friday" the day belongs to the errand.
        is_errand = (
            _is_precise(line, earlier.first) and stretch.first.days and between & {"to", "about", "that"}
        )
        # "Friday, but after 5pm" is one time, and "not Friday but 5pm" is not.
        is_contrast = between & _CONTRASTS and not (between <= {",", "but", *_BOUNDS} and between & _BOUNDS)
        both = _merged(line, both, stretch.first) if both and not (is_errand or is_contrast) else None
    if not both:
        return found
    pieces = [one for one in found if _is_precise(line, one.first)]
    if line.search.kind == "datetime_range":
        # Only the piece with the time has the words that open and close the range.
        pieces = [one for one in found if one.first.clock] or found[-1:]
    return [piece._replace(first=_in_place_of(piece.first, both)) for piece in pieces]


def _is_precise(line: Line, moment: Moment) -> bool:
    return bool(moment.clock) or _names_one_day(line, moment)


def _merged(line: Line, one: Moment, other: Moment) -> Moment | None:
    days = intersect(line, one.days, other.days) if one.days and other.days else one.days or other.days
    if (one.clock and other.clock) or (one.days and not days):
        return None
    return replace(
        other if other.clock else one, days=days, part=other.part or one.part, third=other.third or one.third
    )


def _in_place_of(piece: Moment, both: Moment) -> Moment:
    return replace(both, start=piece.start, end=piece.end, days_span=piece.days_span)


def _names_one_day(line: Line, moment: Moment) -> bool:
    period = moment.days and moment.days.nearest(line.today, line.search.future)
    return bool(period and period.is_one_day)
