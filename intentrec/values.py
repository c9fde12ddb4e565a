"""The records that built-in entities resolve to, and the JSON form of every slot value."""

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
