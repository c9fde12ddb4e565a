"""Language tags, and the few words of each language that text2num and Babel do not supply."""

from typing import TYPE_CHECKING, NamedTuple

from intentrec.builtin.query import compiled
from intentrec.errors import IntentRecError

if TYPE_CHECKING:
    from babel import Locale


class Words(NamedTuple):
    """Each field is a regular expression."""

    article: str
    minus: str
    and_a_half: str
    percent: str
    degrees: str
    below_zero: str
    cents: str
    conjunction: str
    between: str
    range_from: str
    range_to: str
    ordinal: str
    """The ending after digits."""


# fmt: off
WORDS = {
    "en": Words("an?", "minus|negative", "and (?:a |one )?half", "percent|per cent|pct", "degrees?|degs?",
                "below(?: zero| 0)?", "cents?", "and", "between", "from|for|of|around|about", "to",
                "st|nd|rd|th"),
    "da": Words("e[nt]", "minus", "og en halv", "procent|pct", "grader|grad",
                "under nul", "øre|cent", "og", "mellem", "fra|for", "til",
                r"\."),
    "de": Words("ein(?:e[mnr]?)?", "minus", "(?:und )?ein ?halb", "prozent", "grad",
                "unter null", "cents?|rappen", "und", "zwischen", "von|für", "bis|auf",
                r"\.|te[mnrs]?"),
    "es": Words("una?", "(?<!al )(?<!o )menos", "y medi[oa]", "por ?ciento", "grados?",
                "bajo cero", "c[eé]ntimos?|centavos?", "con|y", "entre", "de|desde|por", "a|hasta",
                r"\.?[°ª]|er|[rdtv][oa]"),
    "fr": Words("une?", "(?<!au )(?<!ou )moins", "et demie?", "pour ?cent", "degr[eé]s?",
                "sous z[eé]ro", "centimes?", "et", "entre", "de|pour", "à|a",
                "[eè]re?|i?[eè]me|e"),
    "it": Words("un[ao]?", "(?<!o )meno", "e mezz[oa]", "per ?cento", "grad[io]",
                "sotto ?zero", "centesim[io]", "e", "tra|fra", "da|per", "a",
                "[°ª]"),
    "nl": Words("een", "min", "en een half", "procent", "graden|graad",
                "onder nul", "cent", "en", "tussen", "van|voor", "tot|naar",
                "ste|de|e"),
    "pt": Words("uma?", "(?<!o )(?<!ou )menos", "e mei[oa]", "por ?cento", "graus?",
                "abaixo de zero|negativos?", "c[eê]ntimos?|centavos?", "e", "entre", "de|por", "a|até",
                r"\.?[°ª]"),
}
# fmt: on


def split_tag(tag: str) -> tuple[str, str | None]:
    """The language and the region of a tag such as "en", "pt-BR" or "zh_Hant_TW"."""
    parts = compiled(r"(?ai)([a-z]{2,3})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}|\d{3}))?(?:[-_]\w+)*").fullmatch(
        tag
    )
    if not parts:
        raise IntentRecError(f"{tag!r} is not a language tag. Use one such as 'en', 'en-GB' or 'pt-BR'.")
    region = parts[2] and parts[2].upper()
    return parts[1].lower(), "GB" if region == "UK" else region


def locale(language: str, region: str | None) -> "Locale":
    from babel import Locale, localedata

    return Locale(language, region if localedata.exists(f"{language}_{region}") else None)


def country(language: str, region: str | None) -> str | None:
    """The region, or else the country where most of the language's speakers live."""
    from babel.core import get_global, parse_locale

    return region or parse_locale(get_global("likely_subtags").get(language, language))[1]
