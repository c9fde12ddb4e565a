"""Amounts in digits or words, with their sign, fraction and scale: "-1,250.50", "two and a half million"."""

from collections.abc import Iterator
from decimal import MAX_PREC, Context, Decimal
from functools import cache, lru_cache
from itertools import pairwise, repeat
from typing import NamedTuple
from unicodedata import numeric

from text_to_num import alpha2digit, find_numbers

from intentrec.builtin.search import WORD, Text, as_meant, compiled, locale, words_of

# The default context would round a long number to 28 digits.
EXACT = Context(prec=MAX_PREC)
_ROUNDED = Context(prec=12)
# Python refuses to print an int of more than 4,300 digits.
_MAX_DIGITS = 4000
_GLYPH = "[¼-¾⅐-⅞]"
_SHORT_SCALES = {"k": 10**3, "mio": 10**6, "mln": 10**6, "mrd": 10**9, "bn": 10**9, "bln": 10**9}


class Numeral(NamedTuple):
    start: int
    end: int
    value: Decimal


class Spelled(NamedTuple):
    start: int
    end: int
    digits: str
    ordinal: bool


class _Word(NamedTuple):
    """A word, with the methods that text2num calls."""

    word: str
    detached: bool

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: object) -> bool:
        return self.detached

    def not_a_number_part(self) -> bool:
        return False


@lru_cache(maxsize=4)
def numerals(text: Text) -> list[Numeral]:
    """Every amount in the text, in order and without overlaps."""
    return [numeral for numeral, is_whole in candidates(text) if is_whole]


@lru_cache(maxsize=4)
def candidates(text: Text) -> list[tuple[Numeral, bool]]:
    """Each amount that can be read, and whether that is all of it."""
    spelled = (
        Numeral(start, end, Decimal(digits))
        for start, end, digits, ordinal in spelled_numbers(text)
        if not ordinal
    )
    ordered = sorted([*_in_digits(text), *_idioms(text), *spelled], key=lambda one: (one.start, one.end))
    if not ordered:
        return []
    longest = {piece.start: piece for piece in ordered}
    found: list[Numeral] = []
    for piece in longest.values():
        # The "cent" of "dix pour cent" is no number.
        percent = found and text.after(rf" (?:{text.amounts.percent})\b", found[-1].end)
        if found and piece.start < (percent.end() if percent else found[-1].end):
            continue
        numeral = _extended(text, piece, longest)
        if found and _continues(text, found[-1], numeral):
            found[-1] = _sum(found[-1], numeral)
        else:
            found.append(_signed(text, numeral, found))
    # The article of "un veinte por ciento" counts nothing.
    starts, article = {one.start for one in found}, compiled(text.amounts.article)
    found = [
        one for one in found if one.end + 1 not in starts or not article.fullmatch(text.folded, *one[:2])
    ]
    pieces = _pieces(text, found)
    return [(numeral, numeral not in pieces) for numeral in found]


def scaled(value: Decimal, factor: Decimal | int) -> Decimal:
    """The exact product, without a zero fraction: 2.5 thousand is 2500."""
    product = EXACT.multiply(value, factor)
    whole = product.to_integral_value()
    return whole if whole == product else product


@lru_cache(maxsize=4096)
def number_word(typed: str, language: str) -> str | None:
    """The word as text2num knows it, if it is a number."""
    words = words_of(language).AMOUNTS
    word = as_meant(typed, words.often_mistyped)
    for pattern, spelling in words.spellings.items():
        word = compiled(pattern).sub(spelling, word)
    is_number = alpha2digit(word, language, 0) != word and not compiled(words.no_number).fullmatch(word)
    return word if is_number else None


@lru_cache(maxsize=4)
def spelled_numbers(text: Text) -> list[Spelled]:
    folded, language, splitter = text.folded, text.language, compiled(text.amounts.word or WORD)
    known = list(map(number_word, splitter.findall(folded), repeat(language)))
    if not any(known):
        return []
    words = list(splitter.finditer(folded))
    numbers = []
    for first, last in _runs([i for i, word in enumerate(known) if word]):
        run = words[first : last + 1]
        gaps = [" ", *(folded[a.end() : b.start()] for a, b in pairwise(run))]
        tokens = [
            # text2num would make 23 of "twenty and three quarters".
            _Word(",", detached=True)
            if text.after(rf"{text.amounts.added.pattern}\b", word.start())
            else _Word(known[first + i] or word[0], gap != "-" and not gap.isspace())
            for i, (word, gap) in enumerate(zip(run, gaps, strict=True))
        ]
        for found in find_numbers(tokens, language, 0):
            if digits := compiled(r"(\d+(?:[.,]\d+)?)[^/]*").fullmatch(found.text):
                start, end = run[found.start].start(), run[found.end - 1].end()
                numbers.append(Spelled(start, end, digits[1].replace(",", "."), found.is_ordinal))
    return numbers


