"""What a Rasa project's config, domain and stories say about its NLU data."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from intentrec.formats.draft import Draft
from intentrec.formats.tree import Node
from intentrec.text import spoken

_DIMENSIONS = "amount-of-money duration email number ordinal phone-number temperature time url"
_LEARNERS = ("DIETClassifier", "CRFEntityExtractor", "MitieEntityExtractor", "ner_crf", "ner_mitie")
_READ = ("version", "nlu", "language", "pipeline", "intents", "entities", "recipe", "assistant_id")

_Slots = dict[tuple[str, str], dict[str, Any]]


class Pipeline(NamedTuple):
    """How entities are extracted. The defaults are those of Rasa's default pipeline."""

    regexes: bool = False
    lookups: bool = False
    case_sensitive: bool = False
    learns: bool = True


def read_config(documents: list[Node], draft: Draft) -> Pipeline | None:
    """Also notes what the other files hold and is left out. Gives None where there is no config."""
    pipeline = None
    for root in documents:
        if language := _setting(root["language"], draft):
            draft.set_language(language.name, root.origin)
        if "pipeline" in root or "language" in root:
            components = root["pipeline"]
            pipeline = _pipeline(components, draft) if isinstance(components.value, list) else Pipeline()
        for item in root["intents"]:
            for name in [key for key, _ in item.items()] if isinstance(item.value, dict) else [item.name]:
                if not draft.intents_under(name):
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
            dimensions = _setting(component["dimensions"], draft).texts or _DIMENSIONS.split()
            for dimension in filter(None, dimensions):
                entity = draft.system_entity(dimension, component.origin)
                entity.everywhere = True
                if dimension == "time":  # It has the day too.
                    entity.builtin = "datetime"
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


class _Start(NamedTuple):
    """A place where a form starts, with the intents that each of the user's turns before it may have."""

    form: str
    turns: list[list[str]]
    opens: bool  # nothing else comes before these turns


def read_forms(documents: list[Node], draft: Draft) -> None:
    """The slots of each form go to the intents that ask for it."""
    forms, declared = (_by_name(documents, key) for key in ("forms", "slots"))
    flows = [flow for root in documents for key in ("rules", "stories") for flow in root[key] if forms]
    starts = [start for steps, opens in _conversations(flows) for start in _starts(steps, opens, forms)]
    slots = {name: _slots(name, form, declared, draft) for name, form in forms.items()}
    asking = _asking(starts, slots, draft)
    for intent, names in asking.items():
        for name in sorted(names):
            for key, options in slots[name].items():
                # Of several forms, the conversation picks one, so only what all of them need is certain.
                required = all(slots[other].get(key, {}).get("required") for other in names)
                for member in draft.intents_under(intent):
                    draft.intents[member].slots[key] = options | {"required": required}
    for name in sorted(forms.keys() - set().union(*asking.values())):
        draft.note("Forms that no intent plainly asks for are left out", forms[name].origin, name)


def _by_name(documents: list[Node], key: str) -> dict[str, Node]:
    parts = (root[key] for root in documents if isinstance(root[key].value, dict))
    return {name: node for part in parts for name, node in part.items()}


def _conversations(flows: list[Node]) -> Iterator[tuple[list[Node], bool]]:
    """The steps of each flow, after those that lead to its checkpoint, and whether it needs no context."""
    stories = [(steps, flow) for flow in flows if (steps := [*flow["condition"], *flow["steps"]])]
    ending = defaultdict(list)
    for steps, _ in stories:
        ending[steps[-1]["checkpoint"].optional].append(steps)
    for steps, flow in stories:
        checkpoint = steps[0]["checkpoint"].optional
        for joined in [before + steps for before in ending[checkpoint]] if checkpoint else [steps]:
            yield joined, bool(_intents(joined[0])) and not flow["condition"]


def _intents(step: Node) -> list[str]:
    return [option["intent"].name for option in step["or"] or [step] if option["intent"]]


def _starts(steps: list[Node], opens: bool, forms: dict[str, Node]) -> Iterator[_Start]:
    """A form that has run before is only taken up again."""
    turns: list[list[str]] = []
    started = set()
    for step in steps:
        if intents := _intents(step):
            turns.append(intents)
        elif (form := step["action"].optional or step["active_loop"].optional) in forms:
            if form not in started and step["action"]:
                yield _Start(form, turns, opens)
            started.add(form)
            turns, opens = [], False


def _asking(starts: list[_Start], slots: dict[str, _Slots], draft: Draft) -> dict[str, set[str]]:
    """The forms that each intent asks for.

    In a longer conversation, the last turn may be a mere "yes" and the first a greeting. The request is the
    turn that is most plainly about the form, if any is.
    """
    asking: dict[str, set[str]] = defaultdict(set)
    labelled = {(example.intent, label.entity) for example in draft.examples for label in example.labels}

    def evidence(intents: list[str], form: str) -> tuple[bool, int, bool]:
        return (
            any(form in asking[intent] for intent in intents),
            max(len({*spoken(intent).split()} & {*spoken(form).split()}) for intent in intents),
            any((intent, entity) in labelled for intent in intents for _, entity in slots[form]),
        )

    for form, turns, opens in sorted(starts, key=lambda start: not (start.opens and len(start.turns) == 1)):
        request = max(turns, key=lambda intents: evidence(intents, form), default=[])
        if request and ((opens and len(turns) == 1) or any(evidence(request, form))):
            for intent in request:
                asking[intent].add(form)
    return asking


def _slots(form_name: str, form: Node, declared: dict[str, Node], draft: Draft) -> _Slots:
    """A slot is named as its labels are, unless those cannot tell it from another slot of the form."""
    required, absent = form.unwrap("required_slots"), Node(None, form.origin)
    if isinstance(required.value, list):  # Since Rasa 3, mappings stand with the slots.
        mappings = [(name, declared.get(name, absent)["mappings"]) for name in required.texts]
    else:
        mappings = [(name, options) for name, options in required.items() if name != "ignored_intents"]
    keys = {}
    for name, options in mappings:
        if sources := [option for option in options if "entity" in option and _holds(option, form_name)]:
            source = max(sources, key=lambda option: bool(option["role"]))
            keys[name] = source["role"].optional or source["entity"].name, source["entity"].name
        else:
            draft.note("Required slots that no entity fills are left out", form.origin, name)
    uses = Counter(keys.values())
    return {
        key if uses[key] == 1 else (name, key[1]): {
            "required": declared.get(name, absent)["initial_value"].value is None,
            "many": declared.get(name, absent)["type"].optional == "list",
        }
        for name, key in keys.items()
    }


def _holds(mapping: Node, form: str) -> bool:
    loops = [condition["active_loop"].optional for condition in mapping["conditions"]]
    return not loops or form in loops or "" in loops
