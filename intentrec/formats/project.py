"""What reading a file gives: its labelled sentences, or its declarations."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from intentrec.declare.entity import Entity
from intentrec.declare.intent import Intent
from intentrec.declare.tracking import Origin


class Span(NamedTuple):
    """`text[start:end]` fills the slot `name`."""

    start: int
    end: int
    name: str


class Row(NamedTuple):
    """A labelled sentence. `extra` holds the other keys of its line, or the other columns of its sheet."""

    text: str
    intent: str | None
    spans: tuple[Span, ...]
    origin: Origin
    extra: dict[str, Any]


@dataclass
class Project:
    """A file's declarations. `notes` says what was changed or left out, and `spare` holds unused entities."""

    intents: list[Intent]
    none: dict[str, Origin]
    language: str | None
    notes: list[str]
    spare: list[Entity]
