"""The kinds `number` and `ordinal`."""

from collections.abc import Iterator

from intentrec.builtin.languages import WORDS
from intentrec.builtin.numerals import Numeral, numerals
from intentrec.builtin.query import Match, Query, compiled
from intentrec.builtin.spelled import spelled_numbers

_LATIN = "a-zà-öø-ÿ"


def find_number(query: Query) -> Iterator[Match]:
    for numeral in numerals(query):
        if _stands_alone(query, numeral) and (query.bare or not _is_only_a_word(query, numeral)):
            start, end, value = numeral
            yield Match(start, end, int(value) if value.as_tuple().exponent == 0 else value)


def find_ordinal(query: Query) -> list[Match]:
    # A dot that ends the text ends its sentence.
    ending = rf"(?!\.(?! \w))(?:{WORDS[query.language].ordinal})"
    in_digits = rf"(?<![\w.,:])(\d{{1,9}})(?:{ending}){'?' if query.bare else ''}(?![\w:]|[.,]\d)"
    found = [Match(*run.span(), int(run[1])) for run in compiled(in_digits).finditer(query.folded)]
    for start, end, digits, ordinal in spelled_numbers(query.folded, query.language):
        if digits.isdigit() and (query.bare or ordinal) and not _counts_seconds(query, start, end):
            found.append(Match(start, end, int(digits)))
    return sorted(found, key=lambda match: match.start)


def _stands_alone(query: Query, numeral: Numeral) -> bool:
    """Not part of a code ("B12"), an ordinal or a time of day. A unit may follow, as in "5kg"."""
    in_digits = query.folded[numeral.start].isdigit()
    if in_digits and query.before(rf"[{_LATIN}_](?<!\bx)-?", numeral.start):
        return False
    ordinal = rf"(?!\.(?![°ª]))(?:{WORDS[query.language].ordinal})"
    return not query.after(rf"(?:{ordinal})(?!\w)|[{_LATIN}]+\d| ?(?:[ap]\.?m|o'? ?clock)\b", numeral.end)


def _is_only_a_word(query: Query, numeral: Numeral) -> bool:
    """The "one" of "the red one", or the article of "une table"."""
    word = query.folded[numeral.start : numeral.end]
    if word == "one":
        pointer = r"\b(?:the|this|that|which|no|any|every|each|some|another|(?:the|an?|which) [a-z]+)[ -]"
        named = r"\b(?:for|of|to|is|at|by|number|just|only) "
        return bool(query.before(pointer, numeral.start)) and not query.before(named, numeral.start)
    return bool(compiled(WORDS[query.language].article).fullmatch(word))


def _counts_seconds(query: Query, start: int, end: int) -> bool:
    """As in "wait a second", "one second" and "a thirty second timer"."""
    if query.language != "en" or not query.folded.endswith("second", start, end):
        return False
    if end - start > len("second"):
        return bool(query.before(r"\ban? ", start))
    counted = query.before(r"(?:\d|\b(?:one|five|ten|fifteen|per|split))[ -]", start)
    return bool(counted or (query.before(r"\ba ", start) and not query.after(r" (?!please)[a-z]{3}", end)))
