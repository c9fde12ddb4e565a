"""Built-in entities under the names and in the shapes of Duckling, which reads them for Rasa."""

import math
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from dateutil.tz import tzlocal

from intentrec import builtin
from intentrec.result import EntityMatch
from intentrec.values import Money, Range, Temperature

_DIMENSIONS = {
    **dict.fromkeys(["date", "datetime", "datetime_range"], "time"),
    "money": "amount-of-money",
    "phone": "phone-number",
}
_SCALES = {"C": "celsius", "F": "fahrenheit", "K": "kelvin", None: "degree"}
_DAY = 86_400
_SECONDS = {
    "year": 365 * _DAY,
    "month": 30 * _DAY,
    "week": 7 * _DAY,
    "day": _DAY,
    "hour": 3_600,
    "minute": 60,
    "second": 1,
}


def dimension(kind: str) -> str:
    return _DIMENSIONS.get(kind, kind)


def fields(match: EntityMatch, language: str) -> dict[str, Any]:
    """What Rasa adds to an entity that Duckling found."""
    if isinstance(match.value, Range):
        sides = {"from": match.value.start, "to": match.value.end}
        info: dict[str, Any] = {side: _moment(moment) for side, moment in sides.items() if moment}
        value = {side: info[side]["value"] if side in info else None for side in sides}
        info["type"] = "interval"
    else:
        info = {"type": "value", **_single(match, language)}
        value = info["value"]
    return {"value": value, "text": match.text, "confidence": 1.0, "additional_info": info}


def _single(match: EntityMatch, language: str) -> dict[str, Any]:
    match match.value:
        case Money(amount, currency):
            return {"value": _number(amount), "unit": currency or "unknown"}
        case Temperature(degrees, scale):
            return {"value": _number(degrees), "unit": _SCALES[scale]}
        case Decimal() as number:
            return {"value": _number(number)}
        case timedelta() as span:
            said = builtin.find("number", match.text, language=language, now=datetime.now(UTC))
            return _duration(Decimal(str(span.total_seconds())), [number.value for number in said])
        case date() | time() as moment:
            return _moment(moment)
    return {"value": match.value}


def _number(number: Decimal) -> int | float | str:
    if not math.isfinite(number):
        return format(number, "f")  # too large for the readers of JSON
    return int(number) if number == int(number) else float(number)


def _duration(seconds: Decimal, said: list[object]) -> dict[str, Any]:
    """The value is a count of the unit that was used, so "120 minutes" is not 2."""
    whole = [unit for unit, size in _SECONDS.items() if seconds % size == 0] or ["second"]
    unit = next((unit for unit in whole if seconds / _SECONDS[unit] in said), whole[0])
    count = _number(seconds / _SECONDS[unit])
    return {
        "value": count,
        unit: count,
        "unit": unit,
        "normalized": {"value": _number(seconds), "unit": "second"},
    }


def _moment(value: date | time) -> dict[str, str]:
    """Duckling knows only moments: a day is its midnight, and a time of day is the next one to come."""
    now = datetime.now(tzlocal())
    if isinstance(value, time):
        value = datetime.combine(now.date() + timedelta(value < now.time()), value, now.tzinfo)
    if isinstance(value, datetime):
        grain = "second" if value.second else "minute" if value.minute else "hour"
    else:
        value, grain = datetime.combine(value, time(), now.tzinfo), "day"
    return {"value": value.isoformat(timespec="milliseconds"), "grain": grain}
