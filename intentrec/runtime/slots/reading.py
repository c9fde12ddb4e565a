"""One text, read for the slots of one intent."""

from collections.abc import Collection, Sequence
from typing import Any

from intentrec.result import EntityMatch
from intentrec.runtime.slots import decoder, english
from intentrec.runtime.slots.decoder import BARRED, Span
from intentrec.runtime.slots.lexicon import Candidate
from intentrec.runtime.slots.schema import Kind, Role
from intentrec.runtime.slots.tagger import END, INSIDE, START, Scores
from intentrec.runtime.slots.words import Words

# In the units of the tagger's scores, which are log odds.
FIRM = 6.0  # for a listed, pattern or built-in match
FIRM_WORD = 1.0  # for each of its words, so that the longer match wins
EXPECTED = 3.0  # for a value of a slot that the bot asked for
REPEAT = 4.0  # against a second value in a slot that takes one
CERTAIN = 1e3

_OPENERS = {")": "(", "]": "[", '"': '"', "”": "“"}


class Reading:
    """Weighs the tagger's scores with the candidates, and has the decoder settle them."""

    def __init__(
        self,
        words: Words,
        roles: list[Role],
        kinds: list[Kind],
        candidates: list[Candidate],
        scores: Scores,
        ordinary: Collection[str],
    ) -> None:
        self.words, self.roles, self._kinds, self._ordinary = words, roles, kinds, ordinary
        self.tagged = scores
        self._candidates = {(found.first, found.stop, found.kind): found for found in candidates}
        self._scores = scores.copy()
        self.firm = [
            self._weigh(candidate, slot)
            for candidate in candidates
            if candidate.firm
            for slot, role in enumerate(roles)
            if role.kind == candidate.kind
        ]
        for slot, role in enumerate(roles):
            if not kinds[role.kind].open:
                self._scores[:, slot, START] = BARRED

    def kind(self, slot: int) -> Kind:
        return self._kinds[self.roles[slot].kind]

    def _weigh(self, candidate: Candidate, slot: int) -> Span:
        first, stop = candidate.first, candidate.stop
        # The candidate's edges are certain, so the tagger is asked only whether the slot is there.
        score = decoder.best_part(self.tagged, first, stop, slot)
        typed = self.words.typed[first:stop]
        everyday = self.is_ordinary(first, stop) and any(map(str.isalpha, typed))
        if not (everyday or english.may_be_a_word(typed, candidate.value)):
            score += FIRM + FIRM_WORD * (stop - first)
        if self._kinds[candidate.kind].open:
            # An unlisted value may hold a listed one ("New Jersey") and gains as much, but may not cut one.
            column = self._scores[first:stop, slot]
            column[0, INSIDE] += score - FIRM_WORD - decoder.score(self.tagged, first, stop, slot)
            column[1:, START] = column[:-1, END] = BARRED
        return Span(first, stop, slot, score)

    def is_ordinary(self, first: int, stop: int) -> bool:
        """Whether these are only signs and function words. "US" and "May" stand out by their capitals."""
        words = self.words
        for position in range(first, stop):
            word, typed = words.folded[position], words.typed[position]
            if word in self._ordinary:
                if position and word != typed and word != "i" and not words.text.isupper():
                    return False
            elif word[0].isalnum():
                return False
        return True

    def declared(self, gaps: list[tuple[int, int, int]]) -> list[Span]:
        """The author's own gaps, and firm matches in the other words for the slots that are left."""
        taken = {slot for _, _, slot in gaps if not self.roles[slot].many}
        spans = [span for span in self.firm if span.slot not in taken]
        for first, stop, slot in gaps:
            if self.kind(slot).open:
                spans.append(Span(first, stop, slot, CERTAIN))
            else:
                own = (
                    span
                    for span in self.firm
                    if span.slot == slot and span.first < stop and first < span.stop
                )
                spans += [span._replace(score=CERTAIN + span.score) for span in own]
        return decoder.settle(spans, len(self.words))

    def decode(self, expected: Sequence[int] = (), extra: Sequence[Span] = ()) -> list[Span]:
        scores, fixed = self._scores, [*self.firm, *extra]
        if expected:
            scores = scores.copy()
            scores[:, expected, START] += EXPECTED
            fixed = [s._replace(score=s.score + EXPECTED) if s.slot in expected else s for s in fixed]
        spans = self._settle(scores, fixed)
        if crowded := self._crowded(spans):
            scores = scores.copy()
            for best in crowded:
                scores[:, best.slot, START] -= REPEAT
                scores[best.first, best.slot, START] += REPEAT
                fixed = [
                    s._replace(score=s.score - REPEAT) if s.slot == best.slot and s.first != best.first else s
                    for s in fixed
                ]
            spans = self._settle(scores, fixed)
        return self._closed(spans)

    def _closed(self, spans: list[Span]) -> list[Span]:
        """A learned value that opens a bracket or a quotation takes the sign that closes it."""
        typed, starts = self.words.typed, {span.first for span in spans}
        for position, span in enumerate(spans):
            if span.stop < len(typed) and typed[span.stop] in _OPENERS and span.stop not in starts:
                inner, closer = typed[span.first : span.stop], typed[span.stop]
                unclosed = (
                    inner.count(closer) % 2
                    if closer == '"'
                    else inner.count(_OPENERS[closer]) > inner.count(closer)
                )
                if unclosed and not self._candidate(span):
                    spans[position] = span._replace(stop=span.stop + 1)
        return spans

    def _settle(self, scores: Scores, fixed: list[Span]) -> list[Span]:
        learned = decoder.learned(scores)
        spans = decoder.settle([*fixed, *learned], len(self.words))
        if all(map(self._admits, spans)):
            return spans
        return decoder.settle([*fixed, *filter(self._admits, learned)], len(self.words))

    def _admits(self, span: Span) -> bool:
        return not self.is_ordinary(span.first, span.stop) or self._candidate(span) is not None

    def _crowded(self, spans: list[Span]) -> list[Span]:
        """The best span of each slot that takes one value and has several."""
        by_slot: dict[int, list[Span]] = {}
        for span in spans:
            if not self.roles[span.slot].many:
                by_slot.setdefault(span.slot, []).append(span)
        return [max(rivals, key=lambda span: span.score) for rivals in by_slot.values() if len(rivals) > 1]

    def _candidate(self, span: Span) -> Candidate | None:
        return self._candidates.get((span.first, span.stop, self.roles[span.slot].kind))

    def is_firm(self, span: Span) -> bool:
        candidate = self._candidate(span)
        return candidate is not None and candidate.firm

    def match(self, span: Span, negated: bool) -> EntityMatch:
        role, text = self.roles[span.slot], self.words.text
        start, end = self.words.starts[span.first], self.words.ends[span.stop - 1]
        value: Any = text[start:end]
        if candidate := self._candidate(span):
            start, end, value = candidate.start, candidate.end, candidate.value
        return EntityMatch(
            role.name, self._kinds[role.kind].name, value, text[start:end], start, end, negated
        )
