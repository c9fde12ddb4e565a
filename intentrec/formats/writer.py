"""A project as the source of a bot.py. Users' text reaches it only as string literals and made-up names."""

import builtins
import keyword
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import NamedTuple

from intentrec.declare.entity import Entity, Slot
from intentrec.declare.intent import Intent
from intentrec.declare.sentence import join
from intentrec.declare.spec import Gap, Sentence
from intentrec.formats.build import Project
from intentrec.text import spoken

_RESERVED = ("model", "l", "o", "i")

_WIDTH = 88


class _Brackets(NamedTuple):
    """A call or a collection. With `tall`, each item gets its own line even if all would fit on one."""

    opening: str
    items: "list[_Code]"
    closing: str
    tall: bool = False


_Code = str | _Brackets


def source(project: Project, language: str) -> str:
    writer = _Writer(project)
    entities = writer.entities()
    intents = [writer.intent(intent) for intent in project.intents]
    spare = [writer.entity(entity) for entity in project.spare]
    model: list[_Code] = [
        _call("model = IntentRec", language=None if language == "en" else _string(language)),
        _call("model.add", *writer.intents),
    ]
    if project.none:
        model.append(_call("model.add_none", _listed(map(_string, project.none), tall=len(project.none) > 1)))
    blocks: list[list[_Code]] = [
        [f"from intentrec import {'Entity, ' if entities or spare else ''}Intent, IntentRec"],
        entities,
        ["# No intent has these yet. Give one to an intent with add_slot.", *spare] if spare else [],
        *intents,
        model,
    ]
    return "\n\n".join("\n".join(chain(*map(_lines, block))) for block in blocks if block) + "\n"


class _Writer:
    def __init__(self, project: Project) -> None:
        self.intents: list[str] = []
        self._taken = {*_RESERVED, *keyword.kwlist, *dir(builtins)}
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
        self._variables: dict[str, str] = {}  # by `_key`
        self._slots: dict[Entity, dict[str, Slot]] = defaultdict(dict)
        for intent in project.intents:
            for slot in intent.slots.values():
                self._slots[slot.entity][_key(slot)] = slot

    def entities(self) -> list[_Code]:
        statements = []
        for entity, slots in self._slots.items():
            plain = _key(Slot(entity.name, entity))
            # A short entity needs no variable of its own, unless several slots share it.
            holder = _one_line(_entity(entity), 40) if entity.kind or len(slots) == 1 else None
            if plain in slots or not holder:
                statements.append(self.entity(entity))
                holder = self._variables[plain]
            for key, slot in slots.items():
                if key != plain:
                    statements += self._slot(slot, holder)
        return statements

    def entity(self, entity: Entity) -> _Code:
        name = entity.name
        variable = self._variables[_key(Slot(entity.name, entity))] = self._name(name, f"{name} entity")
        return _prefixed(f"{variable} = ", _entity(entity))

    def intent(self, intent: Intent) -> list[_Code]:
        variable = self._name(intent.name, f"{intent.name} intent")
        self.intents.append(variable)
        slots = {name: self._variables[_key(slot)] for name, slot in intent.slots.items()}
        sentences = [group[0] for group in intent.groups if group not in intent.templates]
        examples = [_example(sentence, slots) for sentence in sentences]
        statements: list[_Code] = [
            _call(
                f"{variable} = Intent",
                _string(intent.name),
                *([_listed(examples, tall=len(examples) > 1)] if examples else []),
                description=intent.description and _string(intent.description),
            )
        ]
        shown = {part.slot for part in chain(*sentences) if isinstance(part, Gap)}
        statements += (_call(f"{variable}.add_slot", slots[name]) for name in slots if name not in shown)
        return statements + [_call(f"{variable}.add_template", _string(t)) for t in intent.templates.values()]

    def _slot(self, slot: Slot, holder: str) -> list[_Code]:
        name, entity = slot.name, slot.entity.name
        marked = f"{name} list" if slot.many else f"required {name}" if slot.required else f"{name} {entity}"
        variable = self._name(name, marked, f"{name} slot")
        self._variables[_key(slot)] = variable
        options = {"required": slot.required or None, "default": slot.default, "many": slot.many or None}
        keywords = {key: _literal(value) for key, value in options.items() if value is not None}
        statement = _call(f"{variable} = {holder}.slot", _string(name), **keywords)
        if holder.isidentifier() or _one_line(statement):
            return [statement]
        first = self.entity(slot.entity)
        holder = self._variables[_key(Slot(entity, slot.entity))]
        return [first, _call(f"{variable} = {holder}.slot", _string(name), **keywords)]

    def _name(self, *wishes: str) -> str:
        names = [_identifier(wish) for wish in wishes]
        stem = names[-1] or "item"
        numbered = (f"{stem}_{number}" for number in self._numbers[stem])
        name = next(name for name in chain(names, numbered) if name and name not in self._taken)
        self._taken.add(name)
        return name


