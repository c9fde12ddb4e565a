"""A slot's default as JSON and back, with its type kept."""

from collections.abc import Callable
from dataclasses import astuple
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from intentrec.values import Money, Range, Temperature

_RESTORE: dict[str, Callable[..., Any]] = {
    "list": lambda *items: list(items),
    "Decimal": Decimal,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "datetime": datetime.fromisoformat,
    "timedelta": timedelta,
    "Money": Money,
    "Range": Range,
    "Temperature": Temperature,
}


def dump(value: Any) -> Any:
    """Raises TypeError for a value that `restore` could not give back."""
    kind = type(value).__name__
    if value is None or type(value) in (str, int, float, bool):
        return value
    if type(value) in (Decimal, date, time, datetime):
        return [kind, str(value)]
    if type(value) is timedelta:
        return [kind, value.days, value.seconds, value.microseconds]
    if type(value) in (list, Money, Range, Temperature):
        return [kind, *map(dump, value if kind == "list" else astuple(value))]
    raise TypeError(kind)


def restore(stored: Any) -> Any:
    return _RESTORE[stored[0]](*map(restore, stored[1:])) if isinstance(stored, list) else stored
