"""A bot's logs: one message a line, or a sheet or JSON Lines with a text column."""

import json
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats import delimited, files, jsonl, sheet, tree
from intentrec.formats.choosing import JSON_LINES
from intentrec.formats.sheet import Line


class Entry(NamedTuple):
    text: str
    intent: str | None = None  # as something else answered it


def read(path: Path) -> list[Entry]:
    entries = [Entry(text.strip(), intent) for text, intent in _entries(files.on_disk(path)) if text.strip()]
    if not entries:
        raise IntentRecError(f"{path} holds no messages. Write one a line.")
    return entries


def _entries(file: files.File) -> Iterator[Entry]:
    if file.suffix in (".xlsx", ".xlsm"):
        from intentrec.formats import workbook

        tables = workbook.visible(file)[0].values()
        headed = [(lines, header) for lines in tables if (header := _header(lines))]
        if not headed:
            raise _no_column(file.name)
        for lines, header in headed:
            yield from _rows(lines, header, file.name)
    elif file.suffix in (".csv", ".tsv", ".tab"):
        yield from _delimited(file.text(), file.name)
    elif re.match(r'\s*\{\s*"', text := file.text()) or file.suffix in (".json", *JSON_LINES):
        yield from _objects(text, file)
    else:
        yield from map(Entry, text.split("\n"))


def _objects(text: str, file: files.File) -> Iterator[Entry]:
    lines = enumerate(text.split("\n"), 1) if jsonl.is_lines(text, named_so=True) else [(1, text)]
    for number, line in lines:
        origin = Origin(file.name, number)
        try:
            found = json.loads(line) if line.strip() else []
        except (ValueError, RecursionError) as error:
            raise IntentRecError(f"{tree.not_json(error, origin)} Each line holds one object.") from None
        for item in found if isinstance(found, list) else [found]:
            fields = item if isinstance(item, dict) else {"text": item}
            key = (
                "text"
                if "text" in fields
                else next((list(fields)[n] for n in sheet.text_columns([*fields])), "")
            )
            if not key or not isinstance(message := fields[key], str | None):
                raise IntentRecError(f'{origin}: there is no message. Write {{"text": "fly to Oslo"}}.')
            yield Entry(message or "", intent if isinstance(intent := fields.get("intent"), str) else None)


def _delimited(text: str, name: str) -> Iterator[Entry]:
    """By a wrong separator every line is one column, so the one that gives most columns is right."""
    headers = {
        separator: header
        for separator in delimited.SEPARATORS
        if (
            header := _header(
                [*islice(delimited.split(text, separator, name, strict=False), sheet.HEADER_WITHIN)]
            )
        )
    }
    if not headers:
        raise _no_column(name)
    separator = max(headers, key=lambda separator: sum(map(bool, headers[separator][1])))
    lines, (top, names) = delimited.all_lines(text, separator, name), headers[separator]
    for number, cells in lines:
        if number > top and any(cells[len(names) :]):
            raise IntentRecError(
                f"{name}:{number}: the header has {len(names)} columns, but this row has {len(cells)}. "
                f"Put quotes round a message that holds {separator!r}."
            )
    return _rows(lines, headers[separator], name)


def _header(lines: list[Line]) -> Line | None:
    """A title such as "Messages" is narrower than the row below it."""
    for (number, cells), (_, below) in pairwise([*lines[: sheet.HEADER_WITHIN], (0, [])]):
        if sheet.text_columns(cells) and (sum(map(bool, cells)) > 1 or sum(map(bool, below)) <= 1):
            return number, cells
    return None


def _rows(lines: list[Line], header: Line, name: str) -> Iterator[Entry]:
    top, names = header
    (text, *others), intents = sheet.text_columns(names), sheet.intent_columns(names)
    if others:
        raise IntentRecError(
            f"{name}:{top}: several columns could hold the messages. Name one of them 'text'."
        )
    for number, cells in lines:
        if number > top and cells != names:
            cells = cells + [""] * len(names)
            yield Entry(cells[text], cells[intents[0]].strip() if intents else None)


def _no_column(name: str) -> IntentRecError:
    return IntentRecError(
        f"{name} has no header row that names a column of messages. Name it 'text', "
        "or save one message a line as a .txt file."
    )
