"""Watson Assistant workspaces and dialog skills."""

import re
from collections import defaultdict

from intentrec.formats.draft import Draft, DraftExample, Label, Piece, assemble, from_utf16, split_markup
from intentrec.formats.tree import Node

_REFERENCE = re.compile(r"(?<!\w)@(?P<entity>[\w-]+)(?::(?:\((?P<long>[^()]+)\)|(?P<short>[\w-]+)))?")


def read(root: Node, draft: Draft) -> None:
    root = root.unwrap("workspace")
    if root["language"]:
        draft.set_language(root["language"].name, root["language"].origin)
    for entity in root["entities"]:
        _entity(entity, draft)
    for intent in root["intents"]:
        name = intent["intent"].name
        draft.intent(name, intent.origin).description = intent["description"].optional or None
        draft.examples += (_example(name, item, draft) for item in intent["examples"])
    draft.examples += (
        DraftExample(item["text"].text, None, (), item.origin) for item in root["counterexamples"]
    )
    _require_slots(root["dialog_nodes"], draft)
    for key in ("dialog_nodes", "actions"):
        if root[key]:
            draft.note("The dialog is left out", root[key].origin)


def _entity(item: Node, draft: Draft) -> None:
    name = item["entity"].name
    is_system = name.startswith("sys-")
    entity = (draft.system_entity if is_system else draft.entity)(name, item.origin)
    entity.everywhere, entity.closed, entity.fuzzy = True, not is_system, item["fuzzy_match"].flag(True)
    for value in item["values"]:
        if value["patterns"]:
            entity.patterns += value["patterns"].texts
            draft.note(
                "Pattern entities give the text that matched, not the name of a value", value.origin, name
            )
        else:
            entity.add(value["value"].text, value["synonyms"].texts)


def _example(intent: str, item: Node, draft: Draft) -> DraftExample:
    def piece(match: re.Match[str]) -> str | Piece:
        entity = match["entity"]
        return (
            Piece(match["long"] or match["short"] or "", entity, entity)
            if entity in draft.entities
            else match[0]
        )

    text, labels = item["text"].text, []
    for mention in item["mentions"]:
        entity = mention["entity"].name
        start, end, *_ = [*(offset.integer for offset in mention["location"]), 0, 0]
        labels.append(Label(*from_utf16(text, start, end), entity, entity))
        draft.entity(entity, mention.origin).closed = False  # Watson finds an annotated entity from context.
    if labels:
        return DraftExample(text, intent, tuple(labels), item.origin)
    return assemble(intent, split_markup(text, _REFERENCE, piece), item.origin)


def _require_slots(nodes: Node, draft: Draft) -> None:
    """A frame that one intent opens gives it its slots. Those that have a prompt are required."""
    children = defaultdict(list)
    for node in nodes:
        children[node["parent"].optional].append(node)
    for frame in nodes:
        drafted = draft.intents.get(frame["conditions"].optional.removeprefix("#"))
        for slot in children[frame["dialog_node"].optional] if drafted else ():
            handlers = {node["event_name"].optional: node for node in children[slot["dialog_node"].optional]}
            match = (
                _REFERENCE.match(handlers["input"]["conditions"].optional) if "input" in handlers else None
            )
            if drafted and match and match["entity"] in draft.entities:
                required = "focus" in handlers and bool(handlers["focus"]["output"])
                drafted.slots[match["entity"], match["entity"]] = {"required": required}
