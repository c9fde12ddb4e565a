"""From a draft to declarations."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from intentrec.declare.entity import Entity
from intentrec.declare.intent import Intent
from intentrec.declare.sentence import merge
from intentrec.declare.spec import Gap, Group, Sentence, show
from intentrec.declare.tracking import Origin, declared_at
from intentrec.errors import IntentRecError
from intentrec.formats import fitting, rows
from intentrec.formats.draft import Draft, DraftEntity, DraftExample, Label, Row, name_key
from intentrec.text import closest, same_language, spoken


@dataclass
class Project:
    """A file's declarations. `notes` says what was changed or left out, and `spare` holds unused entities."""

    intents: list[Intent]
    none: dict[str, Origin]
    language: str | None
    notes: list[str]
    spare: list[Entity]

    def misfits(self, intents: Collection[str], language: str) -> Iterator[str]:
        """Notes on what does not agree with the bot that this is added to."""
        if self.language and not same_language(self.language, language):
            yield (
                f"The file is in {self.language!r}, but the model's language is {language!r}. "
                f"Write IntentRec(language={self.language!r})."
            )
        by_words = {spoken(name): name for name in intents}
        for intent in self.intents:
            if intent.name not in intents and (alike := by_words.get(spoken(intent.name))):
                yield (
                    f"{intent.origin}: {intent.name!r} becomes an intent of its own beside {alike!r}. "
                    "If they are one, spell them alike."
                )


def project(draft: Draft, none: set[str]) -> Project:
    """`none` names the intents whose examples become None examples."""
    fitted = fitting.fit(draft, [_example(row, draft) for row in draft.rows] + draft.examples)
    for example in fitted + draft.templates:
        if example.intent is not None:
            draft.intent(example.intent, example.origin)
    if unknown := [name for name in none if not draft.intents_under(name)]:
        close = closest(min(unknown), draft.intents)
        step = f"Did you mean {close!r}?" if close else "Check the name."
        raise IntentRecError(f"There is no intent {min(unknown)!r} to make None examples of. {step}")
    none = {member for name in none for member in draft.intents_under(name)}
    examples, templates = _by_intent(fitted, none), _by_intent(draft.templates, none)
    spellings: dict[str, str] = {}
    for name, drafted in draft.intents.items():
        if (first := spellings.setdefault(name_key(name), name)) != name:
            draft.note("Intents whose names look alike are kept apart", drafted.origin, (first, name))
    made = {}
    for name, entity in draft.entities.items():
        with declared_at(entity.origin):
            made[name] = _entity(name, entity)
    intents = [
        _intent(name, examples[name], templates[name], made, draft)
        for name in draft.intents
        if name not in none
    ]
    _share(intents, made, draft)
    none_examples = _none(examples[None], templates[None], draft)
    spare = _spare(intents, made, draft)
    return Project(intents, none_examples, draft.language, draft.notes(), spare)


def _example(row: Row, draft: Draft) -> DraftExample:
    spans = list(row.spans)
    for slot, value in rows.slot_values(row) if row.extra and not spans else ():
        if span := rows.locate(value, slot, row.text, spans):
            spans.append(span)
        else:
            draft.note("Values under 'slots' that are not in their sentence are left out", row.origin, slot)
    return DraftExample(row.text, row.intent, tuple([Label(*span, span[2]) for span in spans]), row.origin)


def _by_intent(examples: list[DraftExample], none: set[str]) -> dict[str | None, list[DraftExample]]:
    grouped: dict[str | None, list[DraftExample]] = defaultdict(list)
    for example in examples:
        grouped[None if example.intent in none else example.intent].append(example)
    return grouped


def _entity(name: str, entity: DraftEntity) -> Entity:
    if entity.builtin:
        return Entity.builtin(entity.builtin)
    if entity.patterns:
        return Entity(name, pattern=entity.patterns[0])
    return Entity(
        name, entity.values, closed=entity.closed, fuzzy=entity.fuzzy, case_sensitive=entity.case_sensitive
    )


def _intent(
    name: str,
    examples: list[DraftExample],
    templates: list[DraftExample],
    made: dict[str, Entity],
    draft: Draft,
) -> Intent:
    drafted = draft.intents[name]
    slots = {key: dict(options) for key, options in drafted.slots.items()}
    for number, example in enumerate(examples + templates):
        first: dict[str, str] = {}
        for start, end, slot, entity, blank in example.labels:
            options = slots.setdefault((slot, entity), {})
            text = str(start) if blank else example.text[start:end]
            # In a template, a repeated slot is as likely to be in two alternatives.
            if first.setdefault(slot, text) != text and number < len(examples):
                options["many"] = True
    with declared_at(drafted.origin):
        intent = Intent(name, description=drafted.description)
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
        draft.note(
            "Intents with no examples are learnt from their name and description", drafted.origin, name
        )
    return intent


def _share(intents: list[Intent], made: dict[str, Entity], draft: Draft) -> None:
    """An intent that never shows such an entity cannot learn it from context, so it takes only the list."""
    for name, drafted in draft.entities.items():
        if drafted.in_every_intent and (drafted.values or drafted.patterns):
            is_open = drafted.values and not drafted.closed
            entity = _entity(name, replace(drafted, closed=True)) if is_open else made[name]
            for intent in intents:
                if not any(name in (slot.name, slot.entity.name) for slot in intent.slots.values()):
                    with declared_at(drafted.origin):
                        intent.add_slot(entity)


def _sentence(example: DraftExample) -> Sentence:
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


def _add_template(intent: Intent, template: DraftExample, draft: Draft) -> None:
    try:
        with declared_at(template.origin):
            intent.add_template(show(_sentence(template)))
    except IntentRecError:
        draft.note("Patterns that are malformed or too large are left out", template.origin, template.text)


def _none(examples: list[DraftExample], templates: list[DraftExample], draft: Draft) -> dict[str, Origin]:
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
    for name, drafted in draft.entities.items():
        if made[name] not in used and (drafted.values or drafted.patterns or drafted.builtin):
            draft.note(
                "Entities that no example mentions are in no intent (see add_slot)", drafted.origin, name
            )
            spare.append(made[name])
    return spare
