"""Reads the answers to a test sat on paper: a header, a row named "key", a row per student."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from exams.analysis.statistics import Item, Responses
from ml.errors import InputError

MAX_STUDENTS = 10_000
MAX_QUESTIONS = 500

_KEY_ROW = re.compile(r"(answer\s*)?keys?:?|(correct\s*)?answers?:?|答案", re.I)
_SUMMARY_ROW = re.compile(r"(grand\s*)?(totals?|sum|average|mean|median):?", re.I)
_QUESTION_HEADING = re.compile(r"(q|question|item|blank|no)?[\s._#-]*\d+\.?", re.I)
_SEPARATORS = re.compile(r"\bOR\b|[\s,;/|+&.()]")
_OMISSIONS = {"", "-", "–", "—", "?", "*", "_", "X", "NA", "N/A", "BLANK"}
LETTERS, DIGITS = frozenset("ABCDEFGHIJ"), frozenset("0123456789")

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class AnswerSheet:
    items: Sequence[Item]
    students: Sequence[Responses]
    warnings: Sequence[str]


def read_answer_sheet(rows: Rows) -> AnswerSheet:
    key_row, key_column = _find_key(rows)
    header_row = _find_header(rows, key_row, key_column)
    header = rows[header_row]
    keys, symbols = _read_keys(rows[key_row], header, key_column)
    names = {column: header[column] or str(n) for n, column in enumerate(keys, 1)}
    chosen: list[list[str | None]] = []
    warnings = []
    for line, row in enumerate(rows[header_row + 1 :], header_row + 2):
        if line == key_row + 1 or not any(map(str.isalnum, "".join(row))) or row == header:
            continue
        if _SUMMARY_ROW.fullmatch(next(filter(None, row))):
            warnings.append(f"Row {line} was left out as a summary.")
            continue
        if _KEY_ROW.fullmatch(row[key_column]):
            raise InputError(f"Row {line} is a second key. Give each version a sheet of its own.")
        if len(chosen) == MAX_STUDENTS:
            raise InputError(f"The sheet has too many students: the limit is {MAX_STUDENTS:,}.")
        marks = [_marks(row[column]) for column in keys]
        for column, marked in zip(keys, marks, strict=True):
            if not marked <= symbols:
                raise InputError(
                    f"Row {line}, question {names[column]}: “{row[column][:30]}” is not an option. "
                    f"Use {'a letter from A to J' if symbols == LETTERS else 'a digit'}, or "
                    "leave the cell empty."
                )
        if not any(marks):
            warnings.append(f"Row {line} has no answers and scores 0. Delete it if they were away.")
        if any(len(marked) > 1 for marked in marks):
            warnings.append(f"Row {line} has two answers to one question, which counts as none.")
        chosen.append([min(marked) if len(marked) == 1 else None for marked in marks])
    if not chosen:
        raise InputError("The sheet has a key but no students. Add a row for each.")

    options = sorted({mark for row in (*chosen, *keys.values()) for mark in row if mark})
    positions = {option: position for position, option in enumerate(options)}
    items = [
        Item(names[column], options, frozenset(positions[mark] for mark in key))
        for column, key in keys.items()
    ]
    students = [{i: positions.get(mark or "") for i, mark in enumerate(row)} for row in chosen]
    return AnswerSheet(items, students, warnings)


def _marks(cell: str) -> frozenset[str]:
    text = unicodedata.normalize("NFKC", cell).upper().strip()
    if text in _OMISSIONS:
        return frozenset()
    if number := re.fullmatch(r"(\d+)(?:\.0+)?", text):
        return frozenset({number[1]})
    runs = _SEPARATORS.split(text)
    # "AC" is two marks, but "bad" is a word.
    return frozenset("".join(runs) if all(list(run) == sorted(run) for run in runs) else [text])


def _find_key(rows: Rows) -> tuple[int, int]:
    for index, row in enumerate(rows):
        for column, cell in enumerate(row):
            if not _KEY_ROW.fullmatch(cell):
                continue
            rest = [_marks(other) for other in row if other not in ("", cell)]
            is_header = cell.lower().startswith("answer") and not any(m <= LETTERS for m in rest)
            if rest and not is_header:
                return index, column
    raise InputError("No row is named “key”. Add one under the header, with the right letters.")


def _find_header(rows: Rows, key_row: int, key_column: int) -> int:
    """The first row that spans the table, since a title may stand above it."""
    columns = [column for column, cell in enumerate(rows[key_row]) if cell and column != key_column]
    for index, row in enumerate(rows[:key_row]):
        if 2 * sum(bool(row[column]) for column in columns) > len(columns):
            return index
    raise InputError("The sheet has no header. Add a row above the key that names the questions.")


def _read_keys(
    row: Sequence[str], header: Sequence[str], key_column: int
) -> tuple[dict[int, frozenset[str]], frozenset[str]]:
    """Keys by column, and the symbols in use. Outer columns such as Class or Total are left out."""
    first = key_column + 1 if any(row[key_column + 1 :]) else 0
    cells = {
        column: _marks(cell)
        for column, cell in enumerate(row)
        if column != key_column and (column >= first or _QUESTION_HEADING.fullmatch(header[column]))
    }
    symbols = LETTERS if any(marks and marks <= LETTERS for marks in cells.values()) else DIGITS
    keys = {
        column: marks
        for column, marks in cells.items()
        if marks and marks <= symbols and not _SUMMARY_ROW.fullmatch(header[column])
    }
    if not keys:
        raise InputError("The key row holds no letters. Give each question’s right letter.")
    if len(keys) > MAX_QUESTIONS:
        raise InputError(f"The sheet has {len(keys)} questions: the limit is {MAX_QUESTIONS}.")
    inner = range(min(keys), max(keys))
    for column in sorted(cells.keys() - keys.keys()):
        if _QUESTION_HEADING.fullmatch(header[column]) or (column in inner and header[column]):
            raise InputError(f"Question {header[column][:30]} has no letter in the key row.")
    return keys, symbols
