"""Built-in entities: numbers, dates, money and the like, found in text and resolved to values."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import cache
from importlib import import_module

from intentrec.builtin.languages import WORDS, split_tag
from intentrec.builtin.phrases import typical_phrases
from intentrec.builtin.query import Match, Query, fold
from intentrec.errors import IntentRecError

__all__ = ["KINDS", "Match", "check", "find", "samples"]

# A kind is read by `find_<kind>` in its module, which is imported when a bot first uses the kind.
_MODULES = {
    "number": "numbers",
    "ordinal": "numbers",
    "date": "when.kinds",
    "time": "when.kinds",
    "datetime": "when.kinds",
    "datetime_range": "when.kinds",
    "duration": "when.durations",
    "money": "money",
    "percentage": "measures",
    "temperature": "measures",
    "email": "contacts",
    "phone": "contacts",
    "url": "contacts",
}
KINDS = tuple(_MODULES)
_TIME_LANGUAGES = ("en", "de", "es", "fr")


def check(kind: str, language: str) -> None:
    """Raise unless `kind` exists and can be read in `language`."""
    if kind not in KINDS:
        raise IntentRecError(f"There is no built-in entity {kind!r}. Choose from: {', '.join(KINDS)}.")
    spoken, _ = split_tag(language)
    supported = _TIME_LANGUAGES if _MODULES[kind].startswith("when.") else WORDS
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
    read, spoken, region = _reader(kind, language)
    query = Query(kind, text, fold(text), spoken, region, now, future=prefer != "past", bare=False)
    matches = list(read(query))
    if expected and not any(match.sure for match in matches):
        return [replace(match, sure=True) for match in read(query._replace(bare=True))]
    return [match for match in matches if match.sure or proposals]


def samples(kind: str, language: str) -> tuple[str, ...]:
    """Typical phrases that `find` reads or proposes whole, for examples whose author gave no text."""
    check(kind, language)
    return typical_phrases(kind, split_tag(language)[0])


@cache
def _reader(kind: str, language: str) -> tuple[Callable[[Query], Iterable[Match]], str, str | None]:
    check(kind, language)
    return getattr(import_module(f"{__name__}.{_MODULES[kind]}"), f"find_{kind}"), *split_tag(language)
