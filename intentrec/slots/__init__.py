"""Slots: from a decision on the intent to a whole result."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from intentrec.encoder.network import Encoder, Features
from intentrec.result import Decision, EntityMatch, Result
from intentrec.slots import dialogue, form, negation
from intentrec.slots.call_lists import CallLists
from intentrec.slots.extractor import Extractor, Found
from intentrec.slots.lexicon import Lexicon
from intentrec.slots.schema import Schema
from intentrec.slots.words import Words
from intentrec.storage.artifact import Section
from intentrec.turn import Turn


class SlotFiller:
    def __init__(self, section: Section, encoder: Encoder) -> None:
        self._extractor = Extractor(section, encoder) if section.meta else None
        self.schema = self._extractor.schema if self._extractor else Schema("en", [], {})
        self._roles = self.schema.roles
        self._owners: dict[str, list[str]] = {}
        for intent, roles in self._roles.items():
            for role in roles:
                self._owners.setdefault(role.name, []).append(intent)
        self.names: frozenset[str] = frozenset(self._owners)
        self.lists = CallLists(self.schema.kinds)
        # Deciding on the intent may already read its slots, and the result then takes those.
        self._read: tuple[Features, Turn, dict[str, Found]] | None = None

    def has(self, intent: str | None) -> bool:
        """Whether this intent has slots."""
        return intent in self._roles

    def entities(self, text: str, features: Features, intent: str, turn: Turn) -> list[EntityMatch]:
        """The matches of this intent's slots, as if it had been found."""
        if self._extractor is None or intent not in self._roles:
            return []
        if (by_intent := self._already_read(features, turn)) is None:
            self._read = features, turn, (by_intent := {})
        if intent not in by_intent:
            by_intent[intent] = self._extractor.read(Words(text), features, intent, turn, turn.expect or ())
        return by_intent[intent].matches

    def _already_read(self, features: Features, turn: Turn) -> dict[str, Found] | None:
        """These very objects are one text of one call, so no thread can get another's matches."""
        last = self._read
        return last[2] if last and last[0] is features and last[1] is turn else None

    def anywhere(self, text: str) -> list[EntityMatch]:
        """The values that the bot knows in any text, each in a slot of its entity's name."""
        return self._extractor.anywhere(Words(text)) if self._extractor else []

    def listed(self, match: EntityMatch, intent: str, turn: Turn) -> bool:
        """Whether the value is listed, a pattern's or built in, rather than only learned."""
        return self._extractor is not None and self._extractor.listed(match, intent, turn)

    def known_values(self, text: str, turn: Turn) -> dict[str, list[tuple[int, int, str]]]:
        """For each intent, where the text has a listed value of one of its slots, and which slot that is."""
        return self._extractor.known_values(Words(text), turn) if self._extractor else {}

    def from_json(
        self, intent: str | None, slot: str, data: object, extra: Sequence[Lexicon], *, whole: bool
    ) -> Any:
        """A slot's `whole` value, or that of one match. Raises ValueError for what it cannot hold."""
        if self._extractor is None or slot not in self._owners:
            raise ValueError("this model has no such slot")
        # An expected slot may be another intent's.
        *others, last = (
            role
            for owner in ([intent] if intent in self._owners[slot] else self._owners[slot])
            for role in self._roles[owner]
            if role.name == slot
        )
        for role in others:
            with suppress(ValueError):
                return self._extractor.from_json(role, data, extra, whole)
        return self._extractor.from_json(last, data, extra, whole)

    def result(self, text: str, features: Features, decision: Decision, turn: Turn) -> Result:
        extractor, intent = self._extractor, decision.intent or decision.negated or ""
        by_intent, self._read = self._already_read(features, turn) or {}, None
        if extractor is None or not (intent in self._roles or turn.expect or turn.after):
            return decision.result(text, {}, [], [])
        words = Words(text)
        if continued := dialogue.follow_up(extractor, words, features, decision, turn):
            return continued
        roles = self._roles.get(intent, [])
        cues = negation.IN_DECLINED_REQUEST if decision.negated else negation.IN_REQUEST
        asked = turn.expect or ()
        if asked or decision.negated or (own := by_intent.get(intent)) is None:
            guess = dialogue.may_be_bare(decision, intent)
            own = extractor.read(words, features, intent, turn, asked, guess, cues)
        matches = own.matches
        # An expected slot of another intent is read as that intent would read it.
        for owner, names in self._other_owners(asked, intent, decision, turn).items():
            found = extractor.read(
                words, features, owner, turn, names, dialogue.may_be_bare(decision, owner), cues
            )
            matches = _merge(matches, [match for match in found.matches if match.slot in names], asked)
            borrowed = [role for role in self._roles[owner] if role.name in names]
            roles = roles + [role._replace(required=False, default=None) for role in borrowed]
        slots, missing = form.fill(roles, matches, own.unlisted, own.limited)
        return decision.result(text, slots, matches, [] if decision.negated else missing)

    def items(self, result: Result) -> list[Result]:
        """The result, or one for each item where it asks for several."""
        if self._extractor is None or result.intent is None or len(result.entities) < 2:
            return [result]
        return form.items(result, self._roles.get(result.intent, []), self._extractor.english)

    def _other_owners(
        self, asked: tuple[str, ...], intent: str, decision: Decision, turn: Turn
    ) -> dict[str, list[str]]:
        """The expected slots that the intent lacks, under the likeliest intent that has each."""
        owners: dict[str, list[str]] = {}
        for name in asked:
            if intent not in self._owners[name]:
                odds: dict[str | None, float] = dict(decision.ranking)
                odds[turn.after.intent if turn.after else None] = 2.0
                owners.setdefault(max(self._owners[name], key=lambda o: odds.get(o, -1.0)), []).append(name)
        return owners


def _merge(first: list[EntityMatch], second: list[EntityMatch], asked: tuple[str, ...]) -> list[EntityMatch]:
    """Where two readings overlap, the slot that was asked for first keeps its words."""
    kept: list[EntityMatch] = []
    for match in sorted(first + second, key=lambda m: asked.index(m.slot) if m.slot in asked else len(asked)):
        if all(match.end <= other.start or other.end <= match.start for other in kept):
            kept.append(match)
    return sorted(kept, key=lambda match: match.start)
