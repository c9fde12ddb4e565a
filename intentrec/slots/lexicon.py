"""The listed values of all entities, and the texts that examples gave them, found in a text."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple

from numpy.typing import NDArray

from intentrec.slots import lines
from intentrec.slots.schema import Kind
from intentrec.slots.words import Words

SEEN = -1  # in place of a value's number: the text of an example, which is only a hint

_JOINERS = frozenset("-'._")
_SHORTEST_TYPO, _SHORTEST_DOUBLE_TYPO = 4, 9
_MOST_READINGS = 64


class Candidate(NamedTuple):
    """Words that may be a value of an entity. It is `firm` unless the tagger must accept it first."""

    first: int
    stop: int
    kind: int
    firm: bool
    value: Any
    start: int
    end: int


def keys(text: str) -> set[str]:
    """The spellings that a value is filed under: `wake-up` is `wake up` and `wakeup`."""
    if text.isascii() and text.replace(" ", "").isalnum():
        return {" ".join(text.lower().split())}
    words = Words(text)
    if not len(words):
        return set()
    spaced = glued = words.folded[0]
    for position, word in enumerate(words.folded[1:], 1):
        if not _joins(words, position) or position == len(words) - 1:
            spaced += f" {word}"
            glued += word if _glues(words, position) else f" {word}"
    found = {spaced, glued}
    return found | {key.replace(" ,", "").removesuffix(" .").removesuffix(" !") for key in found}


def _joins(words: Words, position: int) -> bool:
    """Whether this is a sign that may be left out inside a value. A decimal point is not."""
    word = words.folded[position]
    return word in _JOINERS and not (word == "." and _between_digits(words, position))


def _glues(words: Words, position: int) -> bool:
    """Whether this word and the last but one may be written as one."""
    tight = position > 1 and words.attached(position) and words.attached(position - 1)
    return tight and words.folded[position - 1] in _JOINERS and not _between_digits(words, position - 1)


def _between_digits(words: Words, position: int) -> bool:
    tight = words.attached(position) and words.attached(position + 1)
    return tight and words.folded[position - 1][-1].isdigit() and words.folded[position + 1][0].isdigit()


class Lexicon:
    """`keys` is sorted, and `kinds` and `numbers` say whose each key is, and which value it gives."""

    def __init__(
        self, arrays: Mapping[str, NDArray[Any]], kinds: list[Kind], knows: Callable[[str], bool]
    ) -> None:
        self._keys = lines.unpack(arrays["keys"])
        self._owners, self._numbers = arrays["key_kinds"].data, arrays["key_values"].data
        self._values, self._bounds = arrays["values"].data, arrays["value_bounds"].data
        self._vocabulary = lines.unpack(arrays["vocabulary"])
        self._backwards = lines.unpack(arrays["vocabulary_backwards"])
        self._kinds, self._knows = kinds, knows

    def find(self, words: Words, kinds: Collection[int], typos: bool = True) -> list[Candidate]:
        """Every match of these entities, overlaps included."""
        if not self._keys:
            return []
        typos = typos and bool(self._vocabulary) and any(self._kinds[kind].fuzzy for kind in kinds)
        near = [
            self._near(word, typed) if typos else []
            for word, typed in zip(words.folded, words.typed, strict=True)
        ]
        found: dict[tuple[int, int, int], list[tuple[bool, int]]] = {}
        for first, word in enumerate(words.folded):
            if near[first] or lines.any_starts(self._keys, word):
                for stop, row, mended in self._rows(words, first, near):
                    kind, number = self._owners[row], self._numbers[row]
                    if kind in kinds and not (mended and (number == SEEN or not self._kinds[kind].fuzzy)):
                        found.setdefault((first, stop, kind), []).append((mended, number))
        chosen = (self._choose(words, *place, readings) for place, readings in found.items())
        return [candidate for candidate in chosen if candidate]

    def _rows(self, words: Words, first: int, near: list[list[str]]) -> Iterator[tuple[int, int, bool]]:
        """Each key that starts at this word: where it stops, its row, and whether a typo was mended."""
        keys = self._keys
        readings = [("", False)]
        for position in range(first, len(words)):
            word = words.folded[position]
            signs = [""] if position == first else ["", " "] if _glues(words, position) else [" "]
            longer = readings[:] if position > first and _joins(words, position) else []
            for head, mended in readings[:_MOST_READINGS]:
                for sign in signs:
                    for spelling in (word, *near[position]):
                        key, typo = head + sign + spelling, mended or spelling is not word
                        row = bisect_left(keys, key)
                        while row < len(keys) and keys[row] == key:
                            yield position + 1, row, typo
                            row += 1
                        if row < len(keys) and keys[row].startswith(key):
                            longer.append((key, typo))
            if not (readings := longer):
                return

    def _choose(
        self, words: Words, first: int, stop: int, kind: int, readings: list[tuple[bool, int]]
    ) -> Candidate | None:
        start, end = words.starts[first], words.ends[stop - 1]
        typed = words.text[start:end]
        if exact := [self._value(number) for mended, number in readings if not mended and number != SEEN]:
            return Candidate(first, stop, kind, True, typed if typed in exact else exact[0], start, end)
        if (False, SEEN) in readings:
            return Candidate(first, stop, kind, False, typed, start, end)
        if len(set(readings)) == 1:
            return Candidate(first, stop, kind, True, self._value(readings[0][1]), start, end)
        return None

    def _value(self, number: int) -> str:
        return str(self._values[self._bounds[number] : self._bounds[number + 1]], errors="surrogatepass")

    def _near(self, word: str, typed: str) -> list[str]:
        """The words of listed values that this word may be a typo of."""
        if len(word) < _SHORTEST_TYPO or not word.isalpha():
            return []
        # One slip leaves one end of the word as it was, so only words that share an end need comparing.
        reach = min(3, (len(word) - 1) // 2)
        head, tail = word[:reach], word[: -reach - 1 : -1]
        shares_an_end = lines.any_starts(self._vocabulary, head) or lines.any_starts(self._backwards, tail)
        if not shares_an_end or lines.holds(self._vocabulary, word) or self._knows(typed):
            return []
        ahead, behind = lines.starting(self._vocabulary, head), lines.starting(self._backwards, tail)
        limit = 1 + (len(word) >= _SHORTEST_DOUBLE_TYPO)
        near = _within(word, ahead, limit)
        near |= {other[::-1]: slips for other, slips in _within(word[::-1], behind, limit).items()}
        fewest = min(near.values(), default=0)
        return sorted(other for other, slips in near.items() if slips == fewest)


def _within(word: str, others: list[str], limit: int) -> dict[str, int]:
    from rapidfuzz import distance, process

    found = process.extract(word, others, scorer=distance.OSA.distance, score_cutoff=limit, limit=None)
    return {other: slips for other, slips, _ in found}
