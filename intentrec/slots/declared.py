"""Declared sentences, recognised so that they always get their declared slots.

A sentence is a line: its intent's row, its words, a tab, and its gaps as `first,stop,slot`. A gap that the
author gave no text is one word, `mark(entity)`, which stands for any firm candidate of that entity.
A frame is a sentence with such a word in every gap.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from numpy.typing import NDArray

from intentrec.slots import lines
from intentrec.slots.lexicon import Candidate
from intentrec.slots.words import Words

CLOSING = frozenset(".!?。")
_MOST_STEPS = 4_000

Gaps = list[tuple[int, int, int]]  # the first word, stop and slot of each
Steps = Callable[
    [int], Iterable[tuple[str, Iterable[int]]]
]  # the marks that may start at a word, and their stops


def mark(kind: int) -> str:
    return f"<{kind}>"


class Declared:
    def __init__(self, array: NDArray[Any]) -> None:
        self._lines = lines.unpack(array)

    def has(self, row: int) -> bool:
        return lines.any_starts(self._lines, f"{row} ")

    def spans(self, row: int, words: Words, candidates: list[Candidate]) -> Gaps | None:
        """The gaps of the intent's sentence that this text is, if there is one."""

        def steps(at: int) -> list[tuple[str, list[int]]]:
            return [(mark(found.kind), [found.stop]) for found in candidates if found.first == at]

        return next(self.matches(row, words, steps), None)

    def matches(self, row: int, words: Words, steps: Steps, starts: Iterable[int] = (0,)) -> Iterator[Gaps]:
        """Each way in which the words from one of these starts on are a sentence of the intent."""
        paths = [(f"{row} ", [start]) for start in starts]
        for _ in range(_MOST_STEPS):
            if not paths:
                break
            head, bounds = paths.pop()
            at = bounds[-1]
            if CLOSING.issuperset(words.folded[at:]):
                for line in lines.starting(self._lines, head + "\t"):
                    gaps = (map(int, gap.split(",")) for gap in line.partition("\t")[2].split())
                    yield [(bounds[first], bounds[stop], slot) for first, stop, slot in gaps]
            if at < len(words):
                for word, stops in [*steps(at), (words.folded[at], [at + 1])]:
                    if lines.any_starts(self._lines, longer := f"{head}{word} "):
                        paths += [(longer, [*bounds, stop]) for stop in stops]
