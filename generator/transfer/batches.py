"""The steps of an import: store the files, read them, and add the passages that are chosen."""

from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager
from datetime import timedelta

from django.core.files.base import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from cloze_site.accounts.models import Teacher
from cloze_site.jobs.models import Job
from cloze_site.jobs.queue import enqueue
from generator.checking import request_check
from generator.formats import files
from generator.formats.imported import Note, Reading, UnreadableTextError
from generator.formats.reading import read_file
from generator.models import Passage
from generator.storage import create_passage
from generator.transfer.models import Batch, FoundPassage, Upload
from ml.errors import InputError
from ml.text import normalise

MAX_PASSAGES = 200
KEPT_FOR = timedelta(days=7)
_MOST_WARNINGS = 100
# One file this small is read at once, so the usual import needs no worker.
_QUICK_BYTES = 2 * files.MEGABYTE


def start_import(owner: Teacher, sent: Iterable[File]) -> Batch:
    Batch.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    with transaction.atomic():
        batch = Batch.objects.create(owner=owner)
        sizes = [_store(batch, file) for file in sent]
    if len(sizes) == 1 and sizes[0] <= _QUICK_BYTES:
        read_upload(batch.uploads.get())
    return batch


def _store(batch: Batch, file: File) -> int:
    """Returns the size, unpacked. A file past a limit is refused here, and is never stored."""
    upload, size = Upload(batch=batch, name=normalise(file.name or "")[-200:]), 0
    try:
        data = file.read(files.MAX_FILE_BYTES + 1)
        size, upload.data = files.checked_size(data), data
    except InputError as error:
        upload.error, upload.is_read = str(error), True
    upload.save()
    return size


def request_reading(batch: Batch) -> Job | None:
    """The batch's one job, which is queued if there is work and none yet."""
    unread = batch.uploads.filter(is_read=False)
    if not (unread.exists() or awaiting_keys(batch).exists()):
        return None
    job = Job.objects.filter(owner_id=batch.owner_id, subject=batch.subject).first()
    return job or enqueue(
        batch.owner,
        handler="generator.transfer.tasks.prepare",
        subject=batch.subject,
        arguments={"batch": batch.pk},
        priority=Job.Priority.BULK if batch.uploads.count() > 1 else Job.Priority.PASSAGE,
    )


def passages_in(batch: Batch) -> QuerySet[FoundPassage]:
    return FoundPassage.objects.filter(upload__batch=batch).order_by("pk")


def awaiting_keys(batch: Batch) -> QuerySet[FoundPassage]:
    return passages_in(batch).exclude(keyless=[])


def read_upload(
    upload: Upload, saving: Callable[[], AbstractContextManager[object]] = transaction.atomic
) -> None:
    """Reading twice stores one result."""
    if upload.is_read:
        return
    data, error = bytes(upload.data), ""
    try:
        reading = read_file(data, upload.name, keep_keyless=True)
    except InputError as refusal:
        text = refusal.text if isinstance(refusal, UnreadableTextError) else ""
        reading, error = Reading(text=text), str(refusal)
    with saving():
        room = MAX_PASSAGES - passages_in(upload.batch).count()
        notes = reading.warnings[:_MOST_WARNINGS]
        if more := len(reading.warnings) - len(notes):
            notes.append(Note(f"There are {more:,} more warnings."))
        if surplus := len(reading.passages[room:]):
            limit = f"An import takes {MAX_PASSAGES} passages at most"
            notes.insert(0, Note(f"{limit}, so this file's last {surplus:,} were left out."))
        unread = Upload.objects.filter(pk=upload.pk, is_read=False)
        warnings = [normalise(str(note)) for note in notes]
        if unread.update(
            is_read=True, data=b"", text=reading.text, error=normalise(error), warnings=warnings
        ):
            FoundPassage.objects.bulk_create(
                FoundPassage(upload=upload).holding(passage) for passage in reading.passages[:room]
            )


def add_to_library(batch: Batch, chosen: Collection[str]) -> list[Passage]:
    """Sending the form twice adds each passage once."""
    added: list[Passage] = []
    priority = Job.Priority.BULK if len(chosen) > 1 else Job.Priority.PASSAGE
    for found in passages_in(batch).filter(keyless=[]):
        if str(found.pk) in chosen:
            with transaction.atomic():
                if FoundPassage.objects.filter(pk=found.pk, is_added=False).update(is_added=True):
                    added.append(create_passage(batch.owner, found.imported.draft))
                    request_check(added[-1], priority)
    return added
