"""The pages of a student who has joined: waiting, the test, the result."""

from contextlib import suppress

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from exams import browsers
from exams.attempts import latest_attempt, start_attempt, why_not_start
from exams.marks import mark_of, may_see
from exams.models import Attempt, Exam, Student
from exams.saving import milliseconds
from exams.sheets import questions_of, sheet_of
from ml.errors import InputError


def after_submitting(attempt: Attempt) -> str:
    exam = attempt.exam
    route = f"{exam.conductor}:submitted" if attempt.withheld else "exams:result"
    return reverse(route, args=[exam.slug])


@login_not_required
@require_safe
def sit(request: HttpRequest, slug: str) -> HttpResponse:
    """Wherever the student has got to."""
    exam = get_object_or_404(Exam, slug=slug)
    student = browsers.student_of(request, exam)
    attempt = latest_attempt(student) if student else None
    if not student or (exam.conductor and not attempt):
        return redirect(exam.join_path)
    if not attempt:
        return render(request, "exams/student/waiting.html", {"exam": exam, "student": student})
    if attempt.submitted_at:
        return redirect(after_submitting(attempt))
    return render(request, "exams/student/test.html", _test_context(student, attempt))


def _test_context(student: Student, attempt: Attempt) -> dict[str, object]:
    sheet = sheet_of(attempt, with_keys=student.exam.is_practice)
    questions = questions_of(sheet)
    now = milliseconds(timezone.now())
    return {
        "exam": student.exam,
        "student": student,
        "attempt": attempt,
        "sheet": sheet,
        "questions": questions,
        "empty": [question.number for question in questions if question.choice is None],
        "answered": sum(question.choice is not None for question in questions),
        "now": now,
        "deadline": milliseconds(attempt.deadline) if attempt.deadline else "",
        # The plain form's choices are dated by its page, so an old page overwrites nothing newer.
        "revision": max(now, *(question.revision + 1 for question in questions)),
    }


@login_not_required
def still_waiting(request: HttpRequest, slug: str) -> HttpResponse:
    exam = get_object_or_404(Exam, slug=slug)
    has_moved = exam.is_open or exam.is_closed
    return HttpResponseClientRefresh() if has_moved else HttpResponse(status=204)


@login_not_required
@require_POST
def start(request: HttpRequest, slug: str) -> HttpResponse:
    exam = get_object_or_404(Exam, slug=slug, conductor="")
    if student := browsers.student_of(request, exam):
        with suppress(InputError):  # The next page says why not.
            start_attempt(student)
    return redirect("exams:sit", slug)


@login_not_required
@require_safe
def result(request: HttpRequest, slug: str) -> HttpResponse:
    exam = get_object_or_404(Exam, slug=slug)
    attempt = browsers.attempt_of(request, exam)
    if not attempt or not attempt.submitted_at or attempt.withheld:
        return redirect("exams:sit", slug)
    keys_shown = may_see(attempt, exam.show_keys)
    context = {
        "exam": exam,
        "student": attempt.student,
        "attempt": attempt,
        "mark": mark_of(attempt),
        "mark_shown": may_see(attempt, exam.show_marks),
        "keys_shown": keys_shown,
        "sheet": sheet_of(attempt, with_keys=keys_shown),
        "may_retry": not exam.conductor and not why_not_start(attempt.student),
        "onward": reverse(f"{exam.conductor}:submitted", args=[slug]) if exam.conductor else "",
    }
    return render(request, "exams/student/result.html", context)
