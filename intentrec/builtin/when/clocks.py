"""Times of day and their zones: "5pm", "19:30", "quarter to eight", "9:00 UTC+2", "noon London time"."""

from contextlib import suppress
from datetime import timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple

from intentrec.builtin.when.durations import read_length
from intentrec.builtin.when.line import HOUR_LEADS, Line
from intentrec.lang.wording import word_set

_NO_SUCH_HOUR = 99
_NAMED = {"noon": 12, "midnight": 24}
_FACE = (
    r"(?:(?:12 (?:oclock )?)?(?P<named>noon|midnight)"
    r"|(?P<hour>\d\d?)(?:(?P<mark>[:.])(?P<minute>\d\d)(?::(?P<second>\d\d))?"
    r"|(?P<joined>\d\d)| (?:- )?(?:oh? (?P<single>\d)|(?P<spaced>[0-5]\d))(?! M| U| th)"
    r"| Uhour (?P<after_h>[0-5]\d))?) "
)
_SUFFIX = r"(?P<oclock>oclock |(?:- )?ish )?(?:(?P<half>am|pm) (?:ish )?)?"
# People write "EST" all year round and mean the time in New York.
_ABBREVIATIONS = {
    "America/New_York": "est edt et eastern",
    "America/Chicago": "cst cdt ct",
    "America/Denver": "mst mdt mt",
    "America/Los_Angeles": "pst pdt pt pacific",
    "America/Anchorage": "akst akdt",
    "Pacific/Honolulu": "hst",
    "Europe/London": "bst",
    "Europe/Paris": "cet cest",
    "Europe/Athens": "eet eest",
    "Europe/Moscow": "msk",
    "Africa/Johannesburg": "sast",
    "Asia/Kolkata": "ist",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Perth": "awst",
    "Australia/Sydney": "aest aedt",
    "Pacific/Auckland": "nzst nzdt",
}
_KEYS = {name: key for key, names in _ABBREVIATIONS.items() for name in names.split()}
_PLACES = {"central": "ct", "mountain": "mt", "uk": "bst", "india": "ist", "japan": "jst", "california": "pt"}
_OFFSET = (
    r"(?:(?:utc|gmt) |(?=\+ [01]\d:?(?:00|30|45) (?!\d)))"
    r"(?:([+-]) (1[0-4]|0?\d)(?::?([0-5]\d))? (?!am |pm ))?"
)
_AREAS = ("Europe", "America", "Asia", "Australia", "Africa", "Pacific")
# "5pm my time" and "5pm next time" name no other zone.
_NO_PLACE = word_set(
    "my our your local this that next last the a any every each some what which same on in at is of for to "
    "and start end closing opening dinner lunch pickup delivery arrival departure"
)


class Clock(NamedTuple):
    end: int
    hour: int
    """24 is the midnight that ends a day; above that, the time does not exist."""
    past: timedelta
    """Negative in "quarter to eight"."""
    settled: bool
    """Whether it is known which half of the day is meant."""
    sure: bool
    """False for what could as well be a count or a price: "8", "7.30"."""
    zone: tzinfo | None = None

    def in_zone(self, zone: tzinfo | None) -> "Clock":
        return self._replace(zone=zone, hour=self.hour if zone else _NO_SUCH_HOUR)


def read_clock(line: Line, position: int) -> Clock | None:
    if line.previous(position) in ("$", "£", "€"):
        return None
    clock = _read_past_or_to(line, position) or _read_face(line, position)
    if not clock:
        return None
    if zone := read_zone(line, clock.end):
        clock = clock.in_zone(zone[1])._replace(end=zone[0])
    if clock.sure:
        return clock
    if clock.hour > 24 or not line.closes(clock.end):
        return None
    return clock._replace(sure=_is_announced(line, position, clock))


def _is_announced(line: Line, position: int, clock: Clock) -> bool:
    before, earlier = line.previous(position), line.previous(position, 2)
    if before == "at" or (earlier, before) in (("at", "about"), ("at", "like"), ("alarm", "for")):
        return True
    if line.match("(?:in the (?:morning|afternoon|evening)|at night) ", clock.end):
        return before != "of" and (earlier, before) != ("table", "for")
    is_year = len(line.word(position)) == 4 and line.word(position).isdigit()
    return before in HOUR_LEADS and not is_year and (clock.hour <= 12 or bool(clock.past))


def _read_face(line: Line, position: int) -> Clock | None:
    face = line.match(_FACE, position)
    if not face:
        return None
    if face["named"]:
        return Clock(face.end(), _NAMED[face["named"]], timedelta(), settled=True, sure=True)
    end, minute = (
        face.end(),
        next(filter(None, face.group("minute", "joined", "single", "spaced", "after_h")), "0"),
    )
    in_words = bool(face["spaced"] or face["single"]) and line.is_spelled(position)
    if face["spaced"] and not in_words and _are_two_numbers(line, position, face[0], int(minute)):
        end, minute = face.end("hour") + 1, "0"
    hour = int(face["hour"]) if int(minute) < 60 and int(face["second"] or 0) < 60 else _NO_SUCH_HOUR
    past = timedelta(minutes=int(minute), seconds=int(face["second"] or 0))
    settled = hour > 12 or face["hour"][0] == "0"
    is_continental = face["after_h"] and hour > 12 and line.previous(position) not in ("for", "in")
    sure = face["mark"] == ":" or bool(is_continental) or (in_words and hour <= 12 and line.closes(end))
    return _with_suffix(line, position, Clock(end, hour, past, settled, sure))


