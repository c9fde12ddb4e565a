"""What was edited since a source was last trained, and which test sentences changed their answer."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from intentrec.declare.spec import EntitySpec, Sentence, SlotSpec, digest
from intentrec.errors import IntentRecError
from intentrec.result import Result
from intentrec.storage import cache, sealed

if TYPE_CHECKING:
    from intentrec.recognizer import IntentRec

# A longer list is remembered by its size and hash alone, which keeps the snapshot small.
_REMEMBERED = 2_000
_SHOWN_EDITS, _SHOWN_ANSWERS = 5, 50

Outline = dict[str, list[str]]


def report_changes(source: str, model: "IntentRec", test_file: Path | None) -> list[str]:
    """The lines to print after a training. The first call for a source has nothing to compare with."""
    folder = cache.root() / "snapshots" / digest(str(Path(source).resolve()))[:32]
    try:
        before = sealed.read(folder, lambda found: {key: found.info[key] for key in ("outline", "answers")})
    except sealed.DamagedError:
        before = {}
    outline, answers = _outline(model), before.get("answers", {})
    lines = list(_edits(before["outline"], outline)) if before else []
    if test_file:
        labels = _read_labels(test_file)
        results = model.parse_batch(list(labels))
        lines += _changed_answers(results, labels, answers, test_file)
        answers = {result.text: [result.intent, _describe(result)] for result in results}
    snapshot = {"outline": outline, "answers": answers}
    if snapshot != before:
        # Training has already warned of a cache that cannot be written.
        with suppress(OSError):
            sealed.write(folder, snapshot, {})
    return lines


def _outline(model: "IntentRec") -> Outline:
    """Each part of the bot, as a list of items that a person can read."""
    settings = ("encoder", "language", "threshold", "negation", "augment")
    outline = {
        "settings": [f"{name}={getattr(model, name)!r}" for name in settings],
        "None examples": _quoted(model._none),
        "unlabelled texts": _quoted(model._unlabeled),
    }
    entities: dict[str, EntitySpec] = {}
    for name, intent in model.intents.items():
        slots = [slot._freeze() for slot in intent._slots.values()]
        entities |= {slot.entity.digest: slot.entity for slot in slots}
        outline[f"intent {name}"] = [
            *_quoted(intent._templates.get(group) or _written(group[0]) for group in intent._groups),
            *map(_slot, slots),
            *(f"response {text!r}" for text in intent.responses),
            *([f"description {intent.description!r}"] if intent.description else []),
        ]
    for entity in entities.values():
        outline.setdefault(f"entity {entity.name}", []).extend(_entity(entity))
    return {part: _shortened(sorted(set(items))) for part, items in outline.items()}


def _quoted(texts: Iterable[str]) -> list[str]:
    return [*map(repr, texts)]


def _written(sentence: Sentence) -> str:
    return "".join(p if isinstance(p, str) else f"{{{': '.join(filter(None, p))}}}" for p in sentence)


def _slot(slot: SlotSpec) -> str:
    options = {
        "required": slot.required,
        "many": slot.many,
        f"default={slot.default!r}": slot.default is not None,
    }
    return f"slot {slot.name} ({', '.join([slot.entity.name, *filter(options.get, options)])})"


def _entity(entity: EntitySpec) -> Iterator[str]:
    options = {
        "closed=True": entity.closed,
        "fuzzy=False": not entity.fuzzy,
        f"pattern={entity.pattern!r}": entity.pattern,
        f"prefer={entity.prefer!r}": entity.builtin,
    }
    yield from filter(options.get, options)
    for value, synonyms in entity.values:
        yield repr(value)
        yield from (f"synonym {synonym!r} of {value!r}" for synonym in synonyms)


def _shortened(items: list[str]) -> list[str]:
    return items if len(items) <= _REMEMBERED else [f"{len(items):,} entries (hash {digest(items)[:6]})"]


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
    if path.suffix.lower() == ".txt":
        try:
            lines = path.read_text(encoding="utf-8-sig").splitlines()
        except (OSError, UnicodeError) as error:
            raise IntentRecError(f"{path} cannot be read as UTF-8 text: {error}.") from None
        return {line.strip(): [] for line in lines if line.strip()}
    from intentrec import formats

    return {row.text: [row.intent] for row in formats.read_rows(path)}


def _describe(result: Result) -> str:
    # A date is shown as it was typed, or "tomorrow" would change its answer every day.
    slots = [
        f"{'not ' * m.negated}{m.slot}={m.value if isinstance(m.value, str) else m.text!r}"
        for m in result.entities
    ]
    details = [*([f"negated {result.negated}"] if result.negated else []), *slots]
    return f"{result.intent} ({', '.join(details)})" if details else str(result.intent)


def _changed_answers(
    results: list[Result], labels: dict[str, list[str | None]], before: dict[str, list[str]], file: Path
) -> list[str]:
    known = [result for result in results if result.text in before]
    if not known:
        return [f"Noted the answers to {len(results):,} sentences of {file}, to compare after the next edit."]
    changed = []
    for result in known:
        intent, answer = before[result.text]
        if answer != _describe(result):
            was, now = intent in labels[result.text], result.intent in labels[result.text]
            verdict = "" if was == now else " [now right]" if now else " [now wrong]"
            changed.append((now - was, f"  {result.text!r}: {answer} -> {_describe(result)}{verdict}"))
    heading = f"{len(changed):,} of {len(known):,} sentences of {file} changed their answer"
    return [
        heading + (":" if changed else "."),
        *_capped([line for _, line in sorted(changed)], _SHOWN_ANSWERS),
    ]
