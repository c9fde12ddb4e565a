"""The frozen, canonical form of a bot: all that training sees, and all that the fingerprint covers."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from intentrec.text import is_english
from intentrec.values import Money, Range, Temperature


class Gap(NamedTuple):
    """The place of a slot in a sentence. `text` is empty where the author gave no value."""

    slot: str
    text: str = ""


# Literal pieces carry their own spaces, and no two of them are neighbours.
Sentence = tuple[str | Gap, ...]
# One declaration: a single sentence, or all the sentences of a template.
Group = tuple[Sentence, ...]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=repr).encode()).hexdigest()


def show(sentence: Sentence) -> str:
    """The sentence as a person would quote it, with `{slot}` for a gap that has no text."""
    return "".join(part if isinstance(part, str) else part.text or f"{{{part.slot}}}" for part in sentence)


def unanchored(pattern: str) -> str:
    """Authors anchor a pattern to mean the whole value, not the whole message."""
    return re.sub(r"^(\(\?[a-zA-Z]+\))?(?:\^|\\A)|(?<!\\)(?:\$|\\[Zz])$", r"\1", pattern)


@dataclass(frozen=True, eq=False)
class EntitySpec:
    name: str
    values: tuple[tuple[str, tuple[str, ...]], ...]  # (canonical value, synonyms), sorted
    closed: bool
    fuzzy: bool
    pattern: str | None
    builtin: str | None
    prefer: str
    case_sensitive: bool = False

    @cached_property
    def digest(self) -> str:
        """Identifies the content. Two entities may share a name, so this is the key to index them by."""
        options = self.closed, self.fuzzy, self.pattern, self.builtin, self.prefer, self.case_sensitive
        return digest([self.name, self.values, *options])


@dataclass(frozen=True)
class SlotSpec:
    name: str
    entity: EntitySpec
    required: bool
    default: Any
    many: bool
    description: str | None = None
    # The JSON Schema of one value, where a tool or a type says more than the entity. Training ignores it.
    schema: dict[str, Any] | None = field(default=None, compare=False)

    @property
    def names(self) -> list[str]:
        """What the author calls its values, the most telling first."""
        return [self.entity.name, self.name, *(self.description or "").split()]

    def canonical(self) -> list[Any]:
        return [self.name, self.entity.digest, self.required, self.default, self.many, self.description]


@dataclass(frozen=True)
class IntentSpec:
    name: str
    groups: tuple[Group, ...]
    slots: tuple[SlotSpec, ...]  # by name
    description: str | None
    responses: tuple[str, ...]

    def sentences(self) -> Iterator[Sentence]:
        return (sentence for group in self.groups for sentence in group)

    def implied_slots(self) -> list[SlotSpec]:
        """The slots that no example shows. With examples and no description, those are only asked for."""
        if self.groups and not self.description:
            return []
        shown = {part.slot for sentence in self.sentences() for part in sentence if isinstance(part, Gap)}
        return [slot for slot in self.slots if slot.name not in shown]

    def canonical(self) -> list[Any]:
        slots = [slot.canonical() for slot in self.slots]
        return [self.name, self.groups, slots, self.description, self.responses]


@dataclass(frozen=True)
class Spec:
    """Every collection is sorted and free of repeats, so the order of declaration cannot matter."""

    intents: tuple[IntentSpec, ...]
    none: tuple[str, ...]
    unlabeled: tuple[str, ...]
    language: str
    negation: bool
    augment: bool | int

    @property
    def english(self) -> bool:
        return is_english(self.language)

    def parts(self) -> dict[str, str]:
        """The digest of each part, under the words that an error uses for it."""
        parts: dict[str, Any] = {f"intent {intent.name!r}": intent.canonical() for intent in self.intents}
        parts |= {"the None examples": self.none, "the unlabelled texts": self.unlabeled}
        parts |= {"language": self.language, "negation": self.negation, "augment": self.augment}
        return {name: digest(part) for name, part in parts.items()}

    def fingerprint(self, encoder_revision: str, recipe: int) -> str:
        intents = [intent.canonical() for intent in self.intents]
        settings = [self.language, self.negation, self.augment]
        return digest([intents, self.none, self.unlabeled, settings, encoder_revision, recipe])


_RESTORE: dict[str, Callable[..., Any]] = {
    "list": lambda *items: list(items),
    "Decimal": Decimal,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "datetime": datetime.fromisoformat,
    "timedelta": timedelta,
    "Money": Money,
    "Range": Range,
    "Temperature": Temperature,
}


def dump_default(value: Any) -> Any:
    """A slot's default as JSON, with its type. Raises TypeError for one that could not be restored."""
    kind = type(value).__name__
    if value is None or type(value) in (str, int, float, bool):
        return value
    if type(value) in (Decimal, date, time, datetime):
        return [kind, str(value)]
    if type(value) is timedelta:
        return [kind, value.days, value.seconds, value.microseconds]
    if type(value) in (list, Money, Range, Temperature):
        return [kind, *map(dump_default, value if kind == "list" else astuple(value))]
    raise TypeError(kind)


def restore_default(stored: Any) -> Any:
    return _RESTORE[stored[0]](*map(restore_default, stored[1:])) if isinstance(stored, list) else stored
