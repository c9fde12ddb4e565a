"""Amounts that leave out their unit: "set it to 72", and one end of "900 to 1400 dollars" or "$200-300k"."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

from intentrec.builtin.languages import WORDS
from intentrec.builtin.numerals import Numeral, scaled
from intentrec.builtin.query import Match, Query, compiled
from intentrec.values import Money, Temperature

# What follows a number that measures or counts something else.
_OTHER_UNIT = (
    r"[\w%°]| ?[%°$€£]|[ -](?:[ap]\.?m|o'? ?clock|people|min|(?:minute|hour|day|week|month|year)s?)\b"
)


def with_unitless(
    query: Query, with_unit: Iterable[Match], amounts: list[Numeral], blank: object
) -> list[Match]:
    """Adds the other `amounts`, as proposals with the unit of `blank`, unless a range gives them one."""
    ends = {match.start: match for match in with_unit}
    taken = {at for match in ends.values() for at in range(match.start, match.end)}
    words = WORDS[query.language]
    other = rf"{_OTHER_UNIT}| (?:{words.percent}|{words.degrees})\b"
    for start, end, value in amounts:
        if (
            start not in taken
            and not query.before(r"[\w#$€£]|\w-(?<!\d-)", start)
            and not query.after(other, end)
        ):
            ends[start] = Match(start, end, _with_amount(blank, value), sure=False)
    for low, high in pairwise(sorted(ends.values(), key=lambda match: match.start)):
        if low.sure or high.sure:
            ends |= {match.start: match for match in _as_range(query, low, high)}
    return sorted(ends.values(), key=lambda match: match.start)


def _as_range(query: Query, low: Match, high: Match) -> list[Match]:
    words = WORDS[query.language]
    opener = query.before(rf"\b(?:({words.between})|{words.range_from}) ", low.start)
    joint = words.conjunction if opener and opener[1] else words.range_to
    link = compiled(rf" ?(-) ?| (?:{joint}) ").fullmatch(query.folded, low.end, high.start)
    least, most = _amount(low.value), _amount(high.value)
    if not link or least >= most:
        return []
    # In "set lamp 2 to 50%" and "send $5 to 4417" nothing says that there is a range.
    sure = bool(opener or link[1]) or (low.sure and high.sure)
    # The lower end of "from 5 dollars to 10 thousand dollars" is complete.
    is_open = not low.sure or query.folded[low.end - 1].isdigit()
    if is_open and least < (raised := scaled(least, _scale(query, high))) < most:
        least = raised
    return [
        Match(end.start, end.end, _with_amount((end if end.sure else other).value, amount), sure or end.sure)
        for end, other, amount in ((low, high, least), (high, low, most))
    ]


def _scale(query: Query, end: Match) -> int:
    """What a word or a letter multiplies the amount by: 1000 in "300k" and "two thousand"."""
    amount, text = _amount(end.value), query.folded[end.start : end.end]
    if (digits := compiled(r"\D").sub("", text)).startswith(f"{amount:.0f}") or (not digits and amount % 100):
        return 1
    return next((scale for scale in (10**9, 10**6, 10**3, 100) if amount >= scale), 1)


def _amount(value: Any) -> Decimal:
    match value:
        case Money(amount) | Temperature(amount):
            return amount
    return Decimal(value)


def _with_amount(value: object, amount: Decimal) -> object:
    if isinstance(value, Money):
        return replace(value, amount=amount)
    return replace(value, value=amount) if isinstance(value, Temperature) else amount
