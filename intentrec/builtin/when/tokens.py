"""Respell a text as a line of tokens, so that one short pattern covers every way to write a phrase.

"Tmrw, Sept. twenty-first at 5p.m." becomes " tomorrow , M9 21th at 5 pm ". Months are M1 to M12,
weekdays W0 (Monday) to W6, units Uhour and so on; every ordinal ends in "th". A space follows each
token, and positions in the other modules are positions in this line.
"""

import re
from copy import copy
from typing import NamedTuple

from intentrec.builtin.query import Query, compiled
from intentrec.builtin.spelled import WORD, is_number_word, spelled_numbers


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_MONTHS = (
    "january jan,february feb febuary,march mar,april apr,may,june jun,july jul,august aug,"
    "september sep sept,october oct,november nov,december dec"
)
_WEEKDAYS = (
    "monday mon,tuesday tue tues,wednesday wed weds wensday,thursday thu thur thurs,friday fri,"
    "saturday sat,sunday sun"
)
_SPELLINGS = {
    **{f"M{i}": names for i, names in enumerate(_MONTHS.split(","), start=1)},
    **{f"W{i}": names for i, names in enumerate(_WEEKDAYS.split(","))},
    "Usecond": "seconds sec secs",
    "Uminute": "minute minutes min mins",
    "Uhour": "hour hours hr hrs h",
    "Uday": "day days",
    "Uweek": "week weeks wk wks",
    "Ufortnight": "fortnight fortnights",
    "Umonth": "month months mos mth mths",
    "Uyear": "year years yr yrs",
    "today": "2day tdy todays",
    "tomorrow": "tmrw tmr tmw tmrow tmoro tomoz tomo tomoro tomorow tommorow tommorrow tomorrows "
    "2moro 2morro 2morrow 2morow 2mrw 2mr",
    "tonight": "tonite 2nite 2night tonights",
    "yesterday": "yday yest yesterdays",
    "weekend": "wknd wkend",
    "morning": "morn",
    "afternoon": "arvo",
    "night": "nite",
    "noon": "midday",
    "christmas": "xmas",
    "next": "nxt",
    "last": "previous",
    "coming": "upcoming",
    "until": "till til untill",
    "through": "thru",
    "at": "@",
    "and": "&",
    "a": "an",
}
_CANONICAL = {spelling: token for token, spellings in _SPELLINGS.items() for spelling in spellings.split()}
# These are units only when they touch their number: "90s", "5m", "2d".
_SHORT_UNITS = {"s": "Usecond", "m": "Uminute", "d": "Uday", "w": "Uweek", "mo": "Umonth", "y": "Uyear"}
# A text with no digit, no number word and none of these holds no date, time or duration.
_CUES = frozenset(
    word for word, token in _CANONICAL.items() if token[0] in "MWU" or len(token) > 7
) | word_set(
    "now today tdy todays tonight tonite tonights weekend wknd wkend morning morn evening night nights nite "
    "noon midday midnight tomorrow yesterday afternoon quarter christmas halloween thanksgiving easter nye "
    "valentine valentines ytd"
)
_TOKEN = (
    r"\d{4}-\d\d-\d\dt\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?|2(?:mor+ow?|mrw?|day|nite|night)\b"
    r"|\d{1,4}-\d\d?-\d{2,4}(?![\d:])|(?:(?<![\w.])\.)?\d+(?:[:./]\d+|,\d{3}(?!\d))*(?:(?:st|nd|rd|th)\b)?"
    rf"|[ap]\. ?m\b\.?|o'? ?clock\b|{WORD}(?:'(?:s\b|(?![a-z0-9])(?<=s')))?|\S"
)
# Digits that touch any other word are part of a code: "BA1230".
_MAY_TOUCH = word_set("at q to am pm in")
_SUBJECTS = word_set("i we you he she it they who that")
_NOT_BEFORE_A_DAY = _SUBJECTS | word_set("the a my have has had was were been be just get some any no much")
_AFTER_THE_VERB_MAY = _SUBJECTS | word_set("be have not need want take come also as well go")
_BEFORE_A_MONTH = word_set("in of until since next last early late mid from to during")
# After "at 8" or "on the 3rd", any other word is taken for what is being counted: "at 8 Main Street".
_CLOSERS = word_set(
    "please pls plz thanks thank thx ok okay for on in at with and or to if so but then because as when "
    "instead i we you it is was would will works sounds should can could not too again sharp exactly maybe "
    "perhaps today tomorrow tonight yesterday this next last every until through from about around under "
    "near by after before that the a my there here now noon morning afternoon evening remind call wake set "
    "turn play book send tell let . , ! ? ; ) - \" '"
)


class _Token(NamedTuple):
    start: int
    end: int
    word: str


