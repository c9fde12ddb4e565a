"""Finding the values of one intent's slots in a text."""

import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from intentrec.declare.spec import restore_default
from intentrec.encoder.network import Encoder, Features
from intentrec.lang.en import slots as english
from intentrec.result import EntityMatch
from intentrec.slots import answers, declared, negation
from intentrec.slots.candidates import Finder
from intentrec.slots.checker import GRAPH, Checker
from intentrec.slots.counted import Counted
from intentrec.slots.declared import Sentences
from intentrec.slots.decoder import Filler
from intentrec.slots.lexicon import Candidate, Lexicon
from intentrec.slots.schema import Role, Schema
from intentrec.slots.scored import ScoredText
from intentrec.slots.tagger import INSIDE, WINDOW, Tagger, inputs
from intentrec.slots.words import Words
from intentrec.storage.artifact import Section
from intentrec.text import is_english
from intentrec.turn import Turn
from intentrec.values import from_json, to_json

_NOT_LISTED = "it is not listed, in the model or in this call's values"


class Found(NamedTuple):
    matches: list[EntityMatch]
    unlisted: Sequence[str] = ()  # closed slots for which the text states some other value
    limited: Sequence[str] = ()  # slots for which it sets only a limit


class Extractor:
    def __init__(self, section: Section, encoder: Encoder) -> None:
        self.schema = schema = Schema.restore(section.meta["schema"])
        self.english = is_english(schema.language)
        self._ordinary = english.FUNCTION_WORDS if self.english else frozenset()
        self._rows = {intent: row for row, intent in enumerate(schema.roles)}
        self._finder = Finder(schema, section.arrays, encoder.knows)
        self._declared = Sentences(section.arrays["sentences"])
        self._frames = Sentences(section.arrays["frames"])
        self._tagger = Tagger(schema, section.arrays)
        self._checker = Checker(schema, section.arrays) if GRAPH in section.arrays else None
        self._counted = Counted(schema, encoder)

    def anywhere(self, words: Words) -> list[EntityMatch]:
        """The listed, pattern and built-in values of a text, with no intent, and so with no role."""
        kinds, kept = self.schema.kinds, list[Candidate]()
        found = self._finder.find(words, range(len(kinds)), None, typos=False)
        for candidate in sorted(found, key=lambda candidate: (candidate.first, -candidate.stop)):
            ordinary = self._ordinary.issuperset(words.folded[candidate.first : candidate.stop])
            if candidate.sure and not ordinary and (not kept or kept[-1].stop <= candidate.first):
                kept.append(candidate)
        flags = negation.negated(words, [candidate[:3] for candidate in kept])
        return [
            EntityMatch(kinds[kind].name, kinds[kind].name, value, words.text[start:end], start, end, flag)
            for (_, _, kind, _, value, start, end, _), flag in zip(kept, flags, strict=True)
        ]

    def read(
        self,
        words: Words,
        features: Features,
        intent: str,
        turn: Turn,
        asked: Sequence[str] = (),
        guess: bool = False,
        cues: Sequence[re.Pattern[str]] = negation.IN_REQUEST,
        filled: Collection[str] = (),
        invited: bool = True,
    ) -> Found:
        """`asked`, `guess` and `filled` are as for `answers.read`. The `cues` negate a value.

        A built-in reads a bare form ("3" as a day) only for a slot that is asked for, in an `invited` text.
        """
        roles = self.schema.roles.get(intent)
        if not roles or not len(words):
            return Found([])
        slots = [slot for name in asked for slot, role in enumerate(roles) if role.name == name]
        kinds = dict.fromkeys([role.kind for role in roles])
        expected = [roles[slot].kind for slot in slots if invited]
        candidates = self._finder.find(words, kinds, turn.now, expected, extra=turn.values)
        row = self._rows[intent]
        values = [found for found in candidates if found.sure or not self.schema.kinds[found.kind].open]
        gaps = self._declared.spans(row, words, values)
        if gaps:
            candidates = self._for_gaps(
                words, candidates, [(*gap[:2], roles[gap[2]].kind) for gap in gaps], turn
            )
        if not candidates and not any(self.schema.kinds[r.kind].open or r.hears_unlisted for r in roles):
            return Found([])
        # The tagger trusts its hints, so it gets none for a name that may be an everyday word here.
        hints = [
            found
            for found in candidates
            if not (
                self.schema.kinds[found.kind].open
                and english.may_be_a_word(words.typed[found.first : found.stop], found.value)
            )
        ]
        text = inputs(words, features)
        scores = self._tagger.tag(intent, words, text, hints)

        def cued(spans: list[Filler]) -> list[bool]:
            return negation.negated(words, [span[:3] for span in spans], cues)

        # In a declined request, every value sounds refused.
        checks = gaps is None and cues is not negation.IN_DECLINED_REQUEST and len(words) <= WINDOW
        check = self._checker.of(intent, text, cued) if self._checker and checks else None
        if self.english and gaps is None:
            for number, slot, against in self._counted.strays(words, roles, candidates, slots):
                scores[number.first : number.stop, slot, INSIDE] -= against
        scored = ScoredText(words, roles, self.schema, candidates, scores, self._ordinary)
        if slots and (gaps is None or any(gap[:2] == answers.core(words, self.english) for gap in gaps)):
            kept = [slot for slot, role in enumerate(roles) if role.name in filled]
            spans = answers.read(scored, slots, kept, self.english, guess)
        elif gaps is not None:
            spans = scored.declared(gaps)
        else:
            spans = scored.decode(check=check)
            if len(words) <= WINDOW and self._frames.has(row):
                spans = declared.with_whole_text(
                    scored, spans, self._frames, row, answers.core(words, self.english)[1]
                )
        if check:
            wanted = {*check.wanted(spans)}
            flags = [span not in wanted for span in spans]
        else:
            flags = cued(spans)
        matches = [
            scored.match(span, flag and roles[span.slot].negatable)
            for span, flag in zip(spans, flags, strict=True)
        ]
        return (
            Found(matches, scored.unlisted(spans), scored.limited(spans)) if gaps is None else Found(matches)
        )

    def _for_gaps(
        self, words: Words, candidates: list[Candidate], gaps: list[tuple[int, int, int]], turn: Turn
    ) -> list[Candidate]:
        """No candidate joins two gaps of a declared sentence, and a gap with none is read as an answer."""

        def touched(found: Candidate) -> list[tuple[int, int, int]]:
            return [gap for gap in gaps if gap[0] < found.stop and found.first < gap[1]]

        kept = [found for found in candidates if len(touched(found)) < 2]
        served = {gap for found in kept for gap in touched(found) if gap[2] == found.kind}
        for first, stop, kind in gaps:
            if (first, stop, kind) not in served and not self.schema.kinds[kind].open:
                start, end = words.starts[first], words.ends[stop - 1]
                alone = Words(" " * start + words.text[start:end])
                found = self._finder.find(alone, [kind], turn.now, [kind], extra=turn.values)
                kept += [own._replace(first=own.first + first, stop=own.stop + first) for own in found]
        return kept

    def known_values(self, words: Words, turn: Turn) -> dict[str, list[tuple[int, int, str]]]:
        listed = self._finder.find_listed(words, range(len(self.schema.kinds)), extra=turn.values)
        found: dict[str, list[tuple[int, int, str]]] = {}
        for intent, roles in self.schema.roles.items() if listed else ():
            names = {role.kind: role.name for role in roles}
            if spans := [(c.start, c.end, names[c.kind]) for c in listed if c.sure and c.kind in names]:
                found[intent] = spans
        return found

    def listed(self, match: EntityMatch, intent: str, turn: Turn) -> bool:
        for role in self.schema.roles.get(intent, ()):
            if role.name == match.slot:
                if not self.schema.kinds[role.kind].open:
                    return True
                words = Words(match.text)
                found = self._finder.find_listed(words, [role.kind], extra=turn.values)
                return any(c.sure and c.stop - c.first == len(words) for c in found)
        return False

    def from_json(self, role: Role, data: object, extra: Sequence[Lexicon], whole: bool) -> Any:
        if whole and role.many:
            if not isinstance(data, list):
                raise ValueError("it must be a list")
            return [self.from_json(role, item, extra, whole=False) for item in data]
        default = restore_default(role.default)
        for value in (default if role.many else [default]) if default is not None else ():
            if data == to_json(value):
                return value
        kind = self.schema.kinds[role.kind]
        value = from_json(data, kind.builtin)
        if not (kind.builtin or self._finder.could_find(role.kind, value, extra)):
            raise ValueError("it does not fit the pattern" if kind.pattern else _NOT_LISTED)
        return value
