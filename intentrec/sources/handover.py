"""A model's declarations as JSON and back, with the place where each was made."""

from dataclasses import fields
from typing import Any

from intentrec.declare import no_collection
from intentrec.declare.entity import Entity, Slot
from intentrec.declare.intent import Intent
from intentrec.declare.spec import EntitySpec, Gap, dump_default, restore_default
from intentrec.declare.tracking import Origin, declared_at
from intentrec.recognizer import IntentRec

_SETTINGS = ("name", "encoder", "language", "threshold", "negation", "augment", "device")


@no_collection()
def dump(model: IntentRec) -> dict[str, Any]:
    entities: dict[Entity, int] = {}

    def slot(own: Slot) -> dict[str, Any]:
        number = entities.setdefault(own.entity, len(entities))
        return vars(own) | {"entity": number, "default": dump_default(own.default)}

    intents = [
        {
            "origin": intent.origin,
            "options": {
                key: getattr(intent, key) for key in ("name", "description", "responses", "threshold")
            },
            "slots": [(slot(own), intent.slot_origin(name)) for name, own in intent.slots.items()],
            "groups": [(group, at, intent.templates.get(group)) for group, at in intent.groups.items()],
        }
        for intent in model.intents.values()
    ]
    return {
        "settings": {key: getattr(model, key) for key in _SETTINGS},
        "entities": [{f.name: getattr(e.spec(), f.name) for f in fields(EntitySpec)} for e in entities],
        "intents": intents,
        "none": [*model.none_examples.items()],
        "unlabeled": [*model.unlabeled],
    }


def restore(data: dict[str, Any]) -> IntentRec:
    entities = []
    for entity in data["entities"]:
        values = tuple((value, tuple(synonyms)) for value, synonyms in entity["values"])
        entities.append(Entity.from_spec(EntitySpec(**entity | {"values": values})))
    model = IntentRec(**data["settings"])
    model.add(*(_intent(intent, entities) for intent in data["intents"]))
    for text, origin in data["none"]:
        with declared_at(Origin(*origin)):
            model.add_none([text])
    model.add_unlabeled(data["unlabeled"])
    return model


def _intent(data: dict[str, Any], entities: list[Entity]) -> Intent:
    with declared_at(Origin(*data["origin"])):
        intent = Intent(**data["options"])
    for slot, origin in data["slots"]:
        own = {"entity": entities[slot["entity"]], "default": restore_default(slot["default"])}
        with declared_at(Origin(*origin)):
            intent.add_slot(Slot(**slot | own))
    groups, templates = {}, {}
    for sentences, origin, template in data["groups"]:
        group = tuple(tuple(p if isinstance(p, str) else Gap(*p) for p in parts) for parts in sentences)
        groups[group] = Origin(*origin)
        if template:
            templates[group] = template
    intent.add_groups(groups, templates)
    return intent
