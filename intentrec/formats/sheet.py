"""A table with a column of sentences and a column of intents, as people lay it out."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats import jsonl, tree
from intentrec.formats.draft import Draft, look
from intentrec.formats.project import Row

HEADER_WITHIN = 50

_TEXT = re.compile(
    "(user|training|example|sample)?(text|utterance|sentence|example|phrase|query|question|message|input|sample|says)s?"
)
_INTENT = re.compile("(expected|true)?(intent|label|category|class|tag|topic)(name|label)?s?")
_NONE = ("none", "null")
# What a spreadsheet, in any language, shows for a formula that failed.
_FAILED = re.compile(r"#(\w/\w|NV|[^\sa-z]+[!?])|Err:\d+")
_NO_NAME = re.compile(r"(?i)n/a|nan|<na>|[-–—.?^\"'“”„〃]+")

Line = tuple[int, list[str]]


class Header(NamedTuple):
    line: int
    names: list[str]
    text: int
    intent: int


def find_header(lines: Iterable[Line], name: str) -> Header | None:
    """Titles and remarks may stand above it."""
    for number, cells in islice(lines, HEADER_WITHIN):
        texts, intents = text_columns(cells), intent_columns(cells)
        if texts and intents:
            for columns, best in ((texts, "text"), (intents, "intent")):
                if len(columns) > 1:
                    raise IntentRecError(
                        f"{name}:{number}: the columns {[cells[n] for n in columns]!r:.100} could each hold "
                        f"the {best}. Name one of them {best!r}, and give the others other names."
                    )
            return Header(number, [cell.strip() for cell in cells], texts[0], intents[0])
    return None


def assume_header(lines: list[Line]) -> Header | None:
    """With no header, the intents are the one of two columns that repeats, from the first row on."""
    pairs = [cells for _, cells in lines]
    if not pairs or any(len(cells) < 2 or any(cells[2:]) for cells in pairs):
        return None
    counts = [Counter(cells[column] for cells in pairs) for column in (0, 1)]
    intent = int(len(counts[1]) < len(counts[0]))
    if counts[intent][pairs[0][intent]] < 2 or len(counts[intent]) * 1.5 > len(counts[1 - intent]):
        return None
    return Header(0, ["", ""], 1 - intent, intent)


def no_header(name: str, lines: list[Line]) -> IntentRecError:
    first = f" Its first row is {[cell for cell in lines[0][1] if cell]!r:.100}." if lines else ""
    return IntentRecError(
        f"{name} has no header row that names a column of sentences and a column of intents.{first} "
        "Name them 'text' and 'intent', and put one sentence in each row."
    )


def read(lines: list[Line], header: Header, name: str, draft: Draft) -> None:
    if not header.line:
        draft.note(f"There is no header, so column {header.intent + 1} is read as the intent", Origin(name))
    width = len(header.names)
    others = {
        n: title for n, title in enumerate(header.names) if title and n not in (header.text, header.intent)
    }
    rows = []
    for number, cells in lines:
        origin, cells = Origin(name, number), cells + [""] * (width - len(cells))
        text, intent = cells[header.text], cells[header.intent].strip()
        if number <= header.line or [cell.strip() for cell in cells[:width]] == header.names:
            continue
        if not text.strip():
            draft.note("Rows with no sentence are left out", origin)
            continue
        if _FAILED.fullmatch(text.strip()) or _FAILED.fullmatch(intent) or _NO_NAME.fullmatch(intent):
            raise IntentRecError(
                f"{origin}: the row {[text, intent]!r:.100} has a placeholder, or a formula that failed. "
                "Write the sentence and its intent, or None for a None example."
            )
        extra: dict[str, Any] = {title: cells[n] for n, title in others.items()}
        labelled = extra.pop("entities") if re.match(r'\[(\]|\s*\{\s*")', extra.get("entities", "")) else ""
        spans = jsonl.spans(tree.from_json(labelled, str(origin)), text) if labelled else ()
        if extra.get("slots", "").startswith("{"):
            extra["slots"] = tree.from_json(extra["slots"], str(origin)).plain
        rows.append(Row(text, intent, spans, origin, extra))
    for title in others.values():
        if any(isinstance(cell := row.extra.get(title), str) and cell for row in rows):
            draft.note("Columns that are not trained on", Origin(name, header.line), title)
    draft.rows += _with_intents(rows, draft)


def _with_intents(rows: list[Row], draft: Draft) -> Iterable[Row]:
    counts = Counter(row.intent for row in rows if row.intent)
    _check_blanks(rows, counts)
    spellings = {look(intent): intent for intent, _ in reversed(counts.most_common())}
    for row in rows:
        folded = look(row.intent or "")
        intent = None if folded in _NONE else spellings.get(folded)
        if not folded:
            draft.note("Rows with a blank intent are None examples", row.origin)
        elif intent and intent != row.intent:
            draft.note(
                "Intents that differ only in case or spacing take their commonest spelling",
                row.origin,
                row.intent,
            )
        yield row._replace(intent=intent)


def _check_blanks(rows: list[Row], counts: Counter[str]) -> None:
    """A blank intent is a None example only where the sheet plainly repeats its intents instead."""
    written = [row for row in rows if row.intent]
    is_grouped = len([*groupby(row.intent for row in written)]) == len(counts)
    spells_none = any(look(intent) in _NONE for intent in counts)
    for above, below in pairwise(rows):
        if above.intent and not below.intent and look(above.intent) not in _NONE:
            in_block = is_grouped and above is not written[-1]
            if counts[above.intent] == 1 or in_block or spells_none:
                raise IntentRecError(
                    f"{below.origin}: the intent is blank, which could mean the intent above it or a None "
                    "example. Write the intent in every row, and None for a None example."
                )


def _key(cell: str) -> str:
    """`Intent name (required)*` is `intentname`."""
    return re.sub(r"\([^()]*\)|[\W_]", "", cell[:100].casefold())


def text_columns(cells: list[str]) -> list[int]:
    return _columns(cells, "text", _TEXT)


def intent_columns(cells: list[str]) -> list[int]:
    return _columns(cells, "intent", _INTENT)


def _columns(cells: list[str], best: str, others: re.Pattern[str]) -> list[int]:
    keys = [_key(cell) for cell in cells]
    named = [n for n, key in enumerate(keys) if key == best]
    return named or [n for n, key in enumerate(keys) if others.fullmatch(key)]
