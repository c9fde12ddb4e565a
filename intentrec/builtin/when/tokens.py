"""Respell a text as tokens, so that one short pattern covers every way to write a phrase, in every language.

"Tmrw at 5p.m." and "mañana a las 5 p.m." both become "tomorrow at 5 pm". text2num reads the numbers, CLDR
names the months and weekdays, the holidays library names a country's holidays, and a `Wording` does the rest.
"""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import accumulate, product
from unicodedata import combining, normalize

import regex

from intentrec.builtin.languages import WORDS, locale
from intentrec.builtin.query import Query, compiled, fold
from intentrec.builtin.spelled import WORD, spelled_numbers
from intentrec.builtin.when import holidays
from intentrec.builtin.when.wording import Rule, Token, Wording, word_set

_STAMP = r"\d{4}-\d\d-\d\dt\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?|\d{1,4}-\d\d?-\d{2,4}(?![\d:])"
_ENGLISH = (
    r"2(?:mor+ow?|mrw?|day|nite|night)\b|(?:(?<![\w.])\.)?\d+(?:[:./]\d+|,\d{3}(?!\d))*(?:(?:st|nd|rd|th)\b)?"
    rf"|o'? ?clock\b|{WORD}(?:'(?:s\b|(?![a-z0-9])(?<=s')))?"
)
# Digits that touch any other word are part of a code: "BA1230", "10/12B".
_MAY_TOUCH = word_set("at q to am pm in ish oclock noon today tomorrow tonight night nights utc gmt a_ p_ h_")
# Without one of these tokens, a text holds no date, time or duration.
_CUE = r"[\dHMUW]|[a-z]_|day|morrow|night|no(?:w|on)|morning|evening|week|quarter|lunch|ytd|oclock"
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})

_Lexicon = dict[str, dict[tuple[str, ...], list[str]]]
"""By first word: the phrases, the longest first, and their tokens."""


@cache
def wording(language: str) -> Wording:
    found: Wording = import_module(f"{__package__}.languages.{language}").WORDING
    return found


def respell(query: Query) -> list[Token]:
    own = wording(query.language)
    tokens = _without_codes(own.settle(list(_looked_up(query))))
    line = _joined(tokens)
    if not compiled(_CUE).search(line):
        return []
    for rule in own.rules:
        if (not rule.kinds or query.kind in rule.kinds) and _compiled(rule).search(line):
            tokens = _rewritten(tokens, rule)
            line = _joined(tokens)
    return tokens


def _joined(tokens: list[Token]) -> str:
    return "".join([" ", *(f"{token.word} " for token in tokens)])


def _split(folded: str, language: str) -> list[Token]:
    """Words without their accents and apostrophes, and numbers with a decimal point."""
    ordinal = rf"(?:{WORDS[language].ordinal})(?!\w)"
    foreign = rf"\d+(?:[:./,]\d+)*(?:{ordinal})?|{wording(language).compounds}|{WORD}"
    tokens = []
    pattern = rf"{_STAMP}|[ap]\. ?m\b\.?|{_ENGLISH if language == 'en' else foreign}|(?!(?<=\w)'\w)\S"
    for found in compiled(pattern).finditer(folded):
        word = found[0]
        if word[0].isalpha():
            word = _plain(word) if word.isalpha() else compiled(r"[.' ]").sub("", word.removesuffix("'s"))
        elif compiled(r"[\d.]\d*\D").match(word) and word != ".":
            groups = r"," if language == "en" else r"(?<!\.\d)(?<!\.\d\d)\.(?=\d{3}(?!\d))"
            word = compiled(rf"(?<=\d){ordinal}$").sub("th", compiled(groups).sub("", word)).replace(",", ".")
        tokens.append(Token(*found.span(), word, found[0]))
    return tokens


def _plain(word: str) -> str:
    if word.isascii():
        return word
    return "".join(letter for letter in normalize("NFD", word.casefold()) if not combining(letter))


