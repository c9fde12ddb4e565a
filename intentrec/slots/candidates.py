"""Everything that the declarations alone say about a text: listed, pattern and built-in matches."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from numpy.typing import NDArray

from intentrec import builtin
from intentrec.slots import dictation, lexicon
from intentrec.slots.lexicon import Candidate, Lexicon
from intentrec.slots.patterns import Pattern
from intentrec.slots.schema import Schema
from intentrec.slots.words import Words
from intentrec.text import is_english

_AMOUNTS = ("money", "percentage", "temperature")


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
        dictated = list(dictation.runs(words))
        for number in kinds:
            kind = self._schema.kinds[number]
            if not (kind.pattern or kind.builtin):
                continue
            read = partial(self._read, number, now, number in expected)
            matches = dictation.joined(kind, words.text, dictated, read) if dictated else read(words.text)
            for match in matches:
                first, stop = words.covering(match.start, match.end)
                if first < stop:
                    found.append(
                        Candidate(first, stop, number, match.sure, match.value, match.start, match.end)
                    )
        return self._without_amounts_as_counts(found)

    def _without_amounts_as_counts(self, found: list[Candidate]) -> list[Candidate]:
        """The 900 of "$900", or of "900 to 1400 dollars", is no `number`."""
        kinds = self._schema.kinds
        amounts = (one for one in found if one.firm and kinds[one.kind].builtin in _AMOUNTS)
        taken = {at for amount in amounts for at in range(amount.first, amount.stop)}
        return [one for one in found if one.first not in taken or kinds[one.kind].builtin != "number"]

    def _read(self, number: int, now: datetime | None, expected: bool, text: str) -> list[builtin.Match]:
        kind = self._schema.kinds[number]
        if not kind.builtin:
            return [
                builtin.Match(start, end, text[start:end]) for start, end in self._patterns[number].find(text)
            ]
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
            if candidate.firm:
                reach[candidate.kind] = candidate.stop
    return kept
