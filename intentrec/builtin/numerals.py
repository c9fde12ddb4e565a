"""Amounts in digits or words, with their sign, fraction and scale: "-1,250.50", "two and a half million"."""

from collections.abc import Iterator
from decimal import MAX_PREC, Context, Decimal
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import numeric

from intentrec.builtin.languages import WORDS, locale
from intentrec.builtin.query import Query, compiled
from intentrec.builtin.spelled import WORD, is_number_word, spelled_numbers

# The default context would round a long number to 28 digits.
EXACT = Context(prec=MAX_PREC)
_ROUNDED = Context(prec=12)
# Python refuses to print an int of more than 4,300 digits.
_MAX_DIGITS = 4000

_SCALES = {"k": 10**3, "mio": 10**6, "mln": 10**6, "mrd": 10**9, "bn": 10**9, "trillion": 10**12, "dozen": 12}
_SCALES |= {"grand": 10**3, "lakh": 10**5, "lakhs": 10**5, "crore": 10**7, "crores": 10**7}
_SCALES |= {"bln": 10**9, "dozens": 12, "dutzend": 12, "docena": 12, "docenas": 12}
_SCALES |= {"douzaine": 12, "douzaines": 12, "dúzia": 12, "dúzias": 12}
_PARTS = {"third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_SCALE_WORD = r"(?:dozen|hundred|thousand|grand\b(?! [a-z]{4})|lakh|crore|[mb]illion|trillion)\b"
_IDIOMS = (
    rf"\b(?:(?P<two>(?:a )?couple(?: of\b|(?= {_SCALE_WORD}))|a couple\b)"
    rf"|(?P<half>half an?\b|(?:a |one )?half(?= of\b| {_SCALE_WORD}|\W*$))"
    rf"|(?P<quarter>(?:a )?quarter of an?\b|a quarter(?= of\b| {_SCALE_WORD}))|(?P<one>a(?= {_SCALE_WORD})))"
)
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


def numerals(query: Query) -> list[Numeral]:
    """Every amount in the text, in order and without overlaps."""
    if not _may_hold_amount(query):
        return []
    spelled = {
        number.start: Numeral(number.start, number.end, Decimal(number.digits))
        for number in spelled_numbers(query.folded, query.language)
        if not number.ordinal
    }
    pieces = [*_in_digits(query), *_idioms(query), *spelled.values()]
    found: list[Numeral] = []
    for piece in sorted(pieces, key=lambda piece: (piece.start, -piece.end)):
        if (not found or piece.start >= found[-1].end) and not _is_vague(query, piece):
            found.append(_signed(query, _extended(query, piece, spelled), found))
    return _whole(query, found)


def _whole(query: Query, found: list[Numeral]) -> list[Numeral]:
    """Without the numerals that are pieces of a longer amount, such as "one twenty" or "2 and a ninth"."""
    pieces = {n for n in found if query.after(_GOES_ON, n.end) or query.before(_GOES_BACK, n.start)}
    for one, other in pairwise(found):
        link = query.folded[one.end : other.start]
        in_words = query.folded[one.end - 1].isalpha() and query.folded[other.start].isalpha()
        runs_on = link in (" ", "-") and in_words and not query.after(_UNIT_AND_NOUN, other.end)
        if runs_on or (link in (" and ", " of ", " ") and not pieces.isdisjoint((one, other))):
            pieces |= {one, other}
    return [numeral for numeral in found if numeral not in pieces]


def scaled(value: Decimal, factor: Decimal | int) -> Decimal:
    """The exact product, without a zero fraction: 2.5 thousand is 2500."""
    product = EXACT.multiply(value, factor)
    whole = product.to_integral_value()
    return whole if whole == product else product


def _may_hold_amount(query: Query) -> bool:
    return bool(
        compiled(r"[\d¼-¾⅐-⅞]|half|couple|dozen|quarter|grand|lakh|crore|llion").search(query.folded)
    ) or any(is_number_word(word, query.language) for word in compiled(WORD).findall(query.folded))


@cache
def _notation(language: str, region: str | None) -> tuple[str, str]:
    """A pattern for runs of digits, and the decimal mark."""
    from_cldr = {} if language == "en" else locale(language, region).number_symbols["latn"]
    spaced = r"\d{1,3}(?: \d{3})+(?:,\d+)?(?!\d)|" if from_cldr.get("group", ",").isspace() else ""
    spaced = spaced or r"[1-9]\d{0,2}(?: 000)+(?![\d.,]?\d)|"
    fractions = r"(?:\d+ ?)?[¼-¾⅐-⅞]|\d{1,3} [1-7]/[2348](?![\d/])"
    runs = r"(?:(?<![\w.])\.)?\d+(?:[.,:/']\d+)*(?:(?:-\d+){2,})?"
    return rf"(?<!\d)(?:{spaced}{fractions}|{runs})", from_cldr.get("decimal", ".")


def _in_digits(query: Query) -> Iterator[Numeral]:
    pattern, decimal_mark = _notation(query.language, query.region)
    for run in compiled(pattern).finditer(query.folded):
        if (value := _value(run[0], decimal_mark)) is not None:
            yield Numeral(*run.span(), value)
        elif compiled(r"\d\d?(?:,\d\d?){2,}").fullmatch(run[0]):
            for item in compiled(r"\d+").finditer(query.folded, *run.span()):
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


def _idioms(query: Query) -> Iterator[Numeral]:
    if query.language == "en":
        for idiom in compiled(_IDIOMS).finditer(query.folded):
            yield Numeral(*idiom.span(), Decimal(_IDIOM_VALUES[str(idiom.lastgroup)]))
    else:
        # text2num leaves out the article of "eine Million".
        for article in compiled(rf"\b(?:{WORDS[query.language].article})(?= mil[lhij])").finditer(
            query.folded
        ):
            yield Numeral(*article.span(), Decimal(1))


def _is_vague(query: Query, piece: Numeral) -> bool:
    """ "A few hundred" names no amount, and the "cent" of "pour cent" is none."""
    vague = r"\b(?:few|several|many|some|pour|por|per) "
    return bool(
        query.after(r"hundred|thousand|.illion|cent|ciento", piece.start) and query.before(vague, piece.start)
    )


def _extended(query: Query, numeral: Numeral, spelled: dict[int, Numeral]) -> Numeral:
    """With the fraction and the scale that follow: "2 and a half million", "a million and a half"."""
    # "Two million" is one piece already, and its half is half a million.
    own_scale = next(
        (n for n in (10**9, 10**6) if numeral.value and not EXACT.remainder(numeral.value, n)), 1
    )
    start, end, value = numeral = _with_fraction(query, _as_fraction(query, numeral), own_scale)
    word = query.after(rf"(?: of an?(?= {_SCALE_WORD}))? ?({WORD})\b", end)
    if not word:
        return numeral
    if (rest := spelled.get(word.start(1))) and _is_scale_word(word[1], query.language):
        scale = 10 ** rest.value.adjusted()
        total = EXACT.add(scaled(value, scale), rest.value - scale)
        return _with_fraction(query, Numeral(start, rest.end, total), scale)
    is_adjective = word[1] == "grand" and not (
        query.language == "en" and query.after(_SCALE_WORD, word.start(1))
    )
    if word[1] not in _SCALES or is_adjective:
        return numeral
    return _with_fraction(
        query, Numeral(start, word.end(), scaled(value, _SCALES[word[1]])), _SCALES[word[1]]
    )


def _as_fraction(query: Query, numeral: Numeral) -> Numeral:
    """As in "three quarters" and "one fifth of", but not "one third party claim"."""
    part = query.after(rf"[ -]({'|'.join(_PARTS)})(?:s\b|(?= of\b| {_SCALE_WORD}|\W*$))", numeral.end)
    if not part or not 0 < numeral.value < _PARTS[part[1]]:
        return numeral
    return Numeral(numeral.start, part.end(), _ROUNDED.divide(numeral.value, _PARTS[part[1]]))


def _with_fraction(query: Query, numeral: Numeral, scale: int) -> Numeral:
    quarters = r"and (?:(?P<one>a|one)|(?P<three>three))[ -]quarters?"
    part = query.after(rf" (?:{WORDS[query.language].and_a_half}|{quarters})\b", numeral.end)
    if not part:
        return numeral
    share = Decimal("0.25" if part["one"] else "0.75" if part["three"] else "0.5")
    return Numeral(numeral.start, part.end(), EXACT.add(numeral.value, scaled(share, scale)))


def _is_scale_word(word: str, language: str) -> bool:
    return any(compiled("100+").fullmatch(number.digits) for number in spelled_numbers(word, language))


def _signed(query: Query, numeral: Numeral, earlier: list[Numeral]) -> Numeral:
    """A minus after another number ("3 -5", "5 minus 3") is no sign."""
    sign = query.before(rf"(?<![\w%°-])(?:-|(?:{WORDS[query.language].minus}) )", numeral.start)
    if not sign or (earlier and sign.start() - earlier[-1].end <= 1):
        return numeral
    return Numeral(sign.start(), numeral.end, numeral.value.copy_negate())
