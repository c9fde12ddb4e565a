"""What a reader fills in: a project as its own tool sees it, before it is fitted to declarations."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from intentrec.declare.checks import check_language
from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats.project import Row

OTHER_LANGUAGES = "Data in other languages is left out (choose one with language=)"

_NAMED_IN_A_NOTE = 12


class Label(NamedTuple):
    """`text[start:end]` fills `slot`. Where `blank`, it is only the slot's placeholder."""

    start: int
    end: int
    slot: str
    entity: str
    blank: bool = False


class Example(NamedTuple):
    text: str
    intent: str | None
    labels: tuple[Label, ...]
    origin: Origin


class Piece(NamedTuple):
    """A labelled stretch of an example that comes in pieces. With no text, it is a bare slot."""

    text: str
    slot: str
    entity: str


@dataclass
class Kind:
    """An entity. It may have values, patterns and a built-in at once, as an `Entity` may not."""

    origin: Origin
    values: dict[str, list[str]] = field(default_factory=dict)
    patterns: list[str] = field(default_factory=list)
    builtin: str | None = None
    closed: bool = False
    fuzzy: bool = True
    case_sensitive: bool = False
    parts: list[str] = field(default_factory=list)  # the entities that a composite is made of
    everywhere: bool = False  # Its tool finds it in any sentence, so authors leave it unlabelled.
    in_every_intent: bool = False  # Even an intent whose examples never mention it has it as a slot.
    learnt: bool = False  # Its labels define it, and `builtin` holds only if it agrees with them.
    labels_are_values: bool = False

    def add(self, value: str, synonyms: Iterable[str] = ()) -> None:
        value, *others = (" ".join(text.split()) for text in (value, *synonyms))
        if value:
            self.values.setdefault(value, []).extend(filter(None, others))


@dataclass
class Topic:
    """An intent, apart from its examples. `slots` gives the options of `Entity.slot` by (slot, entity)."""

    origin: Origin
    description: str | None = None
    slots: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)


class Draft:
    def __init__(self, wanted: str | None) -> None:
        self.wanted = None if wanted is None else check_language(wanted)
        self.language: str | None = None
        self.rows: list[Row] = []  # from formats that hold nothing but sentences
        self.examples: list[Example] = []
        self.held_out: list[Example] = []
        self.templates: list[Example] = []
        self.topics: dict[str, Topic] = {}
        self.kinds: dict[str, Kind] = {}
        self._notes: defaultdict[str, dict[object, Origin]] = defaultdict(dict)

    @property
    def spoken(self) -> str:
        """The language that the model will have."""
        return self.wanted or self.language or "en"

    def speak(self, tag: str, origin: Origin) -> None:
        try:
            tag = check_language(tag)
        except IntentRecError as error:
            raise IntentRecError(f"{origin}: {error}") from None
        self.language = self.language or tag
        if not same_language(tag, self.language):
            raise IntentRecError(
                f"{origin} is in {tag!r}, but files read before it are in {self.language!r}. "
                "A model has one language: name one file, or a folder in one language."
            )

    def topic(self, name: str, origin: Origin) -> Topic:
        return self.topics.get(name) or self.topics.setdefault(name, Topic(origin))

    def family(self, name: str) -> list[str]:
        """The intent of this name, and those that Rasa files under it, such as `faq/hours` under `faq`."""
        return [topic for topic in self.topics if topic == name or topic.startswith(f"{name}/")]

    def kind(self, name: str, origin: Origin) -> Kind:
        return self.kinds.get(name) or self.kinds.setdefault(name, Kind(origin))

    def system_kind(self, name: str, builtin: str | None, origin: Origin) -> Kind:
        """One of another tool's built-in entities, with its counterpart here if there is one."""
        kind = self.kind(name, origin)
        kind.builtin = builtin
        if builtin is None:
            self.note("Built-in entities with no counterpart are learnt from examples alone", origin, name)
        return kind

    def note(self, what: str, origin: Origin, item: object = None) -> None:
        """Report a change. All notes with the same `what` make one message."""
        self._notes[what].setdefault(origin if item is None else item, origin)

    def notes(self) -> list[str]:
        return [_note(what, items) for what, items in self._notes.items()]


def assemble(intent: str | None, pieces: Iterable[str | Piece], origin: Origin) -> Example:
    text, labels = "", []
    for piece in pieces:
        if isinstance(piece, str):
            text += piece
        else:
            shown = piece.text or f"{{{piece.slot}}}"
            labels.append(Label(len(text), len(text) + len(shown), piece.slot, piece.entity, not piece.text))
            text += shown
    return Example(text, intent, tuple(labels), origin)


def look(name: str) -> str:
    """Equal for names that differ only in case, spacing, a full stop or the way that accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def same_language(first: str, second: str) -> bool:
    return (
        first.lower().replace("_", "-").partition("-")[0]
        == second.lower().replace("_", "-").partition("-")[0]
    )


def _note(what: str, items: dict[object, Origin]) -> str:
    first = next(iter(items.values()))
    named = [f"{item!r:.80}" for item in items if not isinstance(item, Origin)]
    if not named:
        return f"{first}: {what}{f' ({len(items):,} in all)' if len(items) > 1 else ''}."
    more = f" and {len(named) - _NAMED_IN_A_NOTE:,} more" if len(named) > _NAMED_IN_A_NOTE else ""
    return f"{first}: {what}: {', '.join(named[:_NAMED_IN_A_NOTE])}{more}."
