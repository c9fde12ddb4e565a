"""The kind `money`."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from intentrec.builtin.currencies import Currencies, currencies
from intentrec.builtin.languages import WORDS
from intentrec.builtin.numerals import EXACT, Numeral, numerals, scaled
from intentrec.builtin.query import Match, Query, compiled
from intentrec.builtin.spelled import WORD
from intentrec.builtin.unitless import with_unitless
from intentrec.values import Money

_SYMBOL = r"[a-z]{0,3}[$£¥€₠-₿]|[a-z]{1,3}\b\.?"
_PENCE = r"p\b(?!\.m)| ?(?:pence|penny)\b"


class _Mark(NamedTuple):
    """A currency beside an amount; `edge` is its far side."""

    edge: int
    code: str | None


def find_money(query: Query) -> list[Match]:
    amounts = numerals(query)
    return with_unitless(query, _with_currency(query, amounts), amounts, Money(Decimal(), None))


def _with_currency(query: Query, amounts: list[Numeral]) -> Iterator[Match]:
    amounts = _with_articles(query, amounts)
    taken = 0
    for amount, following in zip(amounts, [*amounts[1:], None], strict=False):
        if amount.start >= taken and (match := _read(query, amount, following, taken)):
            taken = match.end
            yield match


def _with_articles(query: Query, found: list[Numeral]) -> list[Numeral]:
    """Adds the "a" of "a dollar"."""
    article = rf"\b(?:{WORDS[query.language].article})(?= (?:dollar|buck|euro|quid|pound)\b)"
    ones = [Numeral(*one.span(), Decimal(1)) for one in compiled(article).finditer(query.folded)]
    return sorted(found + [one for one in ones if not any(a.start <= one.start < a.end for a in found)])


def _read(query: Query, amount: Numeral, following: Numeral | None, taken: int) -> Match | None:
    known = currencies(query.language, query.region)
    start, end, value = amount
    if prefix := _prefix(query, known, start, taken):
        start = prefix.edge
        if start > taken and query.before(r"(?<![\w$£€-])-", start):
            start, value = start - 1, value.copy_negate()
    elif query.before("[a-z]", start):
        return None
    scale = query.after(r"(?:(mm?|mn| ?mil)|b)\b", end) if query.language == "en" else None
    suffix = _suffix(query, known, scale.end() if scale else end, has_prefix=bool(prefix))
    if not (mark := suffix or prefix):
        return _without_currency(query, known, amount)
    if scale:
        end, value = scale.end(), scaled(value, 10**6 if scale[1] else 10**9)
    end = suffix.edge if suffix else end
    if following and (cents_end := _cents_end(query, end, following, named=bool(suffix))):
        end, value = cents_end, EXACT.add(value, following.value.scaleb(-2).copy_sign(value))
    return Match(start, end, Money(value, mark.code))


def _prefix(query: Query, known: Currencies, position: int, taken: int) -> _Mark | None:
    symbol = query.before(r"((?<![a-z])[a-z]{1,3}[$£¥.]?|[$£¥€₠-₿]) ?", position)
    if not symbol:
        return None
    # In "for$5" only the last character is the symbol.
    for start in (symbol.start(), symbol.end(1) - 1)[: 1 if symbol[1].isalpha() else 2]:
        if start >= taken and (code := _symbol_code(query, known, start, symbol.end(1))):
            return _Mark(start, code)
    return None


def _suffix(query: Query, known: Currencies, position: int, *, has_prefix: bool) -> _Mark | None:
    if words := query.after(rf"[ -]{{0,2}}({WORD}(?:[ -]{WORD}){{0,3}})", position):
        for word in reversed(list(compiled(WORD).finditer(query.folded, *words.span(1)))):
            name = query.folded[words.start(1) : word.end()]
            if name in known.names and not _is_weight(query, name, position, word.end()):
                return _Mark(word.end(), known.names[name])
    # In "2 $5 cards" and "two $ 5 cards" the symbol belongs to the next amount.
    symbol = query.after(rf" ?([a-z]{{0,3}}[$£¥€₠-₿](?!\d)|{WORD}\b)", position)
    leads = has_prefix or (
        query.language == "en" and query.after(r" [$£¥€] \d+(?![\d.,]* ?[$£¥€])", position)
    )
    if not symbol or (leads and query.after(r" ?\d", symbol.end())):
        return None
    code = _symbol_code(query, known, *symbol.span(1))
    return _Mark(symbol.end(), code) if code else None


def _symbol_code(query: Query, known: Currencies, start: int, end: int) -> str | None:
    typed = query.text[start:end]
    shouted = query.text.isupper() and len(query.text.split()) > 2
    return known.symbols.get(query.folded[start:end], typed if typed in known.codes and not shouted else None)


def _is_weight(query: Query, name: str, start: int, end: int) -> bool:
    return name in ("pound", "pounds") and bool(
        query.after(r" (?:of (?!credit|cash|my|the|that|it)|heavier|lighter|overweight)", end)
        or query.before(r"\b(?:weigh\w*|gain\w*)\b.*", start)
    )


def _cents_end(query: Query, position: int, cents: Numeral, *, named: bool) -> int | None:
    """Where "5 dollars and 50 cents" or "5 pounds 50" ends."""
    words = WORDS[query.language]
    gap = compiled(rf",? (?:({words.conjunction}) )?").fullmatch(query.folded, position, cents.start)
    if not gap or not 0 < cents.value < 100:
        return None
    if unit := query.after(rf" ?(?:{words.cents})\b|[c¢](?!\w)|{_PENCE}", cents.end):
        return unit.end()
    ends_there = query.after(r"\s*(?:$|[.,!?])| (?:to|for|please|each|on|from|in|at)\b", cents.end)
    joined = gap[0] == " " or (gap[1] and query.language != "en")
    return cents.end if named and joined and cents.value >= 10 and ends_there else None


def _without_currency(query: Query, known: Currencies, amount: Numeral) -> Match | None:
    start, end, value = amount
    if unit := query.after(rf" ?(?:(?:{WORDS[query.language].cents})\b|¢)", end):
        has_cents = known.local not in ("GBP", "INR", "JPY")
        return Match(start, unit.end(), Money(value.scaleb(-2, EXACT), known.local if has_cents else None))
    if query.language == "en" and value < 100 and (unit := query.after(_PENCE, end)):
        return Match(start, unit.end(), Money(value.scaleb(-2, EXACT), "GBP"))
    if query.folded.endswith("grand", start, end):
        return Match(start, end, Money(value, None))
    return None
