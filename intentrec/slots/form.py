"""From the matches in a text to the `slots` and `missing` of a result, or of one for each item."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any

from intentrec.declare.spec import restore_default
from intentrec.lang.clauses import JOINT
from intentrec.lang.en import slots as english
from intentrec.result import EntityMatch, Result
from intentrec.slots.schema import Role
from intentrec.slots.words import Words


def fill(
    roles: Iterable[Role],
    matches: list[EntityMatch],
    unlisted: Collection[str] = (),
    limited: Collection[str] = (),
    earlier: Result | None = None,
    afresh: bool = False,
) -> tuple[dict[str, Any], list[str]]:
    """A list grows from the `earlier` turn's, unless this turn gives it `afresh`.

    A slot for which the text states an `unlisted` value is missing, in spite of its default. One that it
    has only `limited` is missing in spite of an earlier value too.
    """
    slots, missing = {}, []
    for role in roles:
        own = [match for match in matches if match.slot == role.name]
        if not (own or earlier or role.required or role.default is not None or role.name in limited):
            continue
        wanted = [match.value for match in own if not match.negated]
        refused = [match.value for match in own if match.negated]
        default = restore_default(role.default)
        kept = [value for value in given(role, earlier) if not _among(value, refused)]
        if role.many:
            values = wanted if afresh and wanted and not refused else kept + wanted
            values = values or [value for value in default or () if not _among(value, refused)]
            unclear = False
        else:
            values = wanted or kept
            unclear = any(not _among(value, values[:1]) for value in values)
            if not values:
                unclear = _among(default, refused) or (earlier is not None and role.name in earlier.missing)
                values = [] if default is None else [default]
        unclear = unclear or (role.name in unlisted and not (wanted or kept))
        unclear = unclear or (role.name in limited and not wanted)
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


def items(result: Result, roles: list[Role], in_english: bool) -> list[Result]:
    """A result for each item, if the text joins several: "a large latte and a small mocha"."""
    single = {role.name for role in roles if not role.many}
    if fill(roles, result.entities)[0] != result.slots:
        return [result]  # it continues an earlier turn
    pieces, worded = [result.entities[:1]], False
    for before, match in pairwise(result.entities):
        between = result.text[before.end : match.start]
        joints = list(JOINT.finditer(between))
        if joints and _opens_an_item(joints[-1][0], between[joints[-1].end() :], in_english):
            pieces.append([])
            worded = worded or joints[-1][0].strip() != ","
        pieces[-1].append(match)
    found: list[list[EntityMatch]] = [pieces[0]]
    for piece in pieces[1:]:
        if single & _filled(found[-1]) & _filled(piece):
            found.append([])
        found[-1] += piece
    # Commas alone may set off a second thought.
    if len(found) < 2 or not worded:
        return [result]
    filled = (fill(roles, matches) for matches in found)
    return [
        replace(result, slots=slots, entities=matches, missing=missing)
        for matches, (slots, missing) in zip(found, filled, strict=True)
    ]


def _opens_an_item(joint: str, lead: str, in_english: bool) -> bool:
    """Whether only an article or a preposition stands between the joint and the next value."""
    if not in_english:
        return len(lead.split()) < 2
    return bool(english.NEXT_ITEM.fullmatch(Words(f"{joint} {lead}").phrase()))


def _filled(matches: list[EntityMatch]) -> set[str]:
    return {match.slot for match in matches if not match.negated}
