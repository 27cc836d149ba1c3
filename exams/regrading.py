"""Changes to what counts. What students chose stays as it was, and each change is recorded."""

from django.db import transaction
from django.db.models import F

from exams.marks import HAS_LATE_CHOICE, mark_of, marks_of
from exams.models import Attempt, Change, Option, Question
from ml.errors import InputError


@transaction.atomic
def regrade(question: Question, accepted: set[int], *, dropped: bool) -> Change | None:
    """``accepted`` holds the ids of the options that earn the mark. None if nothing changes."""
    exam, options = question.passage.exam, list(question.options.all())
    if not any(option.pk in accepted for option in options):
        if not dropped:
            raise InputError("Accept at least one answer, or drop the question.")
        accepted = {option.pk for option in options if option.accepted}  # in case it counts again
    flipped = [option for option in options if option.accepted != (option.pk in accepted)]
    steps = [
        f"{'stopped accepting' if option.accepted else 'accepted'} “{option.text}”"
        for option in flipped
    ]
    if dropped != question.dropped:
        steps.append("dropped from the marks" if dropped else "counted again")
    if not steps:
        return None
    submitted = exam.attempts.exclude(submitted_at=None)
    before = marks_of(submitted)
    for option in flipped:
        option.accepted = not option.accepted
    Option.objects.bulk_update(flipped, ["accepted"])
    question.dropped = dropped
    question.save(update_fields=["dropped"])
    changed = sum(before.get(pk, mark) != mark for pk, mark in marks_of(submitted).items())
    marks = "1 mark" if changed == 1 else f"{changed} marks"
    text = f"Question {question.number}: {', '.join(steps)}. {marks} changed."
    return Change.objects.create(exam=exam, text=text)


@transaction.atomic
def settle_late_answers(attempt: Attempt, *, accept: bool, up_to: int) -> None:
    """``up_to`` is the newest revision that the teacher was shown; later arrivals still wait."""
    late = attempt.answers.filter(HAS_LATE_CHOICE, late_revision__lte=up_to)
    described = [
        f"question {answer.number}, “{answer.late_option}” in place of "
        + (f"“{answer.option}”" if answer.option else "no answer")
        for answer in late.select_related("option", "late_option")
    ]
    if not described:
        return
    before = mark_of(attempt).score
    if accept:
        late.update(option=F("late_option"), revision=F("late_revision"), saved_at=F("late_at"))
        outcome = f"The mark went from {before} to {mark_of(attempt).score}."
    else:
        late.update(late_option=None)  # Its revision stays, so that a resend is not kept again.
        outcome = f"The mark stays at {before}."
    text = f"{'Accepted' if accept else 'Declined'} late answers: {'; '.join(described)}. {outcome}"
    Change.objects.create(exam=attempt.exam, student=attempt.student, text=text)


@transaction.atomic
def remove_attempt(attempt: Attempt) -> None:
    mark = mark_of(attempt)
    text = f"Removed attempt {attempt.number}, which stood at {mark.score} of {mark.out_of}."
    Change.objects.create(exam=attempt.exam, student=attempt.student, text=text)
    attempt.delete()
