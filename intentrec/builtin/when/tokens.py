"""Respell a text as tokens, so that one short pattern covers every way to write a phrase, in every language.

"Tmrw at 5p.m." and "mañana a las 5 p.m." both become "tomorrow at 5 pm". text2num reads the numbers, CLDR
names the months and weekdays, the holidays library names a country's holidays, and `lang` does the rest.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate, pairwise, product
from typing import NamedTuple

import regex

from intentrec.builtin.numerals import candidates, number_word, spelled_numbers
from intentrec.builtin.search import (
    WORD,
    Search,
    Text,
    as_meant,
    compiled,
    fold,
    locale,
    without_accents,
    words_of,
)
from intentrec.builtin.when import holidays
from intentrec.lang.wording import ANY_LANGUAGE_WORDS, LIMITS, PART, TRANSLITERATION, Rule, Times, word_set

# Every date, time and duration has one of these tokens.
CUE = (
    r"\.?\d\S*|[HMUW]\S+|w\d_|now_?|today|tomorrow|yesterday|tonight|nights?|noon|midnight|morning|afternoon"
    r"|evening|lunchtime|daytime|weekend|quarter|ytd|oclock|isoweek"
)
_STAMP = r"\d{4}-\d\d-\d\dt\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?|\d{1,4}-\d\d?-\d{2,4}(?![\d:])"
# Digits that touch any other word are part of a code: "BA1230", "10/12B".
_MAY_TOUCH = word_set("at q to am pm in ish oclock noon today tomorrow tonight night nights utc gmt a_ p_ h_")
# Unread, one of these would leave the rest of its phrase as a wrong value: "Wendesday at 3".
_OFTEN_MISTYPED = rf"[MW]\d+|tomorrow|yesterday|{PART}|Uminute"
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


class Token(NamedTuple):
    start: int
    end: int
    word: str
    typed: str
    limits: bool = False


class Vocabulary:
    """The words and phrases of time in one language and country, with their tokens."""

    def __init__(self, language: str, region: str | None) -> None:
        self.times: Times = words_of(language).TIMES
        self._language = language
        self._ordinal = rf"(?:{words_of(language).AMOUNTS.ordinal})(?!\w)"
        with_point = r"(?:(?<![\w.])\.)?\d+(?:[:./]\d+|,\d{3}(?!\d))*"
        number = r"\d+(?:[:./,]\d+)*" if self.times.decimal_comma else with_point
        self.splitter = re.compile(
            rf"(?=\S)(?:{_STAMP}|[ap]\. ?m\b\.?|{self.times.odd_words}|{number}(?:{self._ordinal})?|{WORD}"
            r"|(?!(?<=\w)'\w)\S)"
        )
        self.as_meant = lru_cache(maxsize=4096)(self._as_meant)
        self.is_cue = lru_cache(maxsize=4096)(self._is_cue)
        from_libraries = (*holidays.names(region or self.times.country, language), *_from_cldr(language))
        # Of two that are spelled alike, the later counts.
        phrases = dict(self._spelled((*_shared(), *from_libraries, *_entries(self.times.words))))
        self._listed = {word for phrase in phrases for word in phrase}
        self._often_mistyped = tuple(
            word
            for (word, *more), tokens in phrases.items()
            if not more and compiled(_OFTEN_MISTYPED).fullmatch(" ".join(tokens))
        )
        # A short name sounds like too many other words.
        self._by_sound = {
            sound: tokens
            for phrase, tokens in self._spelled(_shared())
            for sound in ("".join(map(_sound, phrase)), _sound("".join(phrase)))
            if len(sound) > 5
        }
        self._first_sounds = {sound[:i] for sound in self._by_sound for i in range(2, len(sound) + 1)}
        self._by_first_word: dict[str, dict[tuple[str, ...], list[str]]] = {}
        for phrase in phrases:
            self._by_first_word.setdefault(phrase[0], {})[phrase] = phrases[phrase]
        # A phrase needs all its words, and the longest is likely the rarest.
        self._cues = {
            max(phrase, key=len)
            for phrase, tokens in phrases.items()
            if any(map(compiled(CUE).fullmatch, tokens))
        }

    def phrase_at(self, words: tuple[str, ...], i: int) -> tuple[int, list[str]] | None:
        """How many words the longest phrase here has, and its tokens."""
        phrases = self._by_first_word.get(words[i], {})
        found = [(len(key), phrases[key]) for key in phrases if words[i : i + len(key)] == key]
        if _sound(words[i]) in self._first_sounds:
            sounds = enumerate(accumulate(map(_sound, words[i : i + 5])), start=1)
            found += [
                (count, self._by_sound[sound])
                for count, sound in sounds
                if sound in self._by_sound and _sound(words[i + count - 1])
            ]
        return max(found, key=lambda one: one[0]) if found else None

    def unlisted(self, word: str) -> str:
        """A word of another language must not pass for the English one that is spelled like it."""
        return "_" if self._language != "en" and word.isalpha() else word

    def _plain(self, typed: str) -> str:
        """A word without its accents and apostrophes, or a number with a decimal point."""
        if typed.isalpha():
            return without_accents(typed)
        if typed[0].isalpha():
            return compiled(r"[.' ]").sub("", typed.removesuffix("'s"))
        if typed == "." or not compiled(r"[\d.]\d*\D").match(typed):
            return typed
        groups = r"(?<!\.\d)(?<!\.\d\d)\.(?=\d{3}(?!\d))" if self.times.decimal_comma else ","
        ungrouped = compiled(groups).sub("", typed)
        return compiled(rf"(?<=\d){self._ordinal}$").sub("th", ungrouped).replace(",", ".")

    def _as_meant(self, typed: str) -> str:
        word = self._plain(typed)
        return word if word in self._listed else as_meant(word, self._often_mistyped)

    def _is_cue(self, typed: str) -> bool:
        word = self.as_meant(typed)
        is_token = compiled(CUE).fullmatch(self.unlisted(word))
        is_feast = len(_sound(word)) > 3 and any(_sound(word) in sound for sound in self._by_sound)
        return bool(is_token or is_feast or word in self._cues or number_word(typed, self._language))

    def _spelled(self, entries: Iterable[tuple[str, str]]) -> Iterator[tuple[tuple[str, ...], list[str]]]:
        for phrase, tokens in entries:
            for typed in {
                phrase,
                phrase.replace("-", " "),
                phrase.replace("'", ""),
                phrase.translate(_UMLAUTS),
            }:
                words = self.splitter.findall(fold(typed).replace("' ", " ").rstrip("'"))
                yield tuple(map(self._plain, words)), tokens.split()


vocabulary = cache(Vocabulary)


def _shared() -> list[tuple[str, str]]:
    return [*holidays.world_feasts().items(), *_entries(ANY_LANGUAGE_WORDS)]


@lru_cache(maxsize=4096)
def _sound(word: str) -> str:
    for pattern, sound in TRANSLITERATION.items():
        word = compiled(pattern).sub(sound, word)
    return word


def _from_cldr(language: str) -> Iterator[tuple[str, str]]:
    if language == "en":
        return  # Its table has them, so that an English bot need not load Babel.
    place = locale(language, None)
    for letter, names in (("W", place.days["format"]), ("M", place.months["format"])):
        for width, token in (("abbreviated", f"{letter.lower()}{{}}_"), ("wide", f"{letter}{{}}")):
            yield from ((name.rstrip("."), token.format(number)) for number, name in names[width].items())


def _entries(words: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each spelling with its tokens. "Week(|s)" is "week" and "weeks"."""
    for tokens, spellings in words.items():
        for spelling in spellings.split(", "):
            choices = (piece.split("|") for piece in compiled("[()]").split(spelling))
            yield from (("".join(pieces), tokens) for pieces in product(*choices))


