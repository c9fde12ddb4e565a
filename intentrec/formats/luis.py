"""Exports of LUIS, schemas 1 to 7, and of its successor, Azure's conversational language understanding."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from intentrec.formats.draft import (
    OTHER_LANGUAGES,
    Draft,
    DraftEntity,
    DraftExample,
    Label,
    Piece,
    assemble,
    counterpart,
    from_utf16,
    split_markup,
)
from intentrec.formats.tree import Node
from intentrec.slots.words import Words
from intentrec.text import same_language

_SLOT = re.compile(r"\\.|\^|\{([^{}]+)\}")

_Offsets = Callable[[str, int, int], tuple[int, int]]


def read(root: Node, draft: Draft, span: _Offsets = from_utf16) -> None:
    """`span` turns a label's offsets into code points."""
    if root["luis_schema_version"].optional.partition(".")[0] == "1":
        span = _from_tokens
    if root["culture"]:
        draft.set_language(root["culture"].name, root["culture"].origin)
    for item in root["intents"]:
        if name := _intent_name(item["name"]):
            draft.intent(name, item.origin)
    _matched_entities(root, draft)
    names = _learnt_entities(root, draft)
    for item in root["composites"]:
        parts = (child["name"].name if "name" in child else child.name for child in item["children"])
        draft.entity(item["name"].name, item.origin).parts = [part.partition(":")[0] for part in parts]
    for item in root["utterances"]:
        text = item["text"].text
        labels = tuple(_labels(item["entities"], partial(span, text), names))
        draft.examples.append(DraftExample(text, _intent_name(item["intent"]), labels, item.origin))
    for item in root["patterns"]:
        pieces = split_markup(item["pattern"].text, _SLOT, lambda match: _pattern_piece(match, draft))
        draft.templates.append(assemble(_intent_name(item["intent"]), pieces, item.origin))
    for key in ("phraselists", "model_features", "regex_features"):
        for item in root[key]:
            draft.note("Phrase lists and other features are left out", item.origin, item["name"].name)


def _intent_name(node: Node) -> str | None:
    return None if node.name == "None" else node.name


def _matched_entities(root: Node, draft: Draft) -> None:
    for item in root["closedLists"]:
        entity = draft.entity(item["name"].name, item.origin)
        entity.closed = entity.everywhere = True
        for entry in item["subLists"]:
            entity.add(entry["canonicalForm"].text, entry["list"].texts)
    for item in root["regex_entities"]:
        entity = draft.entity(item["name"].name, item.origin)
        entity.patterns, entity.everywhere = [item["regexPattern"].text], True
    for item in (*root["prebuiltEntities"], *root["bing_entities"]):
        name = item["name"].name if "name" in item else item.name
        draft.system_entity(name, item.origin).everywhere = True
    for item in root["patternAnyEntities"]:
        entity = draft.entity(item["name"].name, item.origin)
        for entry in item["explicitList"]:
            entity.add(entry["explicitListItem"].text if "explicitListItem" in entry else entry.text)


def _learnt_entities(root: Node, draft: Draft) -> dict[str, str]:
    """The entity's name for each path. A child goes by its own name, unless another has it too."""
    found = list(_descend(root["entities"], ""))
    counts = Counter([*draft.entities, *(item["name"].name for _, item in found)])
    names = {path: item["name"].name if counts[item["name"].name] == 1 else path for path, item in found}
    for path, item in found:
        entity = draft.entity(names[path], item.origin)
        ties = [(feature["modelName"].optional, feature["isRequired"].flag()) for feature in item["features"]]
        for name, required in [*ties, (item["instanceOf"].optional, True)]:
            if (source := draft.entities.get(name)) and source is not entity:
                _inherit(entity, source, required)
    return names


def _inherit(entity: DraftEntity, source: DraftEntity, required: bool) -> None:
    for value, synonyms in source.values.items():
        entity.add(value, synonyms)
    entity.patterns += source.patterns
    entity.builtin = entity.builtin or source.builtin
    entity.closed, entity.learnt = entity.closed or (required and source.closed), not required


