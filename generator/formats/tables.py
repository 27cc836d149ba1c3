"""CSV and XLSX as rows of text, the way spreadsheets save and open them."""

import csv
import datetime
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from generator.formats import files
from ml.encodings import decode
from ml.errors import InputError
from ml.text import normalise

MAX_ROWS = 100_000
MAX_CELLS = 2_000_000
MAX_XLSX_CELL_CHARACTERS = 32_767

Rows = Iterable[Sequence[object]]

_FORMULA = re.compile(r"'*[=+\-@＝＋－＠\t\r\n]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read_table(data: bytes, name: str) -> list[list[str]]:
    """Trimmed cells, in rows of one width. Empty rows stay, so row ``n`` is ``rows[n - 1]``.

    Of a workbook, the first visible sheet that holds anything is read.
    """
    files.check_size(len(data))
    if data.startswith(files.OLD_OFFICE_MARK):
        raise InputError(
            f"{name} is an old Excel file or has a password. Save it as .xlsx or .csv without one."
        )
    if data.startswith(files.ZIP_MARK):
        rows = next((rows for _, rows in read_sheets(data)), [])
    else:
        rows = csv_rows(decode(data))
    if not rows:
        raise InputError(f"{name} has no rows.")
    return rows


def csv_rows(text: str) -> list[list[str]]:
    declared = re.match(r'"?sep=(.)"?\r?\n', text)
    text = text.replace("\0", "")
    try:
        delimiter = declared[1] if declared else max(",;\t", key=lambda d: _agreement(text, d))
        reader = _reader(text[declared.end() - 1 :] if declared else text, delimiter)
        return _tidied([_unguarded(cell) for cell in row] for row in reader)
    except csv.Error as error:
        raise InputError("The table cannot be read: a quotation mark is never closed.") from error


def write_csv(rows: Rows) -> bytes:
    """With a BOM, for Excel. Text that would run as a formula gets an apostrophe first."""
    output = io.StringIO()
    csv.writer(output).writerows([_guarded(cell) for cell in row] for row in rows)
    return output.getvalue().encode("utf-8-sig", errors="replace")


def write_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    """Text stays text and numbers stay numbers. Each sheet's first row is its header."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(re.sub(r"[\\/*?:\[\]\x00-\x1f]", " ", title)[:31])
        sheet.freeze_panes = "A2"
        widths: Counter[int] = Counter()
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                cell = sheet.cell(number, column, _storable(value))
                if isinstance(value, str):
                    cell.data_type = "s"
                if number == 1:
                    cell.font = Font(bold=True)
                widths[column] = max(widths[column], len(str(value)))
        for column, width in widths.items():
            sheet.column_dimensions[get_column_letter(column)].width = min(max(width, 6), 60) + 2
    output = io.BytesIO()
    workbook.save(output)
    return output.getvalue()


def _storable(value: object) -> Any:
    if isinstance(value, str):
        return _NOT_IN_XML.sub("", value)
    if isinstance(value, datetime.datetime):
        return value.replace(tzinfo=None)  # Excel has no time zones
    return value


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    if as_text := re.fullmatch(r'="([^"]*)"', cell):  # how some systems keep leading zeros
        return as_text[1]
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _reader(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _agreement(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows have the same width. csv.Sniffer fails on title rows."""
    widths = Counter(len(row) for row in islice(_reader(text[:100_000], delimiter), 50))
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def read_sheets(data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    """The name and rows of each visible sheet of a workbook that holds anything."""
    from openpyxl import load_workbook

    if "xl/workbook.xml" not in files.archive_names(data):
        raise InputError("This is not an Excel workbook. Save the table as .xlsx or .csv.")
    with files.damaged_as("workbook"), warnings.catch_warnings(action="ignore"):
        sheets = load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
    for sheet in (sheet for sheet in sheets if sheet.sheet_state == "visible"):
        with files.damaged_as("workbook"), warnings.catch_warnings(action="ignore"):
            sheet.reset_dimensions()  # some programs declare the wrong ones
            rows = _tidied([_shown(cell) for cell in row] for row in sheet.iter_rows())
        if rows:
            yield sheet.title, rows


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet displays it."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if cell.number_format.endswith("%"):
            return f"{value * 100:.12g}%"
        digits = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return f"{value:.15g}".zfill(digits)
    if isinstance(value, datetime.time) and not value.second:
        return f"{value.hour}:{value.minute:02}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).replace("_x000D_", "")


def _tidied(rows: Iterable[list[str]]) -> list[list[str]]:
    table: list[list[str]] = []
    width = cells = 0
    for number, row in enumerate(rows):
        cells += len(row)
        row = [cell and normalise(cell.replace("\xa0", " ")) for cell in row]
        while row and not row[-1]:
            row.pop()
        width = max(width, len(row))
        if cells > MAX_CELLS or (row and (number >= MAX_ROWS or number * width > MAX_CELLS)):
            raise InputError(
                f"The table is too large: the limit is {MAX_ROWS:,} rows and {MAX_CELLS:,} cells."
            )
        if row:
            table += [[]] * (number - len(table)) + [row]
        elif number > 11 * MAX_ROWS:  # past the last row that a spreadsheet has
            break
    return [row + [""] * (width - len(row)) for row in table]
