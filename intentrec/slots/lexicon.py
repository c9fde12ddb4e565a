"""Listed values, and the texts that examples gave their entities, found in a text."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from intentrec.slots import lines, spellings
from intentrec.slots.schema import Kind
from intentrec.slots.spellings import EXACT, PLURAL, SINGULAR, TYPO, Spelling
from intentrec.slots.words import Words

_SEEN = -1  # in place of a value's number: the text of an example, which is only a hint

_SHORTEST_TYPO, _SHORTEST_DOUBLE_TYPO = 4, 9
_MOST_READINGS = 64

Values = Iterable[tuple[str, Iterable[str]]]  # each with its synonyms
Knows = Callable[[str], bool]


class Candidate(NamedTuple):
    """Words that may be a value of an entity. It is `firm` unless the tagger must accept it first."""

    first: int
    stop: int
    kind: int
    firm: bool
    value: Any
    start: int
    end: int


def pack(
    listed: Mapping[int, Values], kinds: list[Kind], seen: Iterable[tuple[int, str]] = ()
) -> dict[str, NDArray[Any]]:
    """The arrays of a `Lexicon`, from the values of each entity and the texts of examples."""
    values: list[bytes] = []
    rows: list[tuple[str, int, bool, int]] = []
    vocabulary: set[str] = set()
    for kind, entries in listed.items():
        for value, synonyms in entries:
            for text in (value, *synonyms):
                for key in spellings.keys(text):
                    # Of rows with one key, a value's own name comes before another's synonym.
                    rows.append((key, kind, text is not value, len(values)))
                    if kinds[kind].fuzzy:
                        vocabulary.update(key.split())
            values.append(value.encode(errors="surrogatepass"))
    rows += {(key, kind, True, _SEEN) for kind, text in seen for key in spellings.keys(text)}
    rows.sort()
    spelt = sorted(word for word in vocabulary if len(word) > 2 and word.isalpha())
    return {
        "keys": lines.pack(row[0] for row in rows),
        "key_kinds": np.array([row[1] for row in rows], np.int32),
        "key_values": np.array([row[3] for row in rows], np.int32),
        "values": np.frombuffer(b"".join(values), np.uint8),
        "value_bounds": np.fromiter(accumulate(map(len, values), initial=0), np.int64),
        "vocabulary": lines.pack(spelt),
        "vocabulary_backwards": lines.pack(sorted(word[::-1] for word in spelt)),
    }


def find(
    lexicons: Sequence["Lexicon"],
    words: Words,
    kinds: Mapping[int, Kind],
    in_english: bool,
    knows: Knows | None,
) -> list[Candidate]:
    """Every match of these entities, overlaps included. Typos are mended only with `knows`."""
    lexicons = [lexicon for lexicon in lexicons if not lexicon.kinds.isdisjoint(kinds)]
    if not lexicons:
        return []
    forms = [spellings.of_word(words, position, in_english) for position in range(len(words))]
    knows = knows if any(kind.fuzzy for kind in kinds.values()) else None
    found: dict[tuple[int, int, int], list[tuple[int, str | None]]] = {}
    for lexicon in lexicons:
        for first, stop, kind, distance, value in lexicon.matches(words, forms, kinds, knows):
            if kinds[kind].case_sensitive and not _as_listed(words, first, stop, distance, value):
                continue
            if distance == EXACT or (value and _may_differ(kinds[kind], distance, value)):
                found.setdefault((first, stop, kind), []).append((distance, value))
    chosen = (_choose(words, *place, readings) for place, readings in found.items())
    return [candidate for candidate in chosen if candidate]


def _as_listed(words: Words, first: int, stop: int, distance: int, value: str | None) -> bool:
    """Whether these words are the value with its very capitals, or else a synonym."""
    typed = words.text[words.starts[first] : words.ends[stop - 1]]
    if distance != EXACT:
        return False
    return not value or typed == value or spellings.keys(typed).isdisjoint(spellings.keys(value))


def _may_differ(kind: Kind, distance: int, value: str) -> bool:
    if distance in (PLURAL, SINGULAR):
        # "Andreas" is not the plural of Andrea.
        return kind.countable or value[0].islower()
    return kind.fuzzy or distance != TYPO


def _choose(
    words: Words, first: int, stop: int, kind: int, readings: list[tuple[int, str | None]]
) -> Candidate | None:
    start, end = words.starts[first], words.ends[stop - 1]
    typed = words.text[start:end]
    nearest = min((distance for distance, value in readings if value), default=TYPO)
    values = [value for distance, value in readings if value and distance == nearest]
    if nearest < TYPO:
        # "Short" is seldom one of the listed "shorts".
        firm = nearest != SINGULAR
        return Candidate(first, stop, kind, firm, typed if typed in values else values[0], start, end)
    if (EXACT, None) in readings:
        return Candidate(first, stop, kind, False, typed, start, end)
    return Candidate(first, stop, kind, True, values[0], start, end) if len(set(values)) == 1 else None


class Lexicon:
    """`keys` is sorted, and `kinds` and `numbers` say whose each key is, and which value it gives."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._keys = lines.unpack(arrays["keys"])
        self._owners, self._numbers = arrays["key_kinds"].data, arrays["key_values"].data
        self._values, self._bounds = arrays["values"].data, arrays["value_bounds"].data
        self._vocabulary = lines.unpack(arrays["vocabulary"])
        self._backwards = lines.unpack(arrays["vocabulary_backwards"])
        self.kinds = frozenset(np.bincount(arrays["key_kinds"]).nonzero()[0].tolist())

    def lists(self, kind: int, value: str) -> bool:
        """Whether this is one of the entity's values, exactly as it is listed."""
        for key in spellings.keys(value):
            rows = range(bisect_left(self._keys, key), bisect_left(self._keys, key + "\0"))
            if any(self._owners[row] == kind and self._value(row) == value for row in rows):
                return True
        return False

    def matches(
        self, words: Words, forms: list[tuple[Spelling, ...]], kinds: Collection[int], knows: Knows | None
    ) -> Iterator[tuple[int, int, int, int, str | None]]:
        """The first word, stop, entity, distance and value of each. An example's text has no value."""
        if knows and self._vocabulary:
            near = (self._near(*word, knows) for word in zip(words.folded, words.typed, strict=True))
            forms = [(*own, *((word, TYPO) for word in more)) for own, more in zip(forms, near, strict=True)]
        for first, own in enumerate(forms):
            if any(lines.any_starts(self._keys, word) for word, _ in own):
                for stop, row, distance in self._rows(words, first, forms):
                    if self._owners[row] in kinds:
                        yield first, stop, self._owners[row], distance, self._value(row)

    def _rows(
        self, words: Words, first: int, forms: list[tuple[Spelling, ...]]
    ) -> Iterator[tuple[int, int, int]]:
        """Each key that starts at this word: where it stops, its row, and its distance."""
        keys = self._keys
        readings = [("", EXACT)]
        for position in range(first, len(words)):
            tight = spellings.glues(words, position) or spellings.continues_a_number(words, position)
            signs = [""] if position == first else ["", " "] if tight else [" "]
            longer = readings[:] if position > first and spellings.joins(words, position) else []
            for head, so_far in readings[:_MOST_READINGS]:
                for sign in signs:
                    for spelling, own in forms[position]:
                        key, distance = head + sign + spelling, max(so_far, own)
                        row = bisect_left(keys, key)
                        while row < len(keys) and keys[row] == key:
                            yield position + 1, row, distance
                            row += 1
                        if row < len(keys) and keys[row].startswith(key):
                            longer.append((key, distance))
            if not (readings := longer):
                return

    def _value(self, row: int) -> str | None:
        if (number := self._numbers[row]) == _SEEN:
            return None
        return str(self._values[self._bounds[number] : self._bounds[number + 1]], errors="surrogatepass")

    def _near(self, word: str, typed: str, knows: Knows) -> list[str]:
        """The words of listed values that this word may be a typo of."""
        if len(word) < _SHORTEST_TYPO or not word.isalpha():
            return []
        # One slip leaves one end of the word as it was, so only words that share an end need comparing.
        reach = min(3, (len(word) - 1) // 2)
        head, tail = word[:reach], word[: -reach - 1 : -1]
        shares_an_end = lines.any_starts(self._vocabulary, head) or lines.any_starts(self._backwards, tail)
        if not shares_an_end or lines.holds(self._vocabulary, word) or knows(typed):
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
