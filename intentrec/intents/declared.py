"""Recognising declared sentences, which need no statistics."""

from bisect import bisect_left
from typing import NamedTuple

from intentrec.storage.artifact import Section
from intentrec.text import sentence_key, stable_hash

_LONGEST_END = 12


def stamp(key: str) -> int:
    """The key's hash as a signed number, which is how the index stores it."""
    return (stable_hash(key) ^ 2**63) - 2**63


def spelled(text: str) -> str:
    """A key that keeps case and punctuation, for sentences that differ in nothing else."""
    return "=" + " ".join(text.split())


def ends(words: list[str], size: int) -> str:
    """The first words, or for a negative size the last ones, as the index of skeletons has them."""
    return " ".join(words[:size][:_LONGEST_END] if size >= 0 else words[size:][-_LONGEST_END:])


class Skeleton(NamedTuple):
    """A declared sentence with gaps."""

    label: int
    literals: list[str]  # as keys: before each gap, and after the last
    open: bool  # whether any words may fill the gaps
    known: bool  # whether every gap has listed, pattern or built-in values
    weight: float  # how much its wording says for the intent

    @property
    def words(self) -> int:
        return sum(len(literal.split()) for literal in self.literals)

    def fits(self, key: str) -> bool:
        """Whether some words in each gap give this key."""
        first, *middle, last = (f" {literal} " if literal else " " for literal in self.literals)
        rest = f" {key} "
        if not (rest.startswith(first) and rest.endswith(last)):
            return False
        rest = rest[len(first) : -len(last)]
        for literal in middle:
            _, found, rest = rest.partition(literal)
            if not found:
                return False
        return bool(rest)


class Declared:
    def __init__(self, section: Section) -> None:
        self._stamps, self._labels = section.arrays["stamps"].data, section.arrays["labels"].data
        self._skeletons: dict[str, dict[str, list[list[object]]]] = section.meta["skeletons"]
        self.conflicts: list[str] = section.meta["conflicts"]
        self.twins: list[list[int]] = section.meta["twins"]

    def labels(self, text: str, key: str) -> list[int]:
        """The intents that declare this text. The number of intents stands for None."""
        labels = self._find(key)
        return (self._find(spelled(text)) or labels) if len(labels) > 1 else labels

    def has(self, text: str) -> bool:
        return bool(self._find(sentence_key(text)))

    def skeletons(self, key: str) -> list[Skeleton]:
        """The declared sentences that this text could be with other values, the most literal first."""
        if not self._skeletons:
            return []
        words = key.split()
        sizes = range(min(len(words), _LONGEST_END + 1))
        candidates = (
            Skeleton(*stored)  # type: ignore[arg-type]
            for size in sizes
            if (by_end := self._skeletons.get(ends(words, size)))
            for other in sizes
            for stored in by_end.get(ends(words, -other), ())
        )
        return sorted((found for found in candidates if found.fits(key)), key=lambda found: -found.words)

    def _find(self, key: str) -> list[int]:
        wanted = stamp(key)
        start = end = bisect_left(self._stamps, wanted)
        while end < len(self._stamps) and self._stamps[end] == wanted:
            end += 1
        return self._labels[start:end].tolist()


def literal_keys(text: str, spans: list[tuple[int, int]]) -> list[str]:
    """The keys of the text before each span, and after the last."""
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return [
        sentence_key(text[start:end], may_be_empty=True)
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
