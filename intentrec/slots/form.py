"""From the matches in a text to the `slots` and `missing` of a result."""

from collections.abc import Iterable
from typing import Any

from intentrec.declare.spec import restore_default
from intentrec.result import EntityMatch, Result
from intentrec.slots.schema import Role


def fill(
    roles: Iterable[Role], matches: list[EntityMatch], earlier: Result | None = None, replace: bool = False
) -> tuple[dict[str, Any], list[str]]:
    """A list grows from the `earlier` turn's, unless this turn is to `replace` it."""
    slots, missing = {}, []
    for role in roles:
        own = [match for match in matches if match.slot == role.name]
        if not (own or earlier or role.required or role.default is not None):
            continue
        wanted = [match.value for match in own if not match.negated]
        refused = [match.value for match in own if match.negated]
        default = restore_default(role.default)
        kept = [value for value in given(role, earlier) if not _among(value, refused)]
        if role.many:
            values = wanted if replace and wanted and not refused else kept + wanted
            values = values or [value for value in default or () if not _among(value, refused)]
            unclear = False
        else:
            values = wanted or kept
            unclear = any(not _among(value, values[:1]) for value in values)
            if not values:
                unclear = _among(default, refused) or (earlier is not None and role.name in earlier.missing)
                values = [] if default is None else [default]
        if values and not unclear:
            slots[role.name] = values if role.many else values[0]
        elif unclear or role.required:
            missing.append(role.name)
    return slots, missing


def given(role: Role, earlier: Result | None) -> list[Any]:
    """What the user gave this slot in the turns before."""
    if earlier is None or role.name not in earlier.slots:
        return []
    value, default = earlier.slots[role.name], restore_default(role.default)
    if value == default and all(match.slot != role.name or match.negated for match in earlier.entities):
        return []
    return list(value) if role.many and isinstance(value, list) else [value]


def _among(value: Any, others: list[Any]) -> bool:
    """An unlisted value is as it was typed, so its case may differ."""
    if isinstance(value, str):
        return any(isinstance(other, str) and other.casefold() == value.casefold() for other in others)
    return value in others
