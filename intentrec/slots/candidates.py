"""Everything that the declarations alone say about a text: listed, pattern and built-in matches."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

from numpy.typing import NDArray

from intentrec import builtin
from intentrec.builtin import Bound, Match
from intentrec.lang.en import forms
from intentrec.slots import lexicon
from intentrec.slots.lexicon import Candidate, Lexicon
from intentrec.slots.patterns import Pattern
from intentrec.slots.schema import Kind, Schema
from intentrec.slots.words import Words
from intentrec.text import is_english

ANY_DAY = datetime(2024, 5, 15, 12, tzinfo=UTC)  # for reading a text whose values are not needed

_AMOUNTS = ("money", "percentage", "temperature")
_FEWEST_DIGITS = 3
_MOST_RUNS = 16
_SAID = {word: forms.NUMBERS[word] for word in forms.DIGITS} | dict.fromkeys(forms.NOUGHTS, "0")
_DIGITS = _SAID | {digit: digit for digit in _SAID.values()}
_PAUSES = (",", "-")


class Finder:
    def __init__(
        self, schema: Schema, arrays: Mapping[str, NDArray[Any]], knows: Callable[[str], bool]
    ) -> None:
        self._lexicon, self._knows = Lexicon(arrays), knows
        self._schema, self._english = schema, is_english(schema.language)
        self._patterns = {
            number: Pattern(kind.pattern, kind.name)
            for number, kind in enumerate(schema.kinds)
            if kind.pattern
        }
        self._unlisted = {number for number, kind in enumerate(schema.kinds) if kind.pattern or kind.builtin}

    def find_listed(
        self, words: Words, kinds: Collection[int], typos: bool = True, extra: Sequence[Lexicon] = ()
    ) -> list[Candidate]:
        """`extra` holds the values that are listed for this call alone."""
        wanted = {number: self._schema.kinds[number] for number in kinds}
        knows = self._knows if typos else None
        return _longest(lexicon.find([*extra, self._lexicon], words, wanted, self._english, knows))

    def could_find(self, number: int, value: str, extra: Sequence[Lexicon]) -> bool:
        """Whether this may be a value of an entity that is not built in."""
        if number in self._patterns:
            return self._patterns[number].is_value(value)
        return self._schema.kinds[number].open or any(
            own.lists(number, value) for own in (*extra, self._lexicon)
        )

    def find(
        self,
        words: Words,
        kinds: Collection[int],
        now: datetime | None,
        expected: Collection[int] = (),
        typos: bool = True,
        extra: Sequence[Lexicon] = (),
    ) -> list[Candidate]:
        """The matches of these entities. They may overlap, except that a longer one hides its own parts."""
        found = self.find_listed(words, kinds, typos, extra)
        if not (read_kinds := [number for number in kinds if number in self._unlisted]):
            return found
        dictated = list(_runs(words))
        for number in read_kinds:
            kind, read = self._schema.kinds[number], partial(self._read, number, now, number in expected)
            matches = _joined(kind, words.text, dictated, read) if dictated else read(words.text)
            for match in matches:
                first, stop = words.covering(match.start, match.end)
                if first < stop:
                    read_as = match.sure, match.value, match.start, match.end, match.bound is Bound.LIMIT
                    found.append(Candidate(first, stop, number, *read_as))
        return self._without_amounts_as_counts(found)

    def _without_amounts_as_counts(self, found: list[Candidate]) -> list[Candidate]:
        """The 900 of "$900", or of "900 to 1400 dollars", is no `number`."""
        kinds = self._schema.kinds
        amounts = (one for one in found if one.sure and kinds[one.kind].builtin in _AMOUNTS)
        taken = {at for amount in amounts for at in range(amount.first, amount.stop)}
        return [one for one in found if one.first not in taken or kinds[one.kind].builtin != "number"]

    def _read(self, number: int, now: datetime | None, expected: bool, text: str) -> list[Match]:
        kind = self._schema.kinds[number]
        if not kind.builtin:
            return [Match(start, end, text[start:end]) for start, end in self._patterns[number].find(text)]
        return builtin.find(
            kind.builtin,
            text,
            language=self._schema.language,
            now=now or local_now(),
            prefer=kind.prefer,
            expected=expected,
            proposals=True,
        )


def local_now() -> datetime:
    """With the zone's rules, not just today's offset, so that a date past a clock change is right."""
    from dateutil.tz import tzlocal

    return datetime.now(tzlocal())


def _longest(candidates: list[Candidate]) -> list[Candidate]:
    kept = []
    reach: dict[int, int] = {}
    for candidate in sorted(candidates, key=lambda candidate: (candidate.first, -candidate.stop)):
        if candidate.stop > reach.get(candidate.kind, 0):
            kept.append(candidate)
            if candidate.sure:
                reach[candidate.kind] = candidate.stop
    return kept


class _Run(NamedTuple):
    """Digits that are read out one by one: "four four oh seven" is 4407."""

    start: int
    end: int
    digits: str
    unbroken: bool  # only words, with no pause: "1 2 3" and "one, two, three" may be three numbers


def _runs(words: Words) -> Iterator[_Run]:
    if sum(word in _DIGITS or word in forms.REPEATS for word in words.folded) < 2:
        return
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
        if len(digits) >= _FEWEST_DIGITS:
            unbroken = all(map(str.isalpha, folded[first:stop]))
            yield _Run(words.starts[first], words.ends[stop - 1], digits, unbroken)
        first = max(stop, first + 1)


def _joined(kind: Kind, text: str, found: list[_Run], read: Callable[[str], list[Match]]) -> list[Match]:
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
