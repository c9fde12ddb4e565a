"""Everything that the declarations alone say about a text: listed, pattern and built-in matches."""

from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from typing import Any

from numpy.typing import NDArray

from intentrec import builtin
from intentrec.slots.lexicon import Candidate, Lexicon
from intentrec.slots.patterns import Pattern
from intentrec.slots.schema import Schema
from intentrec.slots.words import Words


class Finder:
    def __init__(
        self, schema: Schema, arrays: Mapping[str, NDArray[Any]], knows: Callable[[str], bool]
    ) -> None:
        self._lexicon = Lexicon(arrays, schema.kinds, knows)
        self._schema = schema
        self._patterns = {
            number: Pattern(kind.pattern, kind.name)
            for number, kind in enumerate(schema.kinds)
            if kind.pattern
        }

    def find_listed(self, words: Words, kinds: Collection[int], typos: bool = True) -> list[Candidate]:
        return _longest(self._lexicon.find(words, kinds, typos))

    def find(
        self,
        words: Words,
        kinds: Collection[int],
        now: datetime | None,
        expected: Collection[int] = (),
        typos: bool = True,
    ) -> list[Candidate]:
        """The matches of these entities. They may overlap, except that a longer one hides its own parts."""
        found = self.find_listed(words, kinds, typos)
        for number in kinds:
            kind = self._schema.kinds[number]
            if kind.pattern:
                spans = self._patterns[number].find(words.text)
                matches = [builtin.Match(start, end, words.text[start:end]) for start, end in spans]
            elif kind.builtin:
                matches = builtin.find(
                    kind.builtin,
                    words.text,
                    language=self._schema.language,
                    now=now or _local_now(),
                    prefer=kind.prefer,
                    expected=number in expected,
                    proposals=True,
                )
            else:
                continue
            for match in matches:
                first, stop = words.covering(match.start, match.end)
                if first < stop:
                    found.append(
                        Candidate(first, stop, number, match.sure, match.value, match.start, match.end)
                    )
        return found


def _local_now() -> datetime:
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
