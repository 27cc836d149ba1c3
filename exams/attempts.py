"""The life of an attempt: start, deadline, submission."""

import random
from collections.abc import Mapping
from datetime import datetime, timedelta

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from exams.content import content_of
from exams.models import Answer, Attempt, Exam, Student
from ml.errors import InputError

# Answers on their way when time runs out still count for this long.
GRACE = timedelta(seconds=30)


def add_student(exam: Exam, name: str = "") -> Student:
    return Student.objects.create(exam=exam, name=name, joined_at=timezone.now())


def deadline_for(student: Student, started_at: datetime) -> datetime | None:
    """The end of the time limit or the closing time, whichever is first, plus extra time."""
    exam = student.exam
    ends = [exam.closes_at] if exam.closes_at else []
    if exam.time_limit:
        ends.append(started_at + timedelta(minutes=exam.time_limit))
    return min(ends) + timedelta(minutes=student.extra_minutes) if ends else None


def latest_attempt(student: Student) -> Attempt | None:
    """Submitted first if it is overdue, so that no page depends on the sweep."""
    attempt = student.attempts.order_by("number").last()
    if attempt:
        attempt.exam = student.exam
        _settle(attempt)
    return attempt


def attempt_with_token(token: str) -> Attempt | None:
    if not (token.isascii() and token.isalnum()):
        return None
    attempt = Attempt.objects.filter(token=token).first()
    if attempt:
        _settle(attempt)
    return attempt


def _settle(attempt: Attempt) -> None:
    if not attempt.submitted_at and attempt.deadline and attempt.deadline + GRACE < timezone.now():
        submit_overdue(Attempt.objects.filter(pk=attempt.pk))
        attempt.refresh_from_db(fields=["deadline", "submitted_at", "timed_out"])


def why_not_start(student: Student) -> str:
    exam = student.exam
    if exam.is_open and exam.max_attempts and student.attempts.count() >= exam.max_attempts:
        return "You have used all your attempts."
    return _why_not_open(exam)


def _why_not_open(exam: Exam) -> str:
    if exam.is_closed:
        return "This test has closed."
    return "" if exam.is_open else "This test has not started yet."


def start_attempt(
    student: Student, layout: Mapping[int, str] | None = None, *, seed: str | None = None
) -> Attempt:
    """Starts the student's next attempt, or returns the one that is running.

    ``layout`` maps the id of each question to ask to the arm whose options it gets; by default
    all questions are asked. ``seed`` makes the order of the options repeatable.
    """
    exam = student.exam
    previous = latest_attempt(student)
    if previous and not previous.submitted_at:
        return previous
    if refusal := why_not_start(student) if previous else _why_not_open(exam):
        if just_started := student.attempts.filter(submitted_at=None).first():
            return just_started
        raise InputError(refusal)
    answers = _lay_out(exam, layout, random.Random(seed))
    number, now = previous.number + 1 if previous else 1, timezone.now()
    try:
        with transaction.atomic():
            attempt = Attempt.objects.create(
                exam=exam,
                student=student,
                number=number,
                started_at=now,
                deadline=deadline_for(student, now),
                withheld=bool(exam.conductor),
            )
            for answer in answers:
                answer.attempt = attempt
            Answer.objects.bulk_create(answers)
    except IntegrityError:  # A double click: the other request won.
        return student.attempts.get(number=number)
    return attempt


def _lay_out(exam: Exam, layout: Mapping[int, str] | None, order: random.Random) -> list[Answer]:
    content = content_of(exam)
    arms = dict.fromkeys(content.questions, "") if layout is None else layout
    if not arms or not all(asked in content.option_sets for asked in arms.items()):
        raise ValueError("The layout names a question or an arm that this exam lacks.")
    answers = []
    for number, pk in enumerate((pk for pk in content.questions if pk in arms), 1):
        shown = list(content.option_sets[pk, arms[pk]])
        if exam.shuffle_options:
            order.shuffle(shown)
        answers.append(Answer(question_id=pk, arm=arms[pk], number=number, shown=shown))
    return answers


def submit(attempt: Attempt) -> None:
    """Harmless when repeated."""
    now = timezone.now()
    ended = min(now, attempt.deadline or now)
    Attempt.objects.filter(pk=attempt.pk, submitted_at=None).update(
        submitted_at=ended, timed_out=ended < now
    )
    attempt.refresh_from_db(fields=["submitted_at", "timed_out"])


def submit_overdue(among: QuerySet[Attempt] | None = None) -> int:
    """The sweep. It reads first, because on SQLite even an empty update takes the write lock."""
    overdue = (Attempt.objects.all() if among is None else among).filter(
        submitted_at=None, deadline__lt=timezone.now() - GRACE
    )
    return overdue.update(submitted_at=F("deadline"), timed_out=True) if overdue.exists() else 0


def release(attempt: Attempt) -> None:
    """Lets a conducted attempt's student see their result, as far as the exam's settings allow."""
    attempt.withheld = False
    attempt.save(update_fields=["withheld"])
