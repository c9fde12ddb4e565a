"""Dialogflow ES agents, zipped or unpacked. agent.json holds credentials: only its languages are read."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from intentrec.formats import tree
from intentrec.formats.draft import (
    OTHER_LANGUAGES,
    Draft,
    DraftEntity,
    Piece,
    assemble,
    split_markup,
)
from intentrec.formats.files import File, Folder
from intentrec.formats.tree import Node
from intentrec.text import same_language

_REFERENCE = re.compile(r"(?<!\S)@([\w-]+(?:\.[\w-]+)*)(?::([\w-]+))?")
_SIDE_FILE = re.compile(r"(.*)_(?:usersays|entries)_([a-z]{2,3}(?:[-_][a-z0-9]+)?)", re.IGNORECASE)
_VALUE = re.compile(r"\$(?P<alias>[\w-]+)(?:\.(?P<part>[\w.-]+))?")

_Key = tuple[str, str]  # a slot or a label, and its entity


def read(folder: Folder, root: PurePosixPath, draft: Draft) -> None:
    agent = _parse(folder[root / "agent.json"])
    offered = [agent["language"].optional or "en", *agent["supportedLanguages"].texts]
    wanted = (draft.wanted or offered[0]).lower()
    language = max(offered, key=lambda tag: (tag.lower() == wanted, same_language(tag, wanted)))
    draft.set_language(language, agent["language"].origin)
    entities = list(_items(folder, root / "entities", "entries", language, draft))
    for entity, _ in entities:
        draft.entity(entity["name"].name, entity.origin)
    for entity, entries in entities:
        _entity(entity, entries, draft)
    for intent, phrases in _items(folder, root / "intents", "userSays", language, draft):
        _intent(intent, phrases, draft)


def _parse(file: File) -> Node:
    return tree.from_json(file.text(), file.name)


def _items(
    folder: Folder, parent: PurePosixPath, inline: str, language: str, draft: Draft
) -> Iterator[tuple[Node, list[Node]]]:
    """Each intent or entity with its phrases or entries. A locale such as en-GB adds to its language."""
    files = {
        path.stem: file for path, file in folder.items() if path.parent == parent and path.suffix == ".json"
    }
    found = {
        stem: (_parse(file), list[Node]()) for stem, file in files.items() if not _SIDE_FILE.fullmatch(stem)
    }
    for stem, file in files.items():
        if side := _SIDE_FILE.fullmatch(stem):
            items = _parse(file)
            if side[2].lower() not in (language.lower(), language.lower().partition("-")[0]):
                draft.note(OTHER_LANGUAGES, items.origin, side[2])
            elif side[1] in found:
                found[side[1]][1].extend(items)
            else:
                draft.note("Files whose intent or entity file is missing are left out", items.origin, stem)
    return ((main, [*main[inline], *items]) for main, items in found.values())


def _entity(item: Node, entries: list[Node], draft: Draft) -> None:
    name = item["name"].name
    entity = draft.entities[name]
    entity.closed, entity.fuzzy = (
        not item["automatedExpansion"].flag(),
        item["allowFuzzyExtraction"].flag(True),
    )
    for entry in entries:
        value, synonyms = entry["value"].text, entry["synonyms"].texts
        if item["isRegexp"].flag():
            entity.patterns.append(value)
        elif any(name in draft.entities or name.startswith("sys.") for name, _ in _REFERENCE.findall(value)):
            entity.closed = False
            draft.note(
                "Composite entities are learnt from their examples, without their parts", entry.origin, name
            )
        else:
            entity.add(value, synonyms)
            if synonyms and value.strip().casefold() not in map(str.casefold, synonyms):
                draft.note("Values that were not among their own synonyms now match too", entry.origin, value)


def _intent(intent: Node, phrases: list[Node], draft: Draft) -> None:
    name, is_fallback = intent["name"].name, intent["fallbackIntent"].flag()
    if intent["priority"] and intent["priority"].integer < 0:
        return draft.note("Disabled intents are left out", intent.origin, name)
    if not phrases and not is_fallback and intent["events"]:
        return draft.note("Intents that have events but no examples are left out", intent.origin, name)

    parameters = [parameter for response in intent["responses"] for parameter in response["parameters"]]
    slots, sources = _parameters([] if is_fallback else parameters, draft)

    def piece(text: str, entity: str, alias: str, node: Node) -> str | Piece:
        if entity in ("", "sys.ignore"):
            return text
        _declare(entity, node, draft)
        alias = alias or entity.removeprefix("sys.")
        return Piece(text, *sources.get((alias, entity), (alias, entity)))

    for phrase in phrases:
        pieces = _pieces(phrase, piece)
        draft.examples.append(assemble(None if is_fallback else name, pieces, phrase.origin))
    if is_fallback:
        return None
    drafted = draft.intent(name, intent.origin)
    if intent["contexts"]:
        draft.note(
            "Contexts are left out; pass only= to parse to allow an intent in its turn", intent.origin, name
        )
    for response in intent["responses"]:
        if response["messages"] or intent["events"]:
            draft.note("Responses, prompts and events are left out", intent.origin)
    drafted.slots |= slots
    return None


def _parameters(parameters: list[Node], draft: Draft) -> tuple[dict[_Key, dict[str, Any]], dict[_Key, _Key]]:
    """The options of each slot, and the slot that each label fills. A parameter's `value` names its label."""
    slots: dict[_Key, dict[str, Any]] = {}
    sources: dict[_Key, _Key] = {}
    # Where two parameters take one label, the one that takes it as it is has the first claim.
    for parameter in sorted(parameters, key=lambda one: one["value"].optional != f"${one['name'].optional}"):
        name, entity = parameter["name"].optional, parameter["dataType"].optional.removeprefix("@")
        value = parameter["value"].optional or f"${name}"
        if not entity:
            draft.note("Parameters with no entity are left out", parameter.origin, name)
            continue
        _declare(entity, parameter, draft)
        options = _options(parameter, entity, draft)
        if not (source := _VALUE.fullmatch(value)):
            if (constant := _listed(value, draft.entities[entity])) is None:
                what = "Parameters that take a context, an event or an unlisted constant are left out"
                draft.note(what, parameter.origin, name)
            else:
                slots[parameter["name"].name, entity] = {"default": constant}
        elif (label := (source["alias"], entity)) in sources:
            draft.note("Parameters that repeat another are left out", parameter.origin, name)
        else:
            if source["part"] == "original" and draft.entities[entity].values:
                entity = _as_typed(entity, draft)
            elif source["part"]:
                what = "Parameters that take a part or the wording of a value give the whole value"
                draft.note(what, parameter.origin, name)
            sources[label] = parameter["name"].name, entity
            slots[sources[label]] = options
    return slots, sources


