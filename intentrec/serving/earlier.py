"""`after` arrives as JSON, where a date is a string. Refusing or keeping a value needs its type back."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from intentrec import defaults
from intentrec.parser import Parser
from intentrec.result import Result
from intentrec.serving.messages import Parsed
from intentrec.serving.refusal import Refusal
from intentrec.values import Money, Range, Temperature, to_json


def restore(parsed: Parsed, bot: Parser) -> Result:
    """The result whose `to_dict()` this is."""
    reader = bot._engine().slots._reader
    roles = {role.name: role for role in reader.schema.roles.get(parsed.intent or "", ())} if reader else {}

    def typed(slot: str, value: Any) -> Any:
        if reader is None or (role := roles.get(slot)) is None:
            return value
        default = defaults.restore(role.default)
        try:
            return (
                default
                if value == to_json(default)
                else _typed(reader.schema.kinds[role.kind].builtin, value)
            )
        except (ValueError, TypeError, LookupError, ArithmeticError):
            raise Refusal(400, f"after holds no valid {slot!r}. Send the earlier answer unchanged.") from None

    slots = {slot: typed(slot, value) for slot, value in parsed.slots.items()}
    entities = [replace(match, value=typed(match.slot, match.value)) for match in parsed.entities]
    return replace(Result(**dict(parsed)), slots=slots, entities=entities)


def _typed(kind: str | None, value: Any) -> Any:
    match kind, value:
        case _, list():
            return [_typed(kind, item) for item in value]
        case (("number" | "percentage"), str()):
            return _decimal(value)
        case (("date" | "datetime"), _):
            return (datetime if "T" in value else date).fromisoformat(value)
        case "time", _:
            return time.fromisoformat(value)
        case "datetime_range", _:
            start, end = (value[side] and datetime.fromisoformat(value[side]) for side in ("start", "end"))
            return Range(start, end)
        case "duration", _:
            return timedelta(seconds=value)
        case "money", _:
            return Money(_decimal(value["amount"]), value["currency"])
        case "temperature", _:
            return Temperature(_decimal(value["value"]), value["unit"])
    return value


def _decimal(text: str) -> Decimal:
    """Plain digits only: "1e999999999" would be written out in full."""
    if not str(text).removeprefix("-").replace(".", "", 1).isdecimal():
        raise ValueError(text)
    return Decimal(text)
