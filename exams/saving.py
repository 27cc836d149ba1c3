"""Stores choices. This is the busiest path: one conditional update per choice, and no read.

A choice's revision is the moment it was made, on the server's clock, so the newest wins whichever
device it came from and whenever it arrives.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import BigIntegerField, Q, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.utils import timezone

from exams.attempts import GRACE
from exams.models import Answer, Attempt


class Choice(NamedTuple):
    number: int
    position: int  # among the options as shown, from 0
    revision: int


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


def save_choice(token: str, choice: Choice) -> bool:
    """False if the attempt is unknown or over, there is no such option, or it is not the newest."""
    now = timezone.now()
    running = Attempt.objects.filter(
        Q(deadline=None) | Q(deadline__gte=now - GRACE), token=token, submitted_at=None
    )
    answer = _answer_for(choice).filter(attempt__in=running)
    return bool(answer.update(option=_option_at(choice), revision=choice.revision, saved_at=now))


def save_choices(token: str, choices: Sequence[Choice]) -> list[Choice]:
    """Returns those that were not stored."""
    if len(choices) <= 1:
        return [choice for choice in choices if not save_choice(token, choice)]
    with transaction.atomic():
        return [choice for choice in sorted(choices) if not save_choice(token, choice)]


@transaction.atomic
def keep_late(attempt: Attempt, choices: Sequence[Choice]) -> None:
    """Sets choices aside for the teacher, if they are the newest."""
    for choice in sorted(choices):
        answer = _answer_for(choice).filter(attempt=attempt, late_revision__lt=choice.revision)
        answer.update(
            late_option=_option_at(choice), late_revision=choice.revision, late_at=timezone.now()
        )


def _answer_for(choice: Choice) -> QuerySet[Answer]:
    return Answer.objects.filter(
        number=choice.number,
        revision__lt=choice.revision,
        **{f"shown__{choice.position}__isnull": False},
    )


def _option_at(choice: Choice) -> Cast:
    return Cast(KT(f"shown__{choice.position}"), BigIntegerField())
