"""Reads a class list as school systems and spreadsheets export it."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from exams.models import MAX_NAME_CHARACTERS
from ml.errors import InputError
from ml.text import one_line

MAX_STUDENTS = 2000
HEADER_WITHIN_ROWS = 30

# Headings without case, spaces or punctuation; earlier ones are preferred.
FULL_NAME = (
    *("fullname", "studentname", "pupilname", "name", "names"),
    *("姓名", "学生姓名", "學生姓名"),
)
PERSON = ("student", "students", "pupil", "pupils", "learner", "candidate", "学生", "學生")
GIVEN_NAME = ("firstname", "givenname", "forename", "legalforename", "preferredname", "first", "名")
FAMILY_NAME = ("lastname", "surname", "familyname", "legalsurname", "last", "姓")
SCHOOL_ID = (
    *("studentid", "studentnumber", "studentno", "pupilid", "sisuserid", "idnumber"),
    *("学号", "學號"),
    *("admissionnumber", "admissionno", "adno", "candidatenumber", "upn", "id", "rollno"),
)
# Rows that gradebook exports and spreadsheets put among the students.
_NOT_A_STUDENT = re.compile(r"points possible|student, test|total\b[\s:\d]*(students)?", re.I)
_LIST_MARK = re.compile(r"(?:\(?\d{1,4}[.)、．）]|[•·▪*–-])\s*(?!\d)")


class Listed(NamedTuple):
    name: str
    school_id: str = ""


def read_class_list(rows: Sequence[Sequence[str]]) -> list[Listed]:
    rows = _without_list_marks(rows)
    first, names, school_id = _columns(rows)
    entries: list[Listed] = []
    lines_by_id: dict[str, int] = {}
    for line, row in enumerate(rows[first:], first + 1):
        parts = [row[column] for column in names if row[column]]
        entry = Listed(one_line(" ".join(parts)), "" if school_id is None else row[school_id])
        is_repeated_header = first > 0 and row == rows[first - 1]
        is_aside = any(map(_NOT_A_STUDENT.fullmatch, [*parts, entry.school_id]))
        if not any(entry) or is_repeated_header or is_aside:
            continue
        if not entry.name:
            raise InputError(f"Row {line} has the student ID “{entry.school_id}” but no name.")
        if max(map(len, entry)) > MAX_NAME_CHARACTERS:
            raise InputError(f"Row {line} is too long: {MAX_NAME_CHARACTERS} characters at most.")
        if entry.school_id and lines_by_id.setdefault(entry.school_id, line) != line:
            if entry in entries:
                continue
            raise InputError(
                f"Rows {lines_by_id[entry.school_id]} and {line} give the student ID "
                f"“{entry.school_id}” to two names."
            )
        entries.append(entry)
        if len(entries) > MAX_STUDENTS:
            raise InputError(f"A class list holds at most {MAX_STUDENTS:,} students.")
    if not entries:
        raise InputError("The list holds no names.")
    return entries


def _without_list_marks(rows: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    """A numbered or bulleted list from a word processor has a mark before every name."""
    marks = [_LIST_MARK.match(row[0]) if row else None for row in rows]
    if not all(mark for row, mark in zip(rows, marks, strict=True) if any(row)):
        return rows
    return [
        [row[0][mark.end() :], *row[1:]] if mark else row
        for row, mark in zip(rows, marks, strict=True)
    ]


def _columns(rows: Sequence[Sequence[str]]) -> tuple[int, list[int], int | None]:
    """The first row of students, the columns of the name, and the column of the school's id."""
    headers = [
        (sum(map(bool, row)), -index, found)
        for index, row in enumerate(rows[:HEADER_WITHIN_ROWS])
        if (found := _named_columns(row))
    ]
    if headers:  # The widest, because a title above the table may say "Students".
        width, index, (names, school_id) = max(headers, key=lambda header: header[:2])
        # Under a lone heading, "Lee, Ana" without quotation marks has become two cells.
        return 1 - index, list(range(names[0], len(rows[0]))) if width == 1 else names, school_id
    filled = [index for index, column in enumerate(zip(*rows, strict=True)) if any(column)]
    if len(filled) > 1:
        raise InputError(
            "No column is headed “Name” (or “First name” and “Last name”). Add that heading."
        )
    return 0, filled, None


def _named_columns(row: Sequence[str]) -> tuple[list[int], int | None] | None:
    headings = [re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", c).casefold()) for c in row]

    def find(known: Sequence[str]) -> int | None:
        return next((headings.index(heading) for heading in known if heading in headings), None)

    full, given, family = find(FULL_NAME), find(GIVEN_NAME), find(FAMILY_NAME)
    if family is not None and given is None and "name" in headings:
        given = headings.index("name")
    if given is not None and family is not None:
        return [family, given] if headings[family] == "姓" else [given, family], find(SCHOOL_ID)
    single = next((c for c in (full, find(PERSON), given, family) if c is not None), None)
    return None if single is None else ([single], find(SCHOOL_ID))
