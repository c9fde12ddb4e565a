"""The kinds `percentage` and `temperature`."""

from collections.abc import Iterator

from intentrec.builtin.languages import WORDS
from intentrec.builtin.numerals import numerals
from intentrec.builtin.query import Match, Query, compiled
from intentrec.values import Temperature

_SCALE = r"(?:cel[sc]ius|cent[ií]grad\w{1,2}|fah?renheit|kelvins?)\b"
# A bare number answers the question only when no unit of another kind follows it.
NO_UNIT = r"(?![\w%°]| ?[%°$€£]| (?:[ap]m|people|min(?:ute)?s?|hours?|days?|weeks?|months?|years?)\b)"


def find_percentage(query: Query) -> Iterator[Match]:
    """The value counts hundredths: "20%" is 20."""
    unit = rf"[ -]{{0,2}}(?:%|(?:{WORDS[query.language].percent})\b)"
    if query.bare or compiled(unit).search(query.folded):
        for start, end, value in numerals(query):
            if mark := query.after(NO_UNIT if query.bare else unit, end):
                yield Match(start, mark.end(), value)


def find_temperature(query: Query) -> Iterator[Match]:
    words = WORDS[query.language]
    if not query.bare and not compiled(
        rf"[°℃℉]|\b[cf]\b|\d[cf]|{words.degrees}|{_SCALE}|{words.below_zero}"
    ).search(query.folded):
        return
    degrees = rf"[ -]{{0,2}}(?:°|(?:{words.degrees})\b)(?: ?(?P<after>{_SCALE}|[cfk]\b(?!')))?"
    unit = rf"(?:{degrees}| ?(?P<alone>{_SCALE}|[cf]\b(?!['+#])|[℃℉]))"
    below = rf"(?P<below> (?:{words.below_zero})\b(?! ?(?:the|that|normal|average|freezing|\d)))"
    for start, end, value in numerals(query):
        mark = query.after(rf"{unit}?{below}?", end)
        if mark and (mark[0] or (query.bare and query.after(NO_UNIT, end))):
            scale = mark["after"] or mark["alone"]
            letter = scale and {"℃": "C", "℉": "F"}.get(scale, scale[0].upper())
            signed = value.copy_abs().copy_negate() if mark["below"] else value
            if not query.before(r"[a-z]|\b(?:seat|row|gate|room|flat|apt|apartment|unit) ", start):
                yield Match(start, mark.end(), Temperature(signed, letter))
