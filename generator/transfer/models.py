"""An import waits here, in the database because workers share no disk, until it is confirmed."""

from typing import Self

from django.conf import settings
from django.db import models
from django.urls import reverse

from generator.formats import native
from generator.formats.imported import Imported, Note


class Batch(models.Model):
    """The files that a teacher sent at one time."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="batches")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.subject

    def get_absolute_url(self) -> str:
        return reverse("transfer:preview", args=[self.pk])

    @property
    def subject(self) -> str:
        """What its job is filed under."""
        return f"import:{self.pk}"


class Upload(models.Model):
    """One file, or the pasted text, which has no name."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=200, blank=True)
    data = models.BinaryField(help_text="Emptied once it is read.")
    is_read = models.BooleanField(default=False)
    text = models.TextField(blank=True, help_text="The lines that the warnings count.")
    error = models.TextField(blank=True, help_text="Why nothing could be read.")
    warnings = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name or "Pasted text"


class FoundPassage(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="passages")
    record = models.JSONField(help_text="The draft, as in our JSON format.")
    warnings = models.JSONField(default=list)
    numbers = models.JSONField(default=list, help_text="As printed on the paper.")
    keyless = models.JSONField(default=list, help_text="The blanks that await a proposed key.")
    is_added = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.record["title"]

    @property
    def imported(self) -> Imported:
        draft, warnings = native.read_record(self.record), tuple(map(Note, self.warnings))
        return Imported(draft, warnings, tuple(self.numbers), tuple(self.keyless))

    def holding(self, passage: Imported) -> Self:
        self.record = native.record_of(passage.draft)
        self.warnings = [str(note) for note in passage.warnings]
        self.numbers, self.keyless = list(passage.numbers), list(passage.keyless)
        return self
