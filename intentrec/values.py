"""The records that built-in entities resolve to, and the JSON form of every slot value."""

import re
from dataclasses import dataclass, fields
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any


@dataclass(frozen=True, slots=True)
class Money:
    """An amount; `currency` is an ISO 4217 code, or None where the user named none."""

    amount: Decimal
    currency: str | None


@dataclass(frozen=True, slots=True)
class Range:
    """The time from `start` up to, but not including, `end`. An open side ("after 5pm") is None."""

    start: datetime | None
    end: datetime | None


@dataclass(frozen=True, slots=True)
class Temperature:
    """A temperature; `unit` is "C", "F" or "K", or None for plain "degrees"."""

    value: Decimal
    unit: str | None


def to_json(value: object) -> Any:
    """Decimals become strings, dates ISO 8601, durations seconds and records objects."""
    match value:
        case Decimal():
            return format(value, "f")
        case date() | time():
            return value.isoformat()
        case timedelta():
            seconds = value.total_seconds()
            return int(seconds) if seconds.is_integer() else seconds
        case Money() | Range() | Temperature():
            return {field.name: to_json(getattr(value, field.name)) for field in fields(value)}
        case list() | tuple():
            return [to_json(item) for item in value]
        case dict():
            return {key: to_json(item) for key, item in value.items()}
    return value


def from_json(data: Any, builtin: str | None) -> Any:
    """The value of this kind of built-in, or of any other entity, that `to_json` made this of.

    Raises ValueError, with the cause, if there is none.
    """
    try:
        return _read(data, builtin)
    except (ValueError, OverflowError):
        raise ValueError(f"it is no {builtin or 'text'} as to_dict() writes it") from None


def _read(data: Any, builtin: str | None) -> Any:
    match builtin, data:
        case _, bool():
            pass
        case ((None | "email" | "phone" | "url"), str()) if data:
            return data
        case (("number" | "ordinal" | "percentage"), int()):
            return data
        # Plain digits only: "1e999999999" would be written out in full.
        case (("number" | "percentage"), str()) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", data):
            return Decimal(data)
        case "datetime", str() if "T" in data:
            if (moment := datetime.fromisoformat(data)).tzinfo:
                return moment
        case (("date" | "datetime"), str()):
            return date.fromisoformat(data)
        case "time", str():
            return time.fromisoformat(data)
        case "duration", int() | float():
            return timedelta(seconds=data)
        case "datetime_range", {"start": str() | None as start, "end": str() | None as end} if start or end:
            sides = [None if side is None else _read(side, "datetime") for side in (start, end)]
            if all(side is None or isinstance(side, datetime) for side in sides):
                return Range(*sides)
        case "money", {"amount": amount, "currency": str() | None as currency}:
            if currency is None or re.fullmatch("[A-Z]{3}", currency):
                return Money(Decimal(_read(amount, "number")), currency)
        case "temperature", {"value": degrees, "unit": "C" | "F" | "K" | None as unit}:
            return Temperature(Decimal(_read(degrees, "number")), unit)
    raise ValueError
