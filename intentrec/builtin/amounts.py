"""The kinds `number`, `ordinal`, `percentage` and `temperature`, and amounts that leave out their unit."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import Any

from intentrec.builtin.numerals import EXACT, Numeral, numerals, scaled, spelled_numbers, with_fraction
from intentrec.builtin.search import Match, Search, Text, compiled
from intentrec.values import Money, Temperature

_LATIN = "a-zà-öø-ÿ"
_SCALE = r"(?:cel[sc]ius|cent[ií]gra[dt]\w{0,2}|fah?renheit|kelvins?)\b"


def find_number(search: Search) -> Iterator[Match]:
    text = search.text
    for numeral in numerals(text):
        if _stands_alone(text, numeral) and (search.bare or not _is_only_a_word(text, numeral)):
            start, end, value = numeral
            yield Match(start, end, int(value) if value.as_tuple().exponent == 0 else value)


def find_ordinal(search: Search) -> list[Match]:
    text = search.text
    # A dot that ends the text ends its sentence.
    ending = rf"(?!\.(?! \w))(?:{text.amounts.ordinal})"
    in_digits = rf"(?<![\w.,:])(\d{{1,9}})(?:{ending}){'?' if search.bare else ''}(?![\w:]|[.,]\d)"
    found = [Match(*run.span(), int(run[1])) for run in compiled(in_digits).finditer(text.folded)]
    for start, end, digits, ordinal in spelled_numbers(text):
        if digits.isdigit() and (search.bare or ordinal) and not text.around(text.amounts.no_rank, start):
            found.append(Match(start, end, int(digits)))
    return sorted(found, key=lambda match: match.start)


def _stands_alone(text: Text, numeral: Numeral) -> bool:
    """Not part of a code ("B12"), an ordinal or a time of day. A unit may follow, as in "5kg"."""
    in_digits = text.folded[numeral.start].isdigit()
    if in_digits and text.before(rf"[{_LATIN}_](?<!\bx)-?", numeral.start):
        return False
    ordinal = rf"(?!\.(?![°ª]))(?:{text.amounts.ordinal})"
    return not text.after(rf"(?:{ordinal})(?!\w)|[{_LATIN}]+\d| ?(?:[ap]\.?m|o'? ?clock)\b", numeral.end)


def _is_only_a_word(text: Text, numeral: Numeral) -> bool:
    """The "one" of "the red one", or the article of "une table"."""
    is_article = compiled(text.amounts.article).fullmatch(text.folded, numeral.start, numeral.end)
    return bool(is_article or text.before(rf"\b(?:{text.amounts.only_a_word})", numeral.end))


def find_percentage(search: Search) -> list[Match]:
    """The value counts hundredths: "20%" is 20."""
    text = search.text
    unit = rf"[ -]{{0,2}}(?:%|(?:{text.amounts.percent})\b)"
    amounts = numerals(text)
    found = (
        Match(start, mark.end(), value) for start, end, value in amounts if (mark := text.after(unit, end))
    )
    return with_unitless(text, found, amounts, Decimal())


def find_temperature(search: Search) -> list[Match]:
    text = search.text
    amounts = [amount for amount in numerals(text) if not text.before("[a-z]", amount.start)]
    return with_unitless(text, _temperatures(text, amounts), amounts, Temperature(Decimal(), None))


def _temperatures(text: Text, amounts: list[Numeral]) -> Iterator[Match]:
    words = text.amounts
    degrees = rf"[ -]{{0,2}}(?:°|(?:{words.degrees})\b)(?: ?(?P<after>{_SCALE}|[cfk]\b(?!')))?"
    unit = rf"(?:{degrees}| ?(?P<alone>{_SCALE}|[cf]\b(?!['+#])|[℃℉]))"
    tenths = r"(?:(?<=°)| (?=\d\W*$))(?P<tenths>\d)(?![\w°%]|[.,]\d)"
    taken = 0
    for start, end, value in amounts:
        mark = text.after(rf"(?:{unit}(?:{tenths})?)?(?P<below> (?:{words.below_zero})\b)?", end)
        if text.before(r"\d ?k", end):
            yield Match(start, end, Temperature(scaled(value, Decimal("0.001")), "K"), sure=False)
        elif mark and mark[0] and start >= taken:
            if len(mark[0]) == 1 and mark["alone"] and text.before(rf"\b(?:{words.labels}) ", start):
                continue
            scale = mark["after"] or mark["alone"]
            letter = scale and {"℃": "C", "℉": "F"}.get(scale, scale[0].upper())
            if mark["tenths"]:
                value = EXACT.add(value, Decimal(f"0.{mark['tenths']}").copy_sign(value))
            taken = mark.end()
            yield Match(start, taken, Temperature(value.copy_sign(-1) if mark["below"] else value, letter))


def with_unitless(
    text: Text, with_unit: Iterable[Match], amounts: list[Numeral], blank: object
) -> list[Match]:
    """Adds the other `amounts`, such as that of "set it to 72", as proposals with the unit of `blank`.

    A range gives its unit to both ends: "900 to 1400 dollars", "$200-300k".
    """
    ends = {match.start: _with_its_fraction(text, match) for match in with_unit}
    taken = {at for match in ends.values() for at in range(match.start, match.end)}
    words = text.amounts
    other = rf"[\w%°]| ?[%°$€£]|[ -](?:{words.other_units}|{words.percent}|{words.degrees})\b"
    for start, end, value in amounts:
        if (
            start not in taken
            # "Half" is a share of some amount.
            and not (0 < value < 1 and text.folded[start].isalpha())
            and not text.before(r"[\w#$€£]|\w-(?<!\d-)", start)
            and not text.after(other, end)
        ):
            ends[start] = Match(start, end, _with_amount(blank, value), sure=False)
    for low, high in pairwise(sorted(ends.values(), key=lambda match: match.start)):
        if low.sure or high.sure:
            ends |= {match.start: match for match in _as_range(text, low, high)}
    return sorted(ends.values(), key=lambda match: match.start)


def _with_its_fraction(text: Text, match: Match) -> Match:
    """As in "veinte grados y medio", but not "5 dollars and half a pizza"."""
    _, end, amount = with_fraction(text, Numeral(match.start, match.end, _amount(match.value)))
    if end == match.end or text.after(rf" (?:{text.amounts.article}|{text.amounts.of})\b", end):
        return match
    return Match(match.start, end, _with_amount(match.value, amount), match.sure)


def _as_range(text: Text, low: Match, high: Match) -> list[Match]:
    words = text.amounts
    opener = text.before(rf"\b(?:({words.between})|{words.range_from}) ", low.start)
    joint = words.conjunction if opener and opener[1] else words.range_to
    link = compiled(rf" ?(-) ?| (?:{joint}) ").fullmatch(text.folded, low.end, high.start)
    least, most = _amount(low.value), _amount(high.value)
    if not link or least >= most:
        return []
    # In "set lamp 2 to 50%" and "send $5 to 4417" nothing says that there is a range.
    sure = bool(opener or link[1]) or (low.sure and high.sure)
    # The lower end of "from 5 dollars to 10 thousand dollars" is complete.
    is_open = not low.sure or text.folded[low.end - 1].isdigit()
    if is_open and least < (raised := scaled(least, _scale(text, high))) < most:
        least = raised
    return [
        Match(end.start, end.end, _with_amount((end if end.sure else other).value, amount), sure or end.sure)
        for end, other, amount in ((low, high, least), (high, low, most))
    ]


def _scale(text: Text, end: Match) -> int:
    """What a word or a letter multiplies the amount by: 1000 in "300k" and "two thousand"."""
    amount, said = _amount(end.value), text.folded[end.start : end.end]
    if (digits := compiled(r"\D").sub("", said)).startswith(f"{amount:.0f}") or (not digits and amount % 100):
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