def _runs(indices: list[int]) -> list[list[int]]:
    """First and last of each group of near neighbours; "and" or "point" may stand between two."""
    runs: list[list[int]] = []
    for index in indices:
        if runs and index - runs[-1][1] <= 2:
            runs[-1][1] = index
        else:
            runs.append([index, index])
    return runs


@cache
def _notation(language: str, region: str | None) -> tuple[str, str]:
    """A pattern for runs of digits, and the decimal mark."""
    mark = "." if language == "en" else locale(language, region).number_symbols["latn"]["decimal"]
    # Where the comma marks decimals, a space may set off thousands.
    spaced = r"\d{1,3}(?: \d{3})+(?:,\d+)?(?!\d)" if mark == "," else r"[1-9]\d{0,2}(?: 000)+(?![\d.,]?\d)"
    fractions = rf"(?:\d+ ?)?{_GLYPH}|\d{{1,3}} +[1-7]/[2348](?![\d/])"
    runs = r"(?:(?<![\w.])\.)?\d+(?:[.,:/']\d+)*(?:(?:-\d+){2,})?"
    return rf"(?<!\d)(?:{spaced}|{fractions}|{runs})", mark


def _in_digits(text: Text) -> Iterator[Numeral]:
    if not compiled(rf"\d|{_GLYPH}").search(text.folded):
        return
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
    if run.isdecimal():
        return Decimal(run)
    if fraction := compiled(rf"(?:(\d+) *)??(?:(?<!\d)([1-7])/([2348])|({_GLYPH}))").fullmatch(run):
        whole, above, below, glyph = fraction.groups()
        part = numeric(glyph) if glyph else int(above) / int(below)
        return EXACT.add(Decimal(whole or 0), _ROUNDED.create_decimal(str(part))) if part < 1 else None
    group = "[, ']" if decimal_mark == "." else "[. ']"
    grouped = rf"([1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}}|\d*)(?:[{decimal_mark}](\d+))?"
    if parts := compiled(grouped).fullmatch(run) or compiled(r"([\d']*)\.(\d+)").fullmatch(run):
        return Decimal(f"{compiled('[^0-9]').sub('', parts[1])}.{parts[2] or ''}")
    return None


def _idioms(text: Text) -> Iterator[Numeral]:
    """With the article of "a million" and "eine halbe", which text2num leaves out."""
    words = text.amounts
    for idiom in compiled(rf"\b(?:{words.idioms.pattern}|{words.article})\b").finditer(text.folded):
        if idiom.lastindex:
            yield Numeral(*idiom.span(), words.idioms.of(idiom))
        elif _scale_after(text, idiom.end()) or text.after(rf"[ -]{words.parts.pattern}\b", idiom.end()):
            yield Numeral(*idiom.span(), Decimal(1))


def _extended(text: Text, numeral: Numeral, longest: dict[int, Numeral]) -> Numeral:
    """With the decimals, the fraction and the scale that follow: "3 point 5", "2 and a half million"."""
    words = text.amounts
    start, end, value = numeral
    point = text.after(rf" (?:{words.point}) ", end)
    decimals = point and longest.get(point.end())
    if decimals and f"{value}{decimals.value}".isdecimal():
        typed = text.folded[decimals.start : decimals.end]
        end, value = decimals.end, Decimal(f"{value}.{typed if typed.isdecimal() else decimals.value}")
    elif (part := text.after(rf"[ -]{words.parts.pattern}\b", end)) and 0 < value < words.parts.of(part):
        end, value = part.end(), _ROUNDED.divide(value, words.parts.of(part))
    # "Two million" is one piece already, and its half is half a million.
    own_scale = next((n for n in (10**9, 10**6) if value and not EXACT.remainder(value, n)), 1)
    numeral = with_fraction(text, Numeral(start, end, value), own_scale)
    found = _scale_after(text, numeral.end)
    if not found or found[1] < own_scale:
        return numeral
    # text2num has read on from the word: "thousand five hundred".
    word, scale = found
    rest = longest.get(word.start, word)
    if rest.end > word.end and rest.value >= scale:
        scale = 10 ** rest.value.adjusted()
    else:
        rest = word
    total = EXACT.add(scaled(numeral.value, scale), rest.value - scale)
    return with_fraction(text, Numeral(start, rest.end, total), scale)


