"""A study's life: made, designed, opened, closed, deleted."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from cloze_site.accounts.models import Teacher
from exams.models import Exam, Question, Reveal
from exams.publishing import Source, publish
from ml.errors import InputError
from study import wording
from study.drawing import draw
from study.materials import Drawn, materials_of, why_not_ready
from study.models import Item, Study
from study.pool import last_reading
from study.record import locked, note, preparing

CONDUCTOR = "study"


def studies_visible_to(teacher: Teacher) -> QuerySet[Study]:
    shared = Q(pk__in=teacher.shared_studies.values("pk"))
    return Study.objects.filter(Q(owner=teacher) | shared).select_related("exam")


@transaction.atomic
def create_study(owner: Teacher, title: str, **design: Any) -> Study:
    study = Study.objects.create(owner=owner, title=title, **design)
    study.consents.create(version=1, text=wording.CONSENT)
    note(study, "create", "seed", after=str(study.seed))
    return study


def change_design(study: Study, values: Mapping[str, Any]) -> None:
    with preparing(study):
        if _apply(study, values):
            draw(study)


def change_joining(study: Study, consent_text: str, values: Mapping[str, Any]) -> None:
    with locked(study):
        _apply(study, values)
        latest = study.consents.latest()
        if consent_text != latest.text:
            new = study.consents.create(version=latest.version + 1, text=consent_text)
            note(study, "change", "consent", before=str(latest.version), after=str(new.version))


def _apply(study: Study, values: Mapping[str, Any]) -> bool:
    changed = {name: value for name, value in values.items() if getattr(study, name) != value}
    for name, value in changed.items():
        before, after = (json.dumps(v, ensure_ascii=False) for v in (getattr(study, name), value))
        if name == "completion_url":  # it holds the code that earns a panel's payment
            before = after = ""
        note(study, "change", name, before=before, after=after)
        setattr(study, name, value)
    study.save(update_fields=list(changed))
    return bool(changed)


def open_study(study: Study) -> None:
    """The first time, this freezes the materials. Later it lets people join again."""
    with locked(study):
        if not study.exam:
            _freeze(study)
        elif study.exam.is_closed:
            Exam.objects.filter(study=study).update(closes_at=None)
            note(study, "reopen")


def _freeze(study: Study) -> None:
    materials = materials_of(study)
    if refusal := why_not_ready(study, materials):
        raise InputError(refusal)
    if (reading := last_reading(study)) and reading.is_active:
        raise InputError("A file is still being read, and its passages may change the draw.")
    exam = Exam(
        owner=study.owner, title=study.title, conductor=CONDUCTOR, show_keys=Reveal.AFTER_CLOSING
    )
    study.exam = publish(exam, [_source(study, drawn) for drawn in materials])
    study.save(update_fields=["exam"])
    questions = Question.objects.filter(passage__exam=exam).values_list("source_blank_id", "pk")
    frozen = [Item(pk=item_id, question_id=question_id) for item_id, question_id in questions]
    Item.objects.bulk_update(frozen, ["question"], batch_size=200)
    note(study, "open")


def _source(study: Study, drawn: Drawn) -> Source:
    # A source's own title, such as a CLOTH id, would let a participant look its options up.
    title = study.title if study.passages_each == 1 else f"Text {drawn.passage.number}"
    arms = [{each.arm: each.distractors for each in blank.sets} for blank in drawn.blanks]
    return Source(replace(drawn.draft, title=title), arms=arms)


def close_study(study: Study) -> None:
    """Nobody new can join. Those who have started can finish."""
    with locked(study):
        if Exam.objects.filter(study=study, closes_at=None).update(closes_at=timezone.now()):
            note(study, "close")


def delete_study(study: Study) -> None:
    with locked(study):
        (study.exam or study).delete()
