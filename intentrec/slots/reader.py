"""Finding the values of one intent's slots in a text."""

import re
from collections.abc import Sequence
from datetime import datetime

from intentrec.encoder.network import Encoder, Features
from intentrec.result import EntityMatch
from intentrec.slots import answers, english, negation
from intentrec.slots.candidates import Finder
from intentrec.slots.declared import Declared
from intentrec.slots.lexicon import Candidate
from intentrec.slots.reading import Reading
from intentrec.slots.schema import Schema
from intentrec.slots.tagger import Tagger
from intentrec.slots.words import Words
from intentrec.storage.artifact import Section
from intentrec.text import is_english


class Reader:
    def __init__(self, section: Section, encoder: Encoder) -> None:
        self.schema = schema = Schema.restore(section.meta["schema"])
        self.english = is_english(schema.language)
        self._ordinary = english.FUNCTION_WORDS if self.english else frozenset()
        self._rows = {intent: row for row, intent in enumerate(schema.roles)}
        self._finder = Finder(schema, section.arrays, encoder.knows)
        self._declared = Declared(section.arrays["sentences"])
        self._tagger = Tagger(schema, section.arrays)

    def anywhere(self, words: Words) -> list[EntityMatch]:
        """The listed, pattern and built-in values of a text, with no intent, and so with no role."""
        kinds, kept = self.schema.kinds, list[Candidate]()
        found = self._finder.find(words, range(len(kinds)), None, typos=False)
        for candidate in sorted(found, key=lambda candidate: (candidate.first, -candidate.stop)):
            ordinary = self._ordinary.issuperset(words.folded[candidate.first : candidate.stop])
            if candidate.firm and not ordinary and (not kept or kept[-1].stop <= candidate.first):
                kept.append(candidate)
        flags = negation.negated(words, [candidate[:3] for candidate in kept])
        return [
            EntityMatch(kinds[kind].name, kinds[kind].name, value, words.text[start:end], start, end, flag)
            for (_, _, kind, _, value, start, end), flag in zip(kept, flags, strict=True)
        ]

    def read(
        self,
        words: Words,
        features: Features,
        intent: str,
        now: datetime | None,
        asked: Sequence[str] = (),
        guess: bool = False,
        cues: Sequence[re.Pattern[str]] = negation.IN_REQUEST,
    ) -> list[EntityMatch]:
        """`asked` and `guess` are as for `answers.read`, and `cues` are the words that negate a value."""
        roles = self.schema.roles.get(intent)
        if not roles or not len(words):
            return []
        slots = [slot for name in asked for slot, role in enumerate(roles) if role.name == name]
        kinds = dict.fromkeys([role.kind for role in roles])
        candidates = self._finder.find(words, kinds, now, [roles[slot].kind for slot in slots])
        if not candidates and not any(self.schema.kinds[kind].open for kind in kinds):
            return []
        scores = self._tagger.scores(intent, words, features, candidates)
        reading = Reading(words, roles, self.schema.kinds, candidates, scores, self._ordinary)
        values = [found for found in candidates if found.firm or self.schema.kinds[found.kind].builtin]
        gaps = self._declared.spans(self._rows[intent], words, values)
        if slots and (gaps is None or any(gap[:2] == answers.core(words, self.english) for gap in gaps)):
            spans = answers.read(reading, slots, self.english, guess)
        else:
            spans = reading.decode() if gaps is None else reading.declared(gaps)
        flags = negation.negated(words, [span[:3] for span in spans], cues)
        return [
            reading.match(span, flag and roles[span.slot].negatable)
            for span, flag in zip(spans, flags, strict=True)
        ]

    def known_values(self, words: Words) -> dict[str, list[tuple[int, int, str]]]:
        listed = self._finder.find_listed(words, range(len(self.schema.kinds)))
        found: dict[str, list[tuple[int, int, str]]] = {}
        for intent, roles in self.schema.roles.items() if listed else ():
            names = {role.kind: role.name for role in roles}
            if spans := [(c.start, c.end, names[c.kind]) for c in listed if c.firm and c.kind in names]:
                found[intent] = spans
        return found

    def listed(self, match: EntityMatch, intent: str) -> bool:
        for role in self.schema.roles.get(intent, ()):
            if role.name == match.slot:
                if not self.schema.kinds[role.kind].open:
                    return True
                words = Words(match.text)
                found = self._finder.find_listed(words, [role.kind])
                return any(c.firm and c.stop - c.first == len(words) for c in found)
        return False
