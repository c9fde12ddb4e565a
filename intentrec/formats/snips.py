"""Snips datasets in JSON and YAML, and the files of the 2017 Snips benchmark."""

import re

from intentrec.formats.draft import MAX_MARKED_LENGTH, Draft, Piece, assemble, split_markup
from intentrec.formats.tree import Node

_SLOT = re.compile(r"\[(?P<slot>[^\[\]:]+)(?::(?P<entity>[^\[\]]+))?\](?:\((?P<text>[^)]*)\))?")


def read(root: Node, draft: Draft) -> None:
    if "intents" not in root:
        for name, utterances in root.items():
            if isinstance(utterances.value, list):
                _json_intent(name, utterances, draft)
        return
    if root["language"]:
        draft.set_language(root["language"].name, root["language"].origin)
    for name, entity in root["entities"].items():
        _entity(
            name, entity, [[item["value"].text, *item["synonyms"].texts] for item in entity["data"]], draft
        )
    for name, intent in root["intents"].items():
        _json_intent(name, intent["utterances"], draft)


def read_yaml(documents: list[Node], draft: Draft) -> bool:
    """Whether any document is an intent or an entity."""
    kinds = [root["type"].value if "type" in root else None for root in documents]
    if "intent" not in kinds and "entity" not in kinds:
        return False
    for kind, root in zip(kinds, documents, strict=True):
        if kind == "intent":
            _yaml_intent(root, draft)
        elif kind == "entity":
            values = [item.texts if isinstance(item.value, list) else [item.text] for item in root["values"]]
            _entity(root["name"].name, root, values, draft)
        elif root:
            draft.note("Documents whose type is neither 'intent' nor 'entity' are left out", root.origin)
    return True


def _entity(name: str, item: Node, values: list[list[str]], draft: Draft) -> None:
    if name.startswith("snips/"):
        return
    entity = draft.entity(name, item.origin)
    entity.closed, entity.labels_are_values = not item["automatically_extensible"].flag(True), True
    use_synonyms = item["use_synonyms"].flag(True)
    for value, *synonyms in filter(None, values):
        entity.add(value, synonyms if use_synonyms else ())
        if synonyms and not use_synonyms:
            draft.note("Synonyms that use_synonyms turns off are left out", item.origin, name)
    strictness = item["matching_strictness"].optional or item["parser_threshold"].optional
    if strictness not in ("", "1", "1.0"):
        draft.note("Matching strictness is left out, so values match whole", item.origin, name)


def _piece(text: str, slot: str, entity: str, node: Node, draft: Draft) -> Piece:
    if entity.startswith("snips/"):
        draft.system_entity(entity, node.origin)
    return Piece(text, slot, entity)


def _json_intent(name: str, utterances: Node, draft: Draft) -> None:
    def piece(chunk: Node) -> str | Piece:
        if not (entity := chunk["entity"].optional):
            return chunk["text"].text
        text = chunk["text"].text if chunk["text"].optional else ""
        return _piece(text, chunk["slot_name"].optional or entity, entity, chunk, draft)

    draft.intent(name.strip(), utterances.origin)
    draft.examples += (assemble(name.strip(), map(piece, item["data"]), item.origin) for item in utterances)


def _yaml_intent(root: Node, draft: Draft) -> None:
    def piece(match: re.Match[str]) -> Piece:
        slot = match["slot"].strip()
        entity = (match["entity"] or entities.get(slot, slot)).strip()
        draft.entity(entity, root.origin).labels_are_values = not entity.startswith("snips/")
        return _piece(match["text"] or "", slot, entity, root, draft)

    name = root["name"].name
    drafted = draft.intent(name, root.origin)
    # Unquoted, an utterance that is only a slot reads as a YAML list.
    texts = [
        (f"[{','.join(i.texts)}]" if isinstance(i.value, list) else i.text, i.origin)
        for i in root["utterances"]
    ]
    entities = {
        m["slot"].strip(): m["entity"]
        for text, _ in texts
        for m in _SLOT.finditer(text, 0, MAX_MARKED_LENGTH)
        if m["entity"]
    }
    for item in root["slots"]:
        slot = _piece("", item["name"].name, item["entity"].name, item, draft)
        entities[slot.slot] = slot.entity
        drafted.slots[slot.slot, slot.entity] = {}
    draft.examples += (assemble(name, split_markup(text, _SLOT, piece), origin) for text, origin in texts)
