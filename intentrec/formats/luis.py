"""LUIS exports, schemas 1 to 7."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from intentrec.formats import markup
from intentrec.formats.draft import Draft, Example, Kind, Label, Piece, assemble
from intentrec.formats.tree import Node
from intentrec.slots.words import Words

_PREBUILT = {
    "datetime": "datetime",
    "datetimev2": "datetime",
    "email": "email",
    "money": "money",
    "number": "number",
    "ordinal": "ordinal",
    "ordinalv2": "ordinal",
    "percentage": "percentage",
    "phonenumber": "phone",
    "temperature": "temperature",
    "url": "url",
}
_SLOT = re.compile(r"\\.|\^|\{([^{}]+)\}")

_Span = Callable[[str, int, int], tuple[int, int]]


def read(root: Node, draft: Draft, span: _Span = markup.from_utf16) -> None:
    """`span` turns a label's offsets into code points."""
    if root["luis_schema_version"].optional.partition(".")[0] == "1":
        span = _from_tokens
    if root["culture"]:
        draft.speak(root["culture"].name, root["culture"].origin)
    for item in root["intents"]:
        if name := intent_name(item["name"]):
            draft.topic(name, item.origin)
    _matched_entities(root, draft)
    names = _learnt_entities(root, draft)
    for item in root["composites"]:
        parts = (child["name"].name if "name" in child else child.name for child in item["children"])
        draft.kind(item["name"].name, item.origin).parts = [part.partition(":")[0] for part in parts]
    for item in root["utterances"]:
        text = item["text"].text
        labels = tuple(_labels(item["entities"], partial(span, text), names))
        draft.examples.append(Example(text, intent_name(item["intent"]), labels, item.origin))
    for item in root["patterns"]:
        pieces = markup.split(item["pattern"].text, _SLOT, lambda match: _pattern_piece(match, draft))
        draft.templates.append(assemble(intent_name(item["intent"]), pieces, item.origin))
    for key in ("phraselists", "model_features", "regex_features"):
        for item in root[key]:
            draft.note("Phrase lists and other features are left out", item.origin, item["name"].name)


def intent_name(node: Node) -> str | None:
    return None if node.name == "None" else node.name


def _matched_entities(root: Node, draft: Draft) -> None:
    for item in root["closedLists"]:
        kind = draft.kind(item["name"].name, item.origin)
        kind.closed = kind.everywhere = True
        for entry in item["subLists"]:
            kind.add(entry["canonicalForm"].text, entry["list"].texts)
    for item in root["regex_entities"]:
        kind = draft.kind(item["name"].name, item.origin)
        kind.patterns, kind.everywhere = [item["regexPattern"].text], True
    for item in (*root["prebuiltEntities"], *root["bing_entities"]):
        name = item["name"].name if "name" in item else item.name
        draft.system_kind(name, _PREBUILT.get(name.lower()), item.origin).everywhere = True
    for item in root["patternAnyEntities"]:
        kind = draft.kind(item["name"].name, item.origin)
        for entry in item["explicitList"]:
            kind.add(entry["explicitListItem"].text if "explicitListItem" in entry else entry.text)


def _learnt_entities(root: Node, draft: Draft) -> dict[str, str]:
    """The entity's name for each path. A child goes by its own name, unless another has it too."""
    found = list(_descend(root["entities"], ""))
    counts = Counter([*draft.kinds, *(item["name"].name for _, item in found)])
    names = {path: item["name"].name if counts[item["name"].name] == 1 else path for path, item in found}
    for path, item in found:
        kind = draft.kind(names[path], item.origin)
        ties = [(feature["modelName"].optional, feature["isRequired"].flag()) for feature in item["features"]]
        for name, required in [*ties, (item["instanceOf"].optional, True)]:
            if (source := draft.kinds.get(name)) and source is not kind:
                _inherit(kind, source, required)
    return names


def _inherit(kind: Kind, source: Kind, required: bool) -> None:
    for value, synonyms in source.values.items():
        kind.add(value, synonyms)
    kind.patterns += source.patterns
    kind.builtin = kind.builtin or source.builtin
    kind.closed, kind.learnt = kind.closed or (required and source.closed), not required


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
    if not role and name not in draft.kinds and "." in name:
        entity, _, role = name.rpartition(".")
    return Piece("", role.strip() or entity.strip(), entity.strip())
