"""The formats that hold nothing but sentences: JSON Lines, sheets, IOB and logs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats import tables
from intentrec.formats.draft import Draft, Row, Span, name_key
from intentrec.formats.files import File
from intentrec.formats.tree import Node, plain_json
from intentrec.slots.words import Words

JSON_LINES = (".jsonl", ".ndjson")

_KEYS = ("text", "intent", "entities")
_SHAPE = '{"text": "fly to Oslo", "intent": "book_trip"}'

_NONE = ("none", "null")
# What a spreadsheet, in any language, shows for a formula that failed.
_FAILED = re.compile(r"#(\w/\w|NV|[^\sa-z]+[!?])|Err:\d+")
_NO_NAME = re.compile(r"(?i)n/a|nan|<na>|[-–—.?^\"'“”„〃]+")


class Entry(NamedTuple):
    """A message of a bot's logs."""

    text: str
    intent: str | None = None  # as something else answered it


def is_lines(text: str, *, named_so: bool) -> bool:
    """Lines are often saved as .json, and a whole list as .jsonl."""
    return not re.match(r"\s*\[", text) if named_so else bool(re.match(r"\s*\{.*\}[ \t]*\n\s*\{", text))


def json_lines(text: str, name: str) -> Iterator[tuple[Any, Origin]]:
    hint = f"Each line holds one object: {_SHAPE}"
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            origin = Origin(name, number)
            yield plain_json(line, origin, hint), origin


def from_json_lines(text: str, name: str) -> list[Row]:
    items = json_lines(text, name)
    return [_usual_row(item, origin) or from_object(Node(item, origin)) for item, origin in items]


def is_row(node: Node) -> bool:
    return isinstance(node.value, dict) and "text" in map(str.lower, node.value)


def from_object(node: Node) -> Row:
    """Keys may have capitals, and the intent is often called the label."""
    fields = dict(node.items()) if isinstance(node.value, dict) else {}
    spelt = {key.lower(): key for key in sorted(fields)}
    keys = [spelt.get("text"), spelt.get("intent") or spelt.get("label"), spelt.get("entities")]
    text, intent, entities = (fields.pop(key) if key else None for key in keys)
    if text is None or intent is None:
        raise IntentRecError(
            f"{node.origin}: there is no key {'text' if text is None else 'intent'!r}. "
            f"Write {_SHAPE}, with null as the intent of a None example."
        )
    spans = _spans(entities, text.text) if entities else ()
    extra = {key: value.plain for key, value in fields.items()}
    return Row(text.text, None if intent.value is None else intent.name, spans, node.origin, extra)


def _usual_row(item: Any, origin: Origin) -> Row | None:
    """Several times quicker than `from_object`, which converts the rest or says what is wrong with it."""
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


def _spans(entities: Node, text: str) -> tuple[Span, ...]:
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


def read_table(table: tables.Table, draft: Draft) -> None:
    name, header, _ = table
    if not header.line:
        what = f"There is no header, so column {2 - header.text} is read as the intent"
        draft.note(what, Origin(name))
    others = {
        n: title.lower() if title.lower() in ("entities", "slots") else title
        for n, title in enumerate(header.names)
        if title and n not in (header.text, header.intent)
    }
    rows = []
    for number, text, intent, cells in table.body():
        origin = Origin(name, number)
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
        spans = _spans(Node(plain_json(labelled, origin), origin), text) if labelled else ()
        if extra.get("slots", "").startswith("{"):
            extra["slots"] = plain_json(extra["slots"], origin)
        rows.append(Row(text, intent, spans, origin, extra))
    for title in others.values():
        if any(isinstance(cell := row.extra.get(title), str) and cell for row in rows):
            draft.note("Columns that are not trained on", Origin(name, header.line), title)
    draft.rows += _with_intents(rows, draft)