def _descend(items: Node, parent: str) -> Iterator[tuple[str, Node]]:
    for item in items:
        if not isinstance(item.value, str):  # Old schemas name children only, and label them `Parent::Child`.
            path = parent + item["name"].name
            yield path, item
            yield from _descend(item["children"], f"{path}.")


def _from_tokens(text: str, first: int, stop: int) -> tuple[int, int]:
    """Schema 1 counts words and punctuation marks."""
    words = Words(text)
    return (words.starts[first], words.ends[stop - 1]) if 0 <= first < stop <= len(words) else (-1, -1)


def _labels(
    items: Node,
    span: Callable[[int, int], tuple[int, int]],
    names: dict[str, str],
    parent: str = "",
    parent_role: str = "",
) -> Iterator[Label]:
    """The children of an entity in a role take that role's name: `from.city` and `to.city`."""
    for item in items:
        path, role = parent + item["entity"].name, item["role"].optional
        entity, _, child = names.get(path, item["entity"].name).partition("::")
        start, end = span(item["startPos"].integer, item["endPos"].integer + 1)
        yield Label(start, end, parent_role + (role or child or entity), entity)
        yield from _labels(item["children"], span, names, f"{path}.", f"{role}." if role else parent_role)


def _pattern_piece(match: re.Match[str], draft: Draft) -> str | Piece:
    if not (name := (match[1] or "").strip()):
        return "" if match[0] == "^" else match[0]
    entity, _, role = name.replace("::", ":").partition(":")
    if not role and name not in draft.entities and "." in name:
        entity, _, role = name.rpartition(".")
    return Piece("", role.strip() or entity.strip(), entity.strip())


def read_clu(root: Node, draft: Draft) -> None:
    assets, default = root["assets"], root["metadata"]["language"].optional or "en"
    languages = {item["language"].optional or default for item in assets["utterances"]}
    has_wanted = any(same_language(draft.wanted or "", language) for language in languages)
    language = draft.wanted if draft.wanted and has_wanted else default
    draft.set_language(language, root["metadata"].origin)

    def is_spoken(item: Node) -> bool:
        own = item["language"].optional or default
        if not same_language(own, language):
            draft.note(OTHER_LANGUAGES, item.origin, own)
        return same_language(own, language)

    for item in assets["intents"]:
        if name := _intent_name(item["category"]):
            draft.intent(name, item.origin).description = item["description"].optional or None
    for item in filter(is_spoken, assets["utterances"]):
        text = item["text"].text
        labels = tuple(_clu_label(label, text) for label in item["entities"])
        example = DraftExample(text, _intent_name(item["intent"]), labels, item.origin)
        if item["dataset"].optional.lower() == "test":
            draft.held_out.append(example)
            draft.note("Sentences of the Test set are not trained on", item.origin)
        else:
            draft.examples.append(example)
    labelled = {label.entity for example in draft.examples for label in example.labels}
    for item in assets["entities"]:
        name = item["category"].name
        entity = draft.entity(name, item.origin)
        for entry in item["list"]["sublists"]:
            entity.add(
                entry["listKey"].text,
                (t for s in filter(is_spoken, entry["synonyms"]) for t in s["values"].texts),
            )
        entity.patterns += (
            entry["regexPattern"].text for entry in filter(is_spoken, item["regex"]["expressions"])
        )
        for prebuilt in item["prebuilts"]:
            category = prebuilt["category"].name
            if (builtin := counterpart(category)) and not entity.builtin:
                entity.builtin = builtin
            else:
                draft.note("Prebuilt components that cannot be carried over", prebuilt.origin, category)
        required = item["requiredComponents"].texts
        entity.everywhere, entity.learnt = "learned" not in required, name in labelled
        entity.closed = bool(entity.values) and ("list" in required or not entity.learnt)


def _clu_label(label: Node, text: str) -> Label:
    start, name = label["offset"].integer, label["category"].name
    return Label(*from_utf16(text, start, start + label["length"].integer), name, name)
