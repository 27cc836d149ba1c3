"""Saving and submitting.

Both are authorised by the attempt's token in the body, never by a cookie. So there is no CSRF token
to go stale, and queued answers arrive even after someone else has used the browser.
"""

import json
from collections.abc import Sequence

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from exams import attempts
from exams.models import Answer, Attempt
from exams.publishing import MAX_QUESTIONS
from exams.saving import Choice, keep_late, milliseconds, save_choices
from exams.views.sitting import after_submitting

LARGEST = Choice(number=32_767, position=99, revision=2**53)


@login_not_required
@csrf_exempt
@require_POST
def save(request: HttpRequest) -> HttpResponse:
    """With no choices, this only reads the clock. A 200 means that every choice is safe."""
    try:
        message = json.loads(request.body)
        token = message["token"]
        choices = [Choice(c["number"], c["position"], c["revision"]) for c in message["choices"]]
        if not (token.isascii() and token.isalnum()) or len(choices) > MAX_QUESTIONS:
            raise ValueError
        if not all(map(_is_in_range, choices)):
            raise ValueError
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return JsonResponse({"error": "Send a token and a list of choices."}, status=400)
    refused = save_choices(token, choices)
    if choices and not refused and not message.get("feedback"):
        return JsonResponse({"state": "saved"})
    attempt = attempts.attempt_with_token(token)
    if not attempt:
        return JsonResponse({"state": "gone"}, status=404)
    return _full_reply(attempt, choices, refused)


def _is_in_range(choice: Choice) -> bool:
    return all(type(n) is int and 0 <= n <= most for n, most in zip(choice, LARGEST, strict=True))


def _full_reply(
    attempt: Attempt, choices: Sequence[Choice], refused: Sequence[Choice]
) -> HttpResponse:
    if refused and attempt.submitted_at:
        keep_late(attempt, refused)
    answers = _answers_to(attempt, choices) if choices else {}
    state = "saved"
    for choice in refused:
        answer = answers.get(choice.number)
        if answer and choice.revision <= answer.revision:
            continue  # A repeat, or overtaken by a newer choice.
        if not (answer and attempt.submitted_at and choice.revision <= answer.late_revision):
            error = f"Question {choice.number} could not take option {choice.position}."
            return JsonResponse({"error": error}, status=400)
        state = "late"
    reply = {
        "state": state,
        "ended": attempt.submitted_at is not None,
        "now": milliseconds(timezone.now()),
        "deadline": attempt.deadline and milliseconds(attempt.deadline),
        "answers": [_described(answer, attempt.exam.is_practice) for answer in answers.values()],
    }
    return JsonResponse(reply)


def _answers_to(attempt: Attempt, choices: Sequence[Choice]) -> dict[int, Answer]:
    rows = attempt.answers.filter(number__in=[choice.number for choice in choices])
    return {answer.number: answer for answer in rows.select_related("option")}


def _described(answer: Answer, with_feedback: bool) -> dict[str, int | None]:
    described = {"number": answer.number, "position": answer.choice, "revision": answer.revision}
    if with_feedback and answer.option:
        described["right"] = answer.option.accepted
    return described


@login_not_required
@csrf_exempt
@require_POST
def submit(request: HttpRequest) -> HttpResponse:
    """The test's form. Without JavaScript it also carries the choices, and may only save them."""
    attempt = attempts.attempt_with_token(request.POST.get("token", ""))
    if not attempt:
        return render(request, "exams/student/gone.html", status=404)
    refused = save_choices(attempt.token, _changed_choices(attempt, request.POST))
    if refused:
        attempt = attempts.attempt_with_token(attempt.token) or attempt
    if attempt.submitted_at:
        keep_late(attempt, refused)
        return redirect(after_submitting(attempt))
    test_page = reverse("exams:sit", args=[attempt.exam.slug])
    if refused:
        return redirect(f"{test_page}?overtaken")
    if "save" in request.POST:
        return redirect(f"{test_page}?saved")
    has_time = not attempt.deadline or attempt.deadline > timezone.now()
    if (
        has_time
        and "confirmed" not in request.POST
        and attempt.answers.filter(option=None).exists()
    ):
        return redirect(f"{test_page}?unfinished")
    attempts.submit(attempt)
    return redirect(after_submitting(attempt))


def _changed_choices(attempt: Attempt, posted: QueryDict) -> list[Choice]:
    revision = posted.get("revision", "")
    if not (revision.isdecimal() and len(revision) < 16):
        return []
    return [
        Choice(answer.number, position, int(revision))
        for answer in attempt.answers.all()
        for position in range(len(answer.shown))
        if posted.get(f"q{answer.number}") == str(position) and position != answer.choice
    ]
