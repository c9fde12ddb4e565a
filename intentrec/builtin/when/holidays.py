"""Holidays that people use as dates: each country's from the holidays library, and feasts by their rule."""

from collections.abc import Iterator
from datetime import date
from functools import cache, lru_cache, partial
from itertools import filterfalse
from typing import Literal

from dateutil.easter import EASTER_ORTHODOX, EASTER_WESTERN, easter
from dateutil.relativedelta import relativedelta
from holidays import country_holidays

from intentrec.builtin.search import compiled
from intentrec.builtin.when.days import DAY, Days, Period, one_day

# A province's saint is a town or a person as well: "San Juan".
_SAINT = r"(?i)(?:san|santa|santiago|saints?)\b(?!.* day$)"
# Between them, these countries keep the feasts of the Islamic, Hindu and Jewish calendars.
_HOMES = ("IL", "IN", "IR", "BD")
# What else they keep is their own or Christian, or is also a dish, a first name or a sect.
_NO_FEAST = r"(?i)\b(?:(?:holi|fri)?day|of|uprising|christmas|easter|prophet|ali|pongal|vishu|vaishnava)\b"


@cache
def world_feasts() -> dict[str, str]:
    """The feasts of other calendars, by the names that pass from one language to another."""
    feasts: dict[str, str] = {}
    for home in _HOMES:
        for name in _dates(home, None, "en_US", date.today().year, "school"):
            spellings = filter(None, compiled(r" / | \(|\)| or ").split(name))
            for spelling in filterfalse(compiled(_NO_FEAST).search, spellings):
                # "Guru Nanak's Birthday" is kept as Guru Nanak Jayanti, or without the title.
                full = spelling.replace("'s Birthday", " Jayanti")
                short = full.partition(" ")[2] if full != spelling and full.count(" ") > 1 else full
                for one in (full, short):
                    feasts.setdefault(one, f"H@{home}:{name.replace(' ', '+')}:1")
    return feasts


def names(country: str, language: str) -> Iterator[tuple[str, str]]:
    """Each holiday's names, with its token. The plainest name of several comes last."""
    for number, name in sorted(enumerate(_keepers(country, language)), key=lambda entry: -len(entry[1])):
        for spelling in name.split(" / "):
            yield compiled(r" \(.*").sub("", spelling), f"H:{number}"
        if name == "Thanksgiving Day":
            yield "Thanksgiving", f"H:{number}"


def holiday(token: str, country: str, language: str) -> Days:
    """The days of a token that begins with H."""
    if token[1] == ":":
        name, parts = list(_keepers(country, language).items())[int(token[2:])]
        return Days(lambda day: _look_up(name, country, parts, language, day.year), "year", tries=2)
    if token[1] == "@":
        home, name, length = token[2:].replace("+", " ").split(":")
        return Days(partial(_world_feast, home, name, length), "year", tries=2)
    if token[1] in "+-":
        offset = DAY * int(token[1:].removesuffix("o"))
        church: Literal[2, 3] = EASTER_ORTHODOX if token.endswith("o") else EASTER_WESTERN
        return Days(lambda day: one_day(easter(day.year, church) + offset), "year")
    month, number, *weekday = map(int, compiled(r"\d+").findall(token))
    rule = relativedelta(month=month, day=number, weekday=weekday[0] if weekday else None)
    return Days(lambda day: one_day(day + rule), "year")


@cache
def _keepers(country: str, language: str) -> dict[str, list[str | None]]:
    """The parts of the country that keep each holiday nowadays, or [None] for all of it."""
    try:
        parts = country_holidays(country).subdivisions
    except NotImplementedError:  # Asking for the list of countries would import every one.
        return {}
    keepers: dict[str, list[str | None]] = {}
    for part in (None, *parts):
        for name in _dates(country, part, language, date.today().year):
            # A state keeps such a feast only from some year on, so its home country knows more.
            is_left_out = part and (compiled(_SAINT).match(name) or name in world_feasts())
            if keepers.get(name) != [None] and not is_left_out:
                keepers.setdefault(name, []).append(part)
    return keepers


def _look_up(name: str, country: str, parts: list[str | None], language: str, year: int) -> Period:
    """Raises ValueError where the parts of the country disagree, or the days are not one run."""
    [days] = {tuple(_dates(country, part, language, year).get(name, ())) for part in parts}
    if not days or days[-1] - days[0] != DAY * (len(days) - 1):
        raise ValueError("no single date")
    return Period(days[0], days[-1] + DAY)


def _world_feast(country: str, name: str, length: str, day: date) -> Period:
    """Raises ValueError for a year that the library does not know. A lunar feast may come twice in one."""
    first = min(_beginnings(country, name, day.year), key=lambda one: abs(one - day))
    if length.isdigit():
        return Period(first, first + DAY * int(length))
    ends = (end for year in (first.year, first.year + 1) for end in _beginnings(country, length, year))
    return Period(first, min(end for end in ends if end > first))


def _beginnings(country: str, name: str, year: int) -> list[date]:
    days, earlier = (_dates(country, None, "en_US", one, "school").get(name, []) for one in (year, year - 1))
    return [day for day in days if day - DAY not in earlier + days]


@lru_cache(maxsize=512)
def _dates(country: str, part: str | None, language: str, year: int, *also: str) -> dict[str, list[date]]:
    """Days off school count only if `also` names their category."""
    blank = country_holidays(country)
    # A country without translations has English names.
    spoken = [tag for tag in blank.supported_languages or ("en",) if language in (tag, tag.partition("_")[0])]
    if not spoken:
        return {}
    categories = tuple(set(blank.supported_categories) - {"school", "half_day"}.difference(also))
    calendar = country_holidays(
        country, part, year, observed=False, language=spoken[0], categories=categories
    )
    dates: dict[str, list[date]] = {}
    for day in sorted(calendar):
        for name in calendar.get_list(day):
            dates.setdefault(name.removesuffix(" (estimated)"), []).append(day)
    return dates
