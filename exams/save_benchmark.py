"""Times saving an answer beside a bare view with one write. It is its own URLconf."""

import io
import json
import time
from statistics import median
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpRequest, HttpResponse
from django.urls import clear_url_caches, include, path, reverse

from cloze_site.accounts.models import Teacher
from exams.attempts import add_student, start_attempt
from exams.models import Answer, Exam
from exams.publishing import Source, publish
from generator.drafts import Distractor, Draft, DraftBlank

QUESTIONS = 20
STUDENTS = 50
CALLS = 500


def bare(request: HttpRequest, pk: int) -> HttpResponse:
    Answer.objects.filter(pk=pk).update(revision=time.time_ns())
    return HttpResponse()


urlpatterns = [path("bare/<int:pk>/", bare), path("", include("cloze_site.urls"))]


def time_saving() -> dict[str, Any]:
    """Changes the settings and fills the database: for a throwaway site only."""
    wrong = tuple(map(Distractor, ("two", "six", "ten")))
    blanks = tuple(DraftBlank(((4 * n, 4 * n + 3),), wrong) for n in range(QUESTIONS))
    exam = Exam(owner=Teacher.objects.create_user("benchmark"), title="Benchmark")
    publish(exam, [Source(Draft("Benchmark", "one " * QUESTIONS, blanks))])
    first, *_, last = [start_attempt(add_student(exam, f"Student {n}")) for n in range(STUDENTS)]
    settings.ROOT_URLCONF = __name__
    clear_url_caches()
    site = WSGIHandler()
    settings.MIDDLEWARE = []
    plain, bare_path = WSGIHandler(), f"/bare/{last.answers.earliest('pk').pk}/"
    times = []
    for call in range(1, CALLS + 1):
        choice = {"number": 1 + call % QUESTIONS, "position": call % 4, "revision": call}
        body = json.dumps({"token": first.token, "choices": [choice]}).encode()
        times.append((_post(site, reverse("exams:save"), body), _post(plain, bare_path, body)))
    ours, baseline = map(median, zip(*times, strict=True))
    seconds = {"seconds": round(ours, 6), "baseline_seconds": round(baseline, 6)}
    return {"name": "save", "ratio": round(ours / baseline, 3), **seconds}


def _post(handler: WSGIHandler, address: str, body: bytes) -> float:
    request = {
        "REQUEST_METHOD": "POST",
        "PATH_INFO": address,
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "80",
        "CONTENT_LENGTH": str(len(body)),
        "CONTENT_TYPE": "application/json",
        "wsgi.input": io.BytesIO(body),
        "wsgi.url_scheme": "http",
    }
    started = time.perf_counter()
    reply = handler(request, lambda *_: print)
    reply.close()
    seconds = time.perf_counter() - started
    if reply.status_code != 200:
        raise RuntimeError(f"{address} answered {reply.status_code}")
    return seconds
