from datetime import timedelta

import pytest
from django.utils import timezone

from exams.analysis.stored import analyse_attempts, option_sets
from exams.attempts import add_student, start_attempt, submit, submit_overdue
from exams.marks import mark_of
from exams.models import Exam, Question
from exams.publishing import Source, publish
from exams.sheets import questions_of, sheet_of
from generator.drafts import Distractor, Origin
from ml.errors import InputError
from tests.exams.factories import KEYS, choose, make_draft, make_exam, run_out, sit


def test_shuffled_options_are_marked_by_what_was_chosen(teacher):
    exam = make_exam(teacher)
    attempts = [sit(exam, choices=["walked", "rain", None]) for _ in range(12)]
    assert len({tuple(questions_of(sheet_of(a))[0].options) for a in attempts}) > 1
    assert {(m.score, m.out_of, m.answered) for m in map(mark_of, attempts)} == {(1, 3, 2)}


def test_without_shuffling_everyone_has_one_order(teacher):
    exam = make_exam(teacher, shuffle_options=False)
    assert sheet_of(sit(exam)) == sheet_of(sit(exam))


def test_starting_twice_gives_one_attempt_and_the_limit_holds(teacher):
    student = add_student(make_exam(teacher, max_attempts=2), "Ana")
    first = start_attempt(student)
    assert start_attempt(student) == first
    submit(first)
    submit(start_attempt(student))
    with pytest.raises(InputError, match="all your attempts"):
        start_attempt(student)


@pytest.mark.parametrize(
    ("limit", "closes_in", "extra", "minutes"),
    [(20, None, 0, 20), (20, 5, 0, 5), (20, 60, 10, 30), (20, 5, 10, 15), (None, 45, 0, 45)],
)
def test_the_deadline(teacher, limit, closes_in, extra, minutes):
    closes_at = closes_in and timezone.now() + timedelta(minutes=closes_in)
    student = add_student(make_exam(teacher, time_limit=limit, closes_at=closes_at))
    student.extra_minutes = extra
    attempt = start_attempt(student)
    assert round((attempt.deadline - attempt.started_at) / timedelta(minutes=1)) == minutes


def test_the_sweep_submits_only_what_is_past_its_grace(teacher):
    exam = make_exam(teacher, time_limit=1)
    overdue, in_grace = (sit(exam, choices=KEYS, submitted=False) for _ in range(2))
    run_out(overdue, 31)
    run_out(in_grace, 1)
    assert (submit_overdue(), submit_overdue()) == (1, 0)
    overdue.refresh_from_db()
    assert (overdue.submitted_at, overdue.timed_out) == (overdue.deadline, True)
    assert mark_of(overdue).score == 3


def test_a_layout_picks_questions_and_arms_and_restores_the_other_words(teacher):
    sets = {"human": [Distractor("one")], "model": [Distractor("two", Origin.GENERATED)]}
    exam = publish(Exam(owner=teacher, conductor="other"), [Source(make_draft(), arms=[sets] * 3)])
    first, _, third = Question.objects.values_list("pk", flat=True)
    attempt = start_attempt(add_student(exam), {third: "human", first: "model"})
    (passage,) = sheet_of(attempt)
    assert [(q.number, set(q.options)) for q in passage.questions] == [
        (1, {"walked", "two"}),
        (2, {"home", "one"}),
    ]
    assert "some bread and" in passage.pieces[1].text
    assert attempt.withheld

    choose(attempt, ["walked", "one"])
    items = analyse_attempts(option_sets(exam), exam.attempts.all()).items
    assert [item.facility for item in items] == [None, 1, None, None, 0, None]
    with pytest.raises(ValueError, match="lacks"):
        start_attempt(add_student(exam), {first: "unknown"})