def respell(search: Search) -> list[Token]:
    """The tokens of the text, or none if it cannot speak of time."""
    tokens = _looked_up(search.text)
    return tokens and _respelled(search.text, "datetime" if search.kind in ("date", "time") else search.kind)


@lru_cache(maxsize=4)
def _respelled(text: Text, kind: str) -> list[Token]:
    tokens = _looked_up(text)
    line = joined(tokens)
    for rule, pattern in _rules(text.language, kind):
        if (not rule.typed or compiled(rule.typed).search(text.folded)) and pattern.search(line):
            tokens = _rewritten(tokens, rule, pattern.finditer(line))
            line = joined(tokens)
    return tokens


@cache
def _rules(language: str, kind: str) -> list[tuple[Rule, "regex.Pattern[str]"]]:
    rules = (rule for rule in words_of(language).TIMES.rules if not rule.kinds or kind in rule.kinds)
    # Unlike `re`, this can look behind over any number of tokens.
    return [(rule, regex.compile(rf"(?<= )(?:{rule.pattern})")) for rule in rules]


def joined(tokens: list[Token]) -> str:
    return " ".join(["", *(token.word for token in tokens), ""])


@lru_cache(maxsize=4)
def _looked_up(text: Text) -> list[Token]:
    known = vocabulary(text.language, text.region)
    typed = known.splitter.findall(text.folded)
    if not any(map(known.is_cue, typed)):
        return []
    words = tuple(map(known.as_meant, typed))
    spans = [found.span() for found in known.splitter.finditer(text.folded)]
    spelled = {number.start: number for number in spelled_numbers(text)}
    tokens: list[Token] = []
    done = 0
    for i, ((start, end), word) in enumerate(zip(spans, words, strict=True)):
        if start < done or (word == "." and start == done and tokens and _is_abbreviation(text, tokens[-1])):
            continue
        if phrase := known.phrase_at(words, i):
            end, respelled = spans[i + phrase[0] - 1][1], phrase[1]
        else:
            respelled = [known.unlisted(word)]
        if (number := spelled.get(start)) and (number.end > end or (number.end == end and not phrase)):
            end, respelled = number.end, [number.digits + ("th" if number.ordinal else "")]
        if (
            start == done
            and i
            and words[i - 1][0].isdigit()
            and text.folded[start:end] in known.times.suffixes
        ):
            respelled = [known.times.suffixes[word]]
        done = end
        for token in respelled:
            # The article in "al" or "vom" gets no letters, so that a date's span leaves the preposition out.
            fused = token == "the" and token == respelled[-1] and len(respelled) > 1
            plain = token.removesuffix(LIMITS) or token
            tokens.append(Token(end if fused else start, end, plain, text.folded[start:end], plain != token))
    return _without_codes(_with_counts(text, tokens))


