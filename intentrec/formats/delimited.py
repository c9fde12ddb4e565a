"""CSV and TSV. The separator is the one that makes the header readable."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress

from intentrec.errors import IntentRecError
from intentrec.formats import sheet
from intentrec.formats.draft import Draft
from intentrec.formats.sheet import Header, Line

SEPARATORS = "\t,;|"


def read(text: str, name: str, draft: Draft) -> None:
    for separator in SEPARATORS:
        if header := sheet.find_header(split(text[:100_000], separator, name, strict=False), name):
            lines = all_lines(text, separator, name)
            _check_cells(lines, header, separator, name)
            return sheet.read(lines, header, name, draft)
    for separator in SEPARATORS:
        lines = []
        with suppress(IntentRecError):
            lines = all_lines(text, separator, name)
        if header := sheet.assume_header(lines):
            _check_cells(lines, header, separator, name)
            return sheet.read(lines, header, name, draft)
    raise sheet.no_header(name, [(1, [text.lstrip().partition("\n")[0]])])


def all_lines(text: str, separator: str, name: str) -> list[Line]:
    try:
        return list(split(text, separator, name, strict=True))
    except IntentRecError:
        if separator != "\t":
            raise
    # Spreadsheets quote the cells of a TSV file, but scripts leave quotes as plain text.
    return [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def split(text: str, separator: str, name: str, *, strict: bool) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise IntentRecError(
            f"{name}:{number}: a quoted cell does not end at its closing quote, or is too long ({error}). "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        ) from None


def _check_cells(lines: list[Line], header: Header, separator: str, name: str) -> None:
    """A stray separator or quote shifts text between cells, and would give a wrong bot in silence."""
    body = [(number, cells) for number, cells in lines if number > header.line]
    intents = {cells[header.intent].strip() for _, cells in body if len(cells) > header.intent} - {""}
    width = max(header.text, header.intent, *(n for n, title in enumerate(header.names) if title)) + 1
    for number, cells in body:
        if len(cells) <= max(header.text, header.intent) or any(cell.strip() for cell in cells[width:]):
            raise IntentRecError(
                f"{name}:{number}: the header has {width} columns, but this row has {len(cells)}: "
                f"{cells!r:.100}. Fill each column, and put quotes round a sentence that holds {separator!r}."
            )
        text = cells[header.text]
        if "\n" in text and separator in text and intents & {*re.split(f"[\n{separator}]", text)[1:]}:
            raise IntentRecError(f"{name}:{number}: a quote opens here and swallows the next rows. Close it.")
