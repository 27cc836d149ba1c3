"""A batch as the preview page shows it."""

from dataclasses import dataclass

from generator.transfer.batches import passages_in
from generator.transfer.models import Batch, FoundPassage, Upload
from ml.cloze import Span


@dataclass(frozen=True)
class ShownQuestion:
    number: int
    key: str  # empty while the solver's proposal is awaited
    distractors: list[str]
    is_proposed: bool


@dataclass(frozen=True)
class ShownPassage:
    found: FoundPassage
    pieces: list[tuple[str, ShownQuestion | None]]
    questions: list[ShownQuestion]

    @property
    def can_be_added(self) -> bool:
        return not (self.found.is_added or self.found.keyless)


def shown_uploads(batch: Batch) -> list[tuple[Upload, list[ShownPassage]]]:
    uploads = {upload.pk: upload for upload in batch.uploads.order_by("pk").defer("data")}
    passages: dict[int, list[ShownPassage]] = {pk: [] for pk in uploads}
    for found in passages_in(batch):
        passages[found.upload_id].append(_shown(found))
    return [(upload, passages[pk]) for pk, upload in uploads.items()]


def _shown(found: FoundPassage) -> ShownPassage:
    passage = found.imported
    draft, cloze = passage.draft, passage.draft.cloze
    questions: list[ShownQuestion] = []
    places: dict[Span, ShownQuestion] = {}
    for index, blank in enumerate(draft.blanks):
        options = [cloze.key(index), *(distractor.text for distractor in blank.distractors)]
        key, *distractors = ["", *options] if index in passage.keyless else options
        questions.append(
            ShownQuestion(passage.number(index), key, distractors, blank.key_is_proposed)
        )
        places |= dict.fromkeys(blank.spans, questions[-1])
    pieces: list[tuple[str, ShownQuestion | None]] = []
    position = 0
    for start, end in sorted(places):
        pieces += [(draft.text[position:start], None), (draft.text[start:end], places[start, end])]
        position = end
    return ShownPassage(found, [*pieces, (draft.text[position:], None)], questions)
