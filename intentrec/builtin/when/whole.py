"""Whole or nothing: a reading is only a piece if words of time that it left unread are bound to it.

The grammar need not know a phrase to refuse its pieces. "The second Tuesday after Easter" and "Monday the
week after" fail here as any other phrase does whose words go on past what was read.
"""

from itertools import pairwise
from typing import NamedTuple

from intentrec.builtin.search import compiled
from intentrec.builtin.when.line import PREPOSITIONS, Line
from intentrec.builtin.when.stretches import Moment, Stretch, stretches
from intentrec.lang.wording import DAY_NAME, PART, word_set


class _Scale(NamedTuple):
    """Patterns for the words of the calendar, or of the clock, by how readily they bind to a neighbour."""

    names: str
    """These name a time on their own, and bind through any link: "Friday", "noon"."""
    nouns: str
    """These have other uses, and bind through a few: "the week of", "minutes before"."""


_POINTER = "(?:next|last|coming|following|past|same|other|closest|nearest)"
_RUN = "(?:U(?:day|week|fortnight|month|year)|weekend|quarter|season)"
_DAYS = _Scale(
    rf"{DAY_NAME}|weekdays|isoweek|q [1-4]|\d+[/-]\d+[/-]\d+|\d+/\d\d|\d+th(?= of )"
    rf"|(?:{_POINTER}|this|that|every(?! Uday)) {_RUN}"
    rf"|(?:end|start|beginning|middle) of (?:the )?{_RUN}|(?<=in )season|(?<=in the )season",
    rf"{_RUN}|weekdays|\d+th|(?:end|start|beginning|middle|half|rest|eve)(?= of )",
)
_HOURS = _Scale(
    rf"noon|midnight|dawn|utc|gmt|this time|(?<=\d )(?:am|pm)|oclock|\d+:\d\d"
    rf"|(?:in the|at|{_POINTER}|that) (?:early |late )?{PART}",
    rf"U(?:hour|minute|second)|half|quarter|(?:the|{_POINTER}) {PART}"
    r"|(?<!for )(?<!of )\d\d?(?= past )|(?:5|10|20)(?= of )",
)
_SHIFT = rf"(?:{_POINTER}|every|\d+th|mid)"
_BEFORE_AN_ANSWER = PREPOSITIONS | word_set("it is say maybe about around yes no ok and or")
_FILLER = "(?:the |around |about |a )*"
_LINK = rf"(?:- |\( |on |in |at |of |after |before |since )?{_FILLER}"
_OCCASION = "(?:lunch|dinner|breakfast|brunch|work|school|office_hours|(?:dinner|tea|bed)time)"
# These leave the day as it is, and change how much of it, or of the time around it, is meant.
_OPENS_RANGE = (
    r"(?:early|late|earlier|later)(?: in| on)?|(?:more|less|greater) than|[<>](?: =)?|beyond|ahead of"
    r"|(?:early|mid) to|at (?:least|most)|between \d+ and|office_hours|\d\d?-\d\d? (?:in|of)"
    rf"|(?:part|side) of|season|fiscal|ending(?: on)?|(?:1th|last) \d+ U\w+|(?:before|after) {_OCCASION}"
    rf"|between|within|(?:{DAY_NAME}|now|\d+th) (?:to|until|through|-)"
)
_ENDS_RANGE = (
    rf"(?:to|until|through|-|(?:in )?between|from) {_FILLER}(?:{DAY_NAME}|now|\d+th|\d\S*(?= [-.,!?] | $))"
    r"|am|pm|(?:dinner|tea|bed)time|overnight|early|late|later|earlier"
    rf"|(?:at )?lunch|(?:before|after|at|around|during) {_OCCASION}|{_OCCASION} time|[12]th half"
    rf"|(?:to|until|through|-|or|and) {_FILLER}{PART}|(?:until|through) forever"
)


def whole_stretches(line: Line) -> list[Stretch]:
    found = list(stretches(line))
    bound, listed = set(), set()
    for one, other in pairwise(found):
        if one.end == other.start and _shape(line, one) == _shape(line, other):
            listed.add(one.end)  # As in "Monday Tuesday" and "9am 10am".
        elif compiled(_LINK).fullmatch(line.text, one.end, other.start) and _bear_on_kind(line, one, other):
            bound |= {one.start, other.start}
    bound |= {one.start for one in found if one.start not in listed and _goes_back(line, one)}
    bound |= {one.start for one in found if one.end not in listed and _goes_on(line, one)}
    bound |= _beside_unread_names(line, [one for one in found if one.start not in bound])
    # Beside a phrase that was not read, a bare number is more of that phrase than an answer.
    return [one for one in found if one.start not in bound and (one.first.sure or one.last or not bound)]


def _beside_unread_names(line: Line, found: list[Stretch]) -> set[int]:
    """Punctuation keeps two readings apart, as in a list, but not a reading and a name that was not read."""
    read = {position for one in found for position in range(one.start, one.end)}
    names, marks = "|".join(scale.names for scale in _scales(line)), "(?:(?:[-,/()] ){1,3}|[^ .!?]+ )"
    return {
        one.start
        for one in found
        for name in (line.behind(f"({names}) {marks}", one.start), line.match(f"{marks}({names}) ", one.end))
        if name and name.start(1) not in read and line.is_clear(name.start(1))
    }


def _shape(line: Line, stretch: Stretch) -> str:
    return compiled(r"\d+|[ap](?=m )").sub("", line.text[stretch.start : stretch.end])


def _scales(line: Line) -> tuple[_Scale, ...]:
    """What is unread of the time of day takes nothing from a date, and the reverse."""
    return {"date": (_DAYS,), "time": (_HOURS,)}.get(line.search.kind, (_DAYS, _HOURS))


