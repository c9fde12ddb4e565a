"""Entities (kinds of value) and slots (the roles that they play in an intent)."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Literal

from intentrec import builtin
from intentrec.declare.checks import check_list, check_text
from intentrec.declare.spec import EntitySpec, SlotSpec, dump_default, restore_default
from intentrec.declare.tracking import Tracked
from intentrec.errors import IntentRecError, IntentRecWarning


class Entity(Tracked):
    """A kind of value: listed, found from context, matched by a pattern, or built in."""

    def __init__(
        self,
        name: str,
        values: Iterable[str] | Mapping[str, Iterable[str]] = (),
        *,
        closed: bool = False,
        fuzzy: bool = True,
        case_sensitive: bool = False,
        pattern: str | None = None,
    ) -> None:
        super().__init__()
        self._name = check_text(name, "An entity's name")
        self._closed, self._fuzzy, self._case_sensitive = bool(closed), bool(fuzzy), bool(case_sensitive)
        self._pattern = None if pattern is None else self._check_pattern(pattern)
        self._builtin: str | None = None
        self._prefer = "future"
        self._values: dict[str, tuple[str, ...]] = {}
        self._edits = 0
        self._frozen: tuple[int, EntitySpec] | None = None
        if isinstance(values, Mapping):
            for value, synonyms in values.items():
                self.add(value, synonyms=synonyms)
        else:
            for value in check_list(values, f"The values of entity {name!r}"):
                self.add(value)

    @classmethod
    def builtin(cls, kind: str, *, prefer: Literal["future", "past"] = "future") -> "Entity":
        """An entity that is resolved to a number, a date and so on. Its name is its kind."""
        builtin.check(kind, "en")
        if prefer not in ("future", "past"):
            raise IntentRecError(f"prefer={prefer!r} is not possible. Pass 'future' or 'past'.")
        entity = cls(kind)
        entity._builtin, entity._prefer = kind, prefer
        return entity

    @classmethod
    def from_spec(cls, spec: EntitySpec) -> "Entity":
        """The entity whose `spec()` this is. Its values are not checked again."""
        entity = cls(spec.name, closed=spec.closed, fuzzy=spec.fuzzy, case_sensitive=spec.case_sensitive)
        entity._pattern, entity._builtin, entity._prefer = spec.pattern, spec.builtin, spec.prefer
        entity._values, entity._frozen = dict(spec.values), (0, spec)
        return entity

    @property
    def name(self) -> str:
        return self._name

    @property
    def kind(self) -> str | None:
        """The kind of a built-in entity, else None."""
        return self._builtin

    @property
    def values(self) -> Mapping[str, tuple[str, ...]]:
        """The listed values with their synonyms, in the order of declaration."""
        return MappingProxyType(self._values)

    def add(self, value: str, synonyms: Iterable[str] = ()) -> None:
        """List a value. Its synonyms are reported as this value."""
        if self._pattern or self._builtin:
            raise IntentRecError(
                f"Entity {self._name!r} is {'built in' if self._builtin else 'a pattern'}, so it cannot "
                f"list the value {value!r}. Declare another entity for listed values."
            )
        value = check_text(value, f"A value of entity {self._name!r}")
        known = self._values.get(value, ())
        if synonyms != ():
            what = f"synonyms of {value!r} in entity {self._name!r}"
            added = (check_text(text, f"One of the {what}") for text in check_list(synonyms, f"The {what}"))
            known = tuple(sorted({*known, *added} - {value}))
        self._values[value] = known
        self._edits += 1
        self.mark_changed()

    def slot(
        self,
        name: str,
        *,
        required: bool = False,
        default: Any = None,
        many: bool = False,
        description: str | None = None,
    ) -> "Slot":
        """A role for this entity, such as `origin` for a city."""
        name = check_text(name, f"The name of a slot of entity {self._name!r}")
        if description is not None:
            description = check_text(description, f"The description of slot {name!r}")
        if many and default is not None:
            default = list(default) if isinstance(default, list | tuple) else [default]
        return Slot(name, self, bool(required), default, bool(many), description)

    def __call__(self, text: str) -> "Filled":
        """This entity, with the text that it has in one example."""
        return self.slot(self._name)(text)

    def __repr__(self) -> str:
        return f"Entity({self._name!r})"

    def _check_pattern(self, pattern: str) -> str:
        import regex

        check_text(pattern, f"The pattern of entity {self._name!r}")
        if "\b" in pattern:
            raise IntentRecError(
                f"The pattern {pattern!r} of entity {self._name!r} holds a backspace, so it can never match. "
                r'For a word boundary, write a raw string: r"\b".'
            )
        try:
            regex.compile(pattern)
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            raise IntentRecError(
                f"The pattern {pattern!r} of entity {self._name!r} is not a regular expression: {error}."
            ) from None
        return pattern

    def _check_synonyms(self, listed: Iterable[tuple[str, Iterable[str]]]) -> None:
        owners: dict[str, str] = {}
        for value, synonyms in listed:
            for synonym in synonyms:
                if (first := owners.setdefault(synonym.casefold(), value)) != value:
                    message = (
                        f"In entity {self._name!r}, {synonym!r} stands for both {first!r} and {value!r}, "
                        "but can give only one. Keep it under one, or make it a value of its own."
                    )
                    warnings.warn(message, IntentRecWarning, stacklevel=3)
                    return

    def spec(self) -> EntitySpec:
        # Counting edits, rather than clearing the copy, holds when another thread adds a value meanwhile.
        edits = self._edits
        if self._frozen is None or self._frozen[0] != edits:
            listed = tuple(sorted(self._values.items()))
            self._check_synonyms(listed)
            options = self._closed, self._fuzzy, self._pattern, self._builtin, self._prefer
            self._frozen = edits, EntitySpec(self._name, listed, *options, self._case_sensitive)
        return self._frozen[1]


@dataclass(frozen=True)
class Slot:
    """An entity in a role. Made by `Entity.slot`."""

    name: str
    entity: Entity
    required: bool = False
    default: Any = None
    many: bool = False
    description: str | None = field(default=None, repr=False)
    schema: dict[str, Any] | None = field(default=None, repr=False, compare=False)  # as in `SlotSpec`

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and isinstance(self.entity, Entity)):
            raise IntentRecError("A slot needs a name and an Entity. Make it with entity.slot('name').")
        try:
            # As a model gives it back, so that the fingerprint is the same before and after storing.
            object.__setattr__(self, "default", restore_default(dump_default(self.default)))
        except TypeError:
            raise IntentRecError(
                f"The default of slot {self.name!r} is a {type(self.default).__name__}, which a model cannot "
                "store. Use a string, a number, or a value of the kind that a built-in entity gives."
            ) from None

    def __call__(self, text: str) -> "Filled":
        """This slot, with the text that it has in one example."""
        return Filled(self, check_text(text, f"The example text of slot {self.name!r}"))

    def spec(self) -> SlotSpec:
        options = self.required, self.default, self.many, self.description, self.schema
        return SlotSpec(self.name, self.entity.spec(), *options)


@dataclass(frozen=True)
class Filled:
    slot: Slot
    text: str
