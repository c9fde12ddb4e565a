"""A bot's logs: one message a line, or a sheet or JSON Lines with a text column."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats import files, rows, tables, tree


class Entry(NamedTuple):
    text: str
    intent: str | None = None  # as something else answered it


def read(path: Path) -> list[Entry]:
    entries = [Entry(text.strip(), intent) for text, intent in _entries(files.on_disk(path)) if text.strip()]
    if not entries:
        raise IntentRecError(f"{path} holds no messages. Write one a line.")
    return entries


def _entries(file: files.File) -> Iterator[Entry]:
    if file.suffix in tables.WORKBOOKS:
        found = tables.from_workbook(file, labelled=False)[0]
    elif file.suffix in tables.DELIMITED:
        found = [tables.from_text(file.text(), file.name, labelled=False)]
    elif re.match(r'\s*\{\s*"', text := file.text()) or file.suffix in (".json", *rows.JSON_LINES):
        return _objects(text, file.name)
    else:
        return map(Entry, text.split("\n"))
    return (Entry(text, intent or None) for table in found for _, text, intent, _ in table.body())


def _objects(text: str, name: str) -> Iterator[Entry]:
    start, columns = Origin(name, 1), cache(lambda *keys: tables.columns([*keys]))
    is_lines = rows.is_lines(text, named_so=True)
    for found, origin in rows.json_lines(text, name) if is_lines else [(tree.plain_json(text, start), start)]:
        for item in found if isinstance(found, list) else [found]:
            fields = item if isinstance(item, dict) else {"text": item}
            texts, intents = ([list(fields.values())[n] for n in places] for places in columns(*fields))
            if not texts or not isinstance(texts[0], str | None):
                raise IntentRecError(f'{origin}: there is no message. Write {{"text": "fly to Oslo"}}.')
            yield Entry(texts[0] or "", next((one for one in intents if isinstance(one, str)), None))
