"""Wraps every edit: one at a time, against the revision that the teacher saw, and undoable."""

from collections.abc import Callable

from django.db import transaction

from generator.editing import history
from generator.models import Passage
from generator.sheet import Sheet
from generator.storage import lock_passage

# Changes the sheet's passage or its rows, and may return something to tell the teacher.
Change = Callable[[Sheet], str | None]


class ChangedElsewhere(Exception):
    """The passage is no longer as the teacher's page showed it."""


def apply_edit(
    pk: int,
    change: Change,
    *,
    revision: int,
    label: str | None,
    token: str = "",
    field: str = "",
    start_over: bool = False,
) -> str:
    """Without a ``label`` the edit cannot be undone. One sent twice has the same ``token``.

    With ``start_over``, it replaces the previous edit if that was to the same ``field``.
    """
    with transaction.atomic():
        passage = lock_passage(pk)
        if passage and token and passage.last_edit == token:
            return ""
        if passage is None or passage.revision != revision:
            raise ChangedElsewhere
        started_over = start_over and history.is_typing_in(passage, field)
        if started_over:
            history.undo(passage)
        before = history.state_of(passage)
        message = change(Sheet(passage))
        if label is None or history.record(passage, before, label, field) or started_over:
            _save(passage, token)
        return message or ""


def _save(passage: Passage, token: str) -> None:
    passage.revision += 1
    passage.last_edit, passage.shortfall = token, ""
    passage.save()
