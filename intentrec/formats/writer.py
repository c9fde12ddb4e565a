"""A project as the source of a bot.py. Users' text reaches it only as string literals and made-up names."""

import builtins
import keyword
import re
import unicodedata
from collections import defaultdict
from itertools import chain, count

from intentrec.declare.entity import Entity, Slot
from intentrec.declare.intent import Intent
from intentrec.declare.sentence import join
from intentrec.declare.spec import Gap, Sentence
from intentrec.formats import layout
from intentrec.formats.layout import Brackets, Code, call, listed, literal, prefixed, string
from intentrec.formats.project import Project

_RESERVED = ("model", "l", "o", "i")


def source(project: Project, language: str) -> str:
    writer = _Writer(project)
    entities = writer.entities()
    intents = [writer.intent(intent) for intent in project.intents]
    spare = [writer.entity(entity) for entity in project.spare]
    model: list[Code] = [
        call("model = IntentRec", language=None if language == "en" else string(language)),
        call("model.add", *writer.intents),
    ]
    if project.none:
        model.append(call("model.add_none", listed(map(string, project.none), tall=len(project.none) > 1)))
    blocks: list[list[Code]] = [
        [f"from intentrec import {'Entity, ' if entities or spare else ''}Intent, IntentRec"],
        entities,
        ["# No intent has these yet. Give one to an intent with add_slot.", *spare] if spare else [],
        *intents,
        model,
    ]
    return "\n\n".join("\n".join(chain(*map(layout.lines, block))) for block in blocks if block) + "\n"


class _Writer:
    def __init__(self, project: Project) -> None:
        self.intents: list[str] = []
        self._taken = {*_RESERVED, *keyword.kwlist, *dir(builtins)}
        self._variables: dict[str, str] = {}  # by `_key`
        self._slots: dict[Entity, dict[str, Slot]] = defaultdict(dict)
        for intent in project.intents:
            for slot in intent.slots.values():
                self._slots[slot.entity][_key(slot)] = slot

    def entities(self) -> list[Code]:
        statements = []
        for entity, slots in self._slots.items():
            plain = _key(Slot(entity.name, entity))
            # A short entity needs no variable of its own, unless several slots share it.
            holder = layout.one_line(_entity(entity), 40) if entity.kind or len(slots) == 1 else None
            if plain in slots or not holder:
                statements.append(self.entity(entity))
                holder = self._variables[plain]
            for key, slot in slots.items():
                if key != plain:
                    statements += self._slot(slot, holder)
        return statements

    def entity(self, entity: Entity) -> Code:
        name = entity.name
        variable = self._variables[_key(Slot(entity.name, entity))] = self._name(name, f"{name} entity")
        return prefixed(f"{variable} = ", _entity(entity))

    def intent(self, intent: Intent) -> list[Code]:
        variable = self._name(intent.name, f"{intent.name} intent")
        self.intents.append(variable)
        slots = {name: self._variables[_key(slot)] for name, slot in intent.slots.items()}
        sentences = [group[0] for group in intent.groups if group not in intent.templates]
        examples = [_example(sentence, slots) for sentence in sentences]
        statements: list[Code] = [
            call(
                f"{variable} = Intent",
                string(intent.name),
                *([listed(examples, tall=len(examples) > 1)] if examples else []),
                description=intent.description and string(intent.description),
            )
        ]
        shown = {part.slot for part in chain(*sentences) if isinstance(part, Gap)}
        statements += (call(f"{variable}.add_slot", slots[name]) for name in slots if name not in shown)
        return statements + [call(f"{variable}.add_template", string(t)) for t in intent.templates.values()]

    def _slot(self, slot: Slot, holder: str) -> list[Code]:
        name, entity = slot.name, slot.entity.name
        marked = f"{name} list" if slot.many else f"required {name}" if slot.required else f"{name} {entity}"
        variable = self._name(name, marked, f"{name} slot")
        self._variables[_key(slot)] = variable
        options = {"required": slot.required or None, "default": slot.default, "many": slot.many or None}
        keywords = {key: literal(value) for key, value in options.items() if value is not None}
        statement = call(f"{variable} = {holder}.slot", string(name), **keywords)
        if holder.isidentifier() or layout.one_line(statement):
            return [statement]
        first = self.entity(slot.entity)
        holder = self._variables[_key(Slot(entity, slot.entity))]
        return [first, call(f"{variable} = {holder}.slot", string(name), **keywords)]

    def _name(self, *wishes: str) -> str:
        names = [_identifier(wish) for wish in wishes]
        numbered = (f"{names[-1] or 'item'}_{number}" for number in count(2))
        name = next(name for name in chain(names, numbered) if name and name not in self._taken)
        self._taken.add(name)
        return name


def _key(slot: Slot) -> str:
    """Equal for slots that can share a variable. A default may be a list, which has no hash."""
    return repr((id(slot.entity), slot.name, slot.required, slot.default, slot.many))


def _identifier(name: str) -> str:
    """`AMAZON.StopIntent` is `amazon_stop_intent`. Empty where the name has no usable letters."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", spaced.lower()))
    joined = "_".join(words)
    limit = 40 if joined.isascii() else 20
    while len(joined) > limit:
        joined = joined[: limit + 1].rpartition("_")[0] or joined[:limit]
    joined = f"n{joined}" if joined[:1].isdigit() else joined
    is_stable = joined.isidentifier() and unicodedata.normalize("NFKC", joined) == joined == joined.lower()
    return joined if is_stable else ""


def _entity(entity: Entity) -> Brackets:
    if entity.kind:
        return call("Entity.builtin", string(entity.kind))
    values: Code = literal(list(entity.values))
    if any(entity.values.values()):
        entries = [
            prefixed(f"{string(value)}: ", literal(synonyms)) for value, synonyms in entity.values.items()
        ]
        values = Brackets("{", entries, "}")
    spec = entity.spec()
    return call(
        "Entity",
        string(entity.name),
        *([values] if entity.values else []),
        closed="True" if spec.closed else None,
        fuzzy=None if spec.fuzzy else "False",
        case_sensitive="True" if spec.case_sensitive else None,
        pattern=spec.pattern and string(spec.pattern),
    )


def _example(sentence: Sentence, slots: dict[str, str]) -> Code:
    parts = [
        string(part)
        if isinstance(part, str)
        else call(slots[part.slot], string(part.text))
        if part.text
        else slots[part.slot]
        for part in _parts(sentence)
    ]
    return parts[0] if len(parts) == 1 else Brackets("(", parts, ")")


def _parts(sentence: Sentence) -> list[str | Gap]:
    """The plainest parts that join to the sentence: with no space or empty string that is not needed."""
    plain = [part.strip() if isinstance(part, str) else part for part in sentence if part != " "]
    if join(plain) == sentence:
        return plain
    parts = [piece for part in sentence for piece in ("", part)][1:]
    # First drop the glue that is not needed, then the spaces.
    for is_glue in (True, False):
        for at in reversed(range(len(parts))):
            part = parts[at]
            if isinstance(part, str) and is_glue == (part == ""):
                options = ([text] if text else [] for text in (part.strip(), part.lstrip(), part.rstrip()))
                tried = ([*parts[:at], *option, *parts[at + 1 :]] for option in options)
                parts = next((plainer for plainer in tried if join(plainer) == sentence), parts)
    return parts
