from django.contrib.auth.models import AbstractUser
from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails


class Teacher(AbstractUser):
    """Anyone with an account. Students have none."""


class TeacherRequest(HttpRequest):
    """The type of a request that has passed the log-in check."""

    user: Teacher
    htmx: HtmxDetails
