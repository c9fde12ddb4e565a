"""Rasa's older Markdown and JSON, put into the shape of its YAML."""

import re
from typing import Any

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats.tree import Node

_HEADING = re.compile(r"##\s*(intent|synonym|regex|lookup)\s*:(.*)")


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