def _are_two_numbers(line: Line, position: int, face: str, minute: int) -> bool:
    """As in "9-11 am" and "for 2 10pm"."""
    return "-" in face or (minute <= 12 and line.previous(position) in ("for", "of"))


def _with_suffix(line: Line, position: int, clock: Clock) -> Clock:
    suffix = line.match(_SUFFIX, clock.end)
    if suffix and suffix["half"]:
        contradicts = clock.hour > (12 if suffix["half"] == "am" else 23)
        hour = _NO_SUCH_HOUR if contradicts else clock.hour % 12 + (12 if suffix["half"] == "pm" else 0)
        return clock._replace(end=suffix.end(), hour=hour, settled=True, sure=True)
    if suffix and suffix["oclock"]:
        return clock._replace(end=suffix.end(), sure=clock.sure or "oclock" in suffix[0] or clock.hour <= 12)
    # "At 14 hrs" and "1400 hours" are times; "2 hours" is not.
    if line.word(clock.end) == "Uhour" and (clock.settled or clock.sure or line.previous(position) == "at"):
        padded = len(line.typed(position)) == 4 and line.typed(position).isdigit()
        return clock._replace(end=line.skip("Uhour ", clock.end), sure=clock.sure or padded)
    return clock


def _read_past_or_to(line: Line, position: int) -> Clock | None:
    if length := read_length(line, position):
        link = line.match("(past|after|to|until|before) ", length.end)
        if not link or length.is_whole_days or line.previous(position) in ("for", "in"):
            return None
        minutes, sure = length.seconds / 60, True
    else:
        link = line.match(
            r"(?:a )?(?:quarter|half|\d\d?) (?:- )?(past|after|to|until|before) |half ()", position
        )
        if not link:
            return None
        amount = link[0].removeprefix("a ").split()[0]
        minutes = {"quarter": 15, "half": 30}.get(amount) or int(amount)
        sure = link[1] == "past" or not amount.isdigit()
    clock = _read_face(line, link.end())
    if not clock or clock.past or clock.hour > 24 or not (clock.sure or line.closes(clock.end)):
        return None
    if not sure and not _counts_minutes(line, position, minutes, clock):
        return None
    past = timedelta(minutes=-minutes if link[1] in ("to", "until", "before") else minutes)
    return clock._replace(past=past, sure=sure or clock.sure or minutes > clock.hour)


def _counts_minutes(line: Line, position: int, minutes: float, clock: Clock) -> bool:
    """Whether "ten to five" is 4:50, rather than a range, or a party of ten."""
    before = line.previous(position)
    is_round = minutes in (5, 10, 20, 25) or (minutes == 15 and clock.hour <= 12)
    if not is_round or before in ("from", "between", "for", "of"):
        return False
    return before == "at" or minutes > 12 or (line.is_spelled(position) and not clock.sure)


def read_zone(line: Line, position: int) -> tuple[int, tzinfo | None] | None:
    """Where the zone ends, and the zone: None for one that is not known, whose times have no value."""
    found = _read_name(line, line.skip(r"\( ", position))
    return found and (line.skip(r"\) ", found[0]) if line.word(position) == "(" else found[0], found[1])


def _read_name(line: Line, position: int) -> tuple[int, tzinfo | None] | None:
    if offset := line.match(_OFFSET, position):
        ahead = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return offset.end(), timezone(-ahead if offset[1] == "-" else ahead)
    if unknown := line.match("(?:_ )?elsewhere ", position):
        return unknown.end(), None
    word = line.word(position)
    if word in _KEYS:
        key = "Europe/Dublin" if (word, line.search.text.region) == ("ist", "IE") else _KEYS[word]
        return line.skip(r"\w+ (?:(?:standard |daylight )?time )?", position), _zone(key)
    after = line.skip("[a-z]{2}[sd]?t ", position)
    if (
        after > position
        and not line.closes(position)
        and line.search.text.is_code(*line.span(position, after))
    ):
        return after, None  # Many abbreviations stand for several zones.
    place = line.match("([a-z]+(?: [a-z]+)??) (?:standard |daylight )?time ", position)
    if not place or not _NO_PLACE.isdisjoint(place[1].split()):
        return None
    if place[1] in _PLACES:
        return place.end(), _zone(_KEYS[_PLACES[place[1]]])
    city = place[1].title().replace(" ", "_")
    return place.end(), next(filter(None, (_zone(f"{area}/{city}") for area in _AREAS)), None)


@lru_cache(maxsize=256)
def _zone(key: str) -> tzinfo | None:
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    with suppress(ZoneInfoNotFoundError, OSError):
        return ZoneInfo(key)
    return None
