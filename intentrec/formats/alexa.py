"""Alexa interaction models."""

import re
from pathlib import Path

from intentrec.errors import IntentRecError
from intentrec.formats import files
from intentrec.formats.draft import Draft, Piece, assemble, split_markup
from intentrec.formats.tree import Node
from intentrec.text import spoken

# A code, whose leading zeros a number would lose.
_PATTERNS = {"AMAZON.FOUR_DIGIT_NUMBER": r"\d{4}"}
_FREE_TEXT = ("AMAZON.SearchQuery", "AMAZON.LITERAL")
_SLOT = re.compile(r"\{(?:(?P<text>[^{}|]*)\|)?(?P<slot>[^{}|]+)\}")


def read(root: Node, draft: Draft) -> None:
    model = root.unwrap("interactionModel")
    # The model does not hold its locale, but Amazon's tools name the file after it.
    if locale := files.locale(Path(root.origin.file).name):
        draft.set_language(locale, root.origin)
    for item in model["languageModel"]["types"]:
        _type(item, draft)
    rules = {
        (intent["name"].name, slot["name"].name): slot
        for intent in model["dialog"]["intents"]
        for slot in intent["slots"]
    }
    for intent in model["languageModel"]["intents"]:
        _intent(intent, rules, draft)
    if model["prompts"]:
        draft.note("Prompts, confirmations and validations are left out", model["prompts"].origin)


def _type(item: Node, draft: Draft) -> None:
    name = item["name"].name
    entity = draft.entity(name, item.origin)
    for value in item["values"]:
        if isinstance(value.value, str):
            entity.add(value.text)
            continue
        entity.add(value["name"]["value"].text, value["name"]["synonyms"].texts)
        if value["id"]:
            draft.note("The ids of values are left out, so slots give the value itself", value.origin, name)
    if item["valueSupplier"]:
        draft.note("Values that are kept in a catalog are not in the file", item.origin, name)


def _intent(intent: Node, rules: dict[tuple[str, str], Node], draft: Draft) -> None:
    def piece(match: re.Match[str]) -> Piece:
        if (slot := match["slot"].strip()) not in types:
            raise IntentRecError(
                f"{sample.origin}: intent {name!r} has no slot {slot!r:.60}. Add it to 'slots'."
            )
        return Piece(match["text"] or "", slot, types[slot])

    name = intent["name"].name
    types = {slot["name"].name: slot["type"].optional or slot["name"].name for slot in intent["slots"]}
    is_fallback = name == "AMAZON.FallbackIntent"
    for sample in intent["samples"]:
        pieces = split_markup(sample.text, _SLOT, piece)
        draft.examples.append(assemble(None if is_fallback else name, pieces, sample.origin))
    if is_fallback:
        return
    drafted = draft.intent(name, intent.origin)
    if standard := re.fullmatch(r"AMAZON\.(\w+)Intent", name):
        drafted.description = spoken(standard[1])
    for slot in intent["slots"]:
        key = slot["name"].name
        entity, rule = types[key], rules.get((name, key), slot)
        if entity in _PATTERNS:
            draft.entity(entity, slot.origin).patterns = [_PATTERNS[entity]]
        elif entity.startswith("AMAZON.") and entity not in _FREE_TEXT:
            draft.system_entity(entity, slot.origin)
        required, many = rule["elicitationRequired"].flag(), slot["multipleValues"]["enabled"].flag()
        drafted.slots[key, entity] = {"required": required, "many": many}
        if slot["samples"]:
            draft.note("Samples of answers to a prompt are left out; pass expect= to parse", slot.origin, key)
