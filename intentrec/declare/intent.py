"""An intent: something that a user may ask for, declared by examples."""

import warnings
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, Self

from intentrec import builtin
from intentrec.declare import tools
from intentrec.declare.checks import check_list, check_text, check_threshold
from intentrec.declare.entity import Entity, Filled, Slot
from intentrec.declare.sentence import expand, join
from intentrec.declare.spec import Gap, Group, IntentSpec, show
from intentrec.declare.tracking import Origin, Tracked, caller
from intentrec.errors import IntentRecError, IntentRecWarning

Part = str | Entity | Slot | Filled
Utterance = Part | tuple[Part, ...] | list[Part]


class Intent(Tracked):
    """Something that a user may ask for. With no examples, it is learnt from its name and description."""

    def __init__(
        self,
        name: str,
        utterances: Iterable[Utterance] = (),
        *,
        description: str | None = None,
        responses: Iterable[str] = (),
        threshold: float | None = None,
    ) -> None:
        super().__init__()
        self._name = check_text(name, "An intent's name")
        of = f"of intent {self._name!r}"
        self._description = None if description is None else check_text(description, f"The description {of}")
        self._responses = tuple(
            check_text(text, f"A response {of}") for text in check_list(responses, f"The responses {of}")
        )
        self.threshold = threshold
        self._origin = caller()
        if self._name == "None":
            self._warn("the name is only text, so the bot will act on it. Pass its examples to add_none")
        self._groups: dict[Group, Origin] = {}
        self._templates: dict[Group, str] = {}
        self._slots: dict[str, Slot] = {}
        self._slot_origins: dict[str, Origin] = {}
        self.add_utterances(utterances)

    @classmethod
    def from_tool(
        cls, tool: object, utterances: Iterable[Utterance] = (), *, threshold: float | None = None
    ) -> Self:
        """An intent from a tool's JSON schema, as OpenAI, Anthropic or MCP write it."""
        name, description, slots = tools.read(tool)
        intent = cls(name, description=description, threshold=threshold)
        for slot in slots:
            intent.add_slot(slot)
        for utterance in check_list(utterances, f"The examples of intent {name!r}"):
            # The caller has no slot objects to put in a tuple.
            if isinstance(utterance, str) and any(f"{{{slot.name}}}" in utterance for slot in slots):
                intent.add_template(utterance)
            else:
                intent.add_utterances([utterance])
        return intent

    @property
    def name(self) -> str:
        return self._name

    @property
    def description(self) -> str | None:
        return self._description

    @property
    def responses(self) -> tuple[str, ...]:
        return self._responses

    @property
    def threshold(self) -> float | None:
        """The confidence that this intent needs, in place of the model's threshold."""
        return self._threshold

    @threshold.setter
    def threshold(self, threshold: float | None) -> None:
        self._threshold = None if threshold is None else check_threshold(threshold)
        for model in self.users():
            model.gather_thresholds()

    @property
    def origin(self) -> Origin:
        return self._origin

    @property
    def slots(self) -> Mapping[str, Slot]:
        return MappingProxyType(self._slots)

    def slot_origin(self, name: str) -> Origin:
        return self._slot_origins[name]

    @property
    def groups(self) -> Mapping[Group, Origin]:
        """Each example, or all the sentences of a template, with where it was declared."""
        return MappingProxyType(self._groups)

    @property
    def templates(self) -> Mapping[Group, str]:
        """The text of the groups that are templates."""
        return MappingProxyType(self._templates)

    def add_utterance(self, *parts: Part) -> None:
        """Add one example, made of literal text, entities and slots."""
        self.add_utterances([parts])

    def add_utterances(self, utterances: Iterable[Utterance]) -> None:
        """Add examples, each a string or a tuple of parts. If one is wrong, none is added."""
        if isinstance(utterances, tuple) and any(isinstance(u, Entity | Slot | Filled) for u in utterances):
            self._warn(
                f"each part of {utterances!r:.100} is an example of its own. If they make one, "
                "put the tuple in a list"
            )
        slots: list[Slot] = []
        groups: list[Group] = []
        for utterance in check_list(utterances, f"The examples of intent {self._name!r}"):
            parts = utterance if isinstance(utterance, tuple | list) else (utterance,)
            groups.append((join(self._piece(part, slots) for part in parts),))
            if len(parts) > 1 and all(part and isinstance(part, str) for part in parts):
                self._warn(
                    f"{parts!r:.100} is joined into one example. If they are several, "
                    "pass add_utterances a flat list; if not, write them as one string"
                )
        self._declare(groups, slots, caller())

    def add_template(self, template: str, /, **slots: Entity | Slot | Filled) -> None:
        """Add every sentence of a template. An entity's keyword becomes the name of its slot."""
        template = check_text(template, f"A template of intent {self._name!r}")
        used: list[Slot] = []
        unused = set(slots)

        def gap(key: str) -> Gap:
            part = slots.get(key, self._slots.get(key))
            if not isinstance(part, Entity | Slot | Filled):
                own = f"Name one of its slots ({', '.join(self._slots)}), or pass" if self._slots else "Pass"
                raise IntentRecError(
                    f"The template {template!r} of intent {self._name!r} has no entity for {{{key}}}. "
                    f"{own} one: add_template(..., {key}=Entity({key!r}))."
                )
            unused.discard(key)
            return self._gap(part.slot(key) if isinstance(part, Entity) else part, used)

        group = tuple(sorted(expand(template, gap), key=repr))
        if unused:
            raise IntentRecError(
                f"The template {template!r} of intent {self._name!r} has no {{{min(unused)}}}. "
                "Put it in the template, or drop the keyword."
            )
        self._declare([group], used, caller())
        self._templates[group] = template

    def add_slot(self, slot: Entity | Slot) -> None:
        """Give the intent a slot that none of its examples shows, such as one that the bot asks for later."""
        if not isinstance(slot, Entity | Slot):
            raise IntentRecError(
                f"add_slot of intent {self._name!r} takes an Entity or a slot, not {slot!r}."
            )
        slots: list[Slot] = []
        self._gap(slot, slots)
        self._declare([], slots, caller())

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for slot in self._slots.values():
            slot.entity.add_user(self)

    def extend(self, other: "Intent") -> None:
        """Add the examples of another intent. Where both have a slot of one name, this one's stays."""
        self._declare([], [slot for name, slot in other.slots.items() if name not in self._slots], caller())
        self.add_groups(other.groups, other.templates)

    def add_groups(self, groups: Mapping[Group, Origin], templates: Mapping[Group, str]) -> None:
        """Add examples that have been checked already, and whose slots this intent has."""
        self._groups, self._templates = {**groups, **self._groups}, {**templates, **self._templates}
        self.mark_changed()

    def check_language(self, language: str) -> None:
        """Refuse a built-in entity that cannot be read in this language."""
        self._check_builtins(self._slots.values(), language)

    def __repr__(self) -> str:
        return f"Intent({self._name!r})"

    def _warn(self, message: str) -> None:
        file, line = caller()
        warnings.warn_explicit(f"In intent {self._name!r}, {message}.", IntentRecWarning, file, line or 0)

    def _piece(self, part: object, slots: list[Slot]) -> str | Gap:
        if isinstance(part, str):
            if "Entity('" in part:
                self._warn(
                    f"{part!r:.100} has an entity in an f-string, where it is only text. "
                    "Write the example as a tuple: ('fly to', city)"
                )
            return part
        if isinstance(part, Entity | Slot | Filled):
            return self._gap(part, slots)
        hint = " To add several examples, use add_utterances." if isinstance(part, list | tuple) else ""
        raise IntentRecError(
            f"An example of intent {self._name!r} holds {part!r:.60}; its parts must be strings, "
            f"entities or slots.{hint}"
        )

    @staticmethod
    def _gap(part: Entity | Slot | Filled, slots: list[Slot]) -> Gap:
        if isinstance(part, Entity):
            part = Slot(part.name, part)
        slot, text = (part.slot, part.text) if isinstance(part, Filled) else (part, "")
        slots.append(slot)
        return Gap(slot.name, text)

    def _declare(self, groups: list[Group], slots: list[Slot], origin: Origin) -> None:
        """Check everything first, so that a refused call changes nothing."""
        what = f"An example of intent {self._name!r}"
        for group in groups:
            for sentence in group:
                check_text(show(sentence), what)
        known = dict(self._slots)
        for slot in slots:
            self._check_same(known.setdefault(slot.name, slot), slot)
        added = [slot for name, slot in known.items() if name not in self._slots]
        for model in self.users():
            self._check_builtins(added, model.language)
        for slot in added:
            slot.entity.add_user(self)
            self._slot_origins[slot.name] = origin
        self._slots = known
        for group in groups:
            self._groups.setdefault(group, origin)
        self.mark_changed()

    def _check_same(self, first: Slot, second: Slot) -> None:
        if first != second and first.spec().canonical() != second.spec().canonical():
            raise IntentRecError(
                f"Intent {self._name!r} has two different slots named {first.name!r}: {first} and {second}. "
                "Use one slot object in all its examples, or rename one."
            )

    def _check_builtins(self, slots: Iterable[Slot], language: str) -> None:
        for slot in slots:
            if slot.entity.kind:
                try:
                    builtin.check(slot.entity.kind, language)
                except IntentRecError as error:
                    raise IntentRecError(f"Slot {slot.name!r} of intent {self._name!r}: {error}") from None

    def spec(self) -> IntentSpec:
        slots = tuple(slot.spec() for _, slot in sorted(self._slots.items()))
        for slot in slots:
            if slot.entity.closed and not (slot.entity.values or slot.entity.pattern):
                raise IntentRecError(
                    f"Entity {slot.entity.name!r} of intent {self._name!r} is closed but lists no values, "
                    "so it can never match. Add values (a typical few, if each parse brings its own), "
                    "or drop closed=True."
                )
        groups = tuple(sorted(self._groups, key=repr))
        return IntentSpec(self._name, groups, slots, self._description, tuple(sorted(set(self._responses))))
