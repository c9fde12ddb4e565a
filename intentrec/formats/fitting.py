"""Fitting a draft to what declarations allow.

Labels may not overlap, and within an intent a slot has one entity. An entity is only one of listed, a pattern
and built in.
"""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from intentrec import builtin
from intentrec.declare.entity import Entity
from intentrec.declare.spec import unanchored
from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.formats.draft import Draft, DraftEntity, DraftExample, Label, cuts_word
from intentrec.lang.en.forms import CONTRACTION
from intentrec.slots.patterns import Pattern
from intentrec.slots.words import Words
from intentrec.text import MAX_EXAMPLE_LENGTH, UNSPACED

# Only where a built-in matches is used, so any fixed moment will do.
_NOW = datetime(2024, 1, 15, tzinfo=UTC)
# The 5 of "5kg", and any word of a script that has no spaces round it.
_MAY_BE_CUT = re.compile(rf"^\d+$|[{UNSPACED}\uac00-\ud7af]")


def fit(draft: Draft, examples: list[DraftExample]) -> list[DraftExample]:
    """The examples with their final labels, in text order. The draft's entities and slots follow suit."""
    examples, wholes = list(_usable(examples, draft)), {}
    if composites := {name for name, entity in draft.entities.items() if entity.parts}:
        for number, example in enumerate(examples):
            wholes[number] = [label for label in example.labels if label.entity in composites]
            others = (label for label in example.labels if label.entity not in composites)
            examples[number] = example._replace(labels=tuple(others))
    examples = [_flat(example, draft) if example.labels else example for example in examples]
    _note_cut_words(examples, draft)
    _fit_entities(draft, examples + draft.templates)
    if any(entity.everywhere for entity in draft.entities.values()):
        finder = _Finder(draft)
        examples = [finder.label(example) if example.intent else example for example in examples]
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


def _usable(examples: list[DraftExample], draft: Draft) -> Iterator[DraftExample]:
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


def _flat(example: DraftExample, draft: Draft) -> DraftExample:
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
    return DraftExample(example.text, example.intent, tuple(sorted(kept)), example.origin)


def _note_cut_words(examples: list[DraftExample], draft: Draft) -> None:
    what = "Labels that cut a word teach little (check where they start and end)"
    for text, _, labels, origin in examples:
        for start, end, _, _, blank in labels:
            if not blank and cuts_word(text, start, end) and not _MAY_BE_CUT.search(text[start:end]):
                draft.note(what, origin, text[start:end])


def _composed(example: DraftExample, wholes: list[Label], draft: Draft) -> DraftExample:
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


def _new_names(draft: Draft, examples: list[DraftExample]) -> dict[tuple[str | None, str, str], str]:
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


def _renamed(example: DraftExample, names: dict[tuple[str | None, str, str], str]) -> DraftExample:
    labels = (
        label._replace(slot=names.get((example.intent, *label[2:4]), label.slot)) for label in example.labels
    )
    return example._replace(labels=tuple(labels))


def _fit_entities(draft: Draft, examples: list[DraftExample]) -> None:
    """Leave each entity with one way of matching, which agrees with its labels."""
    labelled: defaultdict[str, dict[str, Origin]] = defaultdict(dict)
    for text, _, labels, origin in examples:
        for label in labels:
            labelled[label.entity].setdefault("" if label.blank else text[label.start : label.end], origin)
    for name, origins in labelled.items():
        draft.entity(name, next(iter(origins.values())))
    for name, entity in draft.entities.items():
        texts = [" ".join(text.split()) for text in labelled[name] if text]
        if entity.builtin:
            _fit_builtin(name, entity, texts, draft)
        if entity.patterns:
            _fit_patterns(name, entity, texts, draft)
        if not (entity.builtin or entity.patterns) and (entity.closed or entity.labels_are_values):
            _list_labels(entity, texts, draft)
        entity.closed = entity.closed and bool(entity.values)


def _builtin_spans(kind: str, text: str, language: str) -> list[tuple[int, int]]:
    return [(match.start, match.end) for match in builtin.find(kind, text, language=language, now=_NOW)]


def _pattern_spans(pattern: Pattern, text: str) -> list[tuple[int, int]]:
    """Raises IntentRecWarning where the pattern runs out of time, so that it is not tried on every text."""
    with warnings.catch_warnings(action="error", category=IntentRecWarning):
        return pattern.find(text)


