"""A text as a line of tokens. A space follows each, and the grammar counts positions in this line."""

import re
from copy import copy

from intentrec.builtin.query import Query, compiled
from intentrec.builtin.when.tokens import respell, wording
from intentrec.builtin.when.wording import Token, word_set

PREPOSITIONS = word_set("on for by until from since before after through in during of to at starting")
# After "at 8" or "on the 3rd", any other word is taken for what is being counted: "at 8 Main Street".
_CLOSERS = word_set(
    "please pls plz thanks thank thx ok okay for on in at with and or to if so but then because as when "
    "instead i we you it is was would will works sounds should can could not too again sharp exactly maybe "
    "perhaps today tomorrow tonight yesterday this next last every until through from about around under "
    "near by after before that the a my there here now noon morning afternoon evening remind call wake set "
    "move onwards backwards starting between turn play book send tell let . , ! ? ; ) - \" '"
)


class Line:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.today = query.now.date()
        self.wording = wording(query.language)
        self.country = query.region or self.wording.country
        self._starting: dict[int, Token] = {}
        self._ending: dict[int, Token] = {}
        position = 1
        for token in respell(query):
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

    def behind(self, pattern: str, position: int) -> re.Match[str] | None:
        """`pattern`, over a few whole tokens that end at `position`."""
        return compiled(rf"(?<= )(?:{pattern})\Z").search(self.text, max(position - 60, 0), position)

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
        return self._starting[position].typed

    def is_capitalised(self, position: int) -> bool:
        return position in self.words and self.query.text[self.start(position) :][:2].istitle()

    def is_clear(self, position: int) -> bool:
        """False for a word with an everyday sense, such as "may", unless a preposition rules that out."""
        is_doubtful = self.typed(position) in self.wording.also_words
        return (
            not is_doubtful or self.previous(position) in PREPOSITIONS or self.previous(position)[:1] == "H"
        )

    def is_proposal(self, start: int, end: int) -> bool:
        """Whether the tokens are one word such as "Morgen", in a longer text and with no preposition."""
        is_alone = end == start + len(self.word(start)) + 1 and self.typed(start) in self.wording.proposals
        return is_alone and len(self.words) > 1 and self.previous(start) not in PREPOSITIONS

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
        return stop - len(self.query.folded[first:stop].lstrip()), stop
