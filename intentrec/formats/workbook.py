"""Excel workbooks: every visible sheet that has a header."""

import io
import re
import warnings
from datetime import date, time, timedelta
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

import openpyxl
from openpyxl.utils import column_index_from_string

from intentrec.declare.tracking import Origin
from intentrec.errors import IntentRecError
from intentrec.formats import files, sheet
from intentrec.formats.draft import Draft
from intentrec.formats.files import File, Folder
from intentrec.formats.sheet import Line

_EXCEL_ROWS = 2**20
_COLUMNS = 100
_MERGED_DOWN = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):\1(\d+)"')


def read(file: File, draft: Draft) -> None:
    tables, hidden = visible(file)
    headers = {title: sheet.find_header(lines, f"{file.name}[{title}]") for title, lines in tables.items()}
    if len(tables) == 1 and not any(headers.values()):
        headers = {title: sheet.assume_header(lines) for title, lines in tables.items()}
    if not any(headers.values()):
        raise sheet.no_header(file.name, next(iter(tables.values()), []))
    for title, header in headers.items():
        if header:
            sheet.read(
                tables[title], header, f"{file.name}[{title}]" if len(tables) > 1 else file.name, draft
            )
    for title in hidden + [title for title, header in headers.items() if not header]:
        draft.note("Sheets that are hidden or have no header are left out", Origin(file.name), title)


def visible(file: File) -> tuple[dict[str, list[Line]], list[str]]:
    """The visible sheets that hold something, and the titles of the hidden ones."""
    parts = files.in_archive(file)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(io.BytesIO(file.read()), read_only=True, data_only=True)
            tables = {
                tab.title: _lines(tab, parts) for tab in book.worksheets if tab.sheet_state == "visible"
            }
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise IntentRecError(
            f"{file.name} is damaged or is no xlsx file ({error!s:.200}). Save it again."
        ) from None
    hidden = [tab.title for tab in book.worksheets if tab.title not in tables]
    return {title: lines for title, lines in tables.items() if lines}, hidden


def _lines(tab: Any, parts: Folder) -> list[Line]:
    tab.reset_dimensions()  # Some programs write wrong ones, which would cut the sheet short.
    rows = enumerate(islice(tab.iter_rows(values_only=True), _EXCEL_ROWS), 1)
    table = {number: [_shown(value) for value in values[:_COLUMNS]] for number, values in rows if values}
    # A merged cell holds its value in its first row. Only the slow mode of openpyxl lists such cells.
    for letters, first, last in _MERGED_DOWN.findall(parts[PurePosixPath(tab._worksheet_path)].read()):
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
