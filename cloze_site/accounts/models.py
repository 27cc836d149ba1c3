from django.contrib.auth.models import AbstractUser
from django.db import models
from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails


class Teacher(AbstractUser):
    """Anyone with an account. Students have none. The username is the email address."""


class Invitation(models.Model):
    """A link that makes one account. Only a digest of its token is kept."""

    digest = models.CharField(max_length=64, unique=True)
    first_account = models.BooleanField(default=False, help_text="Void once anyone has signed up.")
    invited_by = models.ForeignKey(Teacher, models.CASCADE, null=True, related_name="invitations")
    note = models.CharField(max_length=100, blank=True, help_text="Who it is for.")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation {self.pk}"


class Failure(models.Model):
    """A wrong password or join code. Who tried, and what, is kept only as keyed digests."""

    address = models.CharField(max_length=64, db_index=True)
    browser = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Failure {self.pk}"


class TeacherRequest(HttpRequest):
    """The type of a request that has passed the log-in check."""

    user: Teacher
    htmx: HtmxDetails
