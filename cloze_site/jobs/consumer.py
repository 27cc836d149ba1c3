"""The worker's side of the broker: taking messages, and showing that it is alive."""

import os
import time

from django.db import close_old_connections
from django.db.models import F
from django.db.models.functions import Now

from cloze_site.jobs import broker, running
from cloze_site.jobs.models import Job, Worker
from cloze_site.jobs.queue import seconds_ago
from cloze_site.jobs.recovery import release

FORGET_SECONDS = 24 * 3600
HUNG_SECONDS = 20 * 60


def consume() -> None:
    """Runs jobs until the process ends. The solo pool is safe with CUDA and works on Windows."""
    app = broker.celery_app()
    app.conf.broker_url = broker.broker_url()
    app.task(name=broker.TASK)(_answer)
    app.WorkController(
        hostname=running.worker_name(os.getpid()),
        pool="solo",
        concurrency=1,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()


def _answer(job_id: str) -> None:
    close_old_connections()
    running.run_up_to(job_id)


def beat() -> None:
    name = running.worker_name(os.getpid())
    if not Worker.objects.filter(name=name).update(seen_at=Now()):
        Worker.objects.filter(seen_at__lt=seconds_ago(FORGET_SECONDS)).delete()
        Worker.objects.create(name=name, seen_at=Now())
    if tokens := list(running.held_tokens):
        Job.objects.filter(state=Job.State.RUNNING, token__in=tokens).update(renewed_at=Now())


def is_hung() -> bool:
    """The solo pool has no time limit, and the heartbeat would hold a stuck job for ever."""
    moments = list(running.held_tokens.values())
    return bool(moments) and time.monotonic() - max(moments) > HUNG_SECONDS


def sign_off(pid: int, *, blameless: bool) -> None:
    """Frees the jobs of a worker on this machine that has ended, without waiting for a lease."""
    name = running.worker_name(pid)
    Worker.objects.filter(name=name).delete()
    held = Job.objects.filter(state=Job.State.RUNNING, worker=name)
    if blameless:
        held.update(attempts=F("attempts") - 1)
    release(held)
