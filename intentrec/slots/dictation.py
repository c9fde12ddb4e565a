"""Digits that are read out one by one: "four four oh seven" is 4407."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from intentrec.builtin import Match
from intentrec.lang.en import forms
from intentrec.slots.schema import Kind
from intentrec.slots.words import Words

_FEWEST = 3
_MOST_RUNS = 16
_SAID = {word: forms.NUMBERS[word] for word in forms.DIGITS} | dict.fromkeys(forms.NOUGHTS, "0")
_DIGITS = _SAID | {digit: digit for digit in _SAID.values()}
_PAUSES = (",", "-")


class Run(NamedTuple):
    start: int
    end: int
    digits: str
    unbroken: bool  # only words, with no pause: "1 2 3" and "one, two, three" may be three numbers


def runs(words: Words) -> Iterator[Run]:
    folded, first = [*words.folded, "", ""], 0
    while first < len(words):
        digits, at, stop = "", first, first
        while (digit := _DIGITS.get(folded[at + (repeats := folded[at] in forms.REPEATS)])) is not None:
            digits += digit * forms.REPEATS.get(folded[at], 1)
            stop = at + 1 + repeats
            at = stop + (folded[stop] in _PAUSES)
            # "Oh, one two three" starts with no nought.
            if at > stop == first + 1 and folded[first] in forms.NOUGHTS:
                break
        if len(digits) >= _FEWEST:
            unbroken = all(map(str.isalpha, folded[first:stop]))
            yield Run(words.starts[first], words.ends[stop - 1], digits, unbroken)
        first = max(stop, first + 1)


def joined(kind: Kind, text: str, found: list[Run], read: Callable[[str], list[Match]]) -> list[Match]:
    """What `read` finds in the text, with each run that it takes for one value in place of its digits."""
    matches = read(text)
    if kind.builtin not in (None, "phone", "number"):
        return matches
    found = [run for run in found if run.unbroken or kind.builtin != "number"][:_MOST_RUNS]
    # Spaces after the digits keep all offsets true.
    written = text
    for start, end, digits, _ in found:
        written = written[:start] + digits.ljust(end - start) + written[end:]
    ends = {run.start + len(run.digits): run.end for run in found}
    for whole in (replace(match, end=ends[match.end]) for match in read(written) if match.end in ends):
        touched = [match for match in matches if match.start < whole.end and whole.start < match.end]
        # A match that reaches out of the run knows better, as in "two point one four one".
        if all(whole.start <= match.start and match.end <= whole.end for match in touched):
            matches = [*(match for match in matches if match not in touched), whole]
    return matches