def _key(slot: Slot) -> str:
    """Equal for slots that can share a variable. A default may be a list, which has no hash."""
    return repr((id(slot.entity), slot.name, slot.required, slot.default, slot.many))


def _identifier(name: str) -> str:
    """`AMAZON.StopIntent` is `amazon_stop_intent`. Empty where the name has no usable letters."""
    joined = "_".join(unicodedata.normalize("NFKC", spoken(name)).split())
    limit = 40 if joined.isascii() else 20
    while len(joined) > limit:
        joined = joined[: limit + 1].rpartition("_")[0] or joined[:limit]
    joined = f"n{joined}" if joined[:1].isdigit() else joined
    is_stable = joined.isidentifier() and unicodedata.normalize("NFKC", joined) == joined == joined.lower()
    return joined if is_stable else ""


def _entity(entity: Entity) -> _Brackets:
    if entity.kind:
        return _call("Entity.builtin", _string(entity.kind))
    values: _Code = _literal(list(entity.values))
    if any(entity.values.values()):
        entries = [
            _prefixed(f"{_string(value)}: ", _literal(synonyms)) for value, synonyms in entity.values.items()
        ]
        values = _Brackets("{", entries, "}")
    spec = entity.spec()
    return _call(
        "Entity",
        _string(entity.name),
        *([values] if entity.values else []),
        closed="True" if spec.closed else None,
        fuzzy=None if spec.fuzzy else "False",
        case_sensitive="True" if spec.case_sensitive else None,
        pattern=spec.pattern and _string(spec.pattern),
    )


def _example(sentence: Sentence, slots: dict[str, str]) -> _Code:
    parts = [
        _string(part)
        if isinstance(part, str)
        else _call(slots[part.slot], _string(part.text))
        if part.text
        else slots[part.slot]
        for part in _parts(sentence)
    ]
    return parts[0] if len(parts) == 1 else _Brackets("(", parts, ")")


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


def _call(function: str, *arguments: _Code, **keywords: _Code | None) -> _Brackets:
    named = [_prefixed(f"{key}=", code) for key, code in keywords.items() if code is not None]
    return _Brackets(f"{function}(", [*arguments, *named], ")")


def _listed(items: Iterable[_Code], *, tall: bool = False) -> _Brackets:
    return _Brackets("[", list(items), "]", tall)


def _prefixed(prefix: str, code: _Code) -> _Code:
    return prefix + code if isinstance(code, str) else code._replace(opening=prefix + code.opening)


def _literal(value: object) -> _Code:
    """Code that gives `value` back. Characters that cannot be seen are escaped."""
    if isinstance(value, list | tuple):
        return _listed(map(_literal, value))
    return _string(value) if isinstance(value, str) else repr(value)


def _string(text: str) -> str:
    quote = "'" if text.count('"') > text.count("'") else '"'
    if text.isprintable() and quote not in text and not text.endswith("\\"):
        return ("r" if "\\" in text else "") + quote + text + quote
    escaped = ("\\" + char if char == quote else char if char in "'\"" else repr(char)[1:-1] for char in text)
    return quote + "".join(escaped) + quote


def _one_line(code: _Code, room: int = _WIDTH) -> str | None:
    """None where the code needs more than `room` columns."""
    if isinstance(code, str):
        line = code
    elif code.tall or len(code.items) > room:
        return None
    else:
        items = [_one_line(item, room) for item in code.items]
        if None in items:
            return None
        line = code.opening + ", ".join(filter(None, items)) + code.closing
    # Counting every other script as wide errs towards more lines, which a trailing comma keeps.
    wide = 0 if line.isascii() else sum(char > "\u10ff" for char in line)
    return line if len(line) + wide <= room else None


def _lines(code: _Code, indent: str = "", after: str = "") -> list[str]:
    """Laid out as `ruff format` and Black leave it. A sentence stays in one piece, to be searched for."""
    if isinstance(code, str) or not code.items:
        return [indent + (code if isinstance(code, str) else code.opening + code.closing) + after]
    if line := _one_line(code, _WIDTH - len(indent + after)):
        return [indent + line + after]
    inner = (line for item in code.items for line in _lines(item, indent + "    ", ","))
    return [indent + code.opening, *inner, indent + code.closing + after]
