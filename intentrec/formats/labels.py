"""Fitting labels to slots: they may not overlap, and within an intent a slot has one entity."""

from collections import Counter
from collections.abc import Iterator

from intentrec.errors import IntentRecError
from intentrec.formats import entities
from intentrec.formats.draft import Draft, Example, Label
from intentrec.text import MAX_EXAMPLE_LENGTH


def fit(draft: Draft, examples: list[Example]) -> list[Example]:
    """The examples with their final labels, in text order. The draft's entities and slots follow suit."""
    examples, wholes = list(_usable(examples, draft)), {}
    if composites := {name for name, entity in draft.entities.items() if entity.parts}:
        for number, example in enumerate(examples):
            wholes[number] = [label for label in example.labels if label.entity in composites]
            others = (label for label in example.labels if label.entity not in composites)
            examples[number] = example._replace(labels=tuple(others))
    examples = [example if _is_flat(example) else _flat(example, draft) for example in examples]
    entities.fit(draft, examples + draft.templates)
    if any(entity.everywhere for entity in draft.entities.values()):
        mentions = entities.Mentions(draft)
        examples = [mentions.label(example) if example.intent else example for example in examples]
    for number, found in wholes.items():
        examples[number] = _composed(examples[number], found, draft)
    names = _new_names(draft, examples + draft.templates)
    if not names:
        return examples
    for intent, drafted in draft.intents.items():
        drafted.slots = {
            (names.get((intent, *key), key[0]), key[1]): value for key, value in drafted.slots.items()
        }
    draft.templates = [_renamed(template, names) for template in draft.templates]
    return [_renamed(example, names) for example in examples]


def _usable(examples: list[Example], draft: Draft) -> Iterator[Example]:
    for example in examples:
        if (length := len(example.text.strip())) > MAX_EXAMPLE_LENGTH:
            raise IntentRecError(
                f"{example.origin}: the example has {length:,} characters; "
                f"the limit is {MAX_EXAMPLE_LENGTH:,}. Shorten it."
            )
        if length:
            yield example
        else:
            draft.note("Empty examples are left out", example.origin)


def _is_flat(example: Example) -> bool:
    text, at = example.text, 0
    for start, end, *_ in example.labels:
        if not at <= start < end <= len(text) or text[start].isspace() or text[end - 1].isspace():
            return False
        at = end
    return True


def _flat(example: Example, draft: Draft) -> Example:
    """Of nested labels the innermost is kept. A child follows its parent, so the later wins a tie."""
    fitting = []
    for label in reversed(example.labels):
        inside = example.text[label.start : label.end]
        start, end = label.end - len(inside.lstrip()), label.start + len(inside.rstrip())
        if label.start >= 0 and label.end <= len(example.text) and start < end:
            fitting.append(Label(start, end, *label[2:]))
        else:
            draft.note("Labels that do not fit their text are left out", example.origin, label.slot)
    kept: list[Label] = []
    taken = bytearray(len(example.text))
    for label in sorted(dict.fromkeys(fitting), key=lambda label: label.end - label.start):
        if any(taken[label.start : label.end]):
            draft.note("Labels that hold or overlap another are left out there", example.origin, label.slot)
        else:
            taken[label.start : label.end] = b"\1" * (label.end - label.start)
            kept.append(label)
    return Example(example.text, example.intent, tuple(sorted(kept)), example.origin)


def _composed(example: Example, wholes: list[Label], draft: Draft) -> Example:
    """A composite is read as its parts, which take its name where that is what tells them apart."""
    labels = list(example.labels)
    for whole in wholes:
        inside = [at for at, part in enumerate(labels) if whole.start <= part.start and part.end <= whole.end]
        if inside:
            draft.note("Composite entities are read as their parts", example.origin, whole.entity)
        else:
            labels.append(whole)
        for at in inside:
            part = labels[at]
            is_shared = sum(part.entity in entity.parts for entity in draft.entities.values()) > 1
            if whole.slot != whole.entity or (is_shared and part.slot == part.entity):
                labels[at] = part._replace(slot=f"{whole.slot}.{part.slot}")
    return _flat(example._replace(labels=tuple(labels)), draft)


def _new_names(draft: Draft, examples: list[Example]) -> dict[tuple[str | None, str, str], str]:
    """A new slot name by (intent, slot, entity). A slot's commonest entity keeps the name."""
    uses = Counter(
        (example.intent, label.slot, label.entity) for example in examples for label in example.labels
    )
    uses.update((intent, *key) for intent, drafted in draft.intents.items() for key in drafted.slots)
    taken, claimed = {use[:2] for use in uses}, set()
    names: dict[tuple[str | None, str, str], str] = {}
    for intent, slot, entity in sorted(uses, key=lambda use: (use[1] != use[2], -uses[use], use[1:])):
        if intent and (intent, slot) in claimed:
            name = f"{slot}_{entity}"
            while (intent, name) in taken:
                name += "_"
            taken.add((intent, name))
            names[intent, slot, entity] = name
            origin = (
                draft.intents[intent].origin if intent in draft.intents else draft.entities[entity].origin
            )
            draft.note(
                "Slots that had two entities are renamed for one", origin, f"{intent}: {slot} -> {name}"
            )
        claimed.add((intent, slot))
    return names


def _renamed(example: Example, names: dict[tuple[str | None, str, str], str]) -> Example:
    labels = (
        label._replace(slot=names.get((example.intent, *label[2:4]), label.slot)) for label in example.labels
    )
    return example._replace(labels=tuple(labels))