def _looked_up(query: Query) -> Iterator[Token]:
    folded, language = query.folded, query.language
    lexicon = _lexicon(language, query.region or wording(language).country)
    spelled = {number.start: number for number in spelled_numbers(folded, language)}
    raw = _split(folded, language)
    words, done, is_short = tuple(token.word for token in raw), 0, False
    for i, (start, end, word, _) in enumerate(raw):
        if start < done or (word == "." and start == done and is_short):
            continue
        phrase = next((key for key in lexicon.get(word, ()) if words[i : i + len(key)] == key), ())
        respelled = lexicon[word][phrase] if phrase else [_unlisted(word, language)]
        end = raw[i + len(phrase) - 1].end if phrase else end
        if (number := spelled.get(start)) and (number.end > end or not phrase):
            end, respelled = number.end, [number.digits + ("th" if number.ordinal else "")]
        # The dot of "Sept." ends no sentence.
        done, is_short = (
            end,
            end - start <= 4 and bool(compiled(r"[MW]\d|[mw]\d+_").match("".join(respelled))),
        )
        for token in respelled:
            # The article in "al" or "vom" gets no letters, so that a date's span leaves the preposition out.
            fused = token == "the" and token == respelled[-1] and len(respelled) > 1
            yield Token(end if fused else start, end, token, folded[start:end])


def _unlisted(word: str, language: str) -> str:
    """A word of another language must not pass for the English one that is spelled like it."""
    return "_" if language != "en" and word.isalpha() else word


def _without_codes(tokens: list[Token]) -> list[Token]:
    for i in range(1, len(tokens)):
        if tokens[i - 1].end == tokens[i].start:
            for digits, other in ((i - 1, i), (i, i - 1)):
                word = tokens[other].word
                is_other = tokens[other].typed.isalpha() and word[0] not in "MWU" and word not in _MAY_TOUCH
                if tokens[digits].typed[0].isdigit() and (is_other or (word == "#" and other < digits)):
                    tokens[digits] = tokens[digits]._replace(word="_")
    return tokens


@cache
def _lexicon(language: str, country: str) -> _Lexicon:
    entries = [(name, f"H:{number}") for name, number in holidays.names(country, language)]
    entries += _from_cldr(language) if language != "en" else []
    for tokens, spellings in wording(language).words.items():
        entries += [(phrase, tokens) for spelling in spellings.split(", ") for phrase in _expanded(spelling)]
    phrases = {}
    for phrase, tokens in entries:
        for typed in {phrase, phrase.replace("-", " "), phrase.replace("'", ""), phrase.translate(_UMLAUTS)}:
            words = [token.word for token in _split(fold(typed).replace("' ", " ").rstrip("'"), language)]
            phrases[tuple(words)] = tokens.split()
    lexicon: _Lexicon = {}
    for key in sorted(phrases, key=len, reverse=True):
        lexicon.setdefault(key[0], {})[key] = phrases[key]
    return lexicon


def _from_cldr(language: str) -> Iterator[tuple[str, str]]:
    place = locale(language, None)
    for letter, names in (("W", place.days["format"]), ("M", place.months["format"])):
        for width, token in (("abbreviated", f"{letter.lower()}{{}}_"), ("wide", f"{letter}{{}}")):
            yield from ((name.rstrip("."), token.format(number)) for number, name in names[width].items())


def _expanded(spelling: str) -> Iterator[str]:
    """ "Week(|s)" is "week" and "weeks"."""
    return map("".join, product(*(piece.split("|") for piece in compiled("[()]").split(spelling))))


@cache
def _compiled(rule: Rule) -> "regex.Pattern[str]":
    # Unlike `re`, this can look behind over any number of tokens.
    return regex.compile(rf"(?<= )(?:{rule.pattern})")


def _rewritten(tokens: list[Token], rule: Rule) -> list[Token]:
    starts = accumulate((len(token.word) + 1 for token in tokens), initial=1)
    index = {position: i for i, position in enumerate(starts)}
    rewritten, done = [], 0
    for found in _compiled(rule).finditer(_joined(tokens)):
        first, stop = index[found.start()], index[found.end()]
        typed = {token.word: token.typed for token in tokens[first:stop]}
        start, end = tokens[first].start, tokens[stop - 1].end
        rewritten += tokens[done:first]
        rewritten += [Token(start, end, w, typed.get(w, w)) for w in found.expand(rule.replacement).split()]
        done = stop
    return rewritten + tokens[done:]
