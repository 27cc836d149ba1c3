"""The class as the teacher sees it: every student, with each attempt and its mark."""

from collections import defaultdict
from dataclasses import dataclass, field

from exams.attempts import submit_overdue
from exams.marks import Mark, marks_of
from exams.models import Attempt, Exam, Student
from exams.students import in_name_order, labels_of


@dataclass(frozen=True)
class Entry:
    """An attempt, or a student who has made none."""

    student: Student
    label: str
    attempt: Attempt | None = None
    mark: Mark = field(default_factory=Mark)

    @property
    def is_submitted(self) -> bool:
        return bool(self.attempt and self.attempt.submitted_at)

    @property
    def status(self) -> str:
        if not self.attempt:
            return "Not started" if self.student.joined_at else "Not joined"
        if not self.attempt.submitted_at:
            return "Answering"
        return "Time ran out" if self.attempt.timed_out else "Submitted"


@dataclass(frozen=True)
class Register:
    by_student: list[list[Entry]]

    @property
    def entries(self) -> list[Entry]:
        return [entry for entries in self.by_student for entry in entries]

    @property
    def best_entries(self) -> list[Entry]:
        """One for each student: the best submitted attempt, and the earlier of equals."""
        return [max(row, key=lambda e: (e.is_submitted, e.mark.score)) for row in self.by_student]

    @property
    def joined(self) -> int:
        return sum(entries[0].student.joined_at is not None for entries in self.by_student)

    @property
    def submitted(self) -> int:
        return sum(entries[-1].is_submitted for entries in self.by_student)


def register_of(exam: Exam) -> Register:
    submit_overdue(exam.attempts.all())
    attempts = defaultdict(list)
    for attempt in exam.attempts.order_by("number"):
        attempts[attempt.student_id].append(attempt)
    marks = marks_of(exam.attempts.all())
    students = in_name_order(exam)
    labels = labels_of(students)
    return Register(
        [
            [Entry(s, labels[s.pk], a, marks.get(a.pk, Mark())) for a in attempts[s.pk]]
            or [Entry(s, labels[s.pk])]
            for s in students
        ]
    )
