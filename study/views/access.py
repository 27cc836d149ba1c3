"""Fetches and authorises together, and draws the frame that a study's pages share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render

from cloze_site.accounts.models import TeacherRequest
from ml.errors import InputError
from study.lifecycle import studies_visible_to
from study.models import Study


def own_study(request: TeacherRequest, pk: int) -> Study:
    return get_object_or_404(studies_visible_to(request.user), pk=pk, owner=request.user)


def visible_study(request: TeacherRequest, pk: int) -> Study:
    """A researcher may read. Any other request is for the owner alone."""
    if request.method in ("GET", "HEAD"):
        return get_object_or_404(studies_visible_to(request.user), pk=pk)
    return own_study(request, pk)


def posted(request: TeacherRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_shown(request: TeacherRequest) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


def page(request: TeacherRequest, study: Study, template: str, **context: Any) -> HttpResponse:
    is_owner = study.owner_id == request.user.pk
    shared = {"study": study, "is_owner": is_owner, "may_prepare": is_owner and not study.is_frozen}
    return render(request, f"study/{template}.html", {**shared, **context})