def _as_typed(entity: str, draft: Draft) -> str:
    """A copy of a listed entity, in which each synonym is a value of its own."""
    listed, name = draft.entities[entity], f"{entity}.original"
    draft.entities[name] = replace(listed, values={text: [] for text in listed.texts()})
    return name


def _pieces(phrase: Node, piece: Callable[[str, str, str, Node], str | Piece]) -> Iterator[str | Piece]:
    for chunk in phrase["data"]:
        text = "" if chunk["text"].value is None else chunk["text"].text
        if phrase["isTemplate"].flag():
            yield from split_markup(text, _REFERENCE, lambda match: piece("", match[1], match[2], phrase))
        elif text:
            yield piece(text, chunk["meta"].optional.removeprefix("@"), chunk["alias"].optional, chunk)


def _declare(entity: str, node: Node, draft: Draft) -> None:
    if entity.startswith("sys.") and entity != "sys.any":
        draft.system_entity(entity, node.origin)


def _options(parameter: Node, entity: str, draft: Draft) -> dict[str, Any]:
    written = parameter["defaultValue"].optional
    default = _listed(written, draft.entity(entity, parameter.origin))
    if written and default is None:
        draft.note(
            "Defaults that are not listed values are left out", parameter.origin, parameter["name"].name
        )
    return {"required": parameter["required"].flag(), "many": parameter["isList"].flag(), "default": default}


def _listed(constant: str, entity: DraftEntity) -> str | int | None:
    """A constant is kept only if it is a value of its entity: others are references, and at times keys."""
    if entity.builtin == "number" and re.fullmatch(r"[0-9]{1,6}", constant):
        return int(constant)
    return constant if constant in entity.values else None
