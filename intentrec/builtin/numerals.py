"""Amounts in digits or words, with their sign, fraction and scale: "-1,250.50", "two and a half million"."""

from collections.abc import Iterator
from decimal import MAX_PREC, Context, Decimal
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import numeric

from text_to_num import alpha2digit

from intentrec.builtin.query import WORD, Text, compiled, locale
from intentrec.builtin.spelled import spelled_numbers

# The default context would round a long number to 28 digits.
EXACT = Context(prec=MAX_PREC)
_ROUNDED = Context(prec=12)
# Python refuses to print an int of more than 4,300 digits.
_MAX_DIGITS = 4000

_SHORT_SCALES = {"k": 10**3, "mio": 10**6, "mln": 10**6, "mrd": 10**9, "bn": 10**9, "bln": 10**9}
_PARTS = {"third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_SCALE_WORD = r"(?:dozen|hundred|thousand|grand\b(?! [a-z]{4})|lakh|crore|[mb]illion|trillion)\b"
_IDIOMS = (
    rf"\b(?:(?P<two>(?:a )?couple(?: of\b|(?= {_SCALE_WORD}))|a couple\b)"
    rf"|(?P<half>half an?\b|(?:a |one )?half(?= of\b| {_SCALE_WORD}|\W*$))"
    rf"|(?P<quarter>(?:a )?quarter of an?\b|a quarter(?= of\b| {_SCALE_WORD}))|(?P<one>a(?= {_SCALE_WORD})))"
)
# Without a number word or one of these, a text holds no amount.
_CUE = r"[\d¼-¾⅐-⅞]|half|couple|dozen|quarter|grand|lakh|crore|llion"
_IDIOM_VALUES = {"two": "2", "half": "0.5", "quarter": "0.25", "one": "1"}
# Words that can only be part of an amount. One that is left over beside a numeral shows that it is a piece.
_DENOMINATOR = (
    r"(?:half|third|quarter|(?:four|fif|six|seven|eigh|nin|ten|twelf|\w+(?:teen|tie|red|and|llion))th)"
)
_GOES_ON = (
    rf"[ -]+(?:(?:and|of)[ -])?(?:{_DENOMINATOR}s|halves|(?:an? )?{_SCALE_WORD})\b"
    rf"|[ -]and[ -](?:a|one)[ -]{_DENOMINATOR}\b(?![ -][a-z]+ [a-z])| point \d|\^|e[+-]?\d"
)
_GOES_BACK = rf"\^[+-]*|\de[+-]|\b(?:{_DENOMINATOR}s|halves) (?:of )?|(?:^|\d |\b(?:zero|n[ao]ught) )point "
# In "two twenty dollar bills" the second number has a unit, and the first counts the noun after it.
_UNIT_AND_NOUN = r"-[a-z]| (?!(?:and|but|each|for|from|into|per|please|the|with)\b)[a-z]{2,}[a-rt-z] [a-z]"


class Numeral(NamedTuple):
    start: int
    end: int
    value: Decimal


@lru_cache(maxsize=4)
def numerals(text: Text) -> list[Numeral]:
    """Every amount in the text, in order and without overlaps."""
    if not (spelled_numbers(text) or compiled(_CUE).search(text.folded)):
        return []
    spelled = {
        number.start: Numeral(number.start, number.end, Decimal(number.digits))
        for number in spelled_numbers(text)
        if not number.ordinal
    }
    pieces = [*_in_digits(text), *_idioms(text), *spelled.values()]
    found: list[Numeral] = []
    for piece in sorted(pieces, key=lambda piece: (piece.start, -piece.end)):
        if (not found or piece.start >= found[-1].end) and not _is_vague(text, piece):
            found.append(_signed(text, _extended(text, piece, spelled), found))
    return _whole(text, found)


def _whole(text: Text, found: list[Numeral]) -> list[Numeral]:
    """Without the numerals that are pieces of a longer amount, such as "one twenty" or "2 and a ninth"."""
    pieces = {n for n in found if text.after(_GOES_ON, n.end) or text.before(_GOES_BACK, n.start)}
    for one, other in pairwise(found):
        link = text.folded[one.end : other.start]
        in_words = text.folded[one.end - 1].isalpha() and text.folded[other.start].isalpha()
        runs_on = link in (" ", "-") and in_words and not text.after(_UNIT_AND_NOUN, other.end)
        if runs_on or (link in (" and ", " of ", " ") and not pieces.isdisjoint((one, other))):
            pieces |= {one, other}
    return [numeral for numeral in found if numeral not in pieces]


def scaled(value: Decimal, factor: Decimal | int) -> Decimal:
    """The exact product, without a zero fraction: 2.5 thousand is 2500."""
    product = EXACT.multiply(value, factor)
    whole = product.to_integral_value()
    return whole if whole == product else product


@cache
def _notation(language: str, region: str | None) -> tuple[str, str]:
    """A pattern for runs of digits, and the decimal mark."""
    from_cldr = {} if language == "en" else locale(language, region).number_symbols["latn"]
    spaced = r"\d{1,3}(?: \d{3})+(?:,\d+)?(?!\d)|" if from_cldr.get("group", ",").isspace() else ""
    spaced = spaced or r"[1-9]\d{0,2}(?: 000)+(?![\d.,]?\d)|"
    fractions = r"(?:\d+ ?)?[¼-¾⅐-⅞]|\d{1,3} [1-7]/[2348](?![\d/])"
    runs = r"(?:(?<![\w.])\.)?\d+(?:[.,:/']\d+)*(?:(?:-\d+){2,})?"
    return rf"(?<!\d)(?:{spaced}{fractions}|{runs})", from_cldr.get("decimal", ".")


def _in_digits(text: Text) -> Iterator[Numeral]:
    pattern, decimal_mark = _notation(text.language, text.region)
    for run in compiled(pattern).finditer(text.folded):
        if (value := _value(run[0], decimal_mark)) is not None:
            yield Numeral(*run.span(), value)
        elif compiled(r"\d\d?(?:,\d\d?){2,}").fullmatch(run[0]):
            for item in compiled(r"\d+").finditer(text.folded, *run.span()):
                yield Numeral(*item.span(), Decimal(item[0]))


def _value(run: str, decimal_mark: str) -> Decimal | None:
    """None for what only looks like a number: "7:30", "1.2.3", "03/04", or "3,50" in English."""
    if len(run) > _MAX_DIGITS:
        return None
    if fraction := compiled(r"(?:(\d+) ?)??(?:(?<!\d)([1-7])/([2348])|([¼-¾⅐-⅞]))").fullmatch(run):
        whole, above, below, glyph = fraction.groups()
        part = numeric(glyph) if glyph else int(above) / int(below)
        return EXACT.add(Decimal(whole or 0), _ROUNDED.create_decimal(str(part))) if part < 1 else None
    group = "[, ']" if decimal_mark == "." else "[. ']"
    grouped = rf"([1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}|\d*)(?:[{decimal_mark}](\d+))?"
    if parts := compiled(grouped).fullmatch(run) or compiled(r"(\d*)\.(\d+)").fullmatch(run):
        return Decimal(f"{compiled('[^0-9]').sub('', parts[1])}.{parts[2] or ''}")
    return None


def _idioms(text: Text) -> Iterator[Numeral]:
    if text.language == "en":
        for idiom in compiled(_IDIOMS).finditer(text.folded):
            yield Numeral(*idiom.span(), Decimal(_IDIOM_VALUES[str(idiom.lastgroup)]))
    else:
        # text2num leaves out the article of "eine Million".
        articles = compiled(rf"\b(?:{text.amounts.article})(?= mil[lhij])")
        for article in articles.finditer(text.folded):
            yield Numeral(*article.span(), Decimal(1))


def _is_vague(text: Text, piece: Numeral) -> bool:
    """ "A few hundred" names no amount, and the "cent" of "pour cent" is none."""
    vague = rf"\b(?:(?:few|several|many|some) (?:hundred|thousand|.illion)|{text.amounts.percent})"
    word = text.after(WORD, piece.start)
    return bool(word and text.before(vague, word.end()))


def _extended(text: Text, numeral: Numeral, spelled: dict[int, Numeral]) -> Numeral:
    """With the fraction and the scale that follow: "2 and a half million", "a million and a half"."""
    # "Two million" is one piece already, and its half is half a million.
    own_scale = next(
        (n for n in (10**9, 10**6) if numeral.value and not EXACT.remainder(numeral.value, n)), 1
    )
    start, end, value = numeral = _with_fraction(text, _as_fraction(text, numeral), own_scale)
    word = text.after(rf"(?: of an?(?= {_SCALE_WORD}))? ?({WORD})\b", end)
    if not word:
        return numeral
    if (rest := spelled.get(word.start(1))) and _is_scale_word(word[1], text.language):
        scale = 10 ** rest.value.adjusted()
        total = EXACT.add(scaled(value, scale), rest.value - scale)
        return _with_fraction(text, Numeral(start, rest.end, total), scale)
    scale = text.amounts.scales.get(word[1]) or _SHORT_SCALES.get(word[1], 0)
    if not scale or (word[1] == "grand" and not text.after(_SCALE_WORD, word.start(1))):
        return numeral
    return _with_fraction(text, Numeral(start, word.end(), scaled(value, scale)), scale)


def _as_fraction(text: Text, numeral: Numeral) -> Numeral:
    """As in "three quarters" and "one fifth of", but not "one third party claim"."""
    part = text.after(rf"[ -]({'|'.join(_PARTS)})(?:s\b|(?= of\b| {_SCALE_WORD}|\W*$))", numeral.end)
    if not part or not 0 < numeral.value < _PARTS[part[1]]:
        return numeral
    return Numeral(numeral.start, part.end(), _ROUNDED.divide(numeral.value, _PARTS[part[1]]))


def _with_fraction(text: Text, numeral: Numeral, scale: int) -> Numeral:
    quarters = r"and (?:(?P<one>a|one)|(?P<three>three))[ -]quarters?"
    part = text.after(rf" (?:{text.amounts.and_a_half}|{quarters})\b", numeral.end)
    if not part:
        return numeral
    share = Decimal("0.25" if part["one"] else "0.75" if part["three"] else "0.5")
    return Numeral(numeral.start, part.end(), EXACT.add(numeral.value, scaled(share, scale)))


def _is_scale_word(word: str, language: str) -> bool:
    return bool(compiled("100+").fullmatch(alpha2digit(word, language, 0)))


def _signed(text: Text, numeral: Numeral, earlier: list[Numeral]) -> Numeral:
    """A minus after another number ("3 -5", "5 minus 3") is no sign."""
    sign = text.before(rf"(?<![\w%°-])(?:-|(?:{text.amounts.minus}) )", numeral.start)
    if not sign or (earlier and sign.start() - earlier[-1].end <= 1):
        return numeral
    return Numeral(sign.start(), numeral.end, numeral.value.copy_negate())
