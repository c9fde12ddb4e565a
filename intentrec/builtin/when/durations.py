"""Lengths of time, and the kind `duration`."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from intentrec.builtin.search import Match
from intentrec.builtin.when.line import Line, on_line
from intentrec.lang.wording import word_set

_DAY = 86_400
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": _DAY, "night": _DAY, "week": 7 * _DAY}
_SECONDS |= {"fortnight": 14 * _DAY, "month": 30 * _DAY, "trimester": 90 * _DAY, "year": 365 * _DAY}
_MONTHS = {"month": 1, "trimester": 3, "year": 12}
_LONGEST = 9999 * _SECONDS["year"]

_RATES = word_set("once twice times miles km dollars bucks euros pounds")

_FRACTIONS = {
    "half": 0.5,
    "½": 0.5,
    "1/2": 0.5,
    "quarter": 0.25,
    "quarters": 0.25,
    "¼": 0.25,
    "1/4": 0.25,
    "¾": 0.75,
    "3/4": 0.75,
}
_FRACTION = "|".join(_FRACTIONS)
_PART = (
    r"(?:(?:a )?(?P<couple>couple )(?:of )?|(?P<count>\d{1,9}(?:\.\d+)? |\.\d+ |a )?(?:(?:- )?"
    rf"(?P<plus>and (?:- )?(?:a |(?P<above>[123]) )?(?:- )?)?(?P<fraction>{_FRACTION}) (?:of )?(?:a )?)?)"
    r"(?:more |full |whole |extra )?(?:- )?"
    r"(?:U(?P<unit>\w+)|(?P<nights>nights?)) (?:and (?:a )?(?P<extra>half|quarter) (?!U|of |a U))?"
)
STARTERS = f"a|couple|{_FRACTION}"
_START = rf"(?:{STARTERS}) |\.?\d"


class Length(NamedTuple):
    end: int
    parts: dict[str, float]
    """How many of each unit, the largest unit first."""

    @property
    def seconds(self) -> float:
        return sum(count * _SECONDS[unit] for unit, count in self.parts.items())

    @property
    def is_whole_days(self) -> bool:
        return all(_SECONDS[unit] >= _DAY for unit in self.parts) and self.parts.get("day", 0) % 1 == 0

    def on_calendar(self, sign: int = 1) -> relativedelta:
        """A month from 31 January is the end of February, not 30 days on."""
        months = sum(count * _MONTHS.get(unit, 0) for unit, count in self.parts.items())
        rest = sum(count * _SECONDS[unit] for unit, count in self.parts.items() if unit not in _MONTHS)
        seconds = round(rest + months % 1 * _SECONDS["month"])
        if self.is_whole_days:
            return relativedelta(months=sign * int(months), days=sign * (seconds // _DAY))
        return relativedelta(months=sign * int(months), seconds=sign * seconds)

    def counted_from(self, moment: datetime, sign: int = 1) -> datetime:
        """Days keep the time on the clock when the clocks change; hours are hours that pass."""
        if self.is_whole_days or not self.parts.keys().isdisjoint(_MONTHS):
            moment, rest = moment + self.on_calendar(sign), timedelta()
        else:
            rest = timedelta(seconds=sign * self.seconds)
        return (moment.astimezone(UTC) + rest).astimezone(moment.tzinfo)


@on_line
def find_duration(line: Line) -> Iterator[Match]:
    taken = 0
    for position in line.positions(_START):
        if position >= taken and (length := read_length(line, position)):
            taken = length.end
            is_whole = not _is_piece(line, position, length.end)
            if is_whole and length.seconds <= _LONGEST and not _is_something_else(line, position, length):
                yield Match(*line.span(position, length.end), timedelta(seconds=length.seconds))


def read_length(line: Line, position: int) -> Length | None:
    """As in "90 mins", "an hour and a half", "2 days, 3 hours and 5 minutes" or "1h30"."""
    if not line.match(_START, position):
        return None
    if line.previous(position) == "," and line.search.text.before(r"\d,", line.start(position)):
        return None  # The tail of "1,5 hours".
    parts: dict[str, float] = {}
    end, smallest = position, float("inf")
    while (part := _read_part(line, position)) and _SECONDS[part[1]] < smallest:
        end, unit, parts[unit] = part
        smallest = _SECONDS[unit]
        position = line.skip("(?:, )?(?:and )?", end)
    if not parts:
        return None
    smaller = {"hour": "minute", "minute": "second"}.get(unit)
    if smaller and (rest := line.match(r"(?:and )?([0-5]\d|(?<=and )\d) ", end)) and line.closes(rest.end()):
        end, parts[smaller] = rest.end(), int(rest[1])
    return Length(end, parts)


def _read_part(line: Line, position: int) -> tuple[int, str, float] | None:
    part = line.match(_PART, position)
    if not part or not (part["couple"] or part["count"] or (part["fraction"] and not part["plus"])):
        return None
    if part["count"] == "a " and part["unit"] == "second" and not line.closes(part.end()):
        return None
    count = 2 if part["couple"] else float(not part["fraction"]) if part["count"] == "a " else 0
    if part["count"] not in (None, "a "):
        count = float(part["count"])
    fraction = _FRACTIONS.get(part["fraction"], 0) * int(part["above"] or 1)
    # "Three quarter hours" are three quarters, and "1 1/2 hours" are one and a half.
    is_multiple = count and not part["plus"] and (part["fraction"] or "").isalpha()
    count = (count * fraction if is_multiple else count + fraction) + _FRACTIONS.get(part["extra"], 0)
    return part.end(), part["unit"] or "night", count


def _is_piece(line: Line, start: int, end: int) -> bool:
    """Whether the amount goes on beside what was read: "2-3 hours", "an hour and a bit"."""
    before = r"(?:\d\S*|a) (?:-|to|until|or|and a|point) |between \S+ and |\d+th of "
    before += r"|(?:half|quarters?|thirds|few|couple) (?:of )?|U\w+ (?:plus|less|minus|minus_) "
    after = r"and (?:a )?(?:half|quarter|\d/\d|\d+th|bit|few|some|\d (?:quarters|thirds)) |minus_ "
    after += r"|\d quarters |(?:plus|less|minus) \S+ U|or \d (?=[.,!?] |$)"
    return bool(line.behind(before, start) or line.match(after, end))


def _is_something_else(line: Line, start: int, length: Length) -> bool:
    """An age, a decade, a rate ("twice a day") or a time of day ("at 14h30")."""
    before, earlier = line.previous(start), line.previous(start, 2)
    counts_occasions = before in _RATES or before[:1] == "U" or (before[:1].isdigit() and earlier in "$£€")
    return bool(
        line.match(r"(?:- )?old ", length.end)
        or (line.word(start) == "a" and counts_occasions)
        or (
            before in ("the", "my")
            and line.search.text.folded[slice(*line.span(start, length.end))].endswith("0s")
        )
        or (before == "at" and next(iter(length.parts)) == "hour")
    )