def _with_intents(rows: list[Row], draft: Draft) -> Iterable[Row]:
    counts = Counter(row.intent for row in rows if row.intent)
    _check_blanks(rows, counts)
    spellings = {name_key(intent): intent for intent, _ in reversed(counts.most_common())}
    for row in rows:
        folded = name_key(row.intent or "")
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
    spells_none = any(name_key(intent) in _NONE for intent in counts)
    for above, below in pairwise(rows):
        if above.intent and not below.intent and name_key(above.intent) not in _NONE:
            in_block = is_grouped and above is not written[-1]
            if counts[above.intent] == 1 or in_block or spells_none:
                raise IntentRecError(
                    f"{below.origin}: the intent is blank, which could mean the intent above it or a None "
                    "example. Write the intent in every row, and None for a None example."
                )


def from_iob(texts: File, intents: File, tags: File | None) -> Iterator[Row]:
    """Line by line, `seq.in` holds a sentence, `label` its intent, and `seq.out` a tag for each word."""
    lines = texts.text().rstrip().split("\n")
    names, tagged = _beside(intents, lines), _beside(tags, lines) if tags else []
    for number, (line, intent) in enumerate(zip(lines, names, strict=True), 1):
        if not line.strip():
            continue
        if not intent.strip():
            raise IntentRecError(f"{intents.name}:{number}: the intent is missing. Write it in.")
        row = Row(line.strip(), intent.strip(), (), Origin(texts.name, number), {})
        yield _tagged(row, tagged[number - 1].split(), Origin(tags.name, number)) if tags else row


def spans_from_tags(text: str, tags: list[str]) -> tuple[Span, ...]:
    """The spans for one IOB, BIOES or BILOU tag a word. A stray I starts a span, as in the CoNLL scorer."""
    spans: list[Span] = []
    for word, tag, last in zip(re.finditer(r"\S+", text), tags, ["O", *tags], strict=False):
        if tag[0] in "IEL" and last[0] in "BI" and tag[2:] == last[2:]:
            spans[-1] = spans[-1]._replace(end=word.end())
        elif tag != "O":
            spans.append(Span(word.start(), word.end(), tag[2:]))
    return tuple(spans)


def _beside(file: File, texts: list[str]) -> list[str]:
    lines = file.text().rstrip().split("\n")
    if len(lines) != len(texts):
        raise IntentRecError(
            f"{file.name} has {len(lines):,} lines, but seq.in has {len(texts):,}. Make them match."
        )
    return lines


def _tagged(row: Row, tags: list[str], origin: Origin) -> Row:
    if len(words := row.text.split()) != len(tags):
        raise IntentRecError(
            f"{origin}: there are {len(tags)} tags for {len(words)} words. Give each word one."
        )
    for tag in tags:
        if not re.fullmatch(r"O|[BIESLU]-.+", tag):
            raise IntentRecError(f"{origin}: {tag!r:.60} is no tag. Write O, B-slot or I-slot.")
    text = " ".join(words)
    return row._replace(text=text, spans=spans_from_tags(text, tags))


def from_logs(file: File) -> Iterator[Entry]:
    """One message a line, or a sheet or JSON Lines with a text column."""
    if file.suffix in tables.WORKBOOKS:
        found = tables.from_workbook(file, labelled=False)[0]
    elif file.suffix in tables.DELIMITED:
        found = [tables.from_text(file.text(), file.name, labelled=False)]
    elif re.match(r'\s*\{\s*"', text := file.text()) or file.suffix in (".json", *JSON_LINES):
        return _logged_objects(text, file.name)
    else:
        return map(Entry, text.split("\n"))
    return (Entry(text, intent or None) for table in found for _, text, intent, _ in table.body())


def _logged_objects(text: str, name: str) -> Iterator[Entry]:
    start, columns = Origin(name, 1), cache(lambda *keys: tables.columns([*keys]))
    parts = json_lines(text, name) if is_lines(text, named_so=True) else [(plain_json(text, start), start)]
    for found, origin in parts:
        for item in found if isinstance(found, list) else [found]:
            fields = item if isinstance(item, dict) else {"text": item}
            texts, intents = ([list(fields.values())[n] for n in places] for places in columns(*fields))
            if not texts or not isinstance(texts[0], str | None):
                raise IntentRecError(f'{origin}: there is no message. Write {{"text": "fly to Oslo"}}.')
            yield Entry(texts[0] or "", next((one for one in intents if isinstance(one, str)), None))
