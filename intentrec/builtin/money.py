"""The kind `money`. The names and symbols of currencies come from the CLDR data in Babel."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from babel import Locale
from babel.numbers import get_currency_name, get_territory_currencies

from intentrec.builtin.amounts import with_unitless
from intentrec.builtin.numerals import EXACT, Numeral, numerals, scaled
from intentrec.builtin.search import (
    WORD,
    Match,
    Search,
    Text,
    compiled,
    country,
    fold,
    locale,
    without_accents,
    words_of,
)
from intentrec.values import Money

# Their nouns need no country ("dollars", "yen"); the first one listed keeps a noun that two share.
_BEST_KNOWN = ("USD", "EUR", "GBP", "JPY", "INR", "CHF", "CNY", "RUB", "PLN", "THB", "NGN", "ZAR")
# These nouns are money, but whose depends on the region.
_SHARED = ("MXN", "SEK", "DKK", "AED", "KWD", "SAR", "KES")
# Other codes count only in capitals, since many are words: "2 cup", "3 pen", "4 all".
_LOWER_CASE_CODES = (*_BEST_KNOWN, *_SHARED, "CAD", "AUD", "NZD", "SGD", "HKD", "NOK", "BRL", "KRW", "CZK")


class _Currencies(NamedTuple):
    """Folded spellings, with their ISO codes."""

    symbols: dict[str, str | None]
    """These may stand on either side of the amount."""
    names: dict[str, str | None]
    codes: frozenset[str]
    local: str | None


class _Mark(NamedTuple):
    """A currency beside an amount; `edge` is its far side."""

    edge: int
    code: str | None


def find_money(search: Search) -> list[Match]:
    text = search.text
    amounts = numerals(text)
    return with_unitless(text, _with_currency(text, amounts), amounts, Money(Decimal(), None))


def _with_currency(text: Text, amounts: list[Numeral]) -> Iterator[Match]:
    amounts = _with_articles(text, amounts)
    taken = 0
    for amount, following in zip(amounts, [*amounts[1:], None], strict=False):
        if amount.start >= taken and (match := _read(text, amount, following, taken)):
            taken = match.end
            yield match


def _with_articles(text: Text, found: list[Numeral]) -> list[Numeral]:
    """Adds the "a" of "a dollar"."""
    article = rf"\b(?:{text.amounts.article})(?= (?:dollar|buck|euro|quid|pound)\b)"
    ones = [Numeral(*one.span(), Decimal(1)) for one in compiled(article).finditer(text.folded)]
    taken = {at for amount in found for at in range(amount.start, amount.end)} if ones else ()
    return sorted(found + [one for one in ones if one.start not in taken])


def _read(text: Text, amount: Numeral, following: Numeral | None, taken: int) -> Match | None:
    known = _currencies(text.language, text.region)
    start, end, value = amount
    if prefix := _prefix(text, known, start, taken):
        start = prefix.edge
        if start > taken and text.before(r"(?<![\w$£€-])-", start):
            start, value = start - 1, value.copy_negate()
    elif text.before("[a-z]", start):
        return None
    scales = text.amounts.money_scales
    scale = text.after(rf"{scales.pattern}\b", end)
    # Prices are written with a dash for no cents: "12,- €".
    end = dash.end() if (dash := text.after(r"(?<=\d)[.,]--?(?!\w)", end)) else end
    suffix = _suffix(text, known, scale.end() if scale else end, has_prefix=bool(prefix))
    if not (mark := suffix or prefix):
        return _without_currency(text, known, amount)
    if scale:
        end, value = scale.end(), scaled(value, scales.of(scale))
    end = suffix.edge if suffix else end
    if following and (cents_end := _cents_end(text, end, following, named=bool(suffix))):
        end, value = cents_end, EXACT.add(value, following.value.scaleb(-2).copy_sign(value))
    return Match(start, end, Money(value, mark.code))


def _prefix(text: Text, known: _Currencies, position: int, taken: int) -> _Mark | None:
    symbol = text.before(r"((?<![a-z])[a-z]{1,3}[$£¥.]?|[$£¥€₠-₿]) ?", position)
    if not symbol:
        return None
    # In "for$5" only the last character is the symbol.
    for start in (symbol.start(), symbol.end(1) - 1)[: 1 if symbol[1].isalpha() else 2]:
        if start >= taken and (code := _symbol_code(text, known, start, symbol.end(1))):
            return _Mark(start, code)
    return None


def _suffix(text: Text, known: _Currencies, position: int, *, has_prefix: bool) -> _Mark | None:
    of = rf"(?: (?:{text.amounts.of}))?" if text.amounts.currency_noun == 0 else ""
    if words := text.after(rf"{of}[ -]{{0,2}}({WORD}(?:[ -]{WORD}){{0,3}})", position):
        for word in reversed(list(compiled(WORD).finditer(text.folded, *words.span(1)))):
            name = text.folded[words.start(1) : word.end()]
            if name in known.names and not text.around(text.amounts.no_money, words.start(1)):
                return _Mark(word.end(), known.names[name])
    # In "2 $5 cards" and "two $ 5 cards" the symbol belongs to the next amount.
    symbol = text.after(rf" ?((?<=\d)€(?=\d\d\b)|[a-z]{{0,3}}[$£¥€₠-₿](?!\d)|{WORD}\b)", position)
    leads = has_prefix or (text.language == "en" and text.after(r" [$£¥€] \d+(?![\d.,]* ?[$£¥€])", position))
    if not symbol or (leads and text.after(r" ?\d", symbol.end())):
        return None
    code = _symbol_code(text, known, *symbol.span(1))
    return _Mark(symbol.end(), code) if code else None


def _symbol_code(text: Text, known: _Currencies, start: int, end: int) -> str | None:
    typed = text.typed[start:end]
    is_code = typed in known.codes and text.is_code(start, end)
    return known.symbols.get(text.folded[start:end], typed if is_code else None)


def _cents_end(text: Text, position: int, cents: Numeral, *, named: bool) -> int | None:
    """Where "5 dollars and 50 cents", "5 pounds 50" or "5€50" ends."""
    words = text.amounts
    gap = compiled(rf",? (?:({words.conjunction}) )?|").fullmatch(text.folded, position, cents.start)
    if not gap or not 0 < cents.value < 100:
        return None
    if not gap[0]:
        return cents.end
    if unit := text.after(rf" ?(?:{words.cents})\b|[c¢](?!\w)|{words.pence}", cents.end):
        return unit.end()
    ends_there = text.after(rf"\s*(?:$|[.,!?])| (?:{words.after_a_price})\b", cents.end)
    joined = gap[0] == " " or (gap[1] and text.language != "en")
    return cents.end if named and joined and cents.value >= 10 and ends_there else None


def _without_currency(text: Text, known: _Currencies, amount: Numeral) -> Match | None:
    start, end, value = amount
    if unit := text.after(rf" ?(?:(?:{text.amounts.cents})\b|¢)", end):
        has_cents = known.local not in ("GBP", "INR", "JPY")
        return Match(start, unit.end(), Money(value.scaleb(-2, EXACT), known.local if has_cents else None))
    if value < 100 and (unit := text.after(text.amounts.pence, end)):
        return Match(start, unit.end(), Money(value.scaleb(-2, EXACT), "GBP"))
    if text.folded.endswith("grand", start, end):
        return Match(start, end, Money(value, None))
    return None


@cache
def _currencies(language: str, region: str | None) -> _Currencies:
    place = locale(language, region)
    local = next(iter(get_territory_currencies(country(language, region) or "")), None)
    words = words_of(language).AMOUNTS
    names = _names(place, local, words.currency_noun)
    codes = frozenset(place.currencies)
    symbols: dict[str, str | None] = {code.lower(): code for code in _LOWER_CASE_CODES}
    symbols |= {f"{code.lower()}$": code for code in _LOWER_CASE_CODES}
    symbols |= {
        "us$": "USD",
        "c$": "CAD",
        "au$": "AUD",
        "s$": "SGD",
        "mex$": "MXN",
        "₽": "RUB",
        "₺": "TRY",
        "₦": "NGN",
    }
    symbols |= {"rs": names.get("rupees", "INR"), "rs.": names.get("rupees", "INR"), "rmb": "CNY"}
    for source in (Locale("en"), place):
        for code, symbol in source.currency_symbols.items():
            if not symbol.isalpha() or (code == local and symbol != code):
                symbols[fold(symbol)] = symbols[fold(symbol).removesuffix(".")] = code
    names |= {slang: names[name] for slang, name in words.currency_slang.items()}
    # People leave out accents, and say "dollars Canadian" or "dollars US".
    others = {without_accents(name): code for name, code in names.items()}
    others |= {" ".join(reversed(name.split())): code for name, code in names.items()}
    return _Currencies(symbols, others | names | {"euros": "EUR"}, codes, local)


def _names(place: Locale, local: str | None, noun_at: int) -> dict[str, str | None]:
    codes = map(str, place.currencies)
    spellings = {code: [fold(get_currency_name(code, count, place)) for count in (1, 2)] for code in codes}
    names: dict[str, str | None] = {
        name: code for code, both in spellings.items() for name in both if name != code.lower()
    }
    for code in (*_SHARED, *reversed(_BEST_KNOWN), local):
        for name in spellings.get(code or "", ()):
            noun = name.replace("-", " ").split()[noun_at]
            names[noun] = None if code in _SHARED and code != local else code
    return names
