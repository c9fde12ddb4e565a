"""Numbers written as words, read by text2num."""

from functools import lru_cache
from itertools import pairwise, repeat
from typing import NamedTuple

from text_to_num import alpha2digit, find_numbers

from intentrec.builtin.query import WORD, Text, compiled


class Spelled(NamedTuple):
    start: int
    end: int
    digits: str
    ordinal: bool


class _Token(NamedTuple):
    """A word, with the methods that text2num calls."""

    word: str
    detached: bool

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: object) -> bool:
        return self.detached

    def not_a_number_part(self) -> bool:
        return False


@lru_cache(maxsize=4096)
def is_number_word(word: str, language: str) -> bool:
    # text2num takes "o" for zero, and "hundreds" and "thirds" for their singulars.
    if language == "en" and (word == "o" or word.endswith("s")):
        return False
    return bool(alpha2digit(word, language, 0) != word)


@lru_cache(maxsize=4)
def spelled_numbers(text: Text) -> list[Spelled]:
    folded, language = text.folded, text.language
    if not any(map(is_number_word, compiled(WORD).findall(folded), repeat(language))):
        return []
    words = list(compiled(WORD).finditer(folded))
    numeric = [i for i, word in enumerate(words) if is_number_word(word[0], language)]
    numbers = []
    for first, last in _runs(numeric):
        run = words[first : last + 1]
        gaps = [" ", *(folded[a.end() : b.start()] for a, b in pairwise(run))]
        tokens = [_Token(w[0], gap != "-" and not gap.isspace()) for w, gap in zip(run, gaps, strict=True)]
        # text2num would make 23 of "twenty and three quarters".
        if len(run) > 2 and run[-2][0] == "and" and compiled("[ -]quarter").match(folded, run[-1].end()):
            tokens[-2] = _Token(",", detached=True)
        for found in find_numbers(tokens, language, 0):
            if digits := compiled(r"(\d+(?:[.,]\d+)?)[^/]*").fullmatch(found.text):
                start, end = run[found.start].start(), run[found.end - 1].end()
                numbers.append(Spelled(start, end, digits[1].replace(",", "."), found.is_ordinal))
    return numbers


def _runs(indices: list[int]) -> list[list[int]]:
    """First and last of each group of near neighbours; "and" or "point" may stand between two."""
    runs: list[list[int]] = []
    for index in indices:
        if runs and index - runs[-1][1] <= 2:
            runs[-1][1] = index
        else:
            runs.append([index, index])
    return runs
