"""CSV, TSV and Excel files, as people lay them out: finding the separator, the header and its columns.

A `labelled` table has a column of sentences and one of intents. A log may lack the second.
"""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time, timedelta
from itertools import islice, pairwise
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from intentrec.errors import IntentRecError
from intentrec.formats import files
from intentrec.formats.files import File
from intentrec.lang.en.forms import INTENT_TITLES, TEXT_TITLES

DELIMITED = (".csv", ".tsv", ".tab")
_EXCEL = (".xlsx", ".xlsm")
WORKBOOKS = (*_EXCEL, ".xls", ".ods", ".numbers")

_SEPARATORS = "\t,;|"
_HEADER_WITHIN = 50
_EXCEL_ROWS, _COLUMNS = 2**20, 100
_MERGED_DOWN = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):\1(\d+)"')

Cells = tuple[int, list[str]]


class Header(NamedTuple):
    line: int  # 0 where the table has none
    names: list[str]
    text: int
    intent: int | None


class Table(NamedTuple):
    name: str
    header: Header
    lines: list[Cells]

    def body(self) -> Iterator[tuple[int, str, str, list[str]]]:
        """The number, text, intent and cells of each row. Files that were joined repeat their header."""
        top, names, text, intent = self.header
        for number, cells in self.lines:
            cells = cells + [""] * (len(names) - len(cells))
            if number > top and [cell.strip() for cell in cells[: len(names)]] != names:
                yield number, cells[text], "" if intent is None else cells[intent].strip(), cells


def from_text(text: str, name: str, *, labelled: bool) -> Table:
    """By a wrong separator most lines are one column, so the right one gives the widest header."""
    found: dict[str, tuple[tuple[bool, int], Cells]] = {}
    for separator in _SEPARATORS:
        head = list(islice(_split(text[:100_000], separator, name, strict=False), _HEADER_WITHIN))
        if titles := _find_titles(head, labelled):
            alike = [(len(cells) > 1) == (len(titles[1]) > 1) for number, cells in head if number > titles[0]]
            found[separator] = (2 * sum(alike) >= len(alike), _filled(titles[1])), titles
    if found:
        separator = max(found, key=lambda separator: found[separator][0])
        table = Table(name, _header(found[separator][1], name, labelled), _all_lines(text, separator, name))
        return _checked(table, separator, labelled)
    for separator in _SEPARATORS if labelled else ():
        lines = []
        with suppress(IntentRecError):
            lines = _all_lines(text, separator, name)
        if header := _assume_header(lines):
            return _checked(Table(name, header, lines), separator, labelled)
    raise _no_header(name, [(1, [text.lstrip().partition("\n")[0]])], labelled)


def from_workbook(file: File, *, labelled: bool) -> tuple[list[Table], list[str]]:
    """Every visible sheet that has a header, and the titles of the other sheets that are not empty."""
    if file.suffix not in _EXCEL:
        raise IntentRecError(f"{file.name} is a kind of sheet that cannot be read. Save it as xlsx or CSV.")
    sheets, left_out = _sheets(file)
    tables = []
    for title, lines in sheets.items():
        name = f"{file.name}[{title}]" if len(sheets) > 1 else file.name
        if titles := _find_titles(lines[:_HEADER_WITHIN], labelled):
            tables.append(Table(name, _header(titles, name, labelled), lines))
        elif labelled and len(sheets) == 1 and (header := _assume_header(lines)):
            tables.append(Table(name, header, lines))
        else:
            left_out.append(title)
    if not tables:
        raise _no_header(file.name, next(iter(sheets.values()), []), labelled)
    return tables, left_out


def columns(titles: list[str]) -> tuple[list[int], list[int]]:
    """The columns that could hold the sentences, and those that could hold the intents."""
    # `Intent name (required)*` is `intentname`.
    keys = [re.sub(r"\([^()]*\)|[\W_]", "", title[:100].casefold()) for title in titles]

    def named(best: str, others: re.Pattern[str]) -> list[int]:
        return [n for n, key in enumerate(keys) if (key == best if best in keys else others.fullmatch(key))]

    return named("text", TEXT_TITLES), named("intent", INTENT_TITLES)


def _find_titles(lines: list[Cells], labelled: bool) -> Cells | None:
    """Remarks may stand above the header. A heading such as "Messages" is narrower than the row below it."""
    for (number, cells), (_, below) in pairwise([*lines, (0, [])]):
        texts, intents = columns(cells)
        if texts and (intents if labelled else _filled(cells) > 1 or _filled(below) <= 1):
            return number, cells
    return None


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _header(titles: Cells, name: str, labelled: bool) -> Header:
    number, cells = titles
    texts, intents = columns(cells)
    for found, best in ((texts, "text"), (intents if labelled else [], "intent")):
        if len(found) > 1:
            raise IntentRecError(
                f"{name}:{number}: the columns {[cells[n] for n in found]!r:.100} could each hold "
                f"the {best}. Name one of them {best!r}, and give the others other names."
            )
    return Header(number, [cell.strip() for cell in cells], texts[0], intents[0] if intents else None)


