"""Time zones named after a time: "5pm EST", "9:00 UTC+2", "noon London time"."""

from contextlib import suppress
from datetime import timedelta, timezone, tzinfo
from functools import lru_cache

from intentrec.builtin.when.line import Line
from intentrec.builtin.when.wording import word_set

# People write "EST" all year round and mean the time in New York.
_ABBREVIATIONS = {
    "America/New_York": "est edt et eastern",
    "America/Chicago": "cst cdt ct",
    "America/Denver": "mst mdt mt",
    "America/Los_Angeles": "pst pdt pt pacific",
    "Europe/London": "bst",
    "Europe/Paris": "cet cest",
    "Europe/Athens": "eet eest",
    "Asia/Kolkata": "ist",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Tokyo": "jst",
    "Australia/Sydney": "aest aedt",
    "Pacific/Auckland": "nzst nzdt",
}
_KEYS = {name: key for key, names in _ABBREVIATIONS.items() for name in names.split()}
_PLACES = {"central": "ct", "mountain": "mt", "uk": "bst", "india": "ist", "japan": "jst", "california": "pt"}
_AREAS = ("Europe", "America", "Asia", "Australia", "Africa", "Pacific")
# "5pm my time" and "5pm next time" name no other zone.
_NO_PLACE = word_set(
    "my our your local this that next last the a any every each some what which same on in at is of for to "
    "and start end closing opening dinner lunch pickup delivery arrival departure"
)


def read_zone(line: Line, position: int) -> tuple[int, tzinfo | None] | None:
    """Where the zone ends, and the zone: None for one that is not known, whose times have no value."""
    found = _read_name(line, line.skip(r"\( ", position))
    return found and (line.skip(r"\) ", found[0]) if line.word(position) == "(" else found[0], found[1])


def _read_name(line: Line, position: int) -> tuple[int, tzinfo | None] | None:
    if offset := line.match(r"(?:utc|gmt) (?:([+-]) (1[0-4]|0?\d)(?::?([0-5]\d))? (?!am |pm ))?", position):
        ahead = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return offset.end(), timezone(-ahead if offset[1] == "-" else ahead)
    word = line.word(position)
    if word in _KEYS:
        key = "Europe/Dublin" if (word, line.query.region) == ("ist", "IE") else _KEYS[word]
        return line.skip(r"\w+ (?:(?:standard |daylight )?time )?", position), _zone(key)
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