def _with_counts(text: Text, tokens: list[Token]) -> list[Token]:
    """The amount before a unit is one token, "few" if it is vague: "2 thousand hours", "20 odd days"."""
    units = {one.end for one, unit in pairwise(tokens) if unit.word[0] == "U" or unit.word == "nights"}
    starts = [token.start for token in tokens]
    for (start, end, value), is_whole in reversed(candidates(text) if units else []):
        first, stop = bisect_left(starts, start), bisect_left(starts, end)
        is_plain = is_whole and stop - first == 1 and tokens[first].word != "_"
        if end in units and not is_plain and value >= 0:
            word = f"{value:f}" if is_whole else "few"
            tokens[first:stop] = [Token(start, end, word, text.folded[start:end])]
    return tokens


def _is_abbreviation(text: Text, token: Token) -> bool:
    """The dot of "Sept." ends no sentence, nor that of "1 hr. 30 min"."""
    if token.word in ("Uhour", "Uminute"):
        return len(token.typed) <= 3 and bool(text.after(r"\. ?\d", token.end))
    return len(token.typed) <= 4 and bool(compiled(r"[MW]\d|[mw]\d+_").match(token.word))


def _without_codes(tokens: list[Token]) -> list[Token]:
    for i in range(1, len(tokens)):
        if tokens[i - 1].end == tokens[i].start:
            for digits, other in ((i - 1, i), (i, i - 1)):
                word = tokens[other].word
                is_other = tokens[other].typed.isalpha() and word[0] not in "MWU" and word not in _MAY_TOUCH
                if tokens[digits].typed[0].isdigit() and (is_other or (word == "#" and other < digits)):
                    tokens[digits] = tokens[digits]._replace(word="_")
    return tokens


def _rewritten(tokens: list[Token], rule: Rule, matches: Iterator["regex.Match[str]"]) -> list[Token]:
    starts = accumulate((len(token.word) + 1 for token in tokens), initial=1)
    index = {position: i for i, position in enumerate(starts)}
    rewritten, done = [], 0
    for found in matches:
        first, stop = index[found.start()], index[found.end()]
        if not compiled(rule.typed).search(tokens[first].typed):
            continue
        typed = {token.word: token.typed for token in tokens[first:stop]}
        start, end = tokens[first].start, tokens[stop - 1].end
        rewritten += tokens[done:first]
        rewritten += [Token(start, end, w, typed.get(w, w)) for w in found.expand(rule.replacement).split()]
        done = stop
    return rewritten + tokens[done:]
