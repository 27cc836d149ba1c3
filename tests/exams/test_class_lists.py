import pytest

from exams.class_lists import MAX_STUDENTS, Listed, read_class_list
from generator.formats.tables import read_table, write_xlsx
from ml.errors import InputError
from tests.exams.factories import make_exam
from tests.exams.pages import manage, upload

CLASS = [Listed("Zoë Lee", "007"), Listed("Ben Roy", "012")]


def read(data):
    return read_class_list(read_table(data.encode() if isinstance(data, str) else data, "list"))


@pytest.mark.parametrize(
    "data",
    [
        "Name,Student ID\nZoë Lee,007\nBen Roy,012\n",
        "Surname;Forename;Adno;Form\r\nLee;Zoë;007;9B\r\nRoy;Ben;012;9B\r\n".encode("cp1252"),
        "ID number\tFirst name\tLast name\n007\tZoë\tLee\n012\tBen\tRoy".encode("utf-16"),
        "Students\n\nNo.,Full Name ,ID\n1, Zoë  Lee,007\n\n2,Ben Roy,012\nTotal: 2,,\n",
        "Student,ID,SIS User ID\n  Points Possible,,\nZoë Lee,5,007\nBen Roy,6,012\n"
        '"Student, Test",9,',
        "Name,ID\nZoë Lee,007\nName,ID\nBen Roy,012\nBen Roy,012\n",
        write_xlsx({"9B": [["学号", "姓名"], ["007", "Zoë Lee"], ["012", "Ben Roy"]]}),
    ],
    ids=["plain", "windows", "unicode-text", "titled", "canvas", "repeats", "xlsx"],
)
def test_lists_as_schools_export_them(data):
    assert read(data) == CLASS


def test_bare_names_and_namesakes():
    assert read("陳怡君\nAna\nAna\n") == [Listed("陳怡君"), Listed("Ana"), Listed("Ana")]


@pytest.mark.parametrize("mark", ["{}.\t", "{}. ", "({}) ", "{}、", "•\t"])
def test_the_marks_of_a_numbered_list_are_no_part_of_a_name(teacher, mark):
    exam = make_exam(teacher)
    names = f"{mark.format(1)}Ana Ruiz\n\n{mark.format(2)}Ben"
    manage(exam, "class_list").press("Add to the list", names=names)
    assert sorted(student.name for student in exam.students.all()) == ["Ana Ruiz", "Ben"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("Ana,9B\nBen,9B", "No column is headed “Name”"),
        ("Name,ID\nAna,1\nBen,1", "Rows 2 and 3 give the student ID “1” to two names"),
        ("Name,ID\nAna,1\n,2", "Row 3 has the student ID “2” but no name"),
        ("Name,ID\n", "no names"),
        ("Ana\n" * (MAX_STUDENTS + 1), "at most 2,000"),
    ],
    ids=range(5),
)
def test_a_bad_list_is_explained(data, words):
    with pytest.raises(InputError, match=words):
        read(data)


def test_adding_a_list_again_adds_only_newcomers(teacher):
    exam = make_exam(teacher)
    page = manage(exam, "class_list").press("Add to the list", names="Lee, Ana\r\nBen")
    page.press("Add to the list", file=upload('Name\n"Lee, Ana"\nBen\nCy'))
    assert "Added 1 student." in page.text()
    assert sorted(student.name for student in exam.students.all()) == ["Ben", "Cy", "Lee, Ana"]


def test_a_bad_file_keeps_the_typed_names(teacher):
    page = manage(make_exam(teacher), "class_list")
    page.press("Add to the list", names="Ana", file=upload(b"PK\x03\x04", "list.xlsx"))
    assert "damaged" in page.text()
    assert page.value("names").strip() == "Ana"