class Line:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.today = query.now.date()
        self._starting: dict[int, _Token] = {}
        self._ending: dict[int, _Token] = {}
        position = 1
        for token in _tokens(query.folded) if _may_hold_time(query.folded) else ():
            self._starting[position] = token
            position += len(token.word) + 1
            self._ending[position] = token
        self.words = {position: token.word for position, token in self._starting.items()}
        self.vocabulary = frozenset(self.words.values())
        self.text = f" {' '.join(self.words.values())} "

    def looking_back(self) -> "Line":
        line = copy(self)
        line.query = self.query._replace(future=False)
        return line

    def match(self, pattern: str, position: int) -> re.Match[str] | None:
        return compiled(pattern).match(self.text, position)

    def skip(self, pattern: str, position: int) -> int:
        found = self.match(pattern, position)
        return found.end() if found else position

    def word(self, position: int) -> str:
        return self.words.get(position, "")

    def previous(self, position: int, back: int = 1) -> str:
        """The token `back` places before `position`."""
        token = self._ending.get(position)
        if token and back > 1:
            return self.previous(position - len(token.word) - 1, back - 1)
        return token.word if token else ""

    def start(self, position: int) -> int:
        return self._starting[position].start

    def typed(self, position: int) -> str:
        token = self._starting[position]
        return self.query.folded[token.start : token.end]

    def is_spelled(self, position: int) -> bool:
        return self.typed(position)[0].isalpha()

    def closes(self, position: int) -> bool:
        """Whether a number that ends at `position` is left with nothing to count."""
        word = self.word(position)
        if not word or word in _CLOSERS or word[0] in "MW":
            return True
        if word[0].isdigit():
            return self.typed(position) != "one"
        return word >= "\u2600" and not word.isalpha()  # An emoji.

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Offsets in the text."""
        return self._starting[start].start, self._ending[end].end


def _may_hold_time(folded: str) -> bool:
    return bool(compiled(r"\d").search(folded)) or any(
        word in _CUES or is_number_word(word, "en") for word in compiled(WORD).findall(folded)
    )


def _tokens(folded: str) -> list[_Token]:
    tokens: list[_Token] = []
    spelled = {number.start: number for number in spelled_numbers(folded, "en")}
    for found in compiled(_TOKEN).finditer(folded):
        start, end = found.span()
        last = tokens[-1] if tokens else _Token(-1, -1, "_")
        if start < last.end or (found[0] == "." and start == last.end and _is_abbreviation(last)):
            continue
        if number := spelled.get(start):
            tokens.append(_Token(start, number.end, number.digits + ("th" if number.ordinal else "")))
        else:
            tokens.append(_Token(start, end, _respelled(found[0], last.word if start == last.end else "")))
    words = ["", "", *(token.word for token in tokens), ""]
    return [part for i, token in enumerate(tokens) for part in _in_context(folded, token, words[i : i + 4])]


def _is_abbreviation(token: _Token) -> bool:
    return token.word[0] in "MW" and token.end - token.start <= 4


def _respelled(word: str, touches: str) -> str:
    if word in _CANONICAL:
        return _CANONICAL[word]
    if word[0].isdigit():
        is_code = touches == "#" or (touches.isalpha() and touches.islower() and touches not in _MAY_TOUCH)
        return "_" if is_code else compiled(r"(?:st|nd|rd)$").sub("th", word.replace(",", ""))
    if touches[:1].isdigit() and word in _SHORT_UNITS:
        return _SHORT_UNITS[word]
    if len(word) > 1 and not word.isalpha():
        word = compiled(r"[.' ]").sub("", word.removesuffix("'s"))
    return "oclock" if word == "o clock" else _CANONICAL.get(word, word)


def _in_context(folded: str, token: _Token, around: list[str]) -> list[_Token]:
    """Settle the words that have a second meaning: "may I", "the sun", "a thirty second timer"."""
    earlier, before, word, after = around
    typed = folded[token.start : token.end]
    if _is_ordinary_word(typed, earlier, before, after):
        return [token._replace(word=typed)]
    if typed.endswith("second") and word.endswith("2th") and not _is_rank(typed, before, after):
        unit = _Token(token.end - len("second"), token.end, "Usecond")
        count = _Token(token.start, unit.start - 1, str(int(word[:-2]) - 2))
        return [unit] if typed == "second" else [count, unit]
    return [token]


def _is_ordinary_word(typed: str, earlier: str, before: str, after: str) -> bool:
    if after[:1].isdigit() or (earlier, before) in (("make", "it"), ("make", "that")):
        return False
    if typed == "may":
        dated = before in _BEFORE_A_MONTH or (before[:1].isdigit() and earlier in ("on", "the"))
        return before in _SUBJECTS or (after in _AFTER_THE_VERB_MAY and not dated)
    return typed in ("sat", "sun", "wed", "march") and before in _NOT_BEFORE_A_DAY


def _is_rank(typed: str, before: str, after: str) -> bool:
    if before[:1] in ("M", "W") or before == "the" or after[:1] in ("M", "W") or after == "of":
        return True
    is_counted = before[:1].isdigit() or before in ("a", "-", "in", "for")
    return not is_counted and (typed == "second" or not after)
