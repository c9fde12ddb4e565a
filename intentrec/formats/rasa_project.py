"""What a Rasa project's config and domain say about its NLU data."""

from typing import NamedTuple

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
_LEARNERS = ("DIETClassifier", "CRFEntityExtractor", "MitieEntityExtractor", "ner_crf", "ner_mitie")
_READ = ("version", "nlu", "language", "pipeline", "intents", "entities", "recipe", "assistant_id")


class Pipeline(NamedTuple):
    """How entities are extracted. The defaults are those of Rasa's default pipeline."""

    regexes: bool = False
    lookups: bool = False
    case_sensitive: bool = False
    learns: bool = True


def read(documents: list[Node], draft: Draft) -> Pipeline | None:
    """Gives None where there is no config."""
    pipeline = None
    for root in documents:
        if language := _setting(root["language"], draft):
            draft.speak(language.name, root.origin)
        if "pipeline" in root or "language" in root:
            components = root["pipeline"]
            pipeline = _pipeline(components, draft) if isinstance(components.value, list) else Pipeline()
        for item in root["intents"]:
            for name in [key for key, _ in item.items()] if isinstance(item.value, dict) else [item.name]:
                if not draft.family(name):
                    draft.note("Intents of the domain that have no examples are left out", item.origin, name)
        for key, part in root.items():
            if key not in _READ and part:
                draft.note("Parts that are not training sentences are left out", part.origin, key)
    return pipeline


def _setting(node: Node, draft: Draft) -> Node:
    """Rasa fills in environment variables. Data that could read ours could also copy a secret into a bot."""
    if not (isinstance(node.value, str) and "${" in node.value):
        return node
    hint = " (name the language with language=)" if node.key == "language" else ""
    draft.note(f"Settings that come from the environment take their default{hint}", node.origin, node.key)
    return Node(None, node.origin)


def _pipeline(components: Node, draft: Draft) -> Pipeline:
    def option(key: str, default: bool) -> bool:
        return _setting(component[key], draft).flag(default)

    found = Pipeline(learns=not components)
    for component in components:
        name = component["name"].optional
        if "duckling" in name.lower():
            for dimension in filter(None, _setting(component["dimensions"], draft).texts or _DUCKLING):
                draft.system_kind(dimension, _DUCKLING.get(dimension), component.origin).everywhere = True
        elif "SpacyEntityExtractor" in name:
            draft.note("The entities of spaCy are learnt from labelled examples alone", component.origin)
        elif "RegexEntityExtractor" in name:
            found = Pipeline(
                found.regexes or option("use_regexes", True),
                found.lookups or option("use_lookup_tables", True),
                option("case_sensitive", False),
                found.learns,
            )
        elif name.endswith(_LEARNERS) and option("entity_recognition", True):
            found = found._replace(learns=True)
    return found
