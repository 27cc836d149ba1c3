from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from exams.class_lists import Listed
from exams.models import Change
from exams.students import add_class_list
from generator.storage import create_passage
from tests.exams.factories import make_draft, make_long_exam, sit
from tests.exams.pages import Visitor, join

EXAM_PAGES = [
    *("exam", "projector", "results", "class_list", "return_codes", "settings"),
    *("marks_csv", "marks_xlsx", "attempts_csv"),
]


def queries_by_page(teacher, size):
    exam = make_long_exam(teacher, size)
    passage = create_passage(teacher, make_draft("It is [cold|loud|soon]. " * size))
    answering, finished = join(exam), join(exam).press("Submit").press("Submit anyway")
    for _ in range(size):
        student = sit(exam, choices=["right"] * size).student
        Change.objects.create(exam=exam, student=student, text="Changed the name.")
    add_class_list(exam, [Listed(f"Student {n}") for n in range(size)])
    owner = Visitor(teacher)
    pages = {name: (owner, reverse(f"exams:{name}", args=[exam.pk])) for name in EXAM_PAGES} | {
        "list": (owner, reverse("exams:list")),
        "choose": (owner, reverse("exams:choose")),
        "preview": (owner, reverse("exams:preview_passage", args=[passage.pk])),
        "publish": (owner, f"{reverse('exams:publish')}?passage={passage.pk}"),
        "student": (owner, reverse("exams:student", args=[student.pk])),
        "enter": (Visitor(), exam.join_path),
        "test": (answering, answering.address),
        "result": (finished, finished.address),
    }
    counts = {}
    for name, (visitor, address) in pages.items():
        with CaptureQueriesContext(connection) as queries:
            assert visitor.client.get(address).status_code == 200
        counts[name] = len(queries)
    return counts


def test_queries_do_not_grow_with_blanks_or_students(teacher):
    assert queries_by_page(teacher, 2) == queries_by_page(teacher, 12)
