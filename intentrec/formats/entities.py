"""Fitting another tool's entity to an `Entity`, which is only one of listed, a pattern and built in."""

import re
import warnings
from collections import defaultdict
from datetime import UTC, datetime

from intentrec import builtin
from intentrec.declare.entity import Entity
from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError, IntentRecWarning
from intentrec.formats.draft import Draft, Example, Kind
from intentrec.slots.patterns import Pattern

# Only where a built-in matches is used, so any fixed moment will do.
_NOW = datetime(2024, 1, 15, tzinfo=UTC)


def settle(draft: Draft, examples: list[Example]) -> None:
    """Leave each kind with one way of matching, which agrees with its labels."""
    labelled: defaultdict[str, dict[str, Origin]] = defaultdict(dict)
    for text, _, labels, origin in examples:
        for label in labels:
            labelled[label.entity].setdefault("" if label.blank else text[label.start : label.end], origin)
    for name, origins in labelled.items():
        draft.kind(name, next(iter(origins.values())))
    for name, kind in draft.kinds.items():
        texts = [" ".join(text.split()) for text in labelled[name] if text]
        if kind.builtin:
            _settle_builtin(name, kind, texts, draft)
        if kind.patterns:
            _settle_patterns(name, kind, texts, draft)
        if not (kind.builtin or kind.patterns) and (kind.closed or kind.labels_are_values):
            _list_labels(kind, texts, draft)
        kind.closed = kind.closed and bool(kind.values)


def make(name: str, kind: Kind) -> Entity:
    if kind.builtin:
        return Entity.builtin(kind.builtin)
    if kind.patterns:
        return Entity(name, pattern=kind.patterns[0])
    return Entity(name, kind.values, closed=kind.closed, fuzzy=kind.fuzzy, case_sensitive=kind.case_sensitive)


def builtin_spans(kind: str, text: str, language: str) -> list[tuple[int, int]]:
    return [(match.start, match.end) for match in builtin.find(kind, text, language=language, now=_NOW)]


def pattern_spans(pattern: Pattern, text: str) -> list[tuple[int, int]]:
    """Raises IntentRecWarning where the pattern runs out of time, so that it is not tried on every text."""
    with warnings.catch_warnings(action="error", category=IntentRecWarning):
        return pattern.find(text)


def _settle_builtin(name: str, kind: Kind, texts: list[str], draft: Draft) -> None:
    wanted, kind.builtin, language = kind.builtin or "", None, draft.spoken
    try:
        builtin.check(wanted, language)
    except IntentRecError:
        draft.note(f"Built-ins that cannot read {language!r} are learnt from examples", kind.origin, name)
        return
    unread = [text for text in texts if not builtin_spans(wanted, text, language)]
    if kind.values or kind.patterns or (kind.learnt and unread):
        draft.note("Entities with values that their built-in cannot read lose it", kind.origin, name)
        return
    kind.builtin = wanted
    for text in unread:
        draft.note(
            f"Labelled texts that the built-in {wanted!r} cannot read give no value", kind.origin, text
        )


def _settle_patterns(name: str, kind: Kind, texts: list[str], draft: Draft) -> None:
    pattern, kind.patterns = _joined(sorted(set(kind.patterns)), kind.case_sensitive), []
    try:
        Entity(name, pattern=pattern)
        compiled = Pattern(pattern, name)
        agrees = all((0, len(text)) in pattern_spans(compiled, text) for text in texts)
    except (IntentRecError, IntentRecWarning):
        draft.note("Patterns that are invalid or too slow are left out", kind.origin, name)
        return
    if agrees and not kind.values:
        kind.patterns = [pattern]
    else:
        draft.note("Entities with values that their pattern does not match lose it", kind.origin, name)


def _joined(patterns: list[str], case_sensitive: bool) -> str:
    pattern = patterns[0]
    if len(patterns) > 1:
        # Within a choice, anchors would mean the whole message and not the whole value.
        pattern = "|".join(re.sub(r"^\^|(?<!\\)\$$", "", option) for option in patterns)
        if re.search(r"\\[1-9]", pattern):
            pattern = f"(?|{pattern})"  # Each option keeps its own group numbers.
    has_letters = any(map(str.isalpha, re.sub(r"\\.", "", pattern)))
    return f"(?i){pattern}" if has_letters and not (case_sensitive or pattern.startswith("(?i)")) else pattern


def _list_labels(kind: Kind, texts: list[str], draft: Draft) -> None:
    known = {text.casefold() for value, synonyms in kind.values.items() for text in (value, *synonyms)}
    kind.closed = kind.closed and bool(known or kind.labels_are_values)
    for text in sorted(texts) if kind.closed or kind.labels_are_values else ():
        if text.casefold() not in known:
            known.add(text.casefold())
            kind.add(text)
            if not kind.labels_are_values:
                draft.note("Labelled texts that a closed entity lacked are added to it", kind.origin, text)
