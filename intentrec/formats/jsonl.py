"""JSON Lines: one labelled sentence a line."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats.project import Row, Span
from intentrec.formats.tree import Node, not_json
from intentrec.slots.words import Words

_KEYS = ("text", "intent", "entities")
_SHAPE = '{"text": "fly to Oslo", "intent": "book_trip"}'


def is_lines(text: str, *, named_so: bool) -> bool:
    """Lines are often saved as .json, and a whole list as .jsonl."""
    return not re.match(r"\s*\[", text) if named_so else bool(re.match(r"\s*\{.*\}[ \t]*\n\s*\{", text))


def read(text: str, name: str) -> Iterator[Row]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            origin = Origin(name, number)
            try:
                item = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise IntentRecError(
                    f"{not_json(error, origin)} Each line holds one object: {_SHAPE}"
                ) from None
            yield _usual_row(item, origin) or row(Node(item, origin))


def _usual_row(item: Any, origin: Origin) -> Row | None:
    """Several times quicker than `row`, which is left to convert the rest or to say what is wrong with it."""
    try:
        text, intent = item["text"], item["intent"]
        found = tuple([Span(span["start"], span["end"], span["name"]) for span in item.get("entities", ())])
        if type(text) is not str or not (intent is None or intent == intent.strip() != ""):
            return None
        for start, end, name in found:
            if not (0 <= start < end <= len(text) and text[start:end] and name == name.strip() != ""):
                return None
    except (TypeError, KeyError, AttributeError):
        return None
    return Row(text, intent, found, origin, {key: item[key] for key in item if key not in _KEYS})


def row(node: Node) -> Row:
    if "text" not in node or "intent" not in node:
        raise IntentRecError(
            f"{node.origin}: there is no key {'intent' if 'text' in node else 'text'!r}. "
            f"Write {_SHAPE}, with null as the intent of a None example."
        )
    text = node["text"].text
    intent = None if node["intent"].value is None else node["intent"].name
    extra = {key: value.plain for key, value in node.items() if key not in _KEYS}
    return Row(text, intent, spans(node["entities"], text) if "entities" in node else (), node.origin, extra)


def spans(entities: Node, text: str) -> tuple[Span, ...]:
    found = tuple(
        Span(
            item["start"].integer,
            item["end"].integer,
            item["entity" if "name" not in item and "entity" in item else "name"].name,
        )
        for item in entities
    )
    for start, end, name in found:
        if not 0 <= start < end <= len(text):
            raise IntentRecError(
                f"{entities.origin}: {name!r} spans {start} to {end}, which is not within the {len(text)} "
                "characters of the text. Count code points from 0, with the end exclusive."
            )
    return found


def slot_values(row: Row) -> list[tuple[str, Any]]:
    """Each slot and value of the row's `slots` object, which is written like `Result.slots`."""
    slots = row.extra.get("slots")
    return [
        (slot, value)
        for slot, values in (slots.items() if isinstance(slots, dict) else ())
        for value in (values if isinstance(values, list) else [values])
        if value not in (None, "")
    ]


def locate(value: object, slot: str, text: str, taken: Sequence[Span]) -> Span | None:
    """The first place where the value stands in the text as whole words, outside the spans `taken`."""
    words, wanted = Words(text), Words(str(value)).folded
    for first in range(len(words) - len(wanted) + 1) if wanted else ():
        start, end = words.starts[first], words.ends[first + len(wanted) - 1]
        is_free = all(end <= span.start or span.end <= start for span in taken)
        if is_free and words.folded[first : first + len(wanted)] == wanted:
            return Span(start, end, slot)
    return None