def _assume_header(lines: list[Cells]) -> Header | None:
    """With no header, the intents are the one of two columns that repeats, from the first row on."""
    pairs = [cells for _, cells in lines]
    if not pairs or any(len(cells) < 2 or any(cells[2:]) for cells in pairs):
        return None
    counts = [Counter(cells[column] for cells in pairs) for column in (0, 1)]
    intent = int(len(counts[1]) < len(counts[0]))
    if counts[intent][pairs[0][intent]] < 2 or len(counts[intent]) * 1.5 > len(counts[1 - intent]):
        return None
    return Header(0, ["", ""], 1 - intent, intent)


def _no_header(name: str, lines: list[Cells], labelled: bool) -> IntentRecError:
    first = f" Its first row is {[cell for cell in lines[0][1] if cell]!r:.100}." if lines else ""
    if labelled:
        return IntentRecError(
            f"{name} has no header row that names a column of sentences and a column of intents.{first} "
            "Name them 'text' and 'intent', and put one sentence in each row."
        )
    return IntentRecError(
        f"{name} has no header row that names a column of messages.{first} "
        "Name it 'text', or save one message a line as a .txt file."
    )


def _all_lines(text: str, separator: str, name: str) -> list[Cells]:
    try:
        return list(_split(text, separator, name, strict=True))
    except IntentRecError:
        if separator != "\t":
            raise
    # Spreadsheets quote the cells of a TSV file, but scripts leave quotes as plain text.
    return [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def _split(text: str, separator: str, name: str, *, strict: bool) -> Iterator[Cells]:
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


def _checked(table: Table, separator: str, labelled: bool) -> Table:
    """A stray separator or quote shifts text between cells, and would give a wrong bot in silence."""
    top, names, text, intent = table.header
    least, width, intents = 0, len(names), set[str]()
    if labelled:
        least = max(text, intent or 0) + 1
        width = max([least, *(n for n, title in enumerate(names, 1) if title)])
        intents = {cells[intent or 0].strip() for n, cells in table.lines if n > top and len(cells) >= least}
    for number, cells in table.lines:
        if number <= top:
            continue
        if len(cells) < least or any(cell.strip() for cell in cells[width:]):
            raise IntentRecError(
                f"{table.name}:{number}: the header has {width} columns, but this row has {len(cells)}: "
                f"{cells!r:.100}. Fill each column, and put quotes round a sentence that holds {separator!r}."
            )
        is_rows = labelled and "\n" in cells[text] and separator in cells[text]
        if is_rows and intents & {*filter(None, re.split(f"[\n{separator}]", cells[text])[1:])}:
            raise IntentRecError(
                f"{table.name}:{number}: a quote opens here and swallows the next rows. Close it."
            )
    return table


def _sheets(file: File) -> tuple[dict[str, list[Cells]], list[str]]:
    """The visible sheets that hold something, and the titles of the hidden ones."""
    # python-calamine is quicker, but reads a failed formula as a blank cell, which would be a None example.
    from openpyxl.reader.excel import ExcelReader

    parts = files.in_archive(file)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            reader = ExcelReader(io.BytesIO(file.read()), read_only=True, data_only=True)
            reader.read()
            paths = {sheet.name: PurePosixPath(link.target) for sheet, link in reader.parser.find_sheets()}
            visible = [tab for tab in reader.wb.worksheets if tab.sheet_state == "visible"]
            sheets = {tab.title: _sheet_lines(tab, parts[paths[tab.title]].read()) for tab in visible}
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise IntentRecError(
            f"{file.name} is damaged or is no xlsx file ({error!s:.200}). Save it again."
        ) from None
    hidden = [tab.title for tab in reader.wb.worksheets if tab.title not in sheets]
    return {title: lines for title, lines in sheets.items() if lines}, hidden


def _sheet_lines(tab: Any, xml: bytes) -> list[Cells]:
    from openpyxl.utils import column_index_from_string

    tab.reset_dimensions()  # Some programs write wrong ones, which would cut the sheet short.
    rows = enumerate(islice(tab.iter_rows(values_only=True), _EXCEL_ROWS), 1)
    table = {number: [_shown(value) for value in values[:_COLUMNS]] for number, values in rows if values}
    # A merged cell holds its value in its first row. Only the slow mode of openpyxl lists such cells.
    for letters, first, last in _MERGED_DOWN.findall(xml):
        column, number = column_index_from_string(letters.decode()) - 1, int(first) + 1
        while number <= int(last) and number in table and column < len(table.get(number - 1, ())):
            table[number] += [""] * (column + 1 - len(table[number]))
            table[number][column] = table[number - 1][column]
            number += 1
    return [(number, cells) for number, cells in table.items() if any(cell.strip() for cell in cells)]


def _shown(value: object) -> str:
    if isinstance(value, date | time | timedelta):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_", "")
