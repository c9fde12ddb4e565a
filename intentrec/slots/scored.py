"""One text with the scores of one intent's slots, and the choice among them."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from intentrec.lang.en import slots as english
from intentrec.result import EntityMatch
from intentrec.slots import decoder
from intentrec.slots.checker import Check
from intentrec.slots.decoder import BARRED, Filler
from intentrec.slots.lexicon import Candidate
from intentrec.slots.schema import Kind, Role, Schema
from intentrec.slots.tagger import END, INSIDE, START, Scores
from intentrec.slots.words import Words

# In the units of the tagger's scores, which are log odds.
SURE_WORD = 1.0  # for each word of a sure match, so that the longer one wins
MEASURED = 6.0  # against a number that is part of a time or a price
EXPECTED = 3.0  # for a value of a slot that the bot asked for
REPEAT = 4.0  # against a second value in a slot that takes one
ACCEPTED = 2.0  # what a proposal needs, since a wrong amount costs more than a question
UNLISTED = 0.0  # what words need to keep a closed slot from its default
CERTAIN = 1e3

UNIT = "#"  # before a cue that follows its value


class ScoredText:
    """Weighs the tagger's scores with the candidates, and has the decoder settle them."""

    def __init__(
        self,
        words: Words,
        roles: list[Role],
        schema: Schema,
        candidates: list[Candidate],
        scores: Scores,
        ordinary: Collection[str],
    ) -> None:
        kinds, self._gain, self._doubt = schema.kinds, schema.gain, schema.doubt
        self._few_examples = schema.few_examples
        self.words, self.roles, self._kinds, self._ordinary = words, roles, kinds, ordinary
        self.tagged = scores
        self._candidates = {(found.first, found.stop, found.kind): found for found in candidates}
        self._open = [kinds[role.kind].open for role in roles]
        self._scores = scores.copy()
        # A time or a price takes more to match than the number in it.
        measures = (found for found in candidates if kinds[found.kind].builtin not in (None, "number"))
        self._measured = {at for found in measures if found.sure for at in range(found.first, found.stop)}
        self.sure = [
            self._weigh(candidate, slot)
            for candidate in candidates
            if candidate.sure
            for slot, role in enumerate(roles)
            if role.kind == candidate.kind
        ]
        # What is only proposed, such as "72" for a temperature, has no score but the tagger's.
        self._proposed = [
            Filler(found.first, found.stop, slot, decoder.score(scores, found.first, found.stop, slot))
            for found in candidates
            if not (found.sure or kinds[found.kind].open)
            for slot, role in enumerate(roles)
            if role.kind == found.kind
        ]
        # Where the author has declared the sentence, a limit is the value too.
        self._weighed = [*self.sure, *self._proposed]
        self.sure, self._proposed = ([*filter(self.may_fill, spans)] for spans in (self.sure, self._proposed))
        for slot, is_open in enumerate(self._open):
            if not is_open:
                self._scores[:, slot, START] = BARRED
        if emoji := words.emoji():
            # Only free text can have one between its words.
            self._scores[emoji] += BARRED * np.array([(1, not role.free, 1) for role in roles], np.float32)

    def close(self, slots: Collection[int]) -> None:
        """These slots are to get no value."""
        self.sure = [span for span in self.sure if span.slot not in slots]
        self._proposed = [span for span in self._proposed if span.slot not in slots]
        self._scores[:, list(slots), START] = BARRED

    def kind(self, slot: int) -> Kind:
        return self._kinds[self.roles[slot].kind]

    def _weigh(self, candidate: Candidate, slot: int) -> Filler:
        first, stop = candidate.first, candidate.stop
        # The candidate's edges are certain, so the tagger is asked only whether the slot is there.
        score = decoder.best_part(self.tagged, first, stop, slot)
        typed = self.words.typed[first:stop]
        everyday = self.is_ordinary(first, stop) and any(map(str.isalpha, typed))
        number = self._kinds[candidate.kind].builtin == "number"
        if not (everyday or english.may_be_a_word(typed, candidate.value)):
            score += self._gain + SURE_WORD * (stop - first) - self._doubt * number
        if number and first in self._measured:
            score -= MEASURED
        if self._kinds[candidate.kind].open:
            # An unlisted value may hold a listed one ("New Jersey"), but may not cut one.
            column = self._scores[first:stop, slot]
            column[1:, START] = column[:-1, END] = BARRED
            # It gains as much only in English, where the tagger has seen ordinary words beside values.
            if self._ordinary:
                column[0, INSIDE] += score - SURE_WORD - decoder.score(self.tagged, first, stop, slot)
        return Filler(first, stop, slot, score)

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

    def declared(self, gaps: list[tuple[int, int, int]]) -> list[Filler]:
        """The author's own gaps, and sure matches in the other words for the slots that are left."""
        taken = {slot for _, _, slot in gaps if not self.roles[slot].many}
        spans = [span for span in self.sure if span.slot not in taken]
        for first, stop, slot in gaps:
            if self.kind(slot).open:
                spans.append(Filler(first, stop, slot, CERTAIN))
            else:
                own = (
                    span
                    for span in self._weighed
                    if span.slot == slot and span.first < stop and first < span.stop
                )
                spans += [span._replace(score=CERTAIN + span.score) for span in own]
        return decoder.settle(spans, len(self.words))

    def decode(self, expected: Sequence[int] = (), check: Check | None = None) -> list[Filler]:
        scores, fixed = self._scores, self.sure
        if expected:
            scores = scores.copy()
            scores[:, expected, START] += EXPECTED
            fixed = [s._replace(score=s.score + EXPECTED) if s.slot in expected else s for s in fixed]
        spans = self._settle(scores, fixed)
        filled = {span.slot for span in spans}
        # Nothing marks a message but its place, and a request that needs one mostly has it.
        needed = [slot for slot, role in enumerate(self.roles) if role.required and role.prose]
        if not expected and (lacking := [slot for slot in needed if slot not in filled]):
            return self.decode(lacking, check)
        if accepted := [span for span in self._proposed if span.score > ACCEPTED and span.slot not in filled]:
            spans = self._settle(scores, fixed := [*fixed, *accepted])
        weigher = check if self._few_examples else None
        if weigher and (self._crowded(spans) or not weigher.agrees(spans)):
            scores, fixed = weigher.weighed(scores, fixed, spans)
            spans = self._settle(scores, fixed)
        crowded = self._crowded(check.wanted(spans) if check else spans)
        # A value that the checker doubts drives out no rival. The slot is then unclear, and is asked for.
        if crowded := [best for best in crowded if not weigher or weigher.agrees([best])]:
            spans = self._settle(*self._thinned(scores, fixed, crowded))
        return self._balanced(spans if weigher else self._recast(spans))

    def _thinned(
        self, scores: Scores, fixed: list[Filler], crowded: list[Filler]
    ) -> tuple[Scores, list[Filler]]:
        """The rivals of each slot's best span lose weight. In "off on Monday", the "on" loses all."""
        scores, firsts = scores.copy(), {best.slot: best.first for best in crowded}
        for slot, first in firsts.items():
            scores[:, slot, START] -= REPEAT
            scores[first, slot, START] += REPEAT
        thinned = []
        for span in fixed:
            if firsts.get(span.slot, span.first) == span.first:
                thinned.append(span)
            elif not self.is_ordinary(span.first, span.stop):
                thinned.append(span._replace(score=span.score - REPEAT))
        return scores, thinned

    def _recast(self, spans: list[Filler]) -> list[Filler]:
        """Between slots that could take a value, a cue outranks the tagger. "Oslo or Porto" has one role."""
        for position, span in enumerate(spans):
            role, before = self.roles[span.slot], spans[position - 1]
            joined = position and self.words.folded[before.stop : span.first] == [english.OR]
            if joined and self.roles[before.slot].kind == role.kind:
                spans[position] = span._replace(slot=before.slot)
            elif not role.many and len(self._rivals(span)) > 1 and len(slots := self._cued(span)) == 1:
                spans[position] = span._replace(slot=slots[0])
        return spans

    def _cued(self, span: Filler) -> list[int]:
        """The slots that could take the span, and that have its cue in the examples."""
        rivals = self._rivals(span)
        following = "".join(self.words.folded[span.stop : span.stop + 1])
        for cue in (unit_cue(following), cue_before(self.words, span.first)):
            if slots := [slot for slot in rivals if cue in self.roles[slot].cues]:
                return slots
        return []

    def _rivals(self, span: Filler) -> list[int]:
        """The roles of its entity, and those of other built-ins that read the same words."""
        first, stop, kinds, own = span.first, span.stop, self._kinds, self.roles[span.slot].kind
        return [
            slot
            for slot, kind in enumerate(role.kind for role in self.roles)
            if kind == own
            or (kinds[own].builtin and kinds[kind].builtin and (first, stop, kind) in self._candidates)
            if self.may_fill(span._replace(slot=slot))
        ]

    def may_fill(self, span: Filler) -> bool:
        """A limit is no value for a slot that wants an exact one."""
        candidate = self._candidate(span)
        return not (candidate and candidate.limit) or self.roles[span.slot].takes_bounds

    def is_announced(self, span: Filler) -> bool:
        return span.slot in self._cued(span)

    def is_misplaced(self, span: Filler) -> bool:
        """Whether its cue announces only other roles."""
        slots = self._cued(span)
        return bool(slots) and span.slot not in slots

    def _balanced(self, spans: list[Filler]) -> list[Filler]:
        limits = [*(span.first for span in spans[1:]), len(self.words)]
        return [
            span
            if self._candidate(span)
            else Filler(
                *decoder.balance(self.words.typed, span.first, span.stop, limit), span.slot, span.score
            )
            for span, limit in zip(spans, limits, strict=False)
        ]

    def _settle(self, scores: Scores, fixed: list[Filler]) -> list[Filler]:
        learned = decoder.learned(scores) if any(self._open) else []
        spans = decoder.settle([*fixed, *learned], len(self.words))
        if all(map(self._admits, spans)):
            return spans
        return decoder.settle([*fixed, *filter(self._admits, learned)], len(self.words))

    def _admits(self, span: Filler) -> bool:
        return not self.is_ordinary(span.first, span.stop) or self._candidate(span) is not None

    def _crowded(self, spans: list[Filler]) -> list[Filler]:
        """The best span of each slot that takes one value and has several."""
        by_slot: dict[int, list[Filler]] = {}
        for span in spans:
            if not self.roles[span.slot].many:
                by_slot.setdefault(span.slot, []).append(span)
        return [max(rivals, key=lambda span: span.score) for rivals in by_slot.values() if len(rivals) > 1]

    def _candidate(self, span: Filler) -> Candidate | None:
        return self._candidates.get((span.first, span.stop, self.roles[span.slot].kind))

    def is_sure(self, span: Filler) -> bool:
        candidate = self._candidate(span)
        return candidate is not None and candidate.sure

    def unlisted(self, spans: list[Filler]) -> list[str]:
        """The closed slots for which the words beside these spans state a value that is not listed."""
        filled = {span.slot for span in spans}
        empty = [at for at, role in enumerate(self.roles) if role.hears_unlisted and at not in filled]
        if not empty:
            return []
        scores = self.tagged[:, empty]
        for span in spans:
            scores[span.first : span.stop, :, INSIDE] = BARRED
        stated = (s for s in decoder.learned(scores) if s.score > UNLISTED and not self.is_ordinary(*s[:2]))
        return [self.roles[empty[span.slot]].name for span in stated]

    def limited(self, spans: list[Filler]) -> list[str]:
        """The slots for which the words beside these spans set only a limit."""
        taken = {span.first for span in spans}
        limits = [span for span in self._weighed if not (span.first in taken or self.may_fill(span))]
        return (
            [self.roles[span.slot].name for span in decoder.settle(limits, len(self.words))] if limits else []
        )

    def match(self, span: Filler, negated: bool) -> EntityMatch:
        role, text = self.roles[span.slot], self.words.text
        start, end = self.words.starts[span.first], self.words.ends[span.stop - 1]
        value: Any = text[start:end]
        if candidate := self._candidate(span):
            start, end, value = candidate.start, candidate.end, candidate.value
        return EntityMatch(
            role.name, self._kinds[role.kind].name, value, text[start:end], start, end, negated
        )


def cue_before(words: Words, first: int) -> str:
    """The word that announces a value that starts here. In "to my savings" it is "to".

    The examples show which cues go with which slot.
    """
    if first > 1 and words.folded[first - 1] in english.ARTICLES:
        first -= 1
    cue = words.folded[first - 1] if first else ""
    changes = english.CHANGE_TO.search(words.phrase(max(0, first - 5), first))
    return english.CHANGE_CUE if changes else cue


def unit_cue(word: str) -> str:
    """The word after a number says what it counts, and is a surer cue."""
    return "" if word in english.FUNCTION_WORDS or not word.isalpha() else UNIT + english.singular(word)
