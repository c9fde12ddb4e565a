"""Built-in entities: numbers, dates, money and the like, found in text and resolved to values."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import cache, lru_cache
from importlib import import_module

from intentrec.builtin.search import Bound, Match, Search, Text, split_tag, words_of
from intentrec.errors import IntentRecError
from intentrec.text import encodable

__all__ = ["KINDS", "POINTS", "Bound", "Match", "check", "find", "samples"]

# A kind is read by `find_<kind>` in its module, which is imported when a bot first uses the kind.
_MODULES = {
    "number": "amounts",
    "ordinal": "amounts",
    "date": "when",
    "time": "when",
    "datetime": "when",
    "datetime_range": "when",
    "duration": "when.durations",
    "money": "money",
    "percentage": "amounts",
    "temperature": "amounts",
    "email": "contacts",
    "phone": "contacts",
    "url": "contacts",
}
KINDS = tuple(_MODULES)
POINTS = ("date", "time", "datetime")  # only their matches can be bounds
_TIME_LANGUAGES = ("en", "de", "es", "fr")
_AMOUNT_LANGUAGES = ("en", "da", "de", "es", "fr", "it", "nl", "pt")
_SAMPLES_IN_ANY_LANGUAGE = {
    "number": "2|4|12|150|7|30",
    "money": "20 €|€15|50 EUR|$30|100 USD|5€",
    # Bare numbers teach the tagger to accept them. With those of money it took invoice numbers too.
    "percentage": "10%|25 %|100%|5%|75%|30|60",
    "temperature": "18°C|72°F|-5 °C|21 °C|180°C|19|70",
    "email": "ana@example.com|bo.li@example.org|sam99@mail.example.net|info@example.co.uk|j_kim@example.com"
    "|maria.silva+shop@example.org",
    "phone": "+1 212 555 0123|+44 20 7946 0958|+12025550147|+49 30 901820|+33 1 99 00 12 34"
    "|+1 (415) 555-0199",
    "url": "https://example.com|www.example.org|example.com/help|https://shop.example.net/cart?id=7"
    "|http://example.org/a/b.html|docs.example.com",
}


def check(kind: str, language: str) -> None:
    """Raise unless `kind` exists and can be read in `language`."""
    if kind not in KINDS:
        raise IntentRecError(f"There is no built-in entity {kind!r}. Choose from: {', '.join(KINDS)}.")
    spoken, _ = split_tag(language)
    supported = _TIME_LANGUAGES if _MODULES[kind].startswith("when") else _AMOUNT_LANGUAGES
    if _MODULES[kind] != "contacts" and spoken not in supported:
        raise IntentRecError(
            f"The built-in entity {kind!r} cannot read the language {language!r}; it reads "
            f"{', '.join(supported)}. Declare an Entity with listed values or a pattern instead."
        )


def find(
    kind: str,
    text: str,
    *,
    language: str,
    now: datetime,
    prefer: str = "future",
    expected: bool = False,
    proposals: bool = False,
) -> list[Match]:
    """Every `kind` in `text`, in order and without overlaps.

    With `expected`, the bot has just asked for this value, so a bare form ("8" for a time) counts
    where the text holds no full one. With `proposals`, the matches that are not `sure` come too.
    """
    read = _reader(kind, language)
    search = Search(kind, _text(encodable(text), language), now, future=prefer != "past", bare=False)
    matches = list(read(search))
    if expected and not any(match.sure for match in matches):
        return [replace(match, sure=True) for match in read(search._replace(bare=True))]
    return [match for match in matches if match.sure or proposals]


def samples(kind: str, language: str) -> tuple[str, ...]:
    """Typical phrases that `find` reads or proposes whole, for examples whose author gave no text."""
    check(kind, language)
    spoken, _ = split_tag(language)
    own = words_of(spoken).SAMPLES.get(kind, "") if spoken in _AMOUNT_LANGUAGES else ""
    return tuple(f"{own}|{_SAMPLES_IN_ANY_LANGUAGE.get(kind, '')}".strip("|").split("|"))


@cache
def _reader(kind: str, language: str) -> Callable[[Search], Iterable[Match]]:
    check(kind, language)
    module = import_module(f"{__name__}.{_MODULES[kind]}")
    read: Callable[[Search], Iterable[Match]] = getattr(module, f"find_{kind}")
    return read


# A bot's kinds read one text in turn. Given the same object, they find its numbers and tokens only once.
_text = lru_cache(maxsize=4)(Text)