def _scale_after(text: Text, position: int) -> tuple[Numeral, int] | None:
    words = text.amounts
    if not (word := text.after(rf"(?: (?:{words.of})(?= ))?[ -]?({WORD})\b", position)):
        return None
    if listed := text.after(rf"{words.scales.pattern}(?!\w)", word.start(1)):
        return Numeral(*listed.span(), words.scales.of(listed)), int(words.scales.of(listed))
    scale = _scale_of(word[1], text.language)
    return (Numeral(*word.span(1), Decimal(scale)), scale) if scale else None


@lru_cache(maxsize=4096)
def _scale_of(typed: str, language: str) -> int:
    word = number_word(typed, language)
    power = word and compiled("100+").fullmatch(alpha2digit(word, language, 0))
    return int(power[0]) if power else _SHORT_SCALES.get(typed, 0)


def with_fraction(text: Text, numeral: Numeral, scale: int = 1) -> Numeral:
    added = text.amounts.added
    if not (part := text.after(rf" ?{added.pattern}\b", numeral.end)):
        return numeral
    share = scaled(added.of(part), scale).copy_sign(numeral.value)
    return Numeral(numeral.start, part.end(), EXACT.add(numeral.value, share))


def _continues(text: Text, one: Numeral, other: Numeral) -> bool:
    """As in "2 thousand 500", "3 and two fifths" and "veinte y cinco", but not "2 thousand 3 times"."""
    words = text.amounts
    link = compiled(rf" (?:({words.conjunction}) )?").fullmatch(text.folded, one.end, other.start)
    if not link or (link[1] and text.before(rf"\b(?:{words.between}) ", one.start)):
        return False
    if link[1] and other.value < 1 <= one.value and text.before(words.parts.pattern, other.end):
        return True
    word = text.before(rf"\b{WORD}", one.end)
    if not word or word[0] in _SHORT_SCALES:
        return False
    if (found := _scale_after(text, word.start())) and (scale := found[1]) >= 100:
        return (1 if link[1] else scale // 10) <= other.value < scale
    is_tens = one.value in range(20, 100, 10) and text.folded[other.start].isalpha()
    return bool(link[1]) and is_tens and other.value in range(1, 10)


def _sum(one: Numeral, other: Numeral) -> Numeral:
    return Numeral(one.start, other.end, EXACT.add(one.value, other.value.copy_sign(one.value)))


def _signed(text: Text, numeral: Numeral, earlier: list[Numeral]) -> Numeral:
    """A minus after another number ("3 -5", "5 minus 3") is no sign."""
    sign = text.before(rf"(?<![\w%°-])(?:-|(?:{text.amounts.minus}) )", numeral.start)
    if not sign or (earlier and sign.start() - earlier[-1].end <= 1):
        return numeral
    return Numeral(sign.start(), numeral.end, numeral.value.copy_negate())


def _pieces(text: Text, found: list[Numeral]) -> set[Numeral]:
    """The numerals that are part of a longer or a vague amount: "one twenty", "2 and a ninth", "20 odd"."""
    words = text.amounts
    goes_on = rf"\^|e[+-]?\d| (?:{words.point}) \d|[ -]+(?:{words.goes_on})\b"
    goes_back = rf"\^[+-]*|\de[+-]|\d (?:{words.point}) |(?<!\w)(?:{words.goes_back})[ -]"
    pieces = {
        one
        for one in found
        if text.after(goes_on, one.end) or text.before(goes_back, one.start) or _is_vague(text, one)
    }
    for one, other in pairwise(found):
        link = text.folded[one.end : other.start]
        in_words = text.folded[one.end - 1].isalpha() and text.folded[other.start].isalpha()
        in_groups = text.after(r"(?<=\d) \d{3}(?!\w)", one.end) and abs(one.value) < 1000
        runs_on = (in_groups or (in_words and link in (" ", "-"))) and not text.after(
            words.counted, other.end
        )
        is_joined = compiled(rf" (?:(?:{words.conjunction}|{words.of}) )?").fullmatch(link)
        is_bound = compiled(rf" (?:{words.binds}) ").fullmatch(link)
        if runs_on or is_bound or (is_joined and not pieces.isdisjoint((one, other))):
            pieces |= {one, other}
    return pieces


def _is_vague(text: Text, numeral: Numeral) -> bool:
    """ "A few hundred" names no amount."""
    return bool(
        text.before(rf"\b(?:{text.amounts.few}) ", numeral.start) and _scale_after(text, numeral.start)
    )
