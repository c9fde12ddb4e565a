"""The kinds `percentage` and `temperature`."""

from collections.abc import Iterator
from decimal import Decimal

from intentrec.builtin.languages import WORDS
from intentrec.builtin.numerals import Numeral, numerals
from intentrec.builtin.query import Match, Query
from intentrec.builtin.unitless import with_unitless
from intentrec.values import Temperature

_SCALE = r"(?:cel[sc]ius|cent[ií]grad\w{1,2}|fah?renheit|kelvins?)\b"
_LABELS = r"\b(?:seat|row|gate|room|flat|apt|apartment|unit) "


def find_percentage(query: Query) -> list[Match]:
    """The value counts hundredths: "20%" is 20."""
    unit = rf"[ -]{{0,2}}(?:%|(?:{WORDS[query.language].percent})\b)"
    amounts = numerals(query)
    found = (
        Match(start, mark.end(), value) for start, end, value in amounts if (mark := query.after(unit, end))
    )
    return with_unitless(query, found, amounts, Decimal())


def find_temperature(query: Query) -> list[Match]:
    amounts = [amount for amount in numerals(query) if not query.before("[a-z]", amount.start)]
    return with_unitless(query, _temperatures(query, amounts), amounts, Temperature(Decimal(), None))


def _temperatures(query: Query, amounts: list[Numeral]) -> Iterator[Match]:
    words = WORDS[query.language]
    degrees = rf"[ -]{{0,2}}(?:°|(?:{words.degrees})\b)(?: ?(?P<after>{_SCALE}|[cfk]\b(?!')))?"
    unit = rf"(?:{degrees}| ?(?P<alone>{_SCALE}|[cf]\b(?!['+#])|[℃℉]))"
    below = rf"(?P<below> (?:{words.below_zero})\b(?! ?(?:the|that|normal|average|freezing|\d)))"
    for start, end, value in amounts:
        mark = query.after(rf"{unit}?{below}?", end)
        # A lone letter after a label is part of it: "seat 12C".
        if mark and mark[0] and not (len(mark[0]) == 1 and mark["alone"] and query.before(_LABELS, start)):
            scale = mark["after"] or mark["alone"]
            letter = scale and {"℃": "C", "℉": "F"}.get(scale, scale[0].upper())
            signed = value.copy_abs().copy_negate() if mark["below"] else value
            yield Match(start, mark.end(), Temperature(signed, letter))
