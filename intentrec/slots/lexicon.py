"""Listed values, and the texts that examples gave their entities, found in a text."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from intentrec.lang.en import forms
from intentrec.lang.en import slots as english
from intentrec.slots import lines
from intentrec.slots.schema import Kind
from intentrec.slots.words import Words

# How far a typed word is from a listed one, the nearest first.
EXACT, EQUAL, PLURAL, SINGULAR, TYPO = range(5)

Spellings = tuple[tuple[str, int], ...]  # of one typed word, each with its distance

_JOINERS = frozenset("-'._")
_LONGEST_WORD = 40
_SEEN = -1  # in place of a value's number: the text of an example, which is only a hint

_SHORTEST_TYPO, _SHORTEST_DOUBLE_TYPO = 4, 9
_MOST_READINGS = 64
_MOST_LOOKED_UP = 1_024  # words that a lexicon remembers

Values = Iterable[tuple[str, Iterable[str]]]  # each with its synonyms
Knows = Callable[[str], bool]


class Candidate(NamedTuple):
    """Words that may be a value of an entity. It is `sure` unless the tagger must accept it first."""

    first: int
    stop: int
    kind: int
    sure: bool
    value: Any
    start: int
    end: int
    limit: bool = False  # the Friday of "before Friday"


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
                for key in _keys(text):
                    # Of rows with one key, a value's own name comes before another's synonym.
                    rows.append((key, kind, text is not value, len(values)))
                    if kinds[kind].fuzzy:
                        vocabulary.update(key.split())
            values.append(value.encode(errors="surrogatepass"))
    rows += {(key, kind, True, _SEEN) for kind, text in seen for key in _keys(text)}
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
    spelt = [_spellings(words, position, in_english) for position in range(len(words))]
    knows = knows if any(kind.fuzzy for kind in kinds.values()) else None
    found: dict[tuple[int, int, int], list[tuple[int, str | None]]] = {}
    for lexicon in lexicons:
        for first, stop, kind, distance, value in lexicon.matches(words, spelt, kinds, knows):
            if kinds[kind].case_sensitive and not _as_listed(words, first, stop, distance, value):
                continue
            if stop == first + 1 and _is_clitic(words, first):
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
    return not value or typed == value or _keys(typed).isdisjoint(_keys(value))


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
        sure = nearest != SINGULAR
        return Candidate(first, stop, kind, sure, typed if typed in values else values[0], start, end)
    if (EXACT, None) in readings:
        return Candidate(first, stop, kind, False, typed, start, end)
    return Candidate(first, stop, kind, True, values[0], start, end) if len(set(values)) == 1 else None


class Lexicon:
    """Its keys are sorted, and two arrays say whose each key is, and which value it gives."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._keys = lines.unpack(arrays["keys"])
        self._owners, self._numbers = arrays["key_kinds"].data, arrays["key_values"].data
        self._values, self._bounds = arrays["values"].data, arrays["value_bounds"].data
        self._vocabulary = lines.unpack(arrays["vocabulary"])
        self._backwards = lines.unpack(arrays["vocabulary_backwards"])
        self.kinds = frozenset(np.bincount(arrays["key_kinds"]).nonzero()[0].tolist())
        self._looked_up: dict[tuple[str, int, bool], tuple[Spellings, bool]] = {}

    def lists(self, kind: int, value: str) -> bool:
        """Whether this is one of the entity's values, exactly as it is listed."""
        for key in _keys(value):
            rows = range(bisect_left(self._keys, key), bisect_left(self._keys, key + "\0"))
            if any(self._owners[row] == kind and self._value(row) == value for row in rows):
                return True
        return False

    def matches(
        self, words: Words, spelt: list[Spellings], kinds: Collection[int], knows: Knows | None
    ) -> Iterator[tuple[int, int, int, int, str | None]]:
        """The first word, stop, entity, distance and value of each. An example's text has no value."""
        looked_up = [self._look_up(*word, knows) for word in zip(words.typed, spelt, strict=True)]
        spelt = [own for own, _ in looked_up]
        for first, (_, opens) in enumerate(looked_up):
            for stop, row, distance in self._rows(words, first, spelt) if opens else ():
                if self._owners[row] in kinds:
                    yield first, stop, self._owners[row], distance, self._value(row)

    def _look_up(self, typed: str, own: Spellings, knows: Knows | None) -> tuple[Spellings, bool]:
        """A word's spellings with those that it may be a typo of, and whether some key starts with one."""
        key = typed, len(own), knows is None
        if (found := self._looked_up.get(key)) is None:
            if knows and self._vocabulary:
                own = (*own, *((word, TYPO) for word in self._near(own[0][0], typed, knows)))
            found = own, any(lines.any_starts(self._keys, word) for word, _ in own)
            if len(self._looked_up) >= _MOST_LOOKED_UP:
                self._looked_up = {}
            if len(typed) < _LONGEST_WORD:
                self._looked_up[key] = found
        return found

    def _rows(self, words: Words, first: int, spelt: list[Spellings]) -> Iterator[tuple[int, int, int]]:
        """Each key that starts at this word: where it stops, its row, and its distance."""
        keys = self._keys
        readings = [("", EXACT)]
        for position in range(first, len(words)):
            tight = _glues(words, position) or _continues_a_number(words, position)
            signs = [""] if position == first else ["", " "] if tight else [" "]
            longer = readings[:] if position > first and _joins(words, position) else []
            for head, so_far in readings[:_MOST_READINGS]:
                for sign in signs:
                    for spelling, own in spelt[position]:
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


def _keys(text: str) -> set[str]:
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


def _is_clitic(words: Words, position: int) -> bool:
    """Whether this is a letter that an apostrophe hangs on the word before it, as in "I'm"."""
    hangs = _glues(words, position) and words.folded[position - 1] == "'"
    return hangs and len(words.typed[position]) == 1 and words.typed[position - 2].isalpha()


def _between_digits(words: Words, position: int) -> bool:
    tight = words.attached(position) and words.attached(position + 1)
    return tight and words.folded[position - 1][-1].isdigit() and words.folded[position + 1][0].isdigit()


def _spellings(words: Words, position: int, in_english: bool) -> Spellings:
    word = words.folded[position]
    if not in_english:
        return ((word, EXACT),)
    found = _english(word) if len(word) < _LONGEST_WORD else ((word, EXACT),)
    if len(found) > 2 and word in forms.NUMBERS and not _has_unit(words, position):
        return found[:2]
    return found


@lru_cache(maxsize=8_192)
def _english(word: str) -> Spellings:
    others = [(other, EQUAL) for other in forms.EQUALS.get(word, ()) if other != word]
    if not others and len(word) > 1 and word.isalpha() and word not in english.FUNCTION_WORDS:
        others += [(other, PLURAL) for other in forms.singulars(word)]
        others += [(other, SINGULAR) for other in forms.plurals(word)]
    return (word, EXACT), *others


def _has_unit(words: Words, position: int) -> bool:
    following = [word for word in words.folded[position + 1 : position + 3] if word != "-"]
    return bool(following) and following[0] in forms.DIGITS[1:]


def _continues_a_number(words: Words, position: int) -> bool:
    """Whether the digits of this word may join those before it, as in "room one zero one"."""
    return words.folded[position] in forms.NUMBERS and words.folded[position - 1] in forms.NUMBERS