def _is_on(scale: _Scale, stretch: Stretch) -> bool:
    first = stretch.first
    return bool(first.instant or (first.days if scale is _DAYS else first.clock or first.part))


def _bear_on_kind(line: Line, *both: Stretch) -> bool:
    return all(any(_is_on(scale, stretch) for scale in _scales(line)) for stretch in both)


def _goes_back(line: Line, stretch: Stretch) -> bool:
    is_counted = line.match(r"(?:\d+|a) U\w+ (?!next |last )", stretch.start) and not stretch.length
    patterns = [r"(?:(?:more|less) than|over|under|the|\d+ (?:to|-|or)) "] if is_counted else []
    for scale in _scales(line):
        patterns.append(f"(?P<name>{scale.names}) (?:between |{_LINK})")
        # "30 minutes before Friday" and "a free day after 5pm" are two phrases.
        if _is_on(scale, stretch):
            links = "(?:of|before|after|from|since|past|ending)"
            patterns.append(f"(?<!every )(?<!per )(?:{scale.nouns}) {links} {_FILLER}")
    # "The next 5pm train" is at 5pm.
    if _DAYS in _scales(line) and stretch.first.clock_span[0] != stretch.start:
        patterns.append(f"{_SHIFT} (?:- )?")
        patterns += (
            [r"(?:\d|a) U(?:week|fortnight) |\d+th , "]
            if line.match(f"(?:{_POINTER} )?W", stretch.start)
            else []
        )
    if _HOURS in _scales(line) and stretch.first.clock_span[0] == stretch.start:
        patterns.append(r"\d\d? or ")
    if not (stretch.first.sure or stretch.last) and _is_label(line, stretch.start):
        return True
    if line.search.kind == "datetime_range" and not stretch.last:
        patterns.append(f"(?:{_OPENS_RANGE}) {_FILLER}")
    found = (line.behind(pattern, stretch.start) for pattern in patterns)
    return any(words and (not words.lastgroup or line.is_clear(words.start())) for words in found)


def _is_label(line: Line, position: int) -> bool:
    """Whether a bare answer belongs to the word before it: "week 3", "Ramadan 2030"."""
    before = line.previous(position)
    is_year = line.match(r"\d{4} ", position) and before.isidentifier() and before not in _BEFORE_AN_ANSWER
    return bool(is_year or line.behind(rf"{_RUN} (?:\d+ of )?", position))


def _goes_on(line: Line, stretch: Stretch) -> bool:
    scales, last = _scales(line), stretch.last or stretch.first
    for scale in scales:
        name = line.match(rf"{_LINK}(?:{_SHIFT} |this |\d+ )*?({scale.names}) ", stretch.end)
        if name and line.is_clear(name.start(1)):
            return True
    if _has_unread_number(line, stretch.end, last) or _has_unread_hour(line, stretch.end, last):
        return True
    patterns = [_ENDS_RANGE] if line.search.kind == "datetime_range" else []
    patterns.append(r"(?:plus|minus|\+) \d+(?: U\w+|(?= [.,!?] | $))")
    if _DAYS in scales and line.previous(stretch.end)[0] == "W":
        # "The Friday before my trip" is another than the next, and "Friday after work" is not.
        patterns.append("of|before|after" if line.previous(stretch.start) == "the" else "of")
    if _DAYS in scales:
        patterns += [rf"of {_FILLER}{_RUN}|(?:, )?the {_RUN} (?:after|before)|after next|before last|weekend"]
        patterns += [r"(?:next|last|Uweek|Ufortnight)(?= [.,!?] | $| at )|(?:, )?Uweek \d\d?"]
    if _HOURS in scales or last.instant:
        patterns += [r"and (?:a )?(?:half|quarter|bit)|at (?:a )?(?:half|quarter)|\d\d? past"]
    if _HOURS in scales and last.clock:
        patterns += [r"minus_|(?:gone_|and) (?:of )?\d+ Uminute"]
        is_bare_hour = line.previous(stretch.end).isdigit() and not (last.clock.settled or last.clock.past)
        patterns += [r"or \d\S*"] if is_bare_hour else []
        patterns += [] if last.clock.settled or last.clock.past else [r"\d+ Uminute"]
    return any(line.match(f"(?:{pattern}) ", stretch.end) for pattern in patterns)


def _has_unread_number(line: Line, end: int, last: Moment) -> bool:
    """A number with nothing to count is a day, a year, an hour or a minute: "Friday 27", "July 5 or 6"."""
    before = line.previous(end)
    on_days = last.days_span[1] == end and before not in ("today", "tomorrow")
    joints = "[-/,]|or|and" if on_days and before[0].isdigit() else "[-/]|or"
    number = line.match(
        rf"(?:(?:{joints}) )?\d\d?(?:th)? (?!M|of M)|(?:[,-] |of |in )?(?:1[6-9]|20)\d\d ", end
    )
    return bool(number and line.closes(number.end()) and (_DAYS if on_days else _HOURS) in _scales(line))


def _has_unread_hour(line: Line, end: int, last: Moment) -> bool:
    """As in "tomorrow at 8 downtown" and "tomorrow 8h", but not "tomorrow at 8 Main Street"."""
    hour = line.match(r"(?:(at|around) )?(?:1?\d|2[0-4])(?:\.\d\d)? (?![%$€£]|things_ )", end)
    if not hour or last.clock or _HOURS not in _scales(line):
        return False
    is_short_unit = line.word(hour.end()) == "Uhour" and line.typed(hour.end()) == "h"
    return not line.is_capitalised(hour.end()) if hour[1] else is_short_unit
