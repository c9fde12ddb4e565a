"""Rasa's NLU data. Its older Markdown and JSON are first put into the shape of its YAML."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats import files, rasa_project
from intentrec.formats.draft import Draft, DraftExample, Label, Piece, assemble, split_markup
from intentrec.formats.rasa_project import Pipeline
from intentrec.formats.tree import Node, plain_json

_KEYS = ("nlu", "stories", "rules", "responses", "pipeline", "policies", "intents", "forms")

_ANNOTATION = re.compile(
    r"\[(?P<text>[^\[\]]+)\](?:\((?P<entity>[^:()]+)(?::(?P<value>[^)]+))?\)|(?P<json>\{[^{}]+\}|\[\s*\{[^\]]+\]))"
)

_HEADING = re.compile(r"##\s*(intent|synonym|regex|lookup)\s*:(.*)")


def is_document(root: Node) -> bool:
    """A config may leave all but its language to Rasa."""
    is_bare_config = "language" in root and root.value.keys() <= {"language", "recipe", "assistant_id"}
    return is_bare_config or any(key in root for key in _KEYS)


def read(documents: list[Node], source: Path, draft: Draft) -> None:
    data = _Data(source, draft)
    for root in documents:
        for block in root["nlu"]:
            data.block(block)
    data.finish(rasa_project.read_config(documents, draft))
    rasa_project.read_forms(documents, draft)


class _Data:
    def __init__(self, source: Path, draft: Draft) -> None:
        self._source, self._draft = source, draft
        self._first = len(draft.examples)
        self._synonyms: dict[str, tuple[str, str, Origin]] = {}  # by folded text: value, text, origin
        self._features: list[tuple[str, Node, list[str]]] = []

    def block(self, block: Node) -> None:
        if "metadata" in block:
            self._draft.note("Metadata is left out", block.origin)
        kind = next((key for key in ("intent", "synonym", "regex", "lookup") if key in block), None)
        keys = [key for key, _ in block.items()]
        if kind is None or {*keys} - {kind, "examples", "metadata", "file"}:
            raise IntentRecError(
                f"{block.origin}: an item of 'nlu' has the keys {keys!r:.100}. It needs 'examples' and one "
                "of 'intent', 'synonym', 'regex' and 'lookup': check spelling and indentation."
            )
        name, items = block[kind].name, self._items(block["examples"])
        if kind == "intent":
            self._draft.intent(name, block.origin)
            self._draft.examples += (self._example(name, item) for item in items)
        elif kind == "synonym":
            for item in items:
                self._synonym(name, item["text"].optional, item.origin)
        else:
            texts = [item["text"].optional for item in items] + self._lookup_file(block["file"])
            self._features.append((kind, block[kind], texts))

    def finish(self, pipeline: Pipeline | None) -> None:
        """Lookups and regexes extract only a labelled entity, and synonyms serve every entity."""
        draft = self._draft
        seen: defaultdict[str, set[str]] = defaultdict(set)
        for text, _, labels, _ in draft.examples[self._first :]:
            for label in labels:
                seen[label.entity].add(text[label.start : label.end].strip().casefold())
        labelled = set(seen)
        for feature, name, texts in self._features:
            is_regex = feature == "regex"
            extracts = name.name in labelled and (
                (pipeline.regexes if is_regex else pipeline.lookups) if pipeline else is_regex
            )
            if is_regex and not extracts:
                draft.note("Regexes that are only features are left out", name.origin, name.name)
                continue
            entity = draft.entity(name.name, name.origin)
            if extracts and pipeline:
                entity.everywhere = entity.in_every_intent = True
                entity.case_sensitive, entity.closed = pipeline.case_sensitive, not pipeline.learns
            elif extracts:
                what = "With no config to say that they are only features, regexes become patterns"
                draft.note(what, name.origin, name.name)
            if is_regex:
                entity.patterns += filter(None, texts)
                continue
            seen[name.name].update(text.casefold() for text in texts)
            for text in texts:
                entity.add(self._synonyms[text.casefold()][0] if text.casefold() in self._synonyms else text)
        self._share_synonyms(seen)

    def _share_synonyms(self, seen: dict[str, set[str]]) -> None:
        groups: defaultdict[str, dict[str, Origin]] = defaultdict(dict)
        for value, text, origin in self._synonyms.values():
            groups[value][text] = origin
        for value, texts in groups.items():
            origin, folded = next(iter(texts.values())), {text.casefold() for text in (value, *texts)}
            entities = [entity for entity, known in seen.items() if not folded.isdisjoint(known)]
            for entity in entities:
                self._draft.entity(entity, origin).add(value, texts)
            if not entities:
                self._draft.note("Synonyms of values that no entity has are left out", origin, value)

    def _synonym(self, value: str, text: str, origin: Origin) -> None:
        value, text = " ".join(value.split()), " ".join(text.split())
        known = self._synonyms.get(text.casefold(), (value, text))
        if known[0] != value:
            self._draft.note("Synonyms that are given two values keep the later one", origin, text)
        self._synonyms[text.casefold()] = value, max(text, known[1]), origin

    def _items(self, examples: Node) -> Iterator[Node]:
        """Each example as a mapping with its `text`, whichever way it was written."""
        if not isinstance(examples.value, str):
            for item in examples:
                if "metadata" in item:
                    self._draft.note("Metadata is left out", item.origin)
                if isinstance(item.value, dict) and "text" not in item:
                    raise IntentRecError(
                        f"{item.origin}: this example has no 'text'. Write 'examples: |' above it."
                    )
                yield item if "text" in item else Node({"text": item}, item.origin)
            return
        for number, line in enumerate(examples.text.split("\n"), examples.origin.line or 1):
            origin = Origin(examples.origin.file, number)
            if line.strip().startswith("-"):
                yield Node({"text": line.strip()[1:]}, origin)
            elif line.strip():
                self._draft.note("Lines that do not start with '-' are left out", origin, line.strip())

    def _example(self, intent: str, item: Node) -> DraftExample:
        def piece(match: re.Match[str]) -> str | Piece:
            if match["entity"] in ("http", "https", "mailto") and match["value"]:
                self._draft.note("Links are kept as text, not read as labels", item.origin)
                return match[0]
            first, *others = _annotations(match, item.origin)
            if others:
                self._draft.note(
                    "Of several labels on one text, the first is kept", item.origin, match["text"]
                )
            return Piece(match["text"], *self._label(first, match["text"]))

        if "entities" not in item:
            return assemble(intent, split_markup(item["text"].optional, _ANNOTATION, piece), item.origin)
        text = item["text"].text
        spans = ((label["start"].integer, label["end"].integer, label) for label in item["entities"])
        labels = (Label(start, end, *self._label(label, text[start:end])) for start, end, label in spans)
        return DraftExample(text, intent, tuple(labels), item.origin)

    def _label(self, label: Node, text: str) -> tuple[str, str]:
        """The slot and the entity."""
        entity, given = label["entity"].name, label["value"]
        if isinstance(given.value, bool | list | dict):
            self._draft.note("Values that are not text are given as JSON", label.origin, entity)
            value = json.dumps(given.plain, ensure_ascii=False)
        else:
            value = given.optional
        self._draft.entity(entity, label.origin).learnt = True
        if value and text.strip() and value != text.strip():
            self._synonym(value, text.strip(), label.origin)
        if label["group"].optional:
            self._draft.note("Groups of entities are left out", label.origin)
        return label["role"].optional or entity, entity

    def _lookup_file(self, named: Node) -> list[str]:
        if not named:
            return []
        folder = self._source if self._source.is_dir() else self._source.parent
        parts = re.split(r"[/\\]", named.name)
        # The path starts at the project's root, which may lie above the file that was named.
        for path in (folder.joinpath(*parts[skipped:]) for skipped in range(min(len(parts), 3))):
            if path.suffix == ".txt" and files.is_inside(path, folder):
                return [line.strip() for line in files.on_disk(path).text().split("\n")]
        self._draft.note(
            "Lookup files that are not .txt files in the project are left out", named.origin, named.name
        )
        return []


def _annotations(match: re.Match[str], origin: Origin) -> list[Node]:
    if not match["json"]:
        return [Node({"entity": match["entity"], "value": match["value"]}, origin)]
    found = plain_json(match["json"], origin, f"The label is {match[0]!r:.100}.")
    return list(Node(found if isinstance(found, list) else [found], origin, "label"))


def from_markdown(text: str, name: str) -> list[Node]:
    """One document, or none if this is other Markdown, such as stories or a README."""
    text = re.sub(r"<!--.*?(-->|\Z)", lambda comment: "\n" * comment[0].count("\n"), text, flags=re.DOTALL)
    lines = [(Origin(name, number), line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    first = next((line for _, line in lines if line.startswith("##")), "")
    if not _HEADING.match(first):
        return []
    blocks: list[Node] = []
    for origin, line in lines:
        if heading := _HEADING.match(line):
            blocks.append(Node({heading[1]: heading[2], "examples": []}, origin))
        elif line.startswith("##"):
            raise IntentRecError(
                f"{origin}: {line!r:.60} is no known section. Write one such as '## intent:greet'."
            )
        elif blocks and line.startswith(("-", "*", "+")):
            blocks[-1].value["examples"].append(Node(line[1:], origin))
        elif blocks and line and "lookup" in blocks[-1] and "file" not in blocks[-1]:
            blocks[-1].value["file"] = Node(line, origin)
        elif blocks and line and not line.startswith("#"):
            raise IntentRecError(f"{origin}: {line!r:.60} is no list item. Start it with '- ', or remove it.")
    return [Node({"nlu": blocks}, Origin(name))]


def from_json(data: Node) -> Node:
    def block(item: Node, **keys: Any) -> Node:
        return Node(keys, item.origin)

    examples = [
        item for key in ("common_examples", "intent_examples", "entity_examples") for item in data[key]
    ]
    blocks = [
        block(
            item, intent=item["intent"], examples=[block(item, text=item["text"], entities=item["entities"])]
        )
        for item in examples
        if item["intent"].optional
    ]
    blocks += (
        block(item, synonym=item["value"], examples=item["synonyms"]) for item in data["entity_synonyms"]
    )
    blocks += (block(item, regex=item["name"], examples=[item["pattern"]]) for item in data["regex_features"])
    for item in data["lookup_tables"]:
        key = "file" if isinstance(item["elements"].value, str) else "examples"
        blocks.append(block(item, lookup=item["name"], **{key: item["elements"]}))
    unlabelled = [item for item in examples if not item["intent"].optional]
    return Node({"nlu": blocks, "examples with no intent": unlabelled}, data.origin)
