"""Undo. A step holds only what its edit changed, so later results for other blanks survive it."""

from typing import Any

from generator.models import Blank, Option, Passage, UndoStep
from ml.errors import InputError

STEPS_KEPT = 50
_FIELDS = (
    "title",
    "text",
    "tags",
    "profile",
    "option_count",
    "difficulty",
    "level",
    "blanks_wanted",
)

State = dict[str, Any]


def state_of(passage: Passage) -> State:
    blanks: dict[int, State] = {
        row["id"]: {**row, "options": []} for row in passage.blanks.values()
    }
    for row in Option.objects.filter(blank__passage=passage).order_by("pk").values():
        blanks[row["blank_id"]]["options"].append(row)
    return {"fields": {name: getattr(passage, name) for name in _FIELDS}, "blanks": blanks}


def record(passage: Passage, before: State, label: str, field: str = "") -> bool:
    """Keeps what differs from ``before``, and says whether anything does."""
    after = state_of(passage)
    if after == before:
        return False
    if is_typing_in(passage, field):
        return True  # one spell of typing is one step
    fields = {name: old for name, old in before["fields"].items() if after["fields"][name] != old}
    step = {
        "fields": fields,
        "blanks": [old for pk, old in before["blanks"].items() if after["blanks"].get(pk) != old],
    }
    if before["blanks"].keys() != after["blanks"].keys() or {"text", "blanks_wanted"} & set(fields):
        step["only_blanks"] = list(before["blanks"])
        # Undoing this removes blanks suggested since, so their request must come back.
        fields["blanks_wanted"] = before["fields"]["blanks_wanted"]
    UndoStep.objects.create(passage=passage, label=label, field=field, before=step)
    too_old = passage.undo_steps.order_by("-pk").values_list("pk", flat=True)[STEPS_KEPT:]
    passage.undo_steps.filter(pk__in=list(too_old)).delete()
    return True


def last_step(passage: Passage) -> UndoStep | None:
    return passage.undo_steps.defer("before").order_by("pk").last()


def is_typing_in(passage: Passage, field: str) -> bool:
    last = last_step(passage) if field else None
    return last is not None and last.field == field


def undo(passage: Passage) -> str:
    step = last_step(passage)
    if step is None:
        raise InputError("There is nothing to undo.")
    for name, value in step.before["fields"].items():
        setattr(passage, name, value)
    if "only_blanks" in step.before:
        passage.blanks.exclude(pk__in=step.before["only_blanks"]).delete()
    rows = step.before["blanks"]
    options = [Option(**option) for row in rows for option in row.pop("options")]
    passage.blanks.filter(pk__in=[row["id"] for row in rows]).delete()
    Blank.objects.bulk_create(Blank(**row) for row in rows)
    Option.objects.bulk_create(options)
    step.delete()
    return f"Undone: {step.label}."
