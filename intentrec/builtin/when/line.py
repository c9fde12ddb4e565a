"""A text as a line of tokens. A space follows each, and the grammar counts positions in this line."""

import re
from collections.abc import Callable, Iterable
from copy import copy
from itertools import accumulate

from intentrec.builtin.search import Match, Search, compiled
from intentrec.builtin.when.tokens import CUE, Token, joined, respell, vocabulary
from intentrec.lang.wording import word_set

PREPOSITIONS = word_set("on for by until from since before after through in during of to at starting")
_LIMITS = word_set("before after")
# After one of these a plain number is an hour.
HOUR_LEADS = ("at", "around", "by", "before", "after", "until", "since", "starting")
# After "at 8" or "on the 3rd", any other word is taken for what is being counted: "at 8 Main Street".
_CLOSERS = word_set(
    "please pls plz thanks thank thx ok okay for on in at with and or to if so but then because as when "
    "instead i we you it is was would will works sounds should can could not too again sharp exactly maybe "
    "perhaps today tomorrow tonight yesterday this next last every until through from about around under "
    "near by after before that the a my there here now noon morning afternoon evening remind call wake set "
    "inclusive move onwards backwards starting between turn play book send tell let . , ! ? ; ) - \" '"
)
# A small number is the commonest cue, and a time only beside one of a few words: "at 8", "8 pm", "9 to 5".
_SPEAKS_OF_TIME = (
    rf" (?:(?!\d{{1,3}} )(?:{CUE}) |(?:{'|'.join(HOUR_LEADS)}|from|between|about|like|alarm for|q) \d"
    r"|half (?:[a-z]+ )?\d|\d+ (?:am |pm |(?:- )?ish |(?:(?:-|oh?|past|after|to|until|before|and) )*\d))"
)


class Line:
    def __init__(self, search: Search, tokens: list[Token]) -> None:
        self.search = search
        self.today = search.now.date()
        self.times = vocabulary(search.text.language, search.text.region).times
        self.country = search.text.region or self.times.country
        self.text = joined(tokens)
        self._vocabulary = frozenset(self.text.split())
        edges = list(accumulate((len(token.word) + 1 for token in tokens), initial=1))
        self._starting = dict(zip(edges, tokens, strict=False))
        self._ending = dict(zip(edges[1:], tokens, strict=True))

    def __len__(self) -> int:
        return len(self._starting)

    def looking_back(self) -> "Line":
        line = copy(self)
        line.search = self.search._replace(future=False)
        return line

    def match(self, pattern: str, position: int) -> re.Match[str] | None:
        return compiled(pattern).match(self.text, position)

    def behind(self, pattern: str, position: int) -> re.Match[str] | None:
        """`pattern`, over a few whole tokens that end at `position`."""
        return compiled(rf"(?<= )(?:{pattern})\Z").search(self.text, max(position - 60, 0), position)

    def positions(self, pattern: str) -> list[int]:
        """Where the tokens are at which `pattern` matches."""
        return [found.end() for found in compiled(f" (?={pattern})").finditer(self.text)]

    def holds(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self._vocabulary)

    def skip(self, pattern: str, position: int) -> int:
        found = self.match(pattern, position)
        return found.end() if found else position

    def word(self, position: int) -> str:
        token = self._starting.get(position)
        return token.word if token else ""

    def previous(self, position: int, back: int = 1) -> str:
        """The token `back` places before `position`."""
        token = self._ending.get(position)
        if token and back > 1:
            return self.previous(position - len(token.word) - 1, back - 1)
        return token.word if token else ""

    def start(self, position: int) -> int:
        return self._starting[position].start

    def typed(self, position: int) -> str:
        return self._starting[position].typed

    def limits(self, position: int) -> bool:
        """Whether the word here only rules times out, as "before" does, and "by" does not."""
        token = self._starting[position]
        return token.limits or token.word in _LIMITS

    def is_capitalised(self, position: int) -> bool:
        typed = self.search.text.typed
        return position in self._starting and typed[self.start(position) : self.start(position) + 2].istitle()

    def is_clear(self, position: int) -> bool:
        """False for a word with an everyday sense, such as "may", unless a preposition rules that out."""
        is_doubtful = self.typed(position) in self.times.also_words
        return (
            not is_doubtful or self.previous(position) in PREPOSITIONS or self.previous(position)[:1] == "H"
        )

    def is_qualified(self, position: int) -> bool:
        """Whether the word before may be part of a name that goes on here."""
        before = self.previous(position)
        return (before == "_" or before.islower()) and before not in _CLOSERS | PREPOSITIONS

    def is_proposal(self, start: int, end: int) -> bool:
        """Whether the tokens are one word such as "Morgen", in a longer text and with no preposition."""
        is_alone = end == start + len(self.word(start)) + 1 and self.typed(start) in self.times.proposals
        return is_alone and len(self) > 1 and self.previous(start) not in PREPOSITIONS

    def is_spelled(self, position: int) -> bool:
        return self.typed(position)[0].isalpha()

    def closes(self, position: int) -> bool:
        """Whether a number that ends at `position` is left with nothing to count."""
        word = self.word(position)
        if not word or word in _CLOSERS or word[0] in "MWH":
            return True
        if word[0].isdigit():
            return self.typed(position) != "one"
        return word >= "\u2600" and not word.isalpha()  # An emoji.

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Offsets in the text."""
        first, stop = self._starting[start].start, self._ending[end].end
        return stop - len(self.search.text.folded[first:stop].lstrip()), stop


def on_line(find: Callable[[Line], Iterable[Match]]) -> Callable[[Search], Iterable[Match]]:
    """Makes the reader of a kind, which skips the many texts that cannot speak of time."""

    def read(search: Search) -> Iterable[Match]:
        tokens = respell(search)
        is_of_time = tokens and (search.bare or compiled(_SPEAKS_OF_TIME).search(joined(tokens)))
        return find(Line(search, tokens)) if is_of_time else ()

    return read
