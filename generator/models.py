from django.conf import settings
from django.db import models

from generator.drafts import Origin
from ml.interface import DEFAULT_PROFILE


class Passage(models.Model):
    """A teacher's working text, whole: blanks point into it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="passages")
    title = models.CharField(max_length=200)
    text = models.TextField()
    profile = models.CharField(max_length=20, default=DEFAULT_PROFILE)
    revision = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.title


class Blank(models.Model):
    """One question. Its key is the text that its spans cover."""

    passage = models.ForeignKey(Passage, models.CASCADE, related_name="blanks")
    spans = models.JSONField(help_text="[start, end] in code points; several if linked.")
    key_is_proposed = models.BooleanField(default=False, help_text="The solver chose the key.")

    def __str__(self) -> str:
        return f"Blank at {self.spans}"


class Option(models.Model):
    """A distractor in use, or a runner-up."""

    blank = models.ForeignKey(Blank, models.CASCADE, related_name="options")
    text = models.TextField()
    origin = models.CharField(max_length=10, choices=[(o.value, o.value) for o in Origin])
    slot = models.PositiveSmallIntegerField(null=True, help_text="Empty for a runner-up.")
    locked = models.BooleanField(default=False)
    model_version = models.CharField(max_length=100, blank=True)
    features = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.text
