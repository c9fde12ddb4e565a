"""What a reader fills in: a project as its own tool sees it, before it is fitted to declarations."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from intentrec import builtin
from intentrec.declare.checks import check_language
from intentrec.declare.tracking import Origin, declared_at
from intentrec.errors import IntentRecError
from intentrec.text import MAX_EXAMPLE_LENGTH, same_language

OTHER_LANGUAGES = "Data in other languages is left out (choose one with language=)"
MAX_MARKED_LENGTH = 10 * MAX_EXAMPLE_LENGTH

_NAMED_IN_A_NOTE = 12
_INSIDE_WORD = re.compile(r"(?<=\w)[\w\u0300-\u036f]|(?<=[\u0300-\u036f])\w")
_VENDOR = re.compile(r"^(amazon\.|quantity\.|snips/|sys[.-])|v2$|[ -]")
# Other tools' names for the built-ins, where they are not ours.
_KINDS = {
    **dict.fromkeys(["amountofmoney", "currency", "unitcurrency"], "money"),
    **dict.fromkeys(["cardinal", "numberinteger"], "number"),
    **dict.fromkeys(["dateperiod", "timeperiod"], "datetime_range"),
    "phonenumber": "phone",
}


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


class Label(NamedTuple):
    """`text[start:end]` fills `slot`. Where `blank`, it is only the slot's placeholder."""

    start: int
    end: int
    slot: str
    entity: str
    blank: bool = False


class DraftExample(NamedTuple):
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
class DraftEntity:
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

    def texts(self) -> list[str]:
        """The values and their synonyms."""
        return [text for value, synonyms in self.values.items() for text in (value, *synonyms)]

    def add(self, value: str, synonyms: Iterable[str] = ()) -> None:
        value, *others = (" ".join(text.split()) for text in (value, *synonyms))
        if value:
            self.values.setdefault(value, []).extend(filter(None, others))


@dataclass
class DraftIntent:
    """An intent, apart from its examples. `slots` gives the options of `Entity.slot` by (slot, entity)."""

    origin: Origin
    description: str | None = None
    slots: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)


class Draft:
    def __init__(self, wanted: str | None) -> None:
        self.wanted = None if wanted is None else check_language(wanted)
        self.language: str | None = None
        self.rows: list[Row] = []  # from formats that hold nothing but sentences
        self.examples: list[DraftExample] = []
        self.held_out: list[DraftExample] = []
        self.templates: list[DraftExample] = []
        self.intents: dict[str, DraftIntent] = {}
        self.entities: dict[str, DraftEntity] = {}
        self._under: defaultdict[str, list[str]] = defaultdict(list)
        self._notes: defaultdict[str, dict[object, Origin]] = defaultdict(dict)

    @property
    def model_language(self) -> str:
        """The language that the model will have."""
        return self.wanted or self.language or "en"

    def set_language(self, tag: str, origin: Origin) -> None:
        with declared_at(origin):
            tag = check_language(tag)
        self.language = self.language or tag
        if not same_language(tag, self.language):
            raise IntentRecError(
                f"{origin} is in {tag!r}, but files read before it are in {self.language!r}. "
                "A model has one language: name one file, or a folder in one language."
            )

    def intent(self, name: str, origin: Origin) -> DraftIntent:
        if name not in self.intents:
            self.intents[name] = DraftIntent(origin)
            for parent in accumulate(name.split("/"), "{}/{}".format):
                self._under[parent].append(name)
        return self.intents[name]

    def intents_under(self, name: str) -> list[str]:
        """The intent of this name, and those that Rasa files under it, such as `faq/hours` under `faq`."""
        return self._under.get(name, [])

    def entity(self, name: str, origin: Origin) -> DraftEntity:
        return self.entities.get(name) or self.entities.setdefault(name, DraftEntity(origin))

    def system_entity(self, name: str, origin: Origin) -> DraftEntity:
        """One of another tool's built-in entities, with its counterpart here if there is one."""
        entity = self.entity(name, origin)
        entity.builtin = counterpart(name)
        if entity.builtin is None:
            self.note("Built-in entities with no counterpart are learnt from examples alone", origin, name)
        return entity

    def note(self, what: str, origin: Origin, item: object = None) -> None:
        """Report a change. All notes with the same `what` make one message."""
        self._notes[what].setdefault(origin if item is None else item, origin)

    def notes(self) -> list[str]:
        return [_note(what, items) for what, items in self._notes.items()]


def counterpart(name: str) -> str | None:
    """The kind of built-in that another tool calls by this name, such as `sys.date-time`."""
    bare = _VENDOR.sub("", name.lower())
    return bare if bare in builtin.KINDS else _KINDS.get(bare)


def assemble(intent: str | None, pieces: Iterable[str | Piece], origin: Origin) -> DraftExample:
    text, labels = "", []
    for piece in pieces:
        if isinstance(piece, str):
            text += piece
        else:
            shown = piece.text or f"{{{piece.slot}}}"
            labels.append(Label(len(text), len(text) + len(shown), piece.slot, piece.entity, not piece.text))
            text += shown
    return DraftExample(text, intent, tuple(labels), origin)


def split_markup(
    text: str, markup: re.Pattern[str], piece: Callable[[re.Match[str]], str | Piece]
) -> Iterator[str | Piece]:
    """The plain stretches of `text`, with the piece that each match of `markup` stands for between them."""
    at = 0
    # Searching a huge line is slow, and it will be refused for its length anyway.
    for match in markup.finditer(text) if len(text) <= MAX_MARKED_LENGTH else ():
        yield text[at : match.start()]
        yield piece(match)
        at = match.end()
    yield text[at:]


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, a full stop or the way that accents are stored."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def _note(what: str, items: dict[object, Origin]) -> str:
    first = next(iter(items.values()))
    named = [f"{item!r:.80}" for item in items if not isinstance(item, Origin)]
    if not named:
        return f"{first}: {what}{f' ({len(items):,} in all)' if len(items) > 1 else ''}."
    more = f" and {len(named) - _NAMED_IN_A_NOTE:,} more" if len(named) > _NAMED_IN_A_NOTE else ""
    return f"{first}: {what}: {', '.join(named[:_NAMED_IN_A_NOTE])}{more}."


def from_utf16(text: str, start: int, end: int) -> tuple[int, int]:
    """Offsets in code points. Exports count UTF-16 units, but scripts that write them often do not."""
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) == 2 * len(text) or not 0 <= start < end <= len(units) // 2:
        return start, end
    first, last = (len(units[: 2 * at].decode("utf-16-le", "surrogatepass")) for at in (start, end))
    is_plain = _whole_words(text, start, end) and not _whole_words(text, first, last)
    return (start, end) if is_plain else (first, last)


def _whole_words(text: str, start: int, end: int) -> bool:
    inside = text[start:end]
    return end <= len(text) and inside == inside.strip() and not cuts_word(text, start, end)


def cuts_word(text: str, start: int, end: int) -> bool:
    return bool(_INSIDE_WORD.match(text, start) or _INSIDE_WORD.match(text, end))