def _fit_builtin(name: str, entity: DraftEntity, texts: list[str], draft: Draft) -> None:
    wanted, entity.builtin, language = entity.builtin or "", None, draft.model_language
    try:
        builtin.check(wanted, language)
    except IntentRecError:
        draft.note(f"Built-ins that cannot read {language!r} are learnt from examples", entity.origin, name)
        return
    unread = [text for text in texts if not _builtin_spans(wanted, text, language)]
    if entity.values or entity.patterns or (entity.learnt and unread):
        draft.note("Entities with values that their built-in cannot read lose it", entity.origin, name)
        return
    entity.builtin = wanted
    for text in unread:
        draft.note(
            f"Labelled texts that the built-in {wanted!r} cannot read give no value", entity.origin, text
        )


def _fit_patterns(name: str, entity: DraftEntity, texts: list[str], draft: Draft) -> None:
    pattern, entity.patterns = _joined(sorted(set(entity.patterns)), entity.case_sensitive), []
    try:
        Entity(name, pattern=pattern)
        compiled = Pattern(pattern, name)
        agrees = all((0, len(text)) in _pattern_spans(compiled, text) for text in texts)
    except (IntentRecError, IntentRecWarning):
        draft.note("Patterns that are invalid or too slow are left out", entity.origin, name)
        return
    if agrees and not entity.values:
        entity.patterns = [pattern]
    else:
        draft.note("Entities with values that their pattern does not match lose it", entity.origin, name)


def _joined(patterns: list[str], case_sensitive: bool) -> str:
    pattern = patterns[0]
    if len(patterns) > 1:
        pattern = "|".join(map(unanchored, patterns))
        if re.search(r"\\[1-9]", pattern):
            pattern = f"(?|{pattern})"  # Each option keeps its own group numbers.
    has_letters = any(map(str.isalpha, re.sub(r"\\.", "", pattern)))
    return f"(?i){pattern}" if has_letters and not (case_sensitive or pattern.startswith("(?i)")) else pattern


def _list_labels(entity: DraftEntity, texts: list[str], draft: Draft) -> None:
    known = {text.casefold() for text in entity.texts()}
    entity.closed = entity.closed and bool(known or entity.labels_are_values)
    for text in sorted(texts) if entity.closed or entity.labels_are_values else ():
        if text.casefold() not in known:
            known.add(text.casefold())
            entity.add(text)
            if not entity.labels_are_values:
                draft.note("Labelled texts that a closed entity lacked are added to it", entity.origin, text)


class _Finder:
    """Labels what a tool finds by itself, so that those examples do not teach "this is no value"."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        entities = sorted((name, entity) for name, entity in draft.entities.items() if entity.everywhere)
        self._patterns = {
            name: Pattern(entity.patterns[0], name) for name, entity in entities if entity.patterns
        }
        self._builtins = {name: entity.builtin for name, entity in entities if entity.builtin}
        self._listed: dict[str, str] = {}
        self._longest: dict[str, int] = {}  # by first word
        self._exact: dict[str, set[str]] = {}
        for name, entity in entities:
            texts = entity.texts()
            if entity.case_sensitive:
                self._exact[name] = set(texts)
            for words in filter(None, map(Words, texts)):
                self._listed.setdefault(words.phrase(), name)
                self._longest[words.folded[0]] = max(len(words), self._longest.get(words.folded[0], 0))

    def label(self, example: DraftExample) -> DraftExample:
        """The author's labels stay. Of mentions that overlap, the longest wins."""
        labels = list(example.labels)
        for start, end, name in sorted(self._find(example.text), key=lambda found: found[0] - found[1]):
            if all(end <= label.start or label.end <= start for label in labels):
                labels.append(Label(start, end, name, name))
        return example._replace(labels=tuple(sorted(labels)))

    def _find(self, text: str) -> Iterator[tuple[int, int, str]]:
        words = Words(text)
        for first, word in enumerate(words.folded):
            for last in range(first, min(first + self._longest.get(word, 0), len(words))):
                name = self._listed.get(words.phrase(first, last + 1))
                start, end = words.starts[first], words.ends[last]
                in_case = name not in self._exact or text[start:end] in self._exact[name]
                if name and in_case and not _splits_contraction(text, start, end):
                    yield start, end, name
        for name, pattern in list(self._patterns.items()):
            try:
                yield from ((*span, name) for span in _pattern_spans(pattern, text))
            except IntentRecWarning:
                origin = self._draft.entities[name].origin
                self._draft.note("Patterns that are too slow are not looked for in examples", origin, name)
                del self._patterns[name]
        for name, kind in self._builtins.items():
            yield from ((*span, name) for span in _builtin_spans(kind, text, self._draft.model_language))


def _splits_contraction(text: str, start: int, end: int) -> bool:
    """The values "can" and "m" are not in "can't" and "I'm", but "Ann" is in "Ann's"."""
    return bool(
        CONTRACTION.match(text, end) or re.fullmatch(r"\w['’][a-z]{1,2}", text[max(start - 2, 0) : end])
    )
