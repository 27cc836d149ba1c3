"""Puts the solver's verdict and the rules' faults into words for the teacher."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from generator.models import Passage
from generator.review.rules import Fault, Setting, find_faults
from generator.sheet import Item, Sheet
from ml.interface import Status
from solver.models import Verdict

# Work still to be done, as opposed to a judgement that the teacher may overrule.
UNFINISHED = ("no_options", "too_few", "unchecked", "proposed_key", "parts")


@dataclass(frozen=True)
class Finding:
    number: int
    blank_id: int
    kind: str
    message: str
    slot: int | None  # of the distractor at fault
    fingerprint: str  # changes with the words at fault, so an overruling does not outlive them
    is_overruled: bool

    @property
    def can_overrule(self) -> bool:
        return self.kind not in UNFINISHED


def review_list(passage: Passage) -> list[Finding]:
    """What deserves a look before publishing, in reading order."""
    sheet = Sheet(passage)
    return [
        finding
        for item in sheet.items
        for finding in findings_for(sheet, item)
        if not finding.is_overruled
    ]


def findings_for(sheet: Sheet, item: Item) -> list[Finding]:
    faults = [
        *_unfinished(item, is_checked=item.index in sheet.verdicts),
        *_verdict_in_words(item, sheet.verdicts.get(item.index)),
        *find_faults(setting_of(sheet, item), item.distractors),
    ]
    # That the key "also fits" when it is offered twice needs no second mention.
    repeats = {fault.distractor for fault in faults if fault.kind == "repeat"}
    slots = list(item.in_use)
    findings = []
    for fault in faults:
        if fault.distractor in repeats and fault.kind != "repeat":
            continue
        fingerprint = hashlib.sha256(f"{item.key}\n{fault.message}".encode()).hexdigest()[:16]
        findings.append(
            Finding(
                number=item.number,
                blank_id=item.blank.pk,
                kind=fault.kind,
                message=fault.message,
                slot=None if fault.distractor is None else slots[fault.distractor],
                fingerprint=fingerprint,
                is_overruled=fingerprint in item.blank.overruled,
            )
        )
    return findings


def setting_of(sheet: Sheet, item: Item) -> Setting:
    return Setting(sheet.masked_text, item.blank.gap.spans, item.key_parts)


def _unfinished(item: Item, *, is_checked: bool) -> Iterator[Fault]:
    have, wanted = len(item.in_use), len(item.slots)
    if item.blank.key_is_proposed:
        yield Fault("proposed_key", f"No key was given, so ‘{item.key}’ is only a proposal.")
    if not have:
        yield Fault("no_options", "No distractors yet.")
        return
    if have < wanted:
        yield Fault("too_few", f"Only {have} of {wanted} distractors.")
    if not is_checked:
        yield Fault("unchecked", "The solver has not checked this question yet.")


def _verdict_in_words(item: Item, verdict: Verdict | None) -> Iterator[Fault]:
    if verdict is None or verdict.status == Status.OK:
        return
    options = [item.key, *item.distractors]
    rivals = [index for index in verdict.also_fits if index]
    if verdict.status == Status.KEY_DOUBTFUL and verdict.best:
        message = f"‘{options[verdict.best]}’ seems to fit better than the key, ‘{item.key}’."
        yield Fault(Status.KEY_DOUBTFUL.value, message, verdict.best - 1)
        rivals = [index for index in rivals if index != verdict.best]
    elif verdict.status == Status.KEY_DOUBTFUL:
        yield Fault(Status.KEY_DOUBTFUL.value, f"The key, ‘{item.key}’, does not seem to fit here.")
    elif not rivals:
        closest = max(range(1, len(options)), key=verdict.probabilities.__getitem__)
        message = f"The solver is not sure that the passage rules out ‘{options[closest]}’."
        yield Fault(Status.UNSURE.value, message, closest - 1)
    for index in rivals:
        yield Fault(Status.AMBIGUOUS.value, f"‘{options[index]}’ also fits here.", index - 1)
