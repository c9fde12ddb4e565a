"""Declared sentences, recognised so that they always get their declared slots.

A sentence is a line: its intent's row, its words, a tab, and its gaps as `first,stop,slot`. A gap that the
author gave no text is one word, `mark(entity)`, which stands for any firm candidate of that entity.
"""

from typing import Any

from numpy.typing import NDArray

from intentrec.slots import lines
from intentrec.slots.lexicon import Candidate
from intentrec.slots.words import Words

CLOSING = frozenset(".!?。")
_MOST_STEPS = 4_000


def mark(kind: int) -> str:
    return f"<{kind}>"


class Declared:
    def __init__(self, array: NDArray[Any]) -> None:
        self._lines = lines.unpack(array)

    def spans(self, row: int, words: Words, candidates: list[Candidate]) -> list[tuple[int, int, int]] | None:
        """The first word, stop and slot of each gap, or None if the intent has no such sentence."""
        paths = [(f"{row} ", [0])]
        for _ in range(_MOST_STEPS):
            if not paths:
                break
            head, bounds = paths.pop()
            at = bounds[-1]
            if CLOSING.issuperset(words.folded[at:]) and (found := lines.starting(self._lines, head + "\t")):
                gaps = (map(int, gap.split(",")) for gap in found[0].partition("\t")[2].split())
                return [(bounds[first], bounds[stop], slot) for first, stop, slot in gaps]
            if at < len(words):
                steps = [(mark(c.kind), c.stop) for c in candidates if c.first == at]
                for word, stop in [*steps, (words.folded[at], at + 1)]:
                    if lines.any_starts(self._lines, longer := f"{head}{word} "):
                        paths.append((longer, [*bounds, stop]))
        return None
