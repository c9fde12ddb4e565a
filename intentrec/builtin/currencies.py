"""What people call each currency, from the CLDR data in Babel."""

from functools import cache
from typing import NamedTuple

from babel import Locale
from babel.numbers import get_currency_name, get_territory_currencies

from intentrec.builtin.languages import country, locale
from intentrec.builtin.query import fold

# Their nouns need no country ("dollars", "yen"); the first one listed keeps a noun that two share.
_BEST_KNOWN = ("USD", "EUR", "GBP", "JPY", "INR", "CHF", "CNY", "RUB", "PLN", "THB", "NGN", "ZAR")
# These nouns are money, but whose depends on the region.
_SHARED = ("MXN", "SEK", "DKK", "AED", "KWD", "SAR", "KES")
# Other codes count only in capitals, since many are words: "2 cup", "3 pen", "4 all".
_LOWER_CASE_CODES = (*_BEST_KNOWN, *_SHARED, "CAD", "AUD", "NZD", "SGD", "HKD", "NOK", "BRL", "KRW", "CZK")
_NOUN_FIRST = ("es", "fr", "it", "pt")


class Currencies(NamedTuple):
    """Folded spellings, with their ISO codes."""

    symbols: dict[str, str | None]
    """These may stand on either side of the amount."""
    names: dict[str, str | None]
    codes: frozenset[str]
    local: str | None


@cache
def currencies(language: str, region: str | None) -> Currencies:
    place = locale(language, region)
    local = next(iter(get_territory_currencies(country(language, region) or "")), None)
    names = _names(place, local)
    codes = frozenset(place.currencies)
    symbols: dict[str, str | None] = {code.lower(): code for code in _LOWER_CASE_CODES}
    symbols |= {f"{code.lower()}$": code for code in _LOWER_CASE_CODES}
    symbols |= {"us$": "USD", "c$": "CAD", "au$": "AUD", "s$": "SGD", "₽": "RUB", "₺": "TRY", "₦": "NGN"}
    symbols |= {"rs": names.get("rupees", "INR"), "rs.": names.get("rupees", "INR"), "rmb": "CNY"}
    for source in (Locale("en"), place):
        for code, symbol in source.currency_symbols.items():
            if not symbol.isalpha() or (code == local and symbol != code):
                symbols[fold(symbol)] = symbols[fold(symbol).removesuffix(".")] = code
    if language == "en":
        names |= {"buck": names["dollar"], "bucks": names["dollar"], "quid": "GBP", "sterling": "GBP"}
        names |= {"pounds sterling": "GBP", "american dollars": "USD", "aussie dollars": "AUD"}
    return Currencies(symbols, names | {"euros": "EUR"}, codes, local)


def _names(place: Locale, local: str | None) -> dict[str, str | None]:
    codes = map(str, place.currencies)
    spellings = {code: [fold(get_currency_name(code, count, place)) for count in (1, 2)] for code in codes}
    names: dict[str, str | None] = {
        name: code for code, both in spellings.items() for name in both if name != code.lower()
    }
    for code in (*_SHARED, *reversed(_BEST_KNOWN), local):
        for name in spellings.get(code or "", ()):
            noun = name.replace("-", " ").split()[0 if place.language in _NOUN_FIRST else -1]
            names[noun] = None if code in _SHARED and code != local else code
    return names
