"""What a Rasa project's config, domain and rules say about its NLU data."""

from itertools import pairwise

from intentrec.formats.draft import Draft
from intentrec.formats.tree import Node

_DUCKLING = {
    "amount-of-money": "money",
    "duration": "duration",
    "email": "email",
    "number": "number",
    "ordinal": "ordinal",
    "phone-number": "phone",
    "temperature": "temperature",
    "time": "datetime",
    "url": "url",
}
_READ = ("version", "nlu", "language", "pipeline", "intents", "entities", "recipe", "assistant_id")


def read(documents: list[Node], draft: Draft) -> None:
    for root in documents:
        if root["language"]:
            draft.speak(root["language"].name, root.origin)
        if isinstance(root["pipeline"].value, list):
            for component in root["pipeline"]:
                _extractor(component, draft)
        for item in root["intents"]:
            for name in [key for key, _ in item.items()] if isinstance(item.value, dict) else [item.name]:
                if name not in draft.topics and not any(
                    known.startswith(f"{name}/") for known in draft.topics
                ):
                    draft.note("Intents of the domain that have no examples are left out", item.origin, name)
        for key, part in root.items():
            if key not in _READ and part:
                draft.note("Parts that are not training sentences are left out", part.origin, key)
    _require_slots(documents, draft)


def _extractor(component: Node, draft: Draft) -> None:
    name, dimensions = component["name"].optional, component["dimensions"]
    if "Duckling" in name:
        for dimension in filter(None, dimensions.texts or _DUCKLING):
            draft.system_kind(dimension, _DUCKLING.get(dimension), component.origin).everywhere = True
    elif "SpacyEntityExtractor" in name:
        draft.note("The entities of spaCy are learnt from labelled examples alone", component.origin)


def _require_slots(documents: list[Node], draft: Draft) -> None:
    """An intent that starts a form requires the form's slots, where an entity fills them."""
    forms, slots = (
        {
            name: node
            for root in documents
            if isinstance(root[key].value, dict)
            for name, node in root[key].items()
        }
        for key in ("forms", "slots")
    )
    flows = (
        flow["steps"] for root in documents for key in ("rules", "stories") for flow in root[key] if forms
    )
    for first, second in (pair for steps in flows for pair in pairwise(steps)):
        topic, form = draft.topics.get(first["intent"].optional), forms.get(second["action"].optional)
        if not (topic and form):
            continue
        required = form.unwrap("required_slots")
        if isinstance(required.value, list):  # Since Rasa 3, mappings stand with the slots.
            mappings = [(name, slots[name]["mappings"]) for name in required.texts if name in slots]
        else:
            mappings = required.items()
        for name, options in mappings:
            if source := next((option for option in options if "entity" in option), None):
                entity = source["entity"].name
                topic.slots[source["role"].optional or entity, entity] = {"required": True}
            else:
                draft.note("Required slots that no entity fills are left out", form.origin, name)
