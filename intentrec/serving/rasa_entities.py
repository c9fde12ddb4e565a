"""A text's values as Rasa's extractors would give them, which is what its slot mappings match."""

from dataclasses import replace
from typing import Any

from intentrec.result import EntityMatch, Result
from intentrec.serving import duckling
from intentrec.slots import SlotFiller
from intentrec.slots.schema import Schema
from intentrec.values import to_json


def find(result: Result, slots: SlotFiller) -> list[dict[str, Any]]:
    """Rasa finds entities whatever the intent, and its forms rely on that for answers such as "Oslo"."""
    if result.reason in ("declined", "too_long"):
        return []
    names = _Names(slots.schema)
    matches = [names.rename(match) for match in result.entities]
    for match in slots.anywhere(result.text) if names.everywhere or not result.intent else ():
        match = names.rename(match)
        rivals = [own for own in matches if own.start < match.end and match.start < own.end]
        if match.entity in names.everywhere:
            # Duckling's entity has no role, and stands beside one that has. It hides the numbers in it.
            parts = [
                own for own in rivals if own.entity in names.everywhere and len(own.text) < len(match.text)
            ]
            matches = [own for own in matches if own not in parts]
            rivals = [own for own in rivals if own.negated or (own.slot == match.slot and own not in parts)]
        if not rivals and (match.entity in names.everywhere or not result.intent):
            matches.append(match)
    # A Rasa client knows no negation, and would take "no onions" as an order for onions.
    return [names.entity(match) for match in sorted(matches, key=lambda m: m.start) if not match.negated]


class _Names:
    """Rasa learns a role from examples. A slot that is in none, as a form's may be, is the plain entity."""

    def __init__(self, schema: Schema) -> None:
        roles = [(schema.kinds[role.kind], role) for own in schema.roles.values() for role in own]
        self._language = schema.language
        self._shown = {(kind.name, role.name) for kind, role in roles if role.shown}
        # A built-in whose slot keeps its name was not declared with Duckling in mind.
        kept = {kind.name for kind, role in roles if role.name == kind.name}
        self._built_in = {
            kind.name: kind.name if kind.name in kept else duckling.dimension(kind.name)
            for kind in schema.kinds
            if kind.builtin
        }
        self.everywhere = {
            kind.name
            for kind, role in roles
            if kind.builtin and (role.name == duckling.dimension(kind.name) or not role.shown)
        }

    def rename(self, match: EntityMatch) -> EntityMatch:
        """With its role as its slot or, if it has none, with Rasa's name for its entity."""
        shown = (match.entity, match.slot) in self._shown
        return match if shown else replace(match, slot=self._built_in.get(match.entity, match.entity))

    def entity(self, match: EntityMatch) -> dict[str, Any]:
        name, fields = match.entity, {"value": to_json(match.value)}
        if match.entity in self._built_in:
            name, fields = self._built_in[match.entity], duckling.fields(match, self._language)
        role = {} if match.slot == name else {"role": match.slot}
        place = {"start": match.start, "end": match.end}
        return {"entity": name, **role, **place, **fields, "extractor": "intentrec"}
