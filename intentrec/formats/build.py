"""From a draft to declarations."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from intentrec.declare.entity import Entity
from intentrec.declare.intent import Intent
from intentrec.declare.sentence import merge
from intentrec.declare.spec import Gap, Group, Sentence, show
from intentrec.declare.tracking import Origin, declared_at
from intentrec.errors import IntentRecError
from intentrec.formats import entities, jsonl, labels
from intentrec.formats.draft import Draft, Example, Label, look
from intentrec.formats.project import Project, Row


def project(draft: Draft, none: set[str]) -> Project:
    """`none` names the intents whose examples become None examples."""
    rows = [_example(row, draft) for row in draft.rows]
    settled = labels.settle(draft, rows + draft.examples)
    for example in settled + draft.templates:
        if example.intent is not None:
            draft.topic(example.intent, example.origin)
    if unknown := [name for name in none if not draft.family(name)]:
        raise IntentRecError(f"There is no intent {min(unknown)!r} to make None examples of. Check the name.")
    none = {member for name in none for member in draft.family(name)}
    examples, templates = _by_intent(settled, none), _by_intent(draft.templates, none)
    looks: dict[str, str] = {}
    for name, topic in draft.topics.items():
        if (first := looks.setdefault(look(name), name)) != name:
            draft.note("Intents whose names look alike are kept apart", topic.origin, (first, name))
    made = {}
    for name, kind in draft.kinds.items():
        with _at(kind.origin):
            made[name] = entities.make(name, kind)
    intents = [
        _intent(name, examples[name], templates[name], made, draft)
        for name in draft.topics
        if name not in none
    ]
    _share(intents, made, draft)
    none_examples = _none(examples[None], templates[None], draft)
    spare = _spare(intents, made, draft)
    return Project(intents, none_examples, draft.language, draft.notes(), spare)


@contextmanager
def _at(origin: Origin) -> Iterator[None]:
    try:
        yield
    except IntentRecError as error:
        raise IntentRecError(f"{origin}: {error}") from None


def _example(row: Row, draft: Draft) -> Example:
    spans = list(row.spans)
    for slot, value in jsonl.slot_values(row) if row.extra and not spans else ():
        if span := jsonl.locate(value, slot, row.text, spans):
            spans.append(span)
        else:
            draft.note("Values under 'slots' that are not in their sentence are left out", row.origin, slot)
    return Example(row.text, row.intent, tuple([Label(*span, span[2]) for span in spans]), row.origin)


def _by_intent(examples: list[Example], none: set[str]) -> dict[str | None, list[Example]]:
    grouped: dict[str | None, list[Example]] = defaultdict(list)
    for example in examples:
        grouped[None if example.intent in none else example.intent].append(example)
    return grouped


def _intent(
    name: str, examples: list[Example], templates: list[Example], made: dict[str, Entity], draft: Draft
) -> Intent:
    topic = draft.topics[name]
    slots = {key: dict(options) for key, options in topic.slots.items()}
    for example in examples + templates:
        first: dict[str, str] = {}
        for start, end, slot, entity, blank in example.labels:
            options, text = (
                slots.setdefault((slot, entity), {}),
                str(start) if blank else example.text[start:end],
            )
            # In a template, a repeated slot is as likely to be in two alternatives.
            if first.setdefault(slot, text) != text and example not in templates:
                options["many"] = True
    with _at(topic.origin), declared_at(topic.origin):
        intent = Intent(name, description=topic.description)
        for (slot, entity), options in slots.items():
            intent.add_slot(
                (made.get(entity) or made.setdefault(entity, Entity(entity))).slot(slot, **options)
            )
    groups: dict[Group, Origin] = {}
    for example in examples:
        groups.setdefault((_sentence(example),), example.origin)
    intent.add_groups(groups, {})
    for template in templates:
        _add_template(intent, template, draft)
    if not intent.groups:
        draft.note("Intents with no examples are learnt from their name and description", topic.origin, name)
    return intent


def _share(intents: list[Intent], made: dict[str, Entity], draft: Draft) -> None:
    """An intent that never shows such an entity cannot learn it from context, so it takes only the list."""
    for name, kind in draft.kinds.items():
        if kind.in_every_intent and (kind.values or kind.patterns):
            is_open = kind.values and not kind.closed
            entity = entities.make(name, replace(kind, closed=True)) if is_open else made[name]
            for intent in intents:
                if not any(name in (slot.name, slot.entity.name) for slot in intent.slots.values()):
                    intent.add_slot(entity)


def _sentence(example: Example) -> Sentence:
    """`merge` is slow, and needed only where the white space is irregular."""
    text = example.text
    if not example.labels:
        return (" ".join(text.split()),)
    parts: list[str | Gap] = []
    at = len(text) - len(text.lstrip())
    for start, end, slot, _, blank in example.labels:
        parts += text[at:start], Gap(slot, "" if blank else " ".join(text[start:end].split()))
        at = end
    parts.append(text[at:].rstrip())
    sentence = tuple(filter(None, parts))
    return sentence if text.isprintable() and "  " not in text else merge(sentence)


def _add_template(intent: Intent, template: Example, draft: Draft) -> None:
    try:
        with declared_at(template.origin):
            intent.add_template(show(_sentence(template)))
    except IntentRecError:
        draft.note("Patterns that are malformed or too large are left out", template.origin, template.text)


def _none(examples: list[Example], templates: list[Example], draft: Draft) -> dict[str, Origin]:
    none: dict[str, Origin] = {}
    for example in examples:
        if any(label.blank for label in example.labels):
            templates.append(example)
        else:
            none.setdefault(example.text.strip(), example.origin)
    for template in templates:
        draft.note("None examples that are patterns are left out", template.origin, template.text)
    return none


def _spare(intents: list[Intent], made: dict[str, Entity], draft: Draft) -> list[Entity]:
    """Entities that no intent has as a slot, and that would take work to write again."""
    used = {slot.entity for intent in intents for slot in intent.slots.values()}
    spare = []
    for name, kind in draft.kinds.items():
        if made[name] not in used and (kind.values or kind.patterns or kind.builtin):
            draft.note("Entities that no example mentions are in no intent (see add_slot)", kind.origin, name)
            spare.append(made[name])
    return spare
