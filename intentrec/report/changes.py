"""What was edited since a source was last trained, and which test sentences changed their answer.

Logs, None examples and test sentences are users' messages, so a snapshot holds only their hashes.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from intentrec.declare.spec import EntitySpec, Sentence, SlotSpec, digest
from intentrec.result import Result
from intentrec.storage import cache, sealed

if TYPE_CHECKING:
    from intentrec.recognizer import IntentRec

# A longer list is remembered by its size and hash alone, which keeps the snapshot small.
_REMEMBERED = 2_000
_SHOWN_EDITS, _SHOWN_ANSWERS = 5, 50

Outline = dict[str, list[str]]
Noted = dict[str, Any]


def report_changes(source: str, model: "IntentRec", test_file: Path | None) -> list[str]:
    """The lines to print after a training. The first call for a source has nothing to compare with."""
    folder = cache.entry("snapshots", digest(str(Path(source).resolve())))
    cache.evict(folder.parent)
    try:
        before = sealed.read(folder, lambda found: {key: found.info[key] for key in ("outline", "answers")})
    except sealed.DamagedError:
        before = {}
    outline, answers = _outline(model), before.get("answers", {})
    lines = list(_edits(before["outline"], outline)) if before else []
    if test_file:
        labels = _read_labels(test_file)
        listed = {value for entity in _entities(model) for value, _ in entity.values}
        latest = {result.text: _answer(result, listed) for result in model.parse_batch(list(labels))}
        lines += _changed_answers(latest, labels, answers, test_file)
        answers = {_key(text): answer for text, answer in latest.items()}
    snapshot = {"outline": outline, "answers": answers}
    if snapshot != before:
        # Training has already warned of a cache that cannot be written.
        with suppress(OSError):
            sealed.write(folder, snapshot | cache.HASHED, {})
    return lines


def _key(text: str) -> str:
    return digest(text)[:16]


def _entities(model: "IntentRec") -> Iterable[EntitySpec]:
    return {
        slot.entity.digest: slot.entity for intent in model.spec().intents for slot in intent.slots
    }.values()


def _outline(model: "IntentRec") -> Outline:
    """Each part of the bot, as a list of items that a person can read."""
    settings = ("encoder", "language", "threshold", "negation", "augment")
    outline = {
        "settings": [f"{name}={getattr(model, name)!r}" for name in settings],
        "None examples": _summed(model.none_examples),
        "unlabelled texts": _summed(model.unlabeled),
    }
    for name, intent in model.intents.items():
        outline[f"intent {name}"] = [
            *(repr(intent.templates.get(group) or _written(group[0])) for group in intent.groups),
            *(_slot(slot.spec()) for slot in intent.slots.values()),
            *(f"response {text!r}" for text in intent.responses),
            *([f"description {intent.description!r}"] if intent.description else []),
            *([] if intent.threshold is None else [f"threshold={intent.threshold!r}"]),
        ]
    for entity in _entities(model):
        outline.setdefault(f"entity {entity.name}", []).extend(_entity(entity))
    return {
        part: sorted(set(items)) if len(items) <= _REMEMBERED else _summed(items)
        for part, items in outline.items()
    }


def _summed(items: Collection[str]) -> list[str]:
    return [f"{len(items):,} entries (hash {digest(sorted(items))[:6]})"] if items else []


def _written(sentence: Sentence) -> str:
    return "".join(p if isinstance(p, str) else f"{{{': '.join(filter(None, p))}}}" for p in sentence)


def _slot(slot: SlotSpec) -> str:
    options = {
        "required": slot.required,
        "many": slot.many,
        f"default={slot.default!r}": slot.default is not None,
        f"description {slot.description!r}": slot.description,
    }
    return f"slot {slot.name} ({', '.join([slot.entity.name, *filter(options.get, options)])})"


def _entity(entity: EntitySpec) -> Iterator[str]:
    options = {
        "closed=True": entity.closed,
        "fuzzy=False": not entity.fuzzy,
        "case_sensitive=True": entity.case_sensitive,
        f"pattern={entity.pattern!r}": entity.pattern,
        f"prefer={entity.prefer!r}": entity.builtin,
    }
    yield from filter(options.get, options)
    for value, synonyms in entity.values:
        yield repr(value)
        yield from (f"synonym {synonym!r} of {value!r}" for synonym in synonyms)


def _edits(before: Outline, after: Outline) -> Iterator[str]:
    for part in sorted(before.keys() | after.keys()):
        if part not in before or part not in after:
            yield f"{'Added' if part in after else 'Removed'} {part}"
        elif before[part] != after[part]:
            yield f"Edited {part}"
            for sign, first, second in (("-", before, after), ("+", after, before)):
                items = sorted(set(first[part]) - set(second[part]))
                yield from _capped([f"  {sign} {item}" for item in items], _SHOWN_EDITS)


def _capped(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most + 1 else [*lines[:most], f"  ... and {len(lines) - most:,} more"]


def _read_labels(path: Path) -> dict[str, list[str | None]]:
    """Each sentence with its labels. A text file holds one sentence a line, and no labels."""
    from intentrec import formats

    if path.suffix.lower() == ".txt":
        return {entry.text: [] for entry in formats.read_logs(path)}
    return {row.text: [row.intent] for row in formats.read_rows(path)}


def _answer(result: Result, listed: set[str]) -> Noted:
    """An unlisted value is kept as its place in the text, so "tomorrow" is also the same each day."""
    slots = [
        [f"{'not ' * m.negated}{m.slot}", m.start, m.end, m.value if m.value in listed else None]
        for m in result.entities
    ]
    return {"intent": result.intent, "negated": result.negated, "slots": slots}


def _describe(answer: Noted, text: str) -> str:
    details = [f"negated {answer['negated']}"] if answer["negated"] else []
    details += (f"{slot}={value or text[start:end]!r}" for slot, start, end, value in answer["slots"])
    return f"{answer['intent']} ({', '.join(details)})" if details else str(answer["intent"])


def _changed_answers(
    answers: dict[str, Noted], labels: dict[str, list[str | None]], before: dict[str, Noted], file: Path
) -> list[str]:
    known = {text: before[_key(text)] for text in answers if _key(text) in before}
    if not known:
        return [f"Noted the answers to {len(answers):,} sentences of {file}, to compare after the next edit."]
    changed = []
    for text, earlier in known.items():
        old, new = _describe(earlier, text), _describe(answers[text], text)
        if old != new:
            was, now = earlier["intent"] in labels[text], answers[text]["intent"] in labels[text]
            verdict = "" if was == now else " [now right]" if now else " [now wrong]"
            changed.append((now - was, f"  {text!r}: {old} -> {new}{verdict}"))
    heading = f"{len(changed):,} of {len(known):,} sentences of {file} changed their answer"
    return [
        heading + (":" if changed else "."),
        *_capped([line for _, line in sorted(changed)], _SHOWN_ANSWERS),
    ]
